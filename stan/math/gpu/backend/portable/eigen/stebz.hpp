#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_STEBZ_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_STEBZ_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <limits>

#include "stan/math/gpu/core/allocate.hpp"
#include "stan/math/gpu/expr/map.hpp"
#include "stan/math/gpu/runtime/watchdog.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* stebz_source =
#include "stan/math/gpu/backend/portable/eigen/stebz.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec stebz_spec(const char* name, int group, int lanes) {
  kernel_spec spec =
      kernel_spec::of<T>(name, {view_source, stebz_source}, group);
  spec.define("STEPS", static_cast<int>(sizeof(T))).define("MOST_LANES", lanes);
  return spec;
}

/** The rising eigenvalues of a tridiagonal matrix, each to high relative
 * accuracy. It is several times slower than stebz. */
template <typename T>
view<T> stebz_relative(stream& on, const view<T>& tridiagonal) {
  const index n = tridiagonal.rows;
  kernel& k = kernel_for(
      on,
      stebz_spec<T>("stebz_relative", (std::min)(on.device().group, 32), 1));
  view<T> values = allocate<T>(on, n, 1);
  launch_in_pieces(on, k, ceil_div(n, k.group), 2000 * n * k.group, tridiagonal,
                   values.buffer());
  return values;
}

/** The same to the accuracy of `largest`, which is the largest magnitude of its
 * entries. */
template <typename T>
view<T> stebz(stream& on, const view<T>& tridiagonal, T largest) {
  constexpr int steps = sizeof(T);  // between two rescalings of the minors
  const index n = tridiagonal.rows, order = round_up(n, steps);
  const T scale = std::ldexp(T{8}, std::ilogb(largest));
  const T least = std::numeric_limits<T>::epsilon() / 64;

  // The rows that fill up the last steps have their eigenvalues at 2.
  const view<T> rows = allocate_batch<T>(on, 1, 2, order).item(0);
  map(on, rows, {"i == 0 ? 2 : s0 * s0", least});
  map(on, rows.left(n),
      {"i == 0 ? x0 * s0 : fmax(x0 * s0 * (x0 * s0), s1 * s1)",
       tridiagonal.transpose(), 1 / scale, least});

  // A lane more for each eigenvalue is free while the device has idle ones.
  const int lanes = on.device().kind == device_class::cpu ? 1
                    : n <= 1024                           ? 16
                    : n <= 4096                           ? 4
                                                          : 2;
  kernel& k = kernel_for(
      on, stebz_spec<T>("stebz", (std::min)(on.device().group, 128), lanes));
  view<T> values = allocate<T>(on, n, 1);
  launch_in_pieces(on, k, ceil_div(n * (std::min)(lanes, k.group), k.group),
                   300 * n * k.group, rows.buffer(), narrow(order),
                   values.buffer(), narrow(n), scale);
  return values;
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_STEBZ_HPP_
