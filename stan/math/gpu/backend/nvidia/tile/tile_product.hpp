// The kernels that are built on a tile of A B^T.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_TILE_TILE_PRODUCT_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_TILE_TILE_PRODUCT_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/nvidia/kernel.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* tile_copy_source =
#include "stan/math/gpu/backend/nvidia/tile/tile_copy.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* pipeline_source =
#include "stan/math/gpu/backend/nvidia/tile/pipeline.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* blocks_source =
#include "stan/math/gpu/backend/nvidia/tile/blocks.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* tile_product_source =
#include "stan/math/gpu/backend/nvidia/tile/tile_product.cl"
    ;  // NOLINT(whitespace/semicolon)

/** How a tile kernel may read A and B. */
struct operand_access {
  operand_forms forms;
  bool exact_edges;  ///< or else it may read the padding after a column

  static operand_access of(const view<double>& A, const view<double>& B,
                           const view<double>& weights = {}) {
    return {operand_forms::of(A, B, weights),
            A.memory->is_foreign() || B.memory->is_foreign()};
  }
};

/** The kernel `name` in `source`, which builds on `shared_source`. */
inline kernel_spec tile_spec(const tuning& shapes, const char* name,
                             const char* shared_source, const char* source,
                             const tile_shape& tile, operand_access access,
                             int carry = 0) {
  kernel_spec spec =
      tensor_spec(shapes, name,
                  {carry_source, blocks_source, tile_copy_source,
                   pipeline_source, tile_product_source, shared_source, source},
                  tile.group);
  define_tile(spec, tile, access.forms)
      .define("WARP_M", tile.warp_m)
      .define("WARP_N", tile.warp_n)
      .define("STAGES", tile.stages)
      .define("CARRY", carry)
      .define("EXACT_EDGES", access.exact_edges);
  return spec;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_TILE_TILE_PRODUCT_HPP_
