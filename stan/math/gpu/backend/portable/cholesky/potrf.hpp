#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_POTRF_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_POTRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/triangular/trsm.hpp"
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
  const int own_rows = shapes.potrf_height - block;
  const view<T> A11 = A.top(A.cols);
  if (own_rows == 0 && A.rows > A.cols) {
    potrf(on, shapes, A11, pivots);
    return trsm(on, shapes, lower_triangle(A11), A.below(A.cols));
  }
  kernel& k = kernel_for(
      on, kernel_spec::of<T>(
              "potrf_block",
              {view_source, status_source, refinement_source, potrf_source},
              on.device().group)
              .define("BLOCK", block)
              .define("HEIGHT", shapes.potrf_height));
  const auto groups_from = [&](index j) {
    return A.rows - j <= own_rows ? 1 : ceil_div(A.rows - j, own_rows);
  };
  const bool in_place = groups_from((std::min<index>)(block, A.cols)) == 1;
  const view<T> L11 = in_place ? A11 : allocate<T>(on, A.cols, A.cols);
  for (index j = 0; j < A.cols; j += block) {
    const index width = (std::min<index>)(block, A.cols - j);
    launch(on, k, groups_from(j + width), A.below(j).left(j + width),
           L11.block(j, j, width, width), pivots.after(j));
  }
  if (in_place) return;
  map(on, A11.within({1 - block, 0}),
      {"i / (int)s0 == j / (int)s0 ? x0 : x1", L11, A11,
       static_cast<T>(block)});
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_POTRF_HPP_
