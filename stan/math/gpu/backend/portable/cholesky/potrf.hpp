#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_POTRF_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_POTRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/tuning.hpp"
#include "stan/math/gpu/core/allocate.hpp"
#include "stan/math/gpu/expr/map.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* potrf_source =
#include "stan/math/gpu/backend/portable/cholesky/potrf.cl"
    ;  // NOLINT(whitespace/semicolon)

/**
 * Factors a panel, a block of columns at a time. Every group reads the block on
 * the diagonal, so those are overwritten last.
 */
template <typename T>
void potrf(stream& on, const tuning& shapes, const view<T>& A,
           pivot_status pivots) {
  const int block = shapes.blocks.triangle;
  kernel& k = kernel_for(
      on, kernel_spec::of<T>(
              "potrf_block",
              {view_source, status_source, refinement_source, potrf_source},
              on.device().group)
              .define("BLOCK", block)
              .define("HEIGHT", shapes.potrf_height));
  const view<T> A11 = A.top(A.cols);
  const bool is_one_group =
      A.rows - (std::min<index>)(block, A.cols) <= shapes.potrf_height - block;
  const view<T> diagonal = is_one_group ? A11 : allocate<T>(on, A.cols, A.cols);
  for (index j = 0; j < A.cols; j += block) {
    const index width = (std::min<index>)(block, A.cols - j);
    const index groups =
        ceil_div(A.rows - j - width, shapes.potrf_height - block);
    launch(on, k, (std::max)(groups, index{1}), A.below(j).left(j + width),
           diagonal.block(j, j, width, width), pivots.after(j));
  }
  if (is_one_group) return;
  map(on, A11.within({1 - block, 0}),
      {"i / (int)s0 == j / (int)s0 ? x0 : x1", diagonal, A11,
       static_cast<T>(block)});
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_POTRF_HPP_
