// The part of an LU's update that runs beside the next block's panels.
//
// A launch starts all its groups before any of a later one. So the update goes
// in rounds of one launch each, which leave multiprocessors free for the
// panels.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_LOOKAHEAD_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_LOOKAHEAD_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/nvidia/gemm/gemm.hpp"
#include "stan/math/gpu/backend/nvidia/routines/getrf.hpp"

namespace stan::math::gpu::detail::nvidia {

/** The rounds that a block's panels last. Their own updates take the longer,
 * the more rows they have. */
inline index rounds_for(const tuning& shapes, index rows) {
  return shapes.lookahead + rows / 700;
}

inline index lookahead_columns(const tuning& shapes, index rows, index units) {
  if (shapes.lookahead == 0) return 0;
  const tile_shape& tile = shapes.gemm.front();
  const index panel = ceil_div(rows, panel_group_for(shapes, rows, units));
  const index left = units - (std::max<index>)(panel, units / 4);
  if (left < units / 2) return 0;
  return rounds_for(shapes, rows) * left / ceil_div(rows, tile.tile_n) *
         tile.tile_m;
}

template <typename T>
bool lookahead_gemm(stream& on, const tuning& shapes,
                    const gemm_problem<T>& p) {
  if (shapes.lookahead == 0) return false;
  const tile_shape& tile = shapes.gemm.front();
  gemm_size size = size_of(p, on.device().info);
  size.workspace = 0;  // so that no tile is sliced
  const gemm_schedule schedule = schedule_shape(tile, size);
  with_kernel(
      on, gemm_spec<T>(shapes, tile, operand_access::of(p.A, p.B), false),
      [&](kernel& k) {
        run_schedule(on, k, p, schedule,
                     ceil_div(schedule.tiles, rounds_for(shapes, size.n)));
      });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_LOOKAHEAD_HPP_
