#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_LOW_RANK_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_LOW_RANK_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/backend.hpp"
#include "stan/math/gpu/backend/nvidia/kernel.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* low_rank_source =
#include "stan/math/gpu/backend/nvidia/routines/low_rank.cl"
    ;  // NOLINT(whitespace/semicolon)

inline kernel_spec low_rank_spec(const tuning& shapes, index rank,
                                 bool b_by_rows) {
  kernel_spec spec = spec_of<double>(shapes, {"tensor_low_rank", nullptr},
                                     {low_rank_source}, 256);
  spec.define("RANK", rank).define("B_BY_ROWS", b_by_rows);
  return spec;
}

/** Whether a matrix can be read in aligned pairs, its padding included. */
inline bool comes_in_pairs(const view<double>& A) {
  return !A.is_batch() && !A.memory->is_foreign() && A.offset % 2 == 0 &&
         (A.row_stride + A.col_stride) % 2 == 1;
}

/** A gemm whose inner dimension is 32 or 64. */
inline bool low_rank(stream& on, const tuning& shapes,
                     const gemm_problem<double>& p) {
  const index rank = p.A.cols;
  if (!shapes.is_tensor || (rank != 32 && rank != 64) || !p.A.is_full() ||
      !p.B.is_full() || p.A.row_stride != 1 || p.C.row_stride != 1 ||
      !p.weights.empty() || p.upper == upper_half::mirror ||
      !comes_in_pairs(p.A) || !comes_in_pairs(p.B) || !comes_in_pairs(p.C))
    return false;
  with_kernel(
      on, low_rank_spec(shapes, rank, p.B.row_stride != 1), [&](kernel& k) {
        const index across = ceil_div(p.C.rows, k.group / 2);
        const index groups =
            shapes.low_rank_groups * index{on.device().info.compute_units};
        const index span =
            (std::min<index>)(16 * ceil_div(across * ceil_div(p.C.cols, 16),
                                            groups),
                              256);
        launch(on, k, across * ceil_div(p.C.cols, span), p.C, p.A, p.B, p.alpha,
               p.beta, narrow(span));
      });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_LOW_RANK_HPP_
