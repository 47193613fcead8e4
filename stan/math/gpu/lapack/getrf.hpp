// The LU factorisation with partial pivoting.
#ifndef STAN_MATH_GPU_LAPACK_GETRF_HPP_
#define STAN_MATH_GPU_LAPACK_GETRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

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
};

/** Factors `width` columns from the diagonal entry `first` down. */
template <typename T>
void getrf(stream& on, const lu_factors<T>& f, index first, index width,
           pivot_status pivots) {
  constexpr index wide_panel = 32;
  backend<T>& kernels = backend_for(on, f.packed);
  const lu_panel<T> panel{f.packed.below(first),
                          first,
                          width,
                          f.swaps.block(first, 0, width, 1),
                          f.sources.below(first),
                          pivots.after(first)};
  if (kernels.getrf(on, panel)) return;
  const index n1 = split_for_tiles(
      width, width > wide_panel ? wide_panel : kernels.blocks().lu_panel);
  const view<T> A = panel.entries();
  const view<T> A11 = A.left(n1).top(n1);
  const view<T> A21 = A.left(n1).below(n1);
  const view<T> A12 = A.right_of(n1).top(n1);
  const view<T> A22 = A.right_of(n1).below(n1);
  getrf(on, f, first, n1, pivots);
  trsm(on, lower_triangle(A11, diagonal::unit), A12);  // U12 = L11^-1 A12
  gemm(on, -1, A21, A12, 1, A22, workspace::lean);     // A22 -= L21 U12
  getrf(on, f, first + n1, width - n1, pivots);
}

/** Overwrites a square A, stored by columns, with its factors. */
template <typename T>
lu_factors<T> getrf(stream& on, const view<T>& A, pivot_status pivots) {
  const view<int> indices = allocate_like(on, A.template as<int>().left(2));
  lu_factors<T> f{A, indices.col(0), indices.col(1)};
  map(on, f.sources, {"i"});
  if (!A.empty()) getrf(on, f, 0, A.rows, pivots);
  return f;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_GETRF_HPP_
