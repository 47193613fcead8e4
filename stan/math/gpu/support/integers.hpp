#ifndef STAN_MATH_GPU_SUPPORT_INTEGERS_HPP_
#define STAN_MATH_GPU_SUPPORT_INTEGERS_HPP_

#include <cstdint>

namespace stan::math::gpu::detail {

/** A size or a position. */
using index = std::int64_t;

constexpr index ceil_div(index a, index b) { return (a + b - 1) / b; }

constexpr index round_up(index a, index b) { return ceil_div(a, b) * b; }

/** The smallest power of two that is at least `count`, up to `limit`. */
constexpr int power_of_two_for(index count, int limit) {
  int power = 1;
  while (power < count && power < limit) power *= 2;
  return power;
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_SUPPORT_INTEGERS_HPP_
