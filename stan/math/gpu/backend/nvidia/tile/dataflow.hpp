#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_TILE_DATAFLOW_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_TILE_DATAFLOW_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/nvidia/tile/tile_product.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* dataflow_source =
#include "stan/math/gpu/backend/nvidia/tile/dataflow.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Tile rows for which a dataflow kernel has counters. */
inline constexpr index most_tile_rows = 1 << 14;

/** The stream's `progress` of dataflow.cl. */
inline cl_mem progress_counters(stream& on) {
  return on.zeroed_scratch("progress", (most_tile_rows + 2) * sizeof(cl_int));
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_TILE_DATAFLOW_HPP_
