#ifndef STAN_MATH_GPU_CORE_BAND_HPP_
#define STAN_MATH_GPU_CORE_BAND_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/support/integers.hpp"

namespace stan::math::gpu::detail {

/** The entries (i, j) of a matrix with low <= j - i <= high. */
struct band {
  static constexpr index unbounded = index{1} << 60;

  index low = -unbounded;
  index high = unbounded;

  static constexpr band lower() { return {-unbounded, 0}; }
  static constexpr band upper() { return {0, unbounded}; }
  static constexpr band none() { return {unbounded, -unbounded}; }

  /** Whether it has every entry of a rows x cols matrix. */
  bool covers(index rows, index cols) const {
    return low <= 1 - rows && cols - 1 <= high;
  }
  bool has_diagonal() const { return low <= 0 && 0 <= high; }

  band transpose() const { return {-high, -low}; }

  /** As a block that starts at (i, j) sees it. */
  band from(index i, index j) const { return {low + i - j, high + i - j}; }

  band intersect(band other) const {
    return {(std::max)(low, other.low), (std::min)(high, other.high)};
  }
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CORE_BAND_HPP_
