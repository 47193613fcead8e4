#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_GEMM_GEMM_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_GEMM_GEMM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/gemm/run_schedule.hpp"
#include "stan/math/gpu/backend/portable/tuning.hpp"
#include "stan/math/gpu/runtime/watchdog.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* gemm_source =
#include "stan/math/gpu/backend/portable/gemm/gemm.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* gemm_cpu_source =
#include "stan/math/gpu/backend/portable/gemm/gemm_cpu.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel& gemm_kernel(stream& on, const tuning& shapes,
                    const gemm_schedule& schedule, operand_forms forms) {
  const gemm_shape& shape = schedule.shape;
  const int carry = schedule.long_sums ? 64 : 0;
  if (shapes.vector_bytes == 0) {
    kernel_spec spec = kernel_spec::of<T>(
        "gemm", {view_source, carry_source, gemm_plan_source, gemm_source},
        shape.group);
    kernel& k =
        kernel_for(on, define_tile(spec, shape, forms).define("CARRY", carry));
    if (k.group >= 4) return k;  // else the one-item kernel is the better
  }
  const int bytes = (std::max)(shapes.vector_bytes, 16);
  kernel_spec spec = kernel_spec::of<T>(
      "gemm_cpu",
      {view_source, carry_source, gemm_plan_source, gemm_cpu_source}, 1);
  return kernel_for(on,
                    define_tile(spec, shape, forms)
                        .define("CARRY", carry)
                        .define("WIDTH", bytes / static_cast<int>(sizeof(T)))
                        .define("BLOCK_N", bytes == 64 ? 8 : 4));
}

/** It cuts the work into launches that are short enough for a display's
 * watchdog. */
template <typename T>
void gemm(stream& on, const tuning& shapes, const gemm_problem<T>& p) {
  const device_info& info = on.device().info;
  const auto [shape, schedule] =
      schedule_gemm(sizeof(T) == 8 ? shapes.gemm_double : shapes.gemm_float,
                    size_of(p, info));
  const index parts = schedule.plan.whole == 0 ? schedule.plan.slices : 1;
  const double per_column = 2.0 * shape.tile_m * shape.tile_n;
  const index deepest =
      parts * (pieces_per_launch(info, per_column) / info.compute_units);
  if (p.A.cols > deepest) {
    for (index k = 0; k < p.A.cols; k += deepest) {
      const index depth = (std::min)(deepest, p.A.cols - k);
      gemm<T>(
          on, shapes,
          {p.alpha, p.A.right_of(k).left(depth), p.B.right_of(k).left(depth),
           k == 0 ? p.beta : 1, p.C, p.memory, p.upper,
           p.weights.empty() ? p.weights : p.weights.below(k).top(depth),
           p.bound, p.finished});
    }
    return;
  }
  // A launch is whole rounds of groups, or its last would leave units idle.
  const index most = pieces_per_launch(
      info, per_column * static_cast<double>(ceil_div(p.A.cols, parts)));
  const index round = shape.resident * index{info.compute_units};
  run_schedule(on, gemm_kernel<T>(on, shapes, schedule, operand_forms::of(p)),
               p, schedule, most < round ? most : most - most % round);
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_GEMM_GEMM_HPP_
