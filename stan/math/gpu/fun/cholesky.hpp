// Functions of symmetric positive definite matrices. They throw
// std::domain_error if A is not finite, not symmetric or not positive definite.
// Given a triangular view of A, they read that half only.
#ifndef STAN_MATH_GPU_FUN_CHOLESKY_HPP_
#define STAN_MATH_GPU_FUN_CHOLESKY_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/fun/triangular.hpp"
#include "stan/math/gpu/lapack/potrf.hpp"

namespace stan::math::gpu {

namespace detail {

/** Enqueues the Cholesky factor of a copy of A, and its checks. */
template <typename T>
view<T> cholesky(const char* name, const view<T>& A, verdict<T>* checks) {
  view<T> L = allocate_like(A);
  checks->require_symmetric(name, A, L);
  potrf(L.lower(),
        checks->require_pivots(name, "not positive definite", A.rows));
  return L;
}

}  // namespace detail

/** The lower triangular L with L L^T = A, and zeros above the diagonal. */
template <typename T>
basic_matrix_gpu<T> cholesky_decompose(const view_gpu<T>& A) {
  const detail::device_operation op("cholesky_decompose", A);
  detail::require_square("A", A);
  if (A.size() == 0) return {};
  detail::verdict<T> checks(op.on());
  const auto L = detail::cholesky("A", detail::view_of(A), &checks);
  checks.wait();
  return detail::adopt(L);
}

/** (L L^T)^-1 from the lower triangle of a Cholesky factor. */
template <typename T>
basic_matrix_gpu<T> chol2inv(const view_gpu<T>& L) {
  const detail::operation op("chol2inv");
  const auto factor =
      detail::triangle_of<TriangularViewGPU::Lower>("L", L).entries;
  const auto C = detail::allocate_like(factor);
  detail::potri(factor, C);
  return detail::checked_solution("L", factor, C);
}

/** A^-1, exactly symmetric. */
template <typename T>
basic_matrix_gpu<T> inverse_spd(const view_gpu<T>& A) {
  const detail::device_operation op("inverse_spd", A);
  detail::require_square("A", A);
  if (A.size() == 0) return {};
  detail::verdict<T> checks(op.on());
  const auto L = detail::cholesky("A", detail::view_of(A), &checks);
  detail::potri(L, L);
  checks.wait();
  return detail::adopt(L);
}

/// @cond
template <template <typename> class M, typename T,
          typename = detail::if_converts_to_views<T, M<T>>>
basic_matrix_gpu<T> inverse_spd(const M<T>& A) {
  return gpu::inverse_spd<T>(A);
}
/// @endcond

/** A^-1 B. */
template <typename T>
basic_matrix_gpu<T> mdivide_left_spd(const view_gpu<T>& A,
                                     const view_gpu<T>& B) {
  const detail::device_operation op("mdivide_left_spd", A, B);
  detail::require_square("A", A);
  detail::require_multipliable("A", A, "B", B);
  if (A.size() == 0) return B;
  detail::verdict<T> checks(op.on());
  const auto X = detail::clone(detail::view_of(B));
  detail::potrs(detail::cholesky("A", detail::view_of(A), &checks), X);
  checks.wait();
  return detail::adopt(X);
}

/** log det A. */
template <typename T>
T log_determinant_spd(const view_gpu<T>& A) {
  const detail::device_operation op("log_determinant_spd", A);
  detail::require_square("A", A);
  if (A.size() == 0) return 0;
  detail::verdict<T> checks(op.on(), 1);
  const auto L = detail::cholesky("A", detail::view_of(A), &checks);
  detail::sum_entries(checks.result(0), "log(fabs(a))", L.diagonal());
  return 2 * checks.wait()[0];
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::chol2inv;
using gpu::cholesky_decompose;
using gpu::inverse_spd;
using gpu::log_determinant_spd;
using gpu::mdivide_left_spd;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_CHOLESKY_HPP_
