// The kernels that are built on a tile of A B^T.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_TILE_TILE_PRODUCT_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_TILE_TILE_PRODUCT_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <initializer_list>
#include <utility>
#include <vector>

#include "stan/math/gpu/backend/nvidia/kernel.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* tile_copy_source =
#include "stan/math/gpu/backend/nvidia/tile/tile_copy.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* pairs_source =
#include "stan/math/gpu/backend/nvidia/tile/tensor/pairs.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* pipeline_source =
#include "stan/math/gpu/backend/nvidia/tile/tensor/pipeline.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* blocks_source =
#include "stan/math/gpu/backend/nvidia/tile/tensor/blocks.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* tensor_tile_product_source =
#include "stan/math/gpu/backend/nvidia/tile/tensor/tile_product.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* fma_tile_product_source =
#include "stan/math/gpu/backend/nvidia/tile/fma_tile_product.cl"
    ;  // NOLINT(whitespace/semicolon)

/** How a tile kernel may read A and B. */
struct operand_access {
  operand_forms forms;
  bool exact_edges;  ///< or else it may read the padding after a column

  template <typename T>
  static operand_access of(const view<T>& A, const view<T>& B) {
    return {operand_forms::of(A, B),
            A.memory->is_foreign() || B.memory->is_foreign()};
  }

  template <typename T>
  static operand_access of(const gemm_problem<T>& p) {
    return {operand_forms::of(p), of(p.A, p.B).exact_edges};
  }
};

/** The terms after which a long sum is carried on. */
inline constexpr int carry_interval = 256;

/** The kernel that ends `routine`. */
template <typename T>
kernel_spec tile_spec(const tuning& shapes, kernel_names names,
                      std::initializer_list<const char*> routine,
                      const tile_shape& tile, operand_access access,
                      int carry = 0) {
  std::vector<const char*> sources = {tile_copy_source,
                                      fma_tile_product_source};
  if (shapes.is_tensor)
    sources = {carry_source, blocks_source,   tile_copy_source,
               pairs_source, pipeline_source, tensor_tile_product_source};
  sources.insert(sources.end(), routine);
  kernel_spec spec = spec_of<T>(shapes, names, std::move(sources), tile.group);
  define_tile(spec, tile, access.forms)
      .define("WARP_M", tile.warp_m)
      .define("WARP_N", tile.warp_n)
      .define("STAGES", tile.stages)
      .define("SHALLOW", tile.deepest > 0)
      .define("CARRY", carry)
      .define("EXACT_EDGES", access.exact_edges);
  return spec;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_TILE_TILE_PRODUCT_HPP_
