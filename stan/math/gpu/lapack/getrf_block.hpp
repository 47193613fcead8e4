// The LU factorisation of a block of columns, with partial pivoting.
#ifndef STAN_MATH_GPU_LAPACK_GETRF_BLOCK_HPP_
#define STAN_MATH_GPU_LAPACK_GETRF_BLOCK_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/blas/trsm.hpp"

namespace stan::math::gpu::detail {

/** Columns that are taller than so many blocks are factored in strips, as
 * updating all of them at each step would wait for memory. */
inline constexpr int lu_tall_blocks = 5;
inline constexpr int lu_strip = 4 * lu_step;

/** P A = L U. */
template <typename T>
struct lu_factors {
  view<T> packed;     ///< U, and below it L without its unit diagonal
  view<int> sources;  ///< row i of P A is row sources(i) of A
  view<int> swaps;    ///< how far below the diagonal each pivot was found

  index order() const { return packed.rows; }
  triangle<T> lower() const { return lower_triangle(packed, diagonal::unit); }
  triangle<T> upper() const { return upper_triangle(packed); }

  /** `width` columns from the diagonal entry `first` down. */
  lu_panel<T> panel(index first, index width, index end,
                    pivot_status pivots) const {
    return {packed.below(first),
            first,
            width,
            end,
            swaps.block(first, 0, width, 1),
            sources.below(first),
            pivots.after(first)};
  }
};

/** A22 -= L21 U12, once A's first n1 rows and columns are final. */
template <typename T>
void update_trailing(stream& on, const view<T>& A, index n1) {
  gemm(on, -1, A.left(n1).below(n1), A.right_of(n1).top(n1), 1,
       A.right_of(n1).below(n1), workspace::lean);
}

/** U12 = L11^-1 A12, once A's first n1 columns are final. */
template <typename T>
void solve_for_u(stream& on, const view<T>& A, index n1) {
  trsm(on, lower_triangle(A.left(n1).top(n1), diagonal::unit),
       A.right_of(n1).top(n1));
}

/** Factors `width` columns from the diagonal entry `first` down, by halves. */
template <typename T>
void getrf2(stream& on, const lu_factors<T>& f, index first, index width,
            pivot_status pivots) {
  backend<T>& kernels = backend_for(on, f.packed);
  const lu_panel<T> panel = f.panel(first, width, first + width, pivots);
  if (kernels.getrf(on, panel)) return;
  const index n1 = split_for_tiles(
      width, width > lu_step ? lu_step : kernels.blocks().lu_panel);
  getrf2(on, f, first, n1, pivots);
  solve_for_u(on, panel.entries(), n1);
  update_trailing(on, panel.entries(), n1);
  getrf2(on, f, first + n1, width - n1, pivots);
}

/** Factors the columns from the diagonal entry `first` down and before `end`, a
 * step at a time. */
template <typename T>
void getrf_steps(stream& on, const lu_factors<T>& f, index first, index end,
                 pivot_status pivots) {
  const view<T> A = f.packed.left(end);
  for (index j = first; j < end; j += lu_step) {
    const index width = (std::min<index>)(lu_step, end - j);
    if (!backend_for(on, A).getrf_step(on, f.panel(j, width, end, pivots)))
      return getrf2(on, f, j, end - j, pivots);
    update_trailing(on, A.below(j).right_of(j), width);
  }
}

/** Factors f.packed, which may be tall. Each step exchanges whole rows of it.
 */
template <typename T>
void getrf_block(stream& on, const lu_factors<T>& f, pivot_status pivots) {
  const view<T>& A = f.packed;
  const index block = backend_for(on, A).blocks().lu_block;
  const index strip = A.rows > lu_tall_blocks * block ? lu_strip : A.cols;
  map(on, f.sources, {"i"});
  for (index j = 0; j < A.cols; j += strip) {
    const index width = (std::min)(strip, A.cols - j);
    getrf_steps(on, f, j, j + width, pivots);
    solve_for_u(on, A.below(j).right_of(j), width);
    update_trailing(on, A.below(j).right_of(j), width);
  }
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_GETRF_BLOCK_HPP_
