// Launches any back end's gemm kernel as a schedule says.
#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_GEMM_RUN_SCHEDULE_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_GEMM_RUN_SCHEDULE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/gemm/plan.hpp"
#include "stan/math/gpu/core/allocate.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* reduce_slices_source =
#include "stan/math/gpu/backend/portable/gemm/reduce_slices.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Adds the slices in `sums` into C. */
template <typename T>
void reduce_slices(stream& on, const gemm_problem<T>& p,
                   const gemm_schedule& schedule, const view<T>& sums) {
  const int patch = schedule.long_sums && schedule.plan.slices >= 64 ? 4 : 16;
  const gemm_shape& shape = schedule.shape;
  kernel& k = kernel_for(
      on, kernel_spec::of<T>("reduce_slices",
                             {view_source, carry_source, gemm_plan_source,
                              reduce_slices_source},
                             on.device().group)
              .define("TILE_M", shape.tile_m)
              .define("TILE_N", shape.tile_n)
              .define("DEPTH", 1)
              .define("BATCHED", 0)
              .define("MASK_TILE", p.finished.empty() ? 0 : mask_tile)
              .define("CARRY", schedule.long_sums)
              .define("PATCH", patch));
  const auto run = [&](const auto&... mask) {
    launch(on, k,
           schedule.sliced_tiles() * (shape.tile_m / patch) *
               (shape.tile_n / patch),
           p.C, p.alpha, p.beta, schedule.plan, sums.buffer(), mask...);
  };
  p.finished.empty() ? run() : run(p.finished);
}

/** Runs the kernel, in launches of at most `at_once` groups. */
template <typename T>
void run_schedule(stream& on, kernel& k, const gemm_problem<T>& p,
                  gemm_schedule schedule, index at_once) {
  schedule.plan.mirror = p.upper == upper_half::mirror ? 1 : 0;
  const view<T> sums =
      allocate<T>(on,
                  schedule.sliced_tiles() * schedule.plan.slices *
                      schedule.shape.tile_m * schedule.shape.tile_n,
                  1);
  for (index first = 0; first < schedule.groups(); first += at_once) {
    schedule.plan.first = narrow(first);
    const auto run = [&](const auto&... optional) {
      launch(on, k, (std::min)(at_once, schedule.groups() - first), p.C, p.A,
             p.B, p.alpha, p.beta, schedule.plan, sums.buffer(), optional...);
    };
    !p.weights.empty()    ? run(p.weights)
    : !p.finished.empty() ? run(p.finished)
                          : run();
  }
  if (!sums.empty()) reduce_slices(on, p, schedule, sums);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_GEMM_RUN_SCHEDULE_HPP_
