// The triangular solve for a symmetric unknown.
#ifndef STAN_MATH_GPU_BLAS_TRSM_SYMMETRIC_HPP_
#define STAN_MATH_GPU_BLAS_TRSM_SYMMETRIC_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/blas/trsm.hpp"

namespace stan::math::gpu::detail {

/**
 * Overwrites B, which is stored by columns, with the symmetric X for which X L
 * has B's lower triangle: 2 n^3 / 3 operations. It must substitute down to
 * single entries, as any other way with the blocks on the diagonal leaves a
 * large residual.
 */
template <typename T>
void trsm_symmetric(stream& on, const view<T>& L, const view<T>& B) {
  backend<T>& kernels = backend_of<T>(on);
  if (kernels.trsm_symmetric(on, L, B)) return;
  const index n1 = split_for_tiles(L.rows, kernels.blocks().triangle);
  const view<T> L11 = L.left(n1).top(n1), L21 = L.left(n1).below(n1);
  const view<T> B11 = B.left(n1).top(n1), B12 = B.right_of(n1).top(n1);
  const view<T> B21 = B.left(n1).below(n1), B22 = B.right_of(n1).below(n1);
  trsm_symmetric(on, L.right_of(n1).below(n1), B22);
  gemm(on, -1, B22, L21, 1, B21, workspace::lean);  // B21 -= X22 L21
  trsm(on, B21, lower_triangle(L11));
  assign(on, B12, B21.transpose());
  gemm(on, -1, B12, L21, 1, B11.lower(), workspace::lean);  // B11 -= X12 L21
  trsm_symmetric(on, L11, B11);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_TRSM_SYMMETRIC_HPP_
