// Recipes for the kernels that are built on a tile of A B^T.
#ifndef STAN_MATH_GPU_BLAS_TILE_RECIPE_HPP_
#define STAN_MATH_GPU_BLAS_TILE_RECIPE_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/matrix/view.hpp"
#include "stan/math/gpu/runtime/tensor_path.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* tile_copy_source =
#include "stan/math/gpu/kernels/nvidia/tile_copy.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* ring_source =
#include "stan/math/gpu/kernels/nvidia/ring.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* blocks_source =
#include "stan/math/gpu/kernels/nvidia/blocks.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* tile_product_source =
#include "stan/math/gpu/kernels/nvidia/tile_product.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* dataflow_source =
#include "stan/math/gpu/kernels/nvidia/dataflow.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Whether one of A's strides is 1, as the tile kernels need. */
template <typename T>
bool is_dense(const view<T>& A) {
  return A.down == 1 || A.across == 1;
}

/** Adds the tile's shape, and the storage order of its dense operands. */
template <typename T>
STAN_MATH_GPU_SHARED recipe& define_tile(recipe* wanted,
                                         const gemm_shape& shape,
                                         const view<T>& A, const view<T>& B) {
  return wanted->define("TILE_M", shape.tile_m)
      .define("TILE_N", shape.tile_n)
      .define("DEPTH", shape.depth)
      .define("A_BY_ROWS", A.down != 1)
      .define("B_BY_ROWS", B.down != 1);
}

/** A tile kernel of the tensor path, or none if it does not build. */
template <typename T>
kernel* tensor_tile_kernel(device* on, const char* name,
                           const char* shared_source, const char* source,
                           const gemm_shape& shape, const view<T>& A,
                           const view<T>& B) {
  recipe wanted =
      tensor_recipe(*on, name,
                    {ptx_source, tile_copy_source, ring_source, blocks_source,
                     tile_product_source, shared_source, source},
                    shape.group);
  return on->tensor_kernel(define_tile(&wanted, shape, A, B)
                               .define("WARP_M", shape.warp_m)
                               .define("WARP_N", shape.warp_n)
                               .define("STAGES", shape.stages));
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_TILE_RECIPE_HPP_
