// Matrices put together from the rows and columns of others.
#ifndef STAN_MATH_GPU_FUN_REARRANGE_HPP_
#define STAN_MATH_GPU_FUN_REARRANGE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "stan/math/gpu/backend/portable/set_values.hpp"
#include "stan/math/gpu/expr/gather.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

/**
 * A view of a column of `rows` entries, or a row of `cols`, repeated to rows x
 * cols. A 1 x 1 matrix fills it all.
 */
template <template <typename> class M, typename T,
          std::enable_if_t<detail::is_on_device<M<T>>, int> = 0>
view_gpu<T> rep_matrix(const M<T>& v, std::int64_t rows, std::int64_t cols) {
  const detail::device_operation op("rep_matrix", v);
  detail::require_size(rows, cols);
  if (v.size() != 1 && (v.cols() != 1 || v.rows() != rows) &&
      (v.rows() != 1 || v.cols() != cols)) {
    detail::fail<std::invalid_argument>("v is ", detail::shape(v),
                                        ", but must be a column of ", rows,
                                        " entries or a row of ", cols);
  }
  if (rows == 0 || cols == 0) return basic_matrix_gpu<T>(rows, cols);
  detail::require_extents(rows, cols);
  detail::view<T> A = full(op.on(), detail::view_of(v)).block(0, 0, rows, cols);
  A.stored = {};
  if (v.rows() < rows) A.row_stride = 0;
  if (v.cols() < cols) A.col_stride = 0;
  return detail::access::wrap<view_gpu<T>>(A);
}

/** As Stan's: `count` copies of a column side by side, or of a row one below
 * another. */
template <template <typename> class M, typename T,
          std::enable_if_t<detail::is_on_device<M<T>>, int> = 0>
view_gpu<T> rep_matrix(const M<T>& v, std::int64_t count) {
  return v.cols() == 1 ? gpu::rep_matrix(v, v.rows(), count)
                       : gpu::rep_matrix(v, count, v.cols());
}

/** A with the rows of B below it. */
template <typename T>
basic_matrix_gpu<T> append_row(const view_gpu<T>& A, const view_gpu<T>& B) {
  const detail::device_operation op("append_row", A, B);
  if (A.cols() != B.cols()) {
    detail::fail<std::invalid_argument>("A is ", detail::shape(A), " and B is ",
                                        detail::shape(B),
                                        ", but their columns must match");
  }
  if (A.size() + B.size() == 0) return {A.rows() + B.rows(), A.cols()};
  const auto C = detail::allocate<T>(op.on(), A.rows() + B.rows(), A.cols());
  assign(op.on(), C.top(A.rows()), detail::view_of(A));
  assign(op.on(), C.below(A.rows()), detail::view_of(B));
  return adopt(C);
}

/** A with the columns of B to its right. */
template <typename T>
basic_matrix_gpu<T> append_col(const view_gpu<T>& A, const view_gpu<T>& B) {
  const detail::device_operation op("append_col", A, B);
  if (A.rows() != B.rows()) {
    detail::fail<std::invalid_argument>("A is ", detail::shape(A), " and B is ",
                                        detail::shape(B),
                                        ", but their rows must match");
  }
  if (A.size() + B.size() == 0) return {A.rows(), A.cols() + B.cols()};
  const auto C = detail::allocate<T>(op.on(), A.rows(), A.cols() + B.cols());
  assign(op.on(), C.left(A.cols()), detail::view_of(A));
  assign(op.on(), C.right_of(A.cols()), detail::view_of(B));
  return adopt(C);
}

/** The rows of A with these numbers, from 0, in any order and as often as they
 * come. */
template <typename T>
basic_matrix_gpu<T> gather_rows(const view_gpu<T>& A,
                                const std::vector<int>& rows) {
  const detail::device_operation op("gather_rows", A);
  for (const int i : rows) {
    if (i < 0 || i >= A.rows())
      detail::fail<std::invalid_argument>("row ", i,
                                          " (from 0) is out of range in a ",
                                          detail::shape(A), " matrix");
  }
  const auto count = static_cast<std::int64_t>(rows.size());
  if (count == 0 || A.cols() == 0) return {count, A.cols()};
  const auto C = detail::allocate<T>(op.on(), count, A.cols());
  detail::gather_rows(op.on(), C, detail::view_of(A),
                      detail::send_values<int>(op.on(), rows));
  return adopt(C);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::append_col;
using gpu::append_row;
using gpu::gather_rows;
using gpu::rep_matrix;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_REARRANGE_HPP_
