#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_GETRF_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_GETRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/nvidia/cooperative_launch.hpp"
#include "stan/math/gpu/backend/nvidia/kernel.hpp"
#include "stan/math/gpu/backend/portable/lu/laswp.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* getrf_source =
#include "stan/math/gpu/backend/nvidia/routines/getrf.cl"
    ;  // NOLINT(whitespace/semicolon)

inline constexpr int panel_width = 32;
inline constexpr int largest_panel_group = 512;

/** Two candidates for each group: a row, its place and its size. */
inline constexpr int panel_packets = 2 * (panel_width + 2);

template <typename T>
kernel_spec getrf_spec(const tuning& shapes, int group) {
  return spec_of<T>(shapes, {"tensor_getrf_panel", "fma_getrf_panel"},
                    {getrf_source}, group);
}

template <typename T>
bool getrf(stream& on, const tuning& shapes, const lu_panel<T>& panel,
           cooperative_launcher& launcher) {
  const view<T> A = panel.entries();
  const index units = on.device().info.compute_units;
  const int group = A.rows <= shapes.panel_group * units ? shapes.panel_group
                                                         : largest_panel_group;
  if (A.cols > panel_width || A.rows > group * units) return false;
  with_kernel(on, getrf_spec<T>(shapes, group), [&](kernel& k) {
    launcher.launch(on, k, ceil_div(A.rows, group), panel_width, A, panel.swaps,
                    panel.pivots);
  });
  portable::laswp(on, panel, panel_width, 0);
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_GETRF_HPP_
