// The LU factorisation with partial pivoting.
#ifndef STAN_MATH_GPU_LAPACK_GETRF_HPP_
#define STAN_MATH_GPU_LAPACK_GETRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/lu/lapmr.hpp"
#include "stan/math/gpu/blas/trsm.hpp"

namespace stan::math::gpu::detail {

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
  lu_panel<T> panel(index first, index width, pivot_status pivots) const {
    return {packed.below(first),
            first,
            width,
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

/** The same after U12 = L11^-1 A12, once its first n1 columns are final. */
template <typename T>
void solve_and_update(stream& on, const view<T>& A, index n1) {
  trsm(on, lower_triangle(A.left(n1).top(n1), diagonal::unit),
       A.right_of(n1).top(n1));
  update_trailing(on, A, n1);
}

/** Factors `width` columns from the diagonal entry `first` down, by halves. */
template <typename T>
void getrf2(stream& on, const lu_factors<T>& f, index first, index width,
            pivot_status pivots) {
  backend<T>& kernels = backend_for(on, f.packed);
  const lu_panel<T> panel = f.panel(first, width, pivots);
  if (kernels.getrf(on, panel)) return;
  const index n1 = split_for_tiles(
      width, width > lu_step ? lu_step : kernels.blocks().lu_panel);
  getrf2(on, f, first, n1, pivots);
  solve_and_update(on, panel.entries(), n1);
  getrf2(on, f, first + n1, width - n1, pivots);
}

/** Factors f.packed, which may be tall. Each step exchanges whole rows of it.
 */
template <typename T>
void getrf_block(stream& on, const lu_factors<T>& f, pivot_status pivots) {
  const view<T>& A = f.packed;
  map(on, f.sources, {"i"});
  for (index j = 0; j < A.cols; j += lu_step) {
    const index width = (std::min<index>)(lu_step, A.cols - j);
    if (!backend_for(on, A).getrf_step(on, f.panel(j, width, pivots)))
      return getrf2(on, f, j, A.cols - j, pivots);
    update_trailing(on, A.below(j).right_of(j), width);
  }
}

/** Overwrites a square A, stored by columns, with its factors. */
template <typename T>
lu_factors<T> getrf(stream& on, const view<T>& A, pivot_status pivots) {
  const index n = A.rows;
  const view<int> indices = allocate_like(on, A.template as<int>().left(2));
  lu_factors<T> f{A, indices.col(0), indices.col(1)};
  // The last block is wider, as what is left then stays in the cache.
  const int block = backend_for(on, A).blocks().lu_block, last = 4 * block;
  if (A.is_batch() || n <= last) {
    getrf_block(on, f, pivots);
    return f;
  }
  map(on, f.sources, {"i"});
  for (index j = 0; j < n;) {
    const lu_panel<T> panel = f.panel(j, n - j > last ? block : n - j, pivots);
    const view<int> sources = allocate<int>(on, n - j, 1);
    getrf_block<T>(on, {panel.entries(), sources, panel.swaps}, panel.pivots);
    portable::lapmr(on, panel, sources, last);
    solve_and_update(on, panel.rows.right_of(j), panel.width);
    j += panel.width;
  }
  return f;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_GETRF_HPP_
