#ifndef STAN_MATH_GPU_PROB_NORMAL_DENSITY_HPP_
#define STAN_MATH_GPU_PROB_NORMAL_DENSITY_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>

#include "stan/math/gpu/err/verdict.hpp"

namespace stan::math::gpu::detail {

/** n log(2 pi) / 2. Boost's header of constants is slow to compile. */
inline double normal_constant(index n) {
  return static_cast<double>(n) * std::log(2 * std::acos(-1.0)) / 2;
}

/** Leaves the sum over i of log |L(i, i)| + z(i)^2 / 2 in result 0. */
template <typename T>
void enqueue_density(const view<T>& L, const view<T>& z, verdict<T>* checks) {
  sum_entries(checks->result(0), "log(fabs(a)) + b * b / 2", L.diagonal(), z);
}

/** log N(L z | 0, L L^T), from the results of enqueue_density. */
template <typename T>
double log_density(const T* results, index n) {
  return -results[0] - normal_constant(n);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_NORMAL_DENSITY_HPP_
