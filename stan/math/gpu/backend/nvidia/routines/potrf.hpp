#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_POTRF_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_POTRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/nvidia/tile/dataflow.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* potrf_source =
#include "stan/math/gpu/backend/nvidia/routines/potrf.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec potrf_spec(const tuning& shapes, const tile_shape& tile,
                       operand_access access) {
  return tile_spec<T>(shapes, {"tensor_potrf", "fma_potrf"},
                      {dataflow_source, potrf_source}, tile, access);
}

template <typename T>
bool potrf(stream& on, const tuning& shapes, const view<T>& A,
           pivot_status pivots) {
  if (A.rows > shapes.potrf_order && A.cols > shapes.potrf_width) return false;
  const tile_shape& tile =
      A.rows <= shapes.low_latency_order ? shapes.low_latency : shapes.dataflow;
  const index tile_rows = ceil_div(A.rows, tile.tile_m);
  const index tile_cols = ceil_div(A.cols, tile.tile_m);
  if (tile_rows > most_tile_rows ||
      is_too_long(on, shapes, A.rows - 2 * A.cols / 3, A.cols))
    return false;
  cl_mem progress = progress_counters(on);
  with_kernel(on, potrf_spec<T>(shapes, tile, operand_access::of(A, A)),
              [&](kernel& k) {
                launch(on, k,
                       tile_rows * tile_cols - tile_cols * (tile_cols - 1) / 2,
                       A, pivots, progress);
              });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_POTRF_HPP_
