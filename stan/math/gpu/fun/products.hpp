// Matrix products. Shapes that do not fit throw std::invalid_argument. The
// zeros of a triangular view are no terms of a product, so an infinity opposite
// one is not turned into NaN.
#ifndef STAN_MATH_GPU_FUN_PRODUCTS_HPP_
#define STAN_MATH_GPU_FUN_PRODUCTS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/blas/gemm.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

/** A B. Transposed and triangular views cost no copy; triangles save work. */
template <typename T>
basic_matrix_gpu<T> multiply(const view_gpu<T>& A, const view_gpu<T>& B) {
  const detail::device_operation op("multiply", A, B);
  detail::require_multipliable("A", A, "B", B);
  if (A.rows() == 0 || B.cols() == 0) return {A.rows(), B.cols()};
  return adopt(product(op.on(), detail::view_of(A), detail::view_of(B)));
}

/** A A^T, exactly symmetric, for half the work of a product. */
template <typename T>
basic_matrix_gpu<T> multiply_transpose(const view_gpu<T>& A) {
  const detail::device_operation op("multiply_transpose", A);
  if (A.rows() == 0) return {};
  const auto& a = detail::view_of(A);
  const auto C = detail::allocate<T>(op.on(), A.rows(), A.rows());
  syrk(op.on(), a, C);
  skip_zeros(op.on(), 1, a, a.transpose(), C);
  return adopt(C);
}

/** A A^T. */
template <typename T>
basic_matrix_gpu<T> tcrossprod(const view_gpu<T>& A) {
  const detail::operation op("tcrossprod");
  return multiply_transpose(A);
}

/** A^T A. */
template <typename T>
basic_matrix_gpu<T> crossprod(const view_gpu<T>& A) {
  const detail::operation op("crossprod");
  return multiply_transpose(A.transpose());
}

/** B^T A B for a square A. For a column B it is a 1 x 1 matrix. */
template <typename T>
basic_matrix_gpu<T> quad_form(const view_gpu<T>& A, const view_gpu<T>& B) {
  const detail::operation op("quad_form");
  detail::require_square("A", A);
  return multiply(B.transpose(), multiply(A, B));
}

namespace detail {

/** A times `scales`, entry by entry, within A's band. */
template <typename T>
basic_matrix_gpu<T> scale_entries(stream& on, const view<T>& A,
                                  const view<T>& scales) {
  const view<T> C =
      A.is_full() ? allocate_like(on, A) : zeros<T>(on, A.rows, A.cols);
  map(on, C.within(A.stored), {"x0 * x1", A, scales});
  return adopt(C);
}

}  // namespace detail

/** diag(v) A: row i of A times v(i). */
template <typename T>
basic_matrix_gpu<T> diag_pre_multiply(const view_gpu<T>& v,
                                      const view_gpu<T>& A) {
  const detail::device_operation op("diag_pre_multiply", v, A);
  detail::require_vector("v", v, A.rows());
  if (A.size() == 0) return A;
  const auto column = full(op.on(), detail::view_of(v)).as_column();
  return scale_entries(op.on(), detail::view_of(A), column.repeat(A.cols()));
}

/** A diag(v): column j of A times v(j). */
template <typename T>
basic_matrix_gpu<T> diag_post_multiply(const view_gpu<T>& A,
                                       const view_gpu<T>& v) {
  const detail::device_operation op("diag_post_multiply", A, v);
  detail::require_vector("v", v, A.cols());
  if (A.size() == 0) return A;
  const auto column = full(op.on(), detail::view_of(v)).as_column();
  return scale_entries(op.on(), detail::view_of(A),
                       column.repeat(A.rows()).transpose());
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::crossprod;
using gpu::diag_post_multiply;
using gpu::diag_pre_multiply;
using gpu::multiply;
using gpu::multiply_transpose;
using gpu::quad_form;
using gpu::tcrossprod;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_PRODUCTS_HPP_
