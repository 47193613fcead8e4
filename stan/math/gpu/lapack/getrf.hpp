// The LU factorisation with partial pivoting.
#ifndef STAN_MATH_GPU_LAPACK_GETRF_HPP_
#define STAN_MATH_GPU_LAPACK_GETRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/lu/lapmr.hpp"
#include "stan/math/gpu/blas/trsm.hpp"
#include "stan/math/gpu/expr/gather.hpp"

namespace stan::math::gpu::detail {

/** The last block of columns is so many times wider, as what is left then stays
 * in the cache. */
inline constexpr int lu_last_blocks = 4;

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

/** U12 = L11^-1 A12, once A's first n1 columns are final. */
template <typename T>
void solve_for_u(stream& on, const view<T>& A, index n1) {
  trsm(on, lower_triangle(A.left(n1).top(n1), diagonal::unit),
       A.right_of(n1).top(n1));
}

/**
 * As update_trailing, and then `factor()` on the next `width` columns. The back
 * end may update the last columns meanwhile.
 */
template <typename T, typename Factor>
void look_ahead(stream& on, const view<T>& A, index n1, index width,
                Factor factor) {
  const view<T> L21 = A.left(n1).below(n1);
  backend<T>& kernels = backend_of<T>(on);
  const index count =
      (std::min)(kernels.columns_beside_getrf(L21.rows), A.cols - n1 - width);
  update_trailing(on, A.left(A.cols - count), n1);
  if (count == 0) return factor();
  const view<T> last = A.right_of(A.cols - count);
  on.overlap(
      [&](stream& side) {
        kernels.gemm_beside_getrf(
            side, {-1, L21, last.top(n1).transpose(), 1, last.below(n1),
                   workspace::lean, upper_half::keep});
      },
      factor);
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
  solve_for_u(on, panel.entries(), n1);
  update_trailing(on, panel.entries(), n1);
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

/**
 * Factors a block of columns at a time. Exchanging scattered rows is slow, so a
 * finished block waits for all later exchanges, and makes them in one pass.
 */
template <typename T>
void getrf_blocks(stream& on, const lu_factors<T>& f, index blocks,
                  pivot_status pivots) {
  const view<T>& A = f.packed;
  const index n = A.rows, block = backend_for(on, A).blocks().lu_block;
  // Column b has the exchanges of the blocks from b on.
  const view<int> orders = allocate<int>(on, n, blocks);
  map(on, orders, {"i"});
  for (index b = 0, j = 0; b < blocks; ++b, j += block) {
    const index width = b + 1 < blocks ? block : n - j;
    const view<T> A22 = A.below(j).right_of(j);
    const view<int> sources = allocate<int>(on, n - j, 1);
    const auto factor = [&] {
      getrf_block<T>(on,
                     {A22.left(width), sources, f.swaps.below(j).top(width)},
                     pivots.after(j));
    };
    if (b == 0) {
      factor();
    } else {
      look_ahead(on, A.below(j - block).right_of(j - block), block, width,
                 factor);
    }
    portable::lapmr(on, A22.right_of(width), orders.below(j).left(b + 1),
                    sources, width, lu_last_blocks * block);
    solve_for_u(on, A22, width);
  }
  map(on, f.sources, {"x0", orders.col(0)});
  const view<T> moved = allocate<T>(on, n - block, block);
  for (index b = 1, j = block; b < blocks; ++b, j += block) {
    const view<T> L = A.block(0, j - block, n, block);
    gather_rows(on, moved.top(n - j), L, orders.col(b).below(j));
    assign(on, L.below(j), moved.top(n - j));
  }
}

/** Overwrites a square A, stored by columns, with its factors. */
template <typename T>
lu_factors<T> getrf(stream& on, const view<T>& A, pivot_status pivots) {
  const view<int> indices = allocate_like(on, A.template as<int>().left(2));
  lu_factors<T> f{A, indices.col(0), indices.col(1)};
  const index blocks = ceil_div(A.rows, backend_for(on, A).blocks().lu_block) -
                       (lu_last_blocks - 1);
  if (A.is_batch() || blocks <= 1) {
    getrf_block(on, f, pivots);
  } else {
    getrf_blocks(on, f, blocks, pivots);
  }
  return f;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_GETRF_HPP_
