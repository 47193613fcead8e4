// The LU factorisation of a square matrix, block by block.
#ifndef STAN_MATH_GPU_LAPACK_GETRF_HPP_
#define STAN_MATH_GPU_LAPACK_GETRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/lu/lapmr.hpp"
#include "stan/math/gpu/backend/portable/lu/transpose_in_place.hpp"
#include "stan/math/gpu/expr/gather.hpp"
#include "stan/math/gpu/lapack/getrf_block.hpp"

namespace stan::math::gpu::detail {

/** The last block of columns is so many times wider, as what is left then stays
 * in the cache. */
inline constexpr int lu_last_blocks = 3;

/**
 * As update_trailing for an A stored by rows, and then `factor()` on the next
 * `width` columns. The back end may update the last columns meanwhile.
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
        kernels.gemm_beside_getrf(side, {-1, last.top(n1).transpose(), L21, 1,
                                         last.below(n1).transpose(),
                                         workspace::lean, upper_half::keep});
      },
      factor);
}

template <typename T>
index lu_blocks(const stream& on, const view<T>& A) {
  if (A.is_batch()) return 1;
  return ceil_div(A.rows, backend_of<T>(on).blocks().lu_block) -
         (lu_last_blocks - 1);
}

/**
 * Factors a block of columns at a time. The matrix is stored by rows, as
 * exchanging scattered rows is slow otherwise. The block at hand is copied, to
 * be stored by columns.
 */
template <typename T>
void getrf_blocks(stream& on, const lu_factors<T>& f, pivot_status pivots) {
  const view<T>& A = f.packed;
  const index n = A.rows, block = backend_for(on, A).blocks().lu_block;
  const index last = (lu_blocks(on, A) - 1) * block;
  const view<T> spare = allocate<T>(on, n, n - last);
  const view<int> indices = allocate<int>(on, n, 2);
  map(on, f.sources, {"i"});
  for (index j = 0; j <= last; j += block) {
    const index width = j < last ? block : n - j;
    const view<T> A22 = A.below(j).right_of(j);
    const view<T> columns = spare.left(width).top(n - j);
    const view<int> sources = indices.col(0).top(n - j),
                    so_far = indices.col(1).top(n - j);
    const auto factor = [&] {
      assign(on, columns, A22.left(width));
      getrf_block<T>(on, {columns, sources, f.swaps.below(j).top(width)},
                     pivots.after(j));
      assign(on, A22.left(width), columns);
      map(on, so_far, {"x0", f.sources.below(j)});
      gather_rows(on, f.sources.below(j), so_far, sources);
    };
    if (j == 0) {
      factor();
    } else {
      look_ahead(on, A.below(j - block).right_of(j - block), block, width,
                 factor);
    }
    portable::lapmr(on, A.below(j).left(j), sources, spare.left(width));
    portable::lapmr(on, A22.right_of(width), sources, spare.left(width));
    solve_for_u(on, A22, width);
  }
}

/** Fresh memory for a copy of the square A, stored as getrf wants it. */
template <typename T>
view<T> allocate_for_lu(stream& on, const view<T>& A) {
  const view<T> copy = allocate_like(on, A);
  return lu_blocks(on, A) > 1 ? copy.transpose() : copy;
}

/** Overwrites an A from allocate_for_lu with its factors, which are stored by
 * columns. */
template <typename T>
lu_factors<T> getrf(stream& on, const view<T>& A, pivot_status pivots) {
  const view<int> indices = allocate_like(on, A.template as<int>().left(2));
  lu_factors<T> f{A, indices.col(0), indices.col(1)};
  if (!A.by_rows()) {
    getrf_block(on, f, pivots);
    return f;
  }
  getrf_blocks(on, f, pivots);
  f.packed = A.transpose();
  portable::transpose_in_place(on, f.packed);
  return f;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_GETRF_HPP_
