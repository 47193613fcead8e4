// Units in which a covariance's numbers are of ordinary size, so that their
// squares stay in range. Units are powers of two, and so cost no digits; for
// ordinary parameters they are all 1.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_UNITS_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_UNITS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "stan/math/gpu/prob/covariance/formula.hpp"

namespace stan::math::gpu::detail {

/** The exponent of x if it is beyond +-limit, and else 0. */
inline int extreme_exponent(double x, int limit) {
  return x != 0 && std::abs(std::ilogb(x)) > limit ? std::ilogb(x) : 0;
}

template <typename T>
int length_unit(double length) {
  return extreme_exponent(length, std::is_same_v<T, float> ? 30 : 200);
}

/** For each step, the exponent of the unit of its square root. */
template <typename T>
std::vector<int> amplitude_units(const covariance_formula& steps,
                                 double sigma) {
  constexpr int limit = std::is_same_v<T, float> ? 20 : 100;
  const std::size_t count = steps.size();
  std::vector<int> natural(count);
  std::vector<std::size_t> first(count);  // of the steps that make up each
  for (std::size_t s = 0; s < count; ++s) {
    if (steps[s].is_term()) {
      const double amplitude = steps[s].parameters[0];
      natural[s] = std::ilogb(
          steps[s].name == "dot_prod" ? (std::max)(amplitude, 1.0) : amplitude);
      first[s] = s;
    } else {
      const std::size_t left = first[s - 1] - 1;
      natural[s] = steps[s].name == "+"
                       ? (std::max)(natural[left], natural[s - 1])
                       : natural[left] + natural[s - 1];
      first[s] = first[left];
    }
  }
  std::vector<int> units(count);
  const auto is_extreme = [](int exponent) {
    return std::abs(exponent) > limit;
  };
  const int whole = sigma > 0 ? (std::max)(natural.back(), std::ilogb(sigma))
                              : natural.back();
  if (!is_extreme(whole) &&
      std::none_of(natural.begin(), natural.end(), is_extreme))
    return units;

  // Both terms of a sum have its unit; the factors of a product share it out.
  units.back() = whole;
  for (std::size_t s = count; s-- > 0;) {
    if (steps[s].is_term()) continue;
    const std::size_t left = first[s - 1] - 1;
    units[left] = steps[s].name == "+" ? units[s] : natural[left];
    units[s - 1] = steps[s].name == "+" ? units[s] : units[s] - natural[left];
  }
  return units;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_UNITS_HPP_
