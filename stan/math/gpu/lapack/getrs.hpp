// Solves and the inverse from LU factors.
#ifndef STAN_MATH_GPU_LAPACK_GETRS_HPP_
#define STAN_MATH_GPU_LAPACK_GETRS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/portable/lu/invert_permutation.hpp"
#include "stan/math/gpu/expr/gather.hpp"
#include "stan/math/gpu/lapack/getrf.hpp"
#include "stan/math/gpu/lapack/trtri.hpp"

namespace stan::math::gpu::detail {

/** A^-1 B = U^-1 L^-1 P B, in fresh memory. */
template <typename T>
view<T> getrs(stream& on, const lu_factors<T>& f, const view<T>& B) {
  view<T> X = allocate_like(on, B);
  gather_rows(on, X, B, f.sources);
  trsm(on, f.lower(), X);
  trsm(on, f.upper(), X);
  return X;
}

/** A^-T B = P^T L^-T U^-T B, in fresh memory. */
template <typename T>
view<T> getrs_transposed(stream& on, const lu_factors<T>& f, const view<T>& B) {
  const view<T> Y = clone(on, B);
  trsm(on, f.upper().transpose(), Y);
  trsm(on, f.lower().transpose(), Y);
  view<T> X = allocate_like(on, B);
  gather_rows(on, X, Y, invert_permutation(on, f.sources));
  return X;
}

/** C = A^-1 = U^-1 L^-1 P, in 4 n^3 / 3 operations. C may be f.packed. */
template <typename T>
void getri(stream& on, const lu_factors<T>& f, const view<T>& C) {
  const view<T> Y = trtri(on, f.lower());
  trsm(on, f.upper(), Y);
  gather_columns(on, C, Y, invert_permutation(on, f.sources));
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_GETRS_HPP_
