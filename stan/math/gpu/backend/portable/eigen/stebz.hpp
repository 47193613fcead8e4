#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_STEBZ_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_STEBZ_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/core/allocate.hpp"
#include "stan/math/gpu/core/view_argument.hpp"
#include "stan/math/gpu/runtime/launch.hpp"
#include "stan/math/gpu/runtime/watchdog.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* stebz_source =
#include "stan/math/gpu/backend/portable/eigen/stebz.cl"
    ;  // NOLINT(whitespace/semicolon)

/** The rising eigenvalues of a tridiagonal matrix whose norm is from 1 to
 * `bound`. */
template <typename T>
view<T> stebz(stream& on, const view<T>& tridiagonal, T bound) {
  // A lane more for each eigenvalue is free while the device has idle ones.
  const index n = tridiagonal.rows;
  const int lanes = on.device().kind == device_class::cpu ? 1
                    : n <= 2048                           ? 32
                                                          : 16;
  kernel& k =
      kernel_for(on, kernel_spec::of<T>("stebz", {view_source, stebz_source},
                                        on.device().group)
                         .define("MOST_LANES", lanes));
  view<T> values = allocate<T>(on, n, 1);
  const index groups = ceil_div(n * (std::min)(lanes, k.group), k.group);
  const index at_once = pieces_per_launch(
      on.device().info, 1e3 * k.group * static_cast<double>(n));
  for (index first = 0; first < groups; first += at_once)
    launch(on, k, (std::min)(at_once, groups - first), tridiagonal,
           values.buffer(), bound, narrow(first));
  return values;
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_STEBZ_HPP_
