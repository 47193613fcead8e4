#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_LOW_RANK_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_LOW_RANK_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/nvidia/tile/tile_product.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* low_rank_source =
#include "stan/math/gpu/backend/nvidia/gemm/gemm_low_rank.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec low_rank_spec(const tuning& shapes, int rank, bool b_by_rows) {
  kernel_spec spec =
      tile_spec<T>(shapes, {"tensor_gemm_low_rank", ""}, {low_rank_source},
                   shapes.low_rank, {{false, b_by_rows}, false});
  spec.define("RANK", rank);
  return spec;
}

/** Takes a product of full matrices that overwrites a large C, whose columns
 * are aligned to 16 bytes. */
template <typename T>
bool gemm_low_rank(stream& on, const tuning& shapes, const gemm_problem<T>& p) {
  const tile_shape& tile = shapes.low_rank;
  const view<T>& C = p.C;
  const bool is_aligned = C.row_stride == 1 && C.offset % 2 == 0 &&
                          C.col_stride % 2 == 0 && !C.memory->is_foreign();
  if (p.A.cols > tile.deepest || p.beta != 0 || !p.is_plain() || !is_aligned ||
      (std::min)(C.rows, C.cols) < shapes.low_rank_order)
    return false;
  const int rank =
      (std::max)(power_of_two_for(p.A.cols, tile.deepest), tile.depth);
  with_kernel(
      on, low_rank_spec<T>(shapes, rank, p.B.row_stride != 1), [&](kernel& k) {
        launch(on, k, tile.resident * index{on.device().info.compute_units}, C,
               p.A, p.B, p.alpha);
      });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_LOW_RANK_HPP_
