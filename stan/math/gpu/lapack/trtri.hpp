// Inverses from triangles. Substitution, unlike products of inverted blocks,
// keeps the residual small for the factors of nearly singular matrices.
#ifndef STAN_MATH_GPU_LAPACK_TRTRI_HPP_
#define STAN_MATH_GPU_LAPACK_TRTRI_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/blas/trsm.hpp"

namespace stan::math::gpu::detail {

/** L^-1 in fresh memory, with zeros above the diagonal: n^3 / 3 operations. */
template <typename T>
view<T> trtri(stream& on, const triangle<T>& L) {
  view<T> X = identity_like(on, L.entries);
  trsm(on, L, X.lower());
  return X;
}

/**
 * L^-T as an upper view. It solves X L = I, where trtri solves L X = I: only
 * with X L - I small does X^T X invert a nearly singular L L^T well.
 */
template <typename T>
view<T> inverse_transposed(stream& on, const view<T>& L,
                           error_bound bound = error_bound::entrywise) {
  const view<T> X = identity_like(on, L).lower();
  trsm(on, X, lower_triangle(L), bound);
  return X.transpose();
}

/** C = (L L^T)^-1 = L^-T L^-1. C may be L's own memory. */
template <typename T>
void potri(stream& on, const view<T>& L, const view<T>& C) {
  syrk(on, inverse_transposed(on, L, error_bound::normwise), C,
       error_bound::normwise);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_TRTRI_HPP_
