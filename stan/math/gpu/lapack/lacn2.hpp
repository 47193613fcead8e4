// Hager's and Higham's estimate of a 1-norm, from products with a few vectors.
#ifndef STAN_MATH_GPU_LAPACK_LACN2_HPP_
#define STAN_MATH_GPU_LAPACK_LACN2_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/expr/reduce.hpp"

namespace stan::math::gpu::detail {

inline constexpr index norm_estimates = 5;

/**
 * Leaves lower bounds of scale ||M||_1 in `bounds`, of which the largest is
 * rarely far off. `times(x)` and `transposed_times(x)` give M x and M^T x, and
 * may change x. Taking a fixed number of steps saves waiting to see whether
 * they help.
 */
template <typename T, typename Times, typename TransposedTimes>
void lacn2(stream& on, index n, T scale, Times times,
           TransposedTimes transposed_times, const view<T>& bounds) {
  const auto size = static_cast<double>(n);
  const view<T> x = allocate<T>(on, n, 1);
  const view<T> largest = allocate<T>(on, 1, 1);
  const view<int> place = allocate<int>(on, 1, 1);

  // Alternating signs catch the matrices that mislead the iteration.
  map(on, x,
      {"(i & 1 ? -s0 : s0) * (1 + i * s1)", scale / (n == 1 ? 1 : 1.5 * size),
       1 / (std::max)(size - 1, 1.0)});
  sum_entries(on, bounds.row(0), {"fabs(x0)", times(x)});

  fill(on, x, static_cast<T>(scale / size));
  for (index step = 1;; ++step) {
    const view<T> y = times(x);
    sum_entries(on, bounds.row(step), {"fabs(x0)", y});
    if (step + 1 == norm_estimates) return;
    map(on, x, {"x0 < 0 ? -s0 : s0", y, scale});
    const view<T> z = transposed_times(x);
    reduce(on, reduction::argmax, results::per_column, largest, {"fabs(x0)", z},
           z.template as<void>(), 1, place);
    map(on, x, {"i == x0 ? s0 : 0", place.repeat(n).transpose(), scale});
  }
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_LACN2_HPP_
