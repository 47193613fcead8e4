// Stan's factorisations, solves, inverses and determinants.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_SOLVES_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_SOLVES_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>

#include "stan/math/gpu/cmdstan/resident/argument.hpp"
#include "stan/math/gpu/cmdstan/resident/factors.hpp"

namespace stan::math::gpu::detail::resident::functions {

inline bool factoring_suits(const arguments& a, index order) {
  return a[0].rows == a[0].cols &&
         a.suit_device(order, order, cube(a[0].rows), 4);
}

inline outcome cholesky_decompose(const arguments& a) {
  if (!factoring_suits(a, a[0].rows)) return {};
  return cholesky(a[0].on_device());
}

inline outcome inverse(const arguments& a) {
  if (!factoring_suits(a, a[0].rows)) return {};
  const variable A = a[0].on_device();
  return inverse_of(A, gpu::inverse(A.value));
}

inline outcome inverse_spd(const arguments& a) {
  if (!factoring_suits(a, a[0].rows)) return {};
  const variable A = a[0].on_device();
  require_symmetric_to_factor(A);
  const variable S = symmetric_part(A);
  variable X = inverse_of(S, gpu::inverse_spd<double>(S.value));
  X.is_symmetric = true;
  return X;
}

inline variable lower_inverse(const variable& A) {
  const variable L = lower_part(A);
  return lower_part(
      inverse_of(L, lower(gpu::lower_triangular_inverse(L.value))));
}

inline outcome chol2inv(const arguments& a) {
  if (!factoring_suits(a, a[0].rows)) return {};
  const variable L = a[0].on_device();
  require_lower(L);
  return outer_square(resident::transpose(lower_inverse(L)));
}

inline outcome determinant(const arguments& a) {
  if (!factoring_suits(a, 1)) return {};
  return term(resident::determinant(a[0].on_device(), false));
}

inline outcome log_determinant(const arguments& a) {
  if (!factoring_suits(a, 1)) return {};
  return term(resident::determinant(a[0].on_device(), true));
}

inline outcome log_determinant_spd(const arguments& a) {
  if (!factoring_suits(a, 1)) return {};
  const variable A = a[0].on_device();
  const shared_llt f = factor_spd(A);
  // Stan refuses a pivot below 1e-16, and takes its pivots in another order.
  require(gpu::min(f->matrixL().diagonal()) > 1e-7);
  return term(resident::log_determinant_spd(A, f));
}

using solver = variable (*)(const variable&, const variable&);

/** A \ B, where a factorisation of A takes `work` times the cube of its order.
 */
inline outcome solve_left(const arguments& a, solver solve, double work) {
  const argument &A = a[0], &B = a[1];
  if (A.rows != A.cols ||
      !a.suit_device(B.rows, B.cols,
                     work * cube(A.rows) + 2.0 * A.size() * B.cols, 4))
    return {};
  return solve(A.on_device(), B.on_device());
}

/** B / A, given a solver of A^T X = B. */
inline outcome solve_right(const arguments& a, solver solve, double work) {
  const argument &B = a[0], &A = a[1];
  if (A.rows != A.cols ||
      !a.suit_device(B.rows, B.cols,
                     work * cube(A.rows) + 2.0 * A.size() * B.rows, 4))
    return {};
  return resident::transpose(
      solve(A.on_device(), resident::transpose(B.on_device())));
}

inline outcome mdivide_left(const arguments& a) {
  return solve_left(a, resident::solve, 1);
}

inline outcome mdivide_right(const arguments& a) {
  return solve_right(
      a,
      [](const variable& A, const variable& B) {
        return resident::solve(resident::transpose(A), B);
      },
      1);
}

inline outcome mdivide_left_spd(const arguments& a) {
  return solve_left(a, solve_spd, 0.3);
}
inline outcome mdivide_right_spd(const arguments& a) {
  return solve_right(a, solve_spd, 0.3);
}

inline outcome mdivide_left_tri_low(const arguments& a) {
  if (a.size() == 2) return solve_left(a, solve_lower, 0);
  if (!factoring_suits(a, a[0].rows)) return {};
  return lower_inverse(a[0].on_device());
}

inline outcome mdivide_right_tri_low(const arguments& a) {
  return solve_right(a, solve_lower_transposed, 0);
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_SOLVES_HPP_
