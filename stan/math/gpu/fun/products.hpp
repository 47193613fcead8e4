// Matrix products. Shapes that do not fit throw std::invalid_argument. The
// zeros of a triangular view are no terms of a product, so an infinity opposite
// one is not turned into NaN.
#ifndef STAN_MATH_GPU_FUN_PRODUCTS_HPP_
#define STAN_MATH_GPU_FUN_PRODUCTS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/blas/gemm.hpp"
#include "stan/math/gpu/fun/reductions.hpp"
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

/** X^T diag(w) X for a vector w of any signs: exactly symmetric, and with no
 * copy of X unless it is a triangular view. */
template <typename T>
basic_matrix_gpu<T> weighted_crossprod(const view_gpu<T>& X,
                                       const view_gpu<T>& w) {
  const detail::device_operation op("weighted_crossprod", X, w);
  detail::require_vector("w", w, X.rows());
  if (X.size() == 0) return {X.cols(), X.cols()};
  const auto C = detail::allocate<T>(op.on(), X.cols(), X.cols());
  weighted_syrk(op.on(), detail::view_of(X).transpose(),
                detail::view_of(w).as_column(), C);
  if (const auto& x = detail::view_of(X); !x.is_full()) {
    skip_zeros(op.on(), 1, x.transpose(),
               detail::view_of(diag_pre_multiply(w, X)).within(x.stored),
               C.lower());
    assign(op.on(), C.upper(), C.transpose());
  }
  return adopt(C);
}

/** The same for weights from a formula. */
template <typename T>
basic_matrix_gpu<T> weighted_crossprod(const view_gpu<T>& X,
                                       const array_gpu<T>& w) {
  const detail::operation op("weighted_crossprod");
  return weighted_crossprod(X, w.matrix());
}

/** The trace of B^T A B, for a square A. */
template <typename T>
T trace_quad_form(const view_gpu<T>& A, const view_gpu<T>& B) {
  const detail::operation op("trace_quad_form");
  detail::require_square("A", A);
  return detail::total("trace_quad_form", "x0 * x1", detail::view_of(B),
                       detail::view_of(multiply(A, B)));
}

namespace detail {

/** A formula that scales the entries of A, within its band. */
template <typename T, typename... Scales>
basic_matrix_gpu<T> scale_entries(stream& on, const char* formula,
                                  const view<T>& A, const Scales&... scales) {
  const view<T> C =
      A.is_full() ? allocate_like(on, A) : zeros<T>(on, A.rows, A.cols);
  map(on, C.within(A.stored), {formula, A, scales...});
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
  return scale_entries(op.on(), "x0 * x1", detail::view_of(A),
                       column.repeat(A.cols()));
}

/** A diag(v): column j of A times v(j). */
template <typename T>
basic_matrix_gpu<T> diag_post_multiply(const view_gpu<T>& A,
                                       const view_gpu<T>& v) {
  const detail::device_operation op("diag_post_multiply", A, v);
  detail::require_vector("v", v, A.cols());
  if (A.size() == 0) return A;
  const auto column = full(op.on(), detail::view_of(v)).as_column();
  return scale_entries(op.on(), "x0 * x1", detail::view_of(A),
                       column.repeat(A.rows()).transpose());
}

/** diag(v) A diag(v), for a square A. It is exactly symmetric if A is. */
template <typename T>
basic_matrix_gpu<T> quad_form_diag(const view_gpu<T>& A, const view_gpu<T>& v) {
  const detail::device_operation op("quad_form_diag", A, v);
  detail::require_square("A", A);
  detail::require_vector("v", v, A.rows());
  if (A.size() == 0) return A;
  const auto scales =
      full(op.on(), detail::view_of(v)).as_column().repeat(A.cols());
  return scale_entries(op.on(), "i < j ? x0 * x1 * x2 : x0 * x2 * x1",
                       detail::view_of(A), scales, scales.transpose());
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::crossprod;
using gpu::diag_post_multiply;
using gpu::diag_pre_multiply;
using gpu::multiply;
using gpu::multiply_transpose;
using gpu::quad_form;
using gpu::quad_form_diag;
using gpu::tcrossprod;
using gpu::trace_quad_form;
using gpu::weighted_crossprod;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_PRODUCTS_HPP_
