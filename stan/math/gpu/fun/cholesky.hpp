// Functions of symmetric positive definite matrices. They throw
// std::domain_error if A is not finite, not symmetric or not positive definite;
// the inverse and the solve also if rounding could have made a pivot of zero.
// Given a triangular view of A, they read that half only.
#ifndef STAN_MATH_GPU_FUN_CHOLESKY_HPP_
#define STAN_MATH_GPU_FUN_CHOLESKY_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/portable/cholesky/copy_symmetric.hpp"
#include "stan/math/gpu/fun/triangular.hpp"
#include "stan/math/gpu/lapack/headroom.hpp"
#include "stan/math/gpu/lapack/potrf.hpp"

namespace stan::math::gpu {

namespace detail {

/** Enqueues the Cholesky factor of a copy of A, and its checks. */
template <typename T>
view<T> cholesky(deferred_checks<T>& checks, const char* name,
                 const view<T>& A) {
  stream& on = checks.on();
  view<T> L = allocate_like(on, A);
  copy_symmetric(on, L, A, checks.require_symmetric(name, A));
  potrf(on, L.lower(), checks.require_definite(name, A.rows));
  return L;
}

/** The same for a factor to divide by. */
template <typename T>
view<T> regular_cholesky(deferred_checks<T>& checks, const char* name,
                         const view<T>& A) {
  view<T> L = cholesky(checks, name, A);
  checks.require_clear_cholesky_pivots(name, L, A.diagonal());
  return L;
}

}  // namespace detail

/** The lower triangular L with L L^T = A, and zeros above the diagonal. */
template <typename T>
basic_matrix_gpu<T> cholesky_decompose(const view_gpu<T>& A) {
  const detail::device_operation op("cholesky_decompose", A);
  detail::require_square("A", A);
  if (A.size() == 0) return {};
  detail::deferred_checks<T> checks(op.on());
  const auto L = cholesky(checks, "A", detail::view_of(A));
  checks.wait();
  return adopt(L);
}

/** (L L^T)^-1 from the lower triangle of a Cholesky factor. */
template <typename T>
basic_matrix_gpu<T> chol2inv(const view_gpu<T>& L) {
  const detail::device_operation op("chol2inv", L);
  const auto factor = detail::triangle_of<TriangularViewGPU::Lower>(op, "L", L);
  if (L.size() == 0) return {};
  const auto C = allocate_like(op.on(), factor.entries);
  potri(op.on(), factor.entries, C);
  check_solution(op.on(), "L", factor, C);
  return adopt(C);
}

/** A^-1, exactly symmetric. */
template <typename T>
basic_matrix_gpu<T> inverse_spd(const view_gpu<T>& A) {
  const detail::device_operation op("inverse_spd", A);
  detail::require_square("A", A);
  if (A.size() == 0) return {};
  detail::deferred_checks<T> checks(op.on());
  const auto L = regular_cholesky(checks, "A", detail::view_of(A));
  potri(op.on(), L, L);
  checks.wait();
  return adopt(L);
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
  detail::deferred_checks<T> checks(op.on());
  const auto L = regular_cholesky(checks, "A", detail::view_of(A));
  const auto X =
      with_headroom(op.on(), detail::view_of(B), [&](const auto& rhs) {
        potrs(op.on(), L, rhs);
        return rhs;
      });
  checks.wait();
  return adopt(X);
}

/** log det A. */
template <typename T>
T log_determinant_spd(const view_gpu<T>& A) {
  const detail::device_operation op("log_determinant_spd", A);
  detail::require_square("A", A);
  if (A.size() == 0) return 0;
  detail::deferred_checks<T> checks(op.on(), 1);
  const auto L = cholesky(checks, "A", detail::view_of(A));
  sum_entries(op.on(), checks.result(0), {"log(fabs(x0))", L.diagonal()});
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
