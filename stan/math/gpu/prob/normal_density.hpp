#ifndef STAN_MATH_GPU_PROB_NORMAL_DENSITY_HPP_
#define STAN_MATH_GPU_PROB_NORMAL_DENSITY_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <limits>

#include "stan/math/gpu/err/deferred_checks.hpp"

namespace stan::math::gpu::detail {

inline constexpr double log_two_pi = 1.8378770664093453;

/** n log(2 pi) / 2. */
inline double normal_constant(index n) {
  return static_cast<double>(n) * log_two_pi / 2;
}

/** Leaves the sum over i of log |L(i, i)| + z(i)^2 / 2 in result 0. */
template <typename T>
void enqueue_density(deferred_checks<T>& checks, const view<T>& L,
                     const view<T>& z) {
  sum_entries(checks.on(), checks.result(0),
              {"log(fabs(x0)) + x1 * x1 / 2", L.diagonal(), z});
}

/**
 * log N(L z | 0, L L^T), from the results of enqueue_density. The inputs have
 * passed their checks, so a NaN comes of a z that overflowed.
 */
template <typename T>
double log_density(const T* results, index n) {
  if (!is_finite(results[0])) return -std::numeric_limits<double>::infinity();
  return -results[0] - normal_constant(n);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_NORMAL_DENSITY_HPP_
