#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_SYTD2_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_SYTD2_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/backend.hpp"
#include "stan/math/gpu/backend/nvidia/cooperative_launch.hpp"
#include "stan/math/gpu/backend/nvidia/kernel.hpp"
#include "stan/math/gpu/core/larfg.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* sytd2_source =
#include "stan/math/gpu/backend/nvidia/routines/sytd2.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Two sets of two, for each of a group's columns. */
inline constexpr int sytd2_packets = 2 * 2 * 16;

template <typename T>
kernel_spec sytd2_spec(const tuning& shapes, const sytd2_shape& part) {
  kernel_spec spec =
      spec_of<T>(shapes, {"tensor_sytd2", "fma_sytd2"},
                 {roll_call_source, larfg_source, sytd2_source}, part.group);
  spec.define("ROWS", part.rows / part.group).define("COLUMNS", part.columns);
  return spec;
}

template <typename T>
bool sytd2(stream& on, const tuning& shapes, const tridiagonal_rest<T>& rest,
           cooperative_launcher& launcher) {
  const index m = rest.A.rows;
  for (const sytd2_shape& part : shapes.sytd2) {
    const index groups = ceil_div(m, part.columns);
    if (m > part.rows || groups == 1 || groups > on.device().info.compute_units)
      continue;
    with_kernel(on, sytd2_spec<T>(shapes, part), [&](kernel& k) {
      launcher.launch(on, k, groups, narrow(m), rest.A, rest.x, rest.result);
    });
    return true;
  }
  return false;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_SYTD2_HPP_
