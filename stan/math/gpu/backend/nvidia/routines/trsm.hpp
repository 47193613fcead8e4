#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSM_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/nvidia/tile/dataflow.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* trsm_source =
#include "stan/math/gpu/backend/nvidia/routines/trsm.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec trsm_spec(const tuning& shapes, operand_access access,
                      bool low_latency) {
  kernel_spec spec = tile_spec<T>(
      shapes, {"tensor_trsm", "fma_trsm"}, dataflow_source, trsm_source,
      low_latency ? shapes.low_latency : shapes.dataflow, access);
  spec.define("EARLY_TRIANGLE", low_latency);
  return spec;
}

template <typename T>
bool trsm(stream& on, const tuning& shapes, const triangle<T>& A,
          const view<T>& X) {
  const int tile = shapes.dataflow.tile_m;
  if (A.order() > shapes.trsm_order || X.rows > most_tile_rows * tile ||
      is_too_long(on, shapes, X.rows, A.order()))
    return false;
  cl_mem progress = progress_counters(on);
  const index tiles = ceil_div(X.rows, tile) * ceil_div(X.cols, tile);
  // The sums in a triangle of tiles are a third of those in a square.
  const bool low_latency =
      tiles <= shapes.low_latency_tiles * (X.is_full() ? 1 : 3);
  with_kernel(
      on, trsm_spec<T>(shapes, operand_access::of(X, A.entries), low_latency),
      [&](kernel& k) {
        launch(on, k, tiles, X, A.entries, A.is_upper(), A.is_unit(), progress);
      });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSM_HPP_
