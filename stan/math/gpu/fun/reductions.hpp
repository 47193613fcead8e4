// Sums. The same input on the same device gives the same bits.
#ifndef STAN_MATH_GPU_FUN_REDUCTIONS_HPP_
#define STAN_MATH_GPU_FUN_REDUCTIONS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/expr/reduce.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"
#include "stan/math/gpu/support/rounding_rules.hpp"

namespace stan::math::gpu {

namespace detail {

/** The sum of a formula over the band of A, brought to the host. */
template <typename T, typename... More>
T total(const char* name, const char* formula, const view<T>& A,
        const More&... more) {
  const device_operation op(name, A, more...);
  if (A.empty()) return 0;
  const view<T> result = allocate<T>(op.on(), 1, 1);
  sum_entries(op.on(), result, {formula, A, more...});
  return download_entry(op.on(), result);
}

/** The same for a formula that is linear in x0. If that overflows on the way,
 * it takes a second pass. */
template <typename T, typename... More>
T linear_total(const char* name, const char* formula, const view<T>& A,
               const More&... more) {
  const T value = total(name, formula, A, more...);
  if (is_finite(value)) return value;
  constexpr auto factor = static_cast<T>(sum_headroom);
  const device_operation op(name, A);
  const view<T> scaled = allocate_like(op.on(), A).within(A.stored);
  map(op.on(), scaled, {"x0 / s0", A, factor});
  return factor * total(name, formula, scaled, more...);
}

}  // namespace detail

/** The sum of all entries. */
template <typename T>
T sum(const view_gpu<T>& A) {
  return detail::linear_total("sum", "x0", detail::view_of(A));
}

/** The sum of the diagonal. */
template <typename T>
T trace(const view_gpu<T>& A) {
  return detail::linear_total("trace", "x0", detail::view_of(A).diagonal());
}

/** The sum of the squares of all entries. */
template <typename T>
T dot_self(const view_gpu<T>& A) {
  return detail::total("dot_self", "x0 * x0", detail::view_of(A));
}

/** The inner product of two vectors of one length, rows or columns. */
template <typename T>
T dot_product(const view_gpu<T>& u, const view_gpu<T>& v) {
  const detail::device_operation op("dot_product", u, v);
  detail::require_vector("u", u, u.size());
  detail::require_vector("v", v, u.size());
  const auto x = detail::view_of(u).as_column();
  const auto y = detail::view_of(v).as_column();
  return detail::linear_total("dot_product", "x0 * x1", x.within(y.stored), y);
}

/** The sum of each row, as a column. */
template <typename T>
basic_matrix_gpu<T> rowwise_sum(const view_gpu<T>& A) {
  const detail::device_operation op("rowwise_sum", A);
  if (A.size() == 0) return {A.rows(), 1};
  const auto sums = detail::allocate<T>(op.on(), A.rows(), 1);
  sum_columns(op.on(), sums.transpose(),
              {"x0", detail::view_of(A).transpose()});
  return detail::adopt(sums);
}

/** The sum of each column, as a row. */
template <typename T>
basic_matrix_gpu<T> colwise_sum(const view_gpu<T>& A) {
  const detail::device_operation op("colwise_sum", A);
  if (A.size() == 0) return {1, A.cols()};
  const auto sums = detail::allocate<T>(op.on(), 1, A.cols());
  sum_columns(op.on(), sums, {"x0", detail::view_of(A)});
  return detail::adopt(sums);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::colwise_sum;
using gpu::dot_product;
using gpu::dot_self;
using gpu::rowwise_sum;
using gpu::sum;
using gpu::trace;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_REDUCTIONS_HPP_
