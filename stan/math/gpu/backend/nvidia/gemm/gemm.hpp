#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/nvidia/tile/tile_product.hpp"
#include "stan/math/gpu/backend/portable/gemm/run_schedule.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* gemm_source =
#include "stan/math/gpu/backend/nvidia/gemm/gemm.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec gemm_spec(const tuning& shapes, const tile_shape& tile,
                      operand_access access, bool long_sums) {
  return tile_spec<T>(shapes, {"tensor_gemm", "fma_gemm"},
                      {gemm_plan_source, gemm_source}, tile, access,
                      long_sums ? carry_interval : 0);
}

/**
 * The groups of one launch. Groups that run side by side share their operands
 * through the cache only while they keep in step, and each launch realigns
 * them.
 */
inline index groups_at_once(const tile_shape& tile,
                            const gemm_schedule& schedule,
                            const gemm_size& size) {
  if (tile.lockstep == 0 || size.triangular || schedule.plan.whole == 0)
    return schedule.groups();
  return size.units * tile.resident * ceil_div(tile.lockstep, size.k);
}

/** The product in multiply-adds has neither weights nor carried sums. */
template <typename T>
bool gemm(stream& on, const tuning& shapes, const gemm_problem<T>& p) {
  const gemm_size size = size_of(p, on.device().info);
  if (shapes.gemm.empty() ||
      (!shapes.is_tensor && (size.has_long_sums() || !p.weights.empty())))
    return false;
  const auto best = schedule_gemm(shapes.gemm, size);
  with_kernel(on,
              gemm_spec<T>(shapes, best.first, operand_access::of(p),
                           best.second.long_sums),
              [&](kernel& k) {
                run_schedule(on, k, p, best.second,
                             groups_at_once(best.first, best.second, size));
              });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_HPP_
