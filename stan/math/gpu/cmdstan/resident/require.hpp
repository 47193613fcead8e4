// Tests that pass only what Stan would. A failure leaves the call to Stan.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_REQUIRE_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_REQUIRE_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <stdexcept>

#include "stan/math/gpu/cmdstan/resident/variable.hpp"

namespace stan::math::gpu::detail::resident {

inline constexpr double stans_tolerance = 1e-8;

inline void require(bool holds) {
  if (!holds) throw std::domain_error("this case is left to Stan");
}

/** Stan's test, which is absolute, and fails on an entry off the diagonal that
 * is not finite. */
inline void require_symmetric(const variable& A) {
  require(A.rows() == A.cols());
  if (A.is_symmetric && A.is_known_finite) return;
  require(gpu::max(gpu::abs(A.value.array() - A.value.transpose().array())) <=
          stans_tolerance);
}

/** The same before a factorisation, which itself refuses an entry that is not
 * finite. */
inline void require_symmetric_to_factor(const variable& A) {
  if (!A.is_symmetric) require_symmetric(A);
}

inline void require_lower(const variable& A) {
  const view<double>& L = view_of(A.value);
  require(L.is_lower() || gpu::norm1(entries(L.strictly_upper()).array()) == 0);
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_REQUIRE_HPP_
