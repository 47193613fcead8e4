// The reduction to tridiagonal form by way of a band. Nearly all of its work is
// in products, but it keeps no Q, and so serves for eigenvalues alone.
#ifndef STAN_MATH_GPU_LAPACK_EIGEN_SYTRD_2STAGE_HPP_
#define STAN_MATH_GPU_LAPACK_EIGEN_SYTRD_2STAGE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/lapack/qr/geqrf.hpp"

namespace stan::math::gpu::detail {

/** A = H^T A H, in the lower half of a symmetric A. H.V is the first quarter of
 * `work`. */
template <typename T>
void larfy(stream& on, const block_reflector<T>& H, const view<T>& A,
           const view<T>& work) {
  const index b = H.V.cols;
  const view<T> P = work.left(3 * b),  // (V W V)
      W = P.right_of(b).left(b), X = work.right_of(3 * b),
                M = allocate_like(on, H.T);
  assign(on, P.right_of(2 * b), H.V);
  gemm(on, 1, H.V, H.T, 0, X, workspace::lean);
  gemm(on, 1, A.lower(), X, 0, W, workspace::ample);
  gemm(on, 1, A.transpose().strictly_upper(), X, 1, W, workspace::ample);
  gemm(on, 1, X.transpose(), W, 0, M, workspace::ample);
  gemm(on, -0.5, H.V, M, 1, W, workspace::lean);  // W = A X - V X^T A X / 2
  gemm(on, -1, P.left(2 * b), P.right_of(b).transpose(), 1, A.lower(),
       workspace::lean);  // A -= V W^T + W V^T
}

/** Leaves `band` diagonals below the main one, and as many of zeros. */
template <typename T>
void sy2sb(stream& on, const view<T>& A, index band) {
  const view<T> work = allocate<T>(on, A.rows, 4 * band);
  for (index j = 0; j + band + 1 < A.rows; j += band) {
    const index m = A.rows - j - band, b = (std::min)(band, m);
    const view<T> panel = A.block(j + band, j, m, band);
    const block_reflector<T> H{work.block(0, 0, m, b), allocate<T>(on, b, b)};
    const view<T> R = allocate_like(on, H.T);
    factor_panel(on, {"x0", panel.left(b)}, H, R);
    fill(on, panel.left(b).top((std::min)(m, 2 * band)), 0);
    assign(on, panel.block(0, 0, b, b), R.upper());
    larfb(on, H.transpose(), panel.right_of(b));
    larfy(on, H, A.block(j + band, j + band, m, m), work.block(0, 0, m, 4 * b));
  }
}

/** As sytrd, but it only spoils A. */
template <typename T>
view<T> sytrd_2stage(stream& on, const view<T>& A) {
  backend<T>& kernels = backend_of<T>(on);
  sy2sb(on, A, kernels.blocks().band);
  kernels.sb2st(on, A);
  view<T> tridiagonal = zeros<T>(on, A.rows, 2);
  assign(on, tridiagonal.col(0), A.diagonal());
  assign(on, tridiagonal.col(1).below(1),
         A.below(1).left(A.rows - 1).diagonal());
  return tridiagonal;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_EIGEN_SYTRD_2STAGE_HPP_
