// Tests that pass only what Stan would. A failure leaves the call to Stan.
#ifndef STAN_MATH_GPU_CMDSTAN_COMPILED_REQUIRE_HPP_
#define STAN_MATH_GPU_CMDSTAN_COMPILED_REQUIRE_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>

#include "stan/math/gpu/cmdstan/compiled/bridge.hpp"

namespace stan::math::gpu::detail::resident {

inline constexpr double stans_tolerance = 1e-8;

/** Stan's test, which is absolute, and fails on an entry off the diagonal that
 * is not finite. */
inline void require_symmetric(const variable& A) {
  require(A.rows() == A.cols());
  if (A.is_symmetric && A.is_known_finite) return;
  require(gpu::max(gpu::abs(A.value.array() - A.value.transpose().array())) <=
          stans_tolerance);
}

/** A, for a factorisation that reads its lower half, and itself refuses an
 * entry that is not finite. */
inline variable checked_symmetric(variable A) {
  if (!A.is_symmetric) require_symmetric(A);
  A.is_symmetric = true;
  return A;
}

/** As Stan's, which gives the lower half of A the whole adjoint. */
inline variable stans_cholesky(const variable& A) {
  checked_symmetric(A);
  return ad::cholesky(ad::mirrored_lower_half(A));
}

inline void require_lower(const variable& A) {
  const view<double>& L = view_of(A.value);
  require(L.is_lower() || gpu::norm1(entries(L.strictly_upper()).array()) == 0);
}

inline void require_cholesky_factor(const variable& L) {
  if (L.factor_of) return;
  require(L.cols() <= L.rows() && gpu::min(L.value.diagonal()) > 0);
  require_lower(L);
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_COMPILED_REQUIRE_HPP_
