#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_GETRF_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_GETRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/backend.hpp"
#include "stan/math/gpu/backend/nvidia/cooperative_launch.hpp"
#include "stan/math/gpu/backend/nvidia/kernel.hpp"
#include "stan/math/gpu/core/allocate.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* getrf_source =
#include "stan/math/gpu/backend/nvidia/routines/getrf.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* getrf_finish_source =
#include "stan/math/gpu/backend/nvidia/routines/getrf_finish.cl"
    ;  // NOLINT(whitespace/semicolon)

inline constexpr int largest_panel_group = 512;

/** Two candidates for each group: a row, its place, its key and padding. */
inline constexpr int panel_packets = 2 * (lu_step + 4);

template <typename T>
kernel_spec getrf_spec(const tuning& shapes, int group, bool is_batch) {
  kernel_spec spec =
      spec_of<T>(shapes, {"tensor_getrf_panel", "fma_getrf_panel"},
                 {roll_call_source, getrf_source}, group);
  spec.define("BATCHED", is_batch);
  return spec;
}

template <typename T>
kernel_spec getrf_finish_spec(const tuning& shapes, int columns) {
  kernel_spec spec =
      spec_of<T>(shapes, {"tensor_getrf_finish", "fma_getrf_finish"},
                 {getrf_finish_source}, 128);
  spec.define("COLUMNS", columns);
  return spec;
}

/** Calls `start(kernel, moves)` to launch getrf.cl, and finishes the step. */
template <typename T, typename Start>
void getrf_step(stream& on, const tuning& shapes, const lu_panel<T>& panel,
                int group, Start start) {
  const view<T>& A = panel.rows;
  const int columns = A.is_batch() ? 8 : 2;
  const index warps = A.count * ceil_div(A.cols - panel.width, columns);
  const view<int> moves = allocate<int>(on, 2 * lu_step, A.count);
  kernel* finish = nullptr;  // built first, as the step cannot be taken back
  if (warps > 0)
    with_kernel(on, getrf_finish_spec<T>(shapes, columns),
                [&](kernel& k) { finish = &k; });
  with_kernel(on, getrf_spec<T>(shapes, group, A.is_batch()),
              [&](kernel& k) { start(k, moves.buffer()); });
  if (finish != nullptr)
    launch(on, *finish, ceil_div(warps, finish->group / 32), A, moves.buffer(),
           narrow(panel.first), narrow(panel.width), narrow(panel.end),
           narrow(A.count));
}

/** Up to 32 groups exchange their rows in one round. */
inline int panel_group_for(const tuning& shapes, index rows, index units) {
  return rows <= shapes.panel_group * (std::min<index>)(units, 32)
             ? shapes.panel_group
             : largest_panel_group;
}

template <typename T>
bool getrf(stream& on, const tuning& shapes, const lu_panel<T>& panel,
           cooperative_launcher& launcher) {
  const view<T> A = panel.entries();
  const index units = on.device().info.compute_units;
  const int group = panel_group_for(shapes, A.rows, units);
  if (A.rows > group * units) return false;
  getrf_step(on, shapes, panel, group, [&](kernel& k, cl_mem moves) {
    launcher.launch(on, k, ceil_div(A.rows, group), lu_step, A, panel.swaps,
                    panel.permutation, moves, panel.pivots);
  });
  return true;
}

template <typename T>
bool getrf_items(stream& on, const tuning& shapes, const lu_panel<T>& panel) {
  const view<T> A = panel.entries();
  if (panel.rows.cols <= lu_step / 2 || A.rows > largest_panel_group)
    return false;
  const int group =
      (std::max)(power_of_two_for(A.rows, largest_panel_group), 32);
  getrf_step(on, shapes, panel, group, [&](kernel& k, cl_mem moves) {
    launch(on, k, A.count, A, panel.swaps, panel.permutation, moves,
           panel.pivots, cl_mem{}, 0, cl_uint{0});
  });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_GETRF_HPP_
