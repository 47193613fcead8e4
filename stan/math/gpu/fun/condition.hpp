#ifndef STAN_MATH_GPU_FUN_CONDITION_HPP_
#define STAN_MATH_GPU_FUN_CONDITION_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <tuple>

#include "stan/math/gpu/err/deferred_checks.hpp"
#include "stan/math/gpu/lapack/lacn2.hpp"

namespace stan::math::gpu::detail {

/**
 * An estimate of 1 / (||A||_1 ||A^-1||_1), in O(n^2), from four functions of a
 * column as lacn2 takes them. `root` is near the square root of A's size, and
 * keeps the vectors in range.
 */
template <typename T, typename... Products>
T reciprocal_condition(stream& on, index n, T root, Products... products) {
  const auto [times, transposed_times, solve, transposed_solve] =
      std::tuple(products...);
  deferred_checks<T> checks(on, 2 * norm_estimates);
  lacn2(on, n, 1 / root, times, transposed_times, checks.results());
  lacn2(on, n, root, solve, transposed_solve,
        checks.results().below(norm_estimates));
  const T* of_A = checks.wait();
  const T* of_inverse = of_A + norm_estimates;
  if (!std::all_of(of_A, of_inverse + norm_estimates, is_finite<T>)) return 0;
  const double condition =
      double{*std::max_element(of_A, of_inverse)} *
      *std::max_element(of_inverse, of_inverse + norm_estimates);
  return static_cast<T>(1 / (std::max)(condition, 1.0));
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_CONDITION_HPP_
