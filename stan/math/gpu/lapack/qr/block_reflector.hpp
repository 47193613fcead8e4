#ifndef STAN_MATH_GPU_LAPACK_QR_BLOCK_REFLECTOR_HPP_
#define STAN_MATH_GPU_LAPACK_QR_BLOCK_REFLECTOR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/blas/gemm.hpp"
#include "stan/math/gpu/expr/copy.hpp"

namespace stan::math::gpu::detail {

/** The orthogonal matrix I - V T V^T, for an upper triangular T. */
template <typename Real>
struct block_reflector {
  view<Real> V;
  view<Real> T;

  block_reflector transpose() const { return {V, T.transpose()}; }
};

/** C = H C. */
template <typename T>
void larfb(stream& on, const block_reflector<T>& H, const view<T>& C) {
  if (C.empty()) return;
  const view<T> W = allocate<T>(on, H.V.cols, C.cols),
                TW = allocate_like(on, W);
  gemm(on, 1, H.V.transpose(), C, 0, W, workspace::ample);
  gemm(on, 1, H.T, W, 0, TW, workspace::lean);
  gemm(on, -1, H.V, TW, 1, C, workspace::lean);
}

/** Sets the top square of V to a unit lower triangle, with the entries below
 * its diagonal. */
template <typename T>
void make_unit_lower(stream& on, const view<T>& V) {
  map(on, V.top(V.cols).upper(), {"(real)(i == j)"});
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_QR_BLOCK_REFLECTOR_HPP_
