#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_ROTATE_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_ROTATE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/core/status.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* rotate_source =
#include "stan/math/gpu/backend/portable/cholesky/rotate.cl"
    ;  // NOLINT(whitespace/semicolon)

/** The most columns of V that one sweep takes. */
inline constexpr int most_rotated = 4;

enum class change { update, downdate };

/** The lower N with N N^T = L L^T + V V^T, or minus, for an N apart from L. V
 * is spoilt. */
template <typename T>
void rotate_into(stream& on, const view<T>& N, const view<T>& L,
                 const view<T>& V, change sign, pivot_status pivots) {
  constexpr int block = 64;
  constexpr int rows = 192;
  kernel& k = kernel_for(
      on, kernel_spec::of<T>("apply_rotations",
                             {view_source, status_source, rotate_source},
                             on.device().group)
              .define("BLOCK", block)
              .define("ROWS", rows)
              .define("RANK", V.cols == 1 ? 1 : most_rotated));
  for (index first = 0; first < L.rows; first += block) {
    const index height = L.rows - first;
    const auto panel = [&](const view<T>& A) {
      return A.block(first, first, height, (std::min<index>)(block, height));
    };
    launch(on, k, (std::max)(ceil_div(height - block, rows), index{1}),
           panel(N), panel(L), V.below(first), int{sign == change::downdate},
           pivots.after(first));
  }
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_ROTATE_HPP_
