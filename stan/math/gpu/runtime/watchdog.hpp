#ifndef STAN_MATH_GPU_RUNTIME_WATCHDOG_HPP_
#define STAN_MATH_GPU_RUNTIME_WATCHDOG_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/runtime/discovery/device_info.hpp"
#include "stan/math/gpu/runtime/launch.hpp"
#include "stan/math/gpu/support/integers.hpp"

namespace stan::math::gpu::detail {

/**
 * How many pieces of `operations` each one launch may take. A GPU that drives a
 * display kills a kernel after about 2 seconds, and one compute unit of a weak
 * card does some 4e9 operations a second in double.
 */
inline index pieces_per_launch(const device_info& info, double operations) {
  constexpr double per_unit = 0x1p31;
  const double pieces =
      per_unit * info.compute_units / (std::max)(operations, 1.0);
  return (std::max)(static_cast<index>(pieces), index{1});
}

/**
 * Enqueues groups of `operations` each, in launches that are short enough. The
 * kernel's first parameter is the number of a launch's first group.
 */
template <typename... Arguments>
void launch_in_pieces(stream& on, kernel& what, index groups, index operations,
                      const Arguments&... arguments) {
  const index at_once =
      pieces_per_launch(on.device().info, static_cast<double>(operations));
  for (index first = 0; first < groups; first += at_once)
    launch(on, what, (std::min)(at_once, groups - first), narrow(first),
           arguments...);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_WATCHDOG_HPP_
