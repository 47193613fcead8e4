// The QR factorisation of a panel by products: Cholesky-QR, twice if need be,
// and then Householder vectors rebuilt from Q (Ballard and others, 2015).
#ifndef STAN_MATH_GPU_LAPACK_QR_CHOLESKY_QR_HPP_
#define STAN_MATH_GPU_LAPACK_QR_CHOLESKY_QR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/expr/host_copy.hpp"
#include "stan/math/gpu/expr/reduce.hpp"
#include "stan/math/gpu/lapack/potrf.hpp"
#include "stan/math/gpu/lapack/qr/block_reflector.hpp"
#include "stan/math/gpu/support/floating_point.hpp"

namespace stan::math::gpu::detail {

/** Overwrites G with its Cholesky factor L, and P with P L^-T. */
template <typename T>
void divide_by_factor(stream& on, const view<T>& P, const view<T>& G) {
  const view<T> word = zeros<T>(on, 8, 1);  // a failure shows in P
  potrf(on, G.lower(), {word.buffer()});
  trsm(on, P, lower_triangle(G).transpose());
}

/** Makes H, with Q = H (S; 0), from the Q in H.V. Gives U, whose diagonal has
 * the signs of -S. */
template <typename T>
view<T> orhr_col(stream& on, const block_reflector<T>& H) {
  const index b = H.V.cols;
  const view<T> top = H.V.top(b);
  backend_of<T>(on).getrfnp(on, top);  // Q - (S; 0) = V U
  view<T> U = clone(on, top.upper());
  trsm(on, H.V.below(b), upper_triangle(U));
  make_unit_lower(on, H.V);
  map(on, H.T, {"x0 * sign(x1)", U, U.diagonal().repeat(b).transpose()});
  trsm(on, H.T, lower_triangle(top).transpose());  // T = -U S V1^-T
  return U;
}

/**
 * As geqr2. If the panel's columns are too near to dependent for this method,
 * it gives false, and has spoilt the panel. It waits to find that out.
 */
template <typename T>
bool cholesky_qr(stream& on, const block_reflector<T>& H, const view<T>& R) {
  const view<T>& Q = H.V;
  const index b = Q.cols;
  const view<T> first = allocate<T>(on, b, b), second = allocate<T>(on, b, b);
  syrk(on, Q.transpose(), first);
  divide_by_factor(on, Q, first);
  syrk(on, Q.transpose(), second);

  const view<T> squares = allocate<T>(on, 1, b);
  sum_columns(on, squares, {"(x0 - (i == j)) * (x0 - (i == j))", second});
  T departure = 0;  // of Q^T Q from I
  for (const T part : download(on, squares)) departure += part;
  if (!is_finite(departure) || departure > 0.25) return false;

  view<T> L = first.lower();
  // The bound on Q's orthogonality grows with its rows, so a short panel has
  // less to spare.
  const double rounding =
      roundoff<T> * static_cast<double>((std::min)(4 * b, 2 * Q.rows));
  if (departure > rounding * rounding) {
    divide_by_factor(on, Q, second);
    L = allocate_like(on, first).lower();
    gemm(on, 1, first.lower(), second.lower(), 0, L, workspace::lean);
  }
  const view<T> U = orhr_col(on, H);
  map(on, R.upper(), {"-sign(x1) * x0", L.transpose(), U.diagonal().repeat(b)});
  return true;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_QR_CHOLESKY_QR_HPP_
