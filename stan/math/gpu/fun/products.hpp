// Matrix products. Shapes that do not fit throw std::invalid_argument.
#ifndef STAN_MATH_GPU_FUN_PRODUCTS_HPP_
#define STAN_MATH_GPU_FUN_PRODUCTS_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/blas/gemm.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

/** A B. Transposed and triangular views cost no copy; triangles save work. */
template <typename T>
basic_matrix_gpu<T> multiply(const view_gpu<T>& A, const view_gpu<T>& B) {
  const detail::device_operation op("multiply", A, B);
  detail::require_multipliable("A", A, "B", B);
  return detail::adopt(
      detail::product(op.on(), detail::view_of(A), detail::view_of(B)));
}

/** A A^T, exactly symmetric, for half the work of a product. */
template <typename T>
basic_matrix_gpu<T> multiply_transpose(const view_gpu<T>& A) {
  const detail::device_operation op("multiply_transpose", A);
  const auto C = detail::allocate<T>(op.on(), A.rows(), A.rows());
  detail::syrk(detail::view_of(A), C);
  return detail::adopt(C);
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

/** diag(v) A: row i of A times v(i). */
template <typename T>
basic_matrix_gpu<T> diag_pre_multiply(const view_gpu<T>& v,
                                      const view_gpu<T>& A) {
  const detail::device_operation op("diag_pre_multiply", v, A);
  detail::require_vector("v", v, A.rows());
  const auto C = detail::allocate_like(detail::view_of(A));
  detail::map(C, "a * b", detail::view_of(A),
              detail::full(detail::view_of(v)).as_column().repeat(A.cols()));
  return detail::adopt(C);
}

/** A diag(v): column j of A times v(j). */
template <typename T>
basic_matrix_gpu<T> diag_post_multiply(const view_gpu<T>& A,
                                       const view_gpu<T>& v) {
  const detail::device_operation op("diag_post_multiply", A, v);
  detail::require_vector("v", v, A.cols());
  const auto C = detail::allocate_like(detail::view_of(A));
  detail::map(C, "a * b", detail::view_of(A),
              detail::full(detail::view_of(v))
                  .as_column()
                  .repeat(A.rows())
                  .transpose());
  return detail::adopt(C);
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
