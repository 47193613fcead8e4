// When a matrix counts as symmetric. doc/accuracy.md gives the rule's reasons.
#ifndef STAN_MATH_GPU_CORE_SYMMETRY_HPP_
#define STAN_MATH_GPU_CORE_SYMMETRY_HPP_

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "stan/math/gpu/support/floating_point.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* symmetry_source =
#include "stan/math/gpu/core/symmetry.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
inline constexpr double symmetry_tolerance =
    std::is_same_v<T, float> ? 1e-4 : 1e-8;

/**
 * |a - b| for an entry and its mirror image, or 0 if rounding explains it. `p`
 * and `q` are the diagonal entries in their row and column. The twin of
 * symmetry.cl.
 */
template <typename T>
double asymmetry(T a, T b, T p, T q) {
  constexpr double tolerance = symmetry_tolerance<T>;
  const double gap = std::abs(double{a} - b);
  const double scale =
      (std::max<double>)({std::abs(a), std::abs(b),
                          std::sqrt(std::abs(p)) * std::sqrt(std::abs(q))});
  const bool cancelled =
      gap <= tolerance && gap <= 0.01 * scale && scale >= 1e-30;
  return gap <= tolerance * scale || cancelled ? 0 : gap;
}

template <typename T>
inline constexpr double symmetry_floor_ratio = 128 * roundoff<T>;

/** An asymmetry that passes anywhere in a matrix with this largest entry. */
template <typename T>
T asymmetry_floor(T largest) {
  return static_cast<T>(
      (std::min)(symmetry_tolerance<T>, symmetry_floor_ratio<T> * largest));
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_CORE_SYMMETRY_HPP_
