// Solves and the inverse from LU factors.
#ifndef STAN_MATH_GPU_LAPACK_GETRS_HPP_
#define STAN_MATH_GPU_LAPACK_GETRS_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/lapack/getrf.hpp"
#include "stan/math/gpu/lapack/trtri.hpp"

namespace stan::math::gpu::detail {

/** C(i, :) = A(rows(i), :). */
template <typename T>
void gather_rows(const view<T>& C, const view<T>& A, const view<T>& rows) {
  map(C, "get(A, (int)b, j)", A, rows.repeat(C.cols));
}

/** Where each row of A is in P A: the permutation's inverse. */
template <typename T>
view<T> destinations(const lu_factors<T>& f) {
  view<T> places = allocate_like(f.sources());
  sum_columns(places.transpose(), "a == j ? (real)i : 0",
              f.sources().repeat(f.order()));
  return places;
}

/** A^-1 B = U^-1 L^-1 P B, in fresh memory. */
template <typename T>
view<T> getrs(const lu_factors<T>& f, const view<T>& B) {
  view<T> X = allocate_like(B);
  gather_rows(X, B, f.sources());
  trsm(f.lower(), X);
  trsm(f.upper(), X);
  return X;
}

/** A^-T B = P^T L^-T U^-T B, in fresh memory. */
template <typename T>
view<T> getrs_transposed(const lu_factors<T>& f, const view<T>& B) {
  const view<T> Y = clone(B);
  trsm(f.upper().transpose(), Y);
  trsm(f.lower().transpose(), Y);
  view<T> X = allocate_like(B);
  gather_rows(X, Y, destinations(f));
  return X;
}

/** C = A^-1 = U^-1 L^-1 P, in 4 n^3 / 3 operations. C may be f.packed(). */
template <typename T>
void getri(const lu_factors<T>& f, const view<T>& C) {
  const view<T> Y = trtri(f.lower());
  trsm(f.upper(), Y);
  map(C, "get(A, i, (int)b)", Y, destinations(f).repeat(C.rows).transpose());
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_GETRS_HPP_
