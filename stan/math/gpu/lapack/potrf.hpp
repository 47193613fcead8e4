// The Cholesky factorisation.
#ifndef STAN_MATH_GPU_LAPACK_POTRF_HPP_
#define STAN_MATH_GPU_LAPACK_POTRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/blas/trsm.hpp"

namespace stan::math::gpu::detail {

/**
 * Overwrites A, the leading columns of a lower triangle stored by columns, with
 * those of its Cholesky factor.
 */
template <typename T>
void potrf(stream& on, const view<T>& A, pivot_status pivots) {
  backend<T>& kernels = backend_for(on, A);
  if (A.empty() || kernels.potrf(on, A, pivots)) return;
  const index n1 = split_for_tiles(A.cols, kernels.blocks().triangle);
  const view<T> A21 = A.left(n1).below(n1);
  const view<T> A22 = A.right_of(n1).below(n1);
  potrf(on, A.left(n1), pivots);
  gemm(on, -1, A21, A21.top(A22.cols).transpose(), 1, A22, workspace::lean,
       upper_half::keep, error_bound::normwise);  // A22 -= L21 L21^T
  potrf(on, A22, pivots.after(n1));
}

/** B = (L L^T)^-1 B. */
template <typename T>
void potrs(stream& on, const view<T>& L, const view<T>& B) {
  trsm(on, lower_triangle(L), B);
  trsm(on, lower_triangle(L).transpose(), B);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_POTRF_HPP_
