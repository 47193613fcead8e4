// Stan's factorisations, solves, inverses and determinants.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <memory>

#include "stan/math/gpu/cmdstan/compiled/require.hpp"

namespace stan::math::gpu::detail::resident::functions {

inline bool factoring_suits(const arguments& a, index order) {
  return a[0].rows == a[0].cols &&
         a.suit_device(order, order, cube(a[0].rows), 4);
}

outcome cholesky_decompose(const arguments& a) {
  if (!factoring_suits(a, a[0].rows)) return {};
  return stans_cholesky(a[0].on_device());
}

outcome inverse(const arguments& a) {
  if (!factoring_suits(a, a[0].rows)) return {};
  const variable A = a[0].on_device();
  return inverse_of(A, gpu::inverse(A.value));
}

outcome inverse_spd(const arguments& a) {
  if (!factoring_suits(a, a[0].rows)) return {};
  const variable A = a[0].on_device();
  checked_symmetric(A);
  return ad::inverse_spd(symmetric_part(A));
}

outcome chol2inv(const arguments& a) {
  if (!factoring_suits(a, a[0].rows)) return {};
  const variable L = a[0].on_device();
  require_lower(L);
  return outer_square(ad::transpose(lower_inverse(L)));
}

outcome determinant(const arguments& a) {
  if (!factoring_suits(a, 1)) return {};
  return term(ad::determinant(a[0].on_device(), false));
}

outcome log_determinant(const arguments& a) {
  if (!factoring_suits(a, 1)) return {};
  return term(ad::determinant(a[0].on_device(), true));
}

outcome log_determinant_spd(const arguments& a) {
  if (!factoring_suits(a, 1)) return {};
  const variable A = checked_symmetric(a[0].on_device());
  const auto f = std::make_shared<const llt_gpu<double>>(ad::lower(A.value));
  // Stan refuses a pivot below 1e-16, and takes its pivots in another order.
  require(gpu::min(f->matrixL().diagonal()) > 1e-7);
  return term(ad::log_determinant_spd(A, f));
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
  return ad::transpose(solve(A.on_device(), ad::transpose(B.on_device())));
}

outcome mdivide_left(const arguments& a) {
  return solve_left(a, ad::solve<double>, 1);
}

outcome mdivide_right(const arguments& a) {
  return solve_right(
      a,
      [](const variable& A, const variable& B) {
        return ad::solve(ad::transpose(A), B);
      },
      1);
}

inline variable solve_checked_spd(const variable& A, const variable& B) {
  return solve_spd(checked_symmetric(A), B);
}

outcome mdivide_left_spd(const arguments& a) {
  return solve_left(a, solve_checked_spd, 0.3);
}
outcome mdivide_right_spd(const arguments& a) {
  return solve_right(a, solve_checked_spd, 0.3);
}

outcome mdivide_left_tri_low(const arguments& a) {
  if (a.size() == 2)
    return solve_left(a, ad::solve_triangle<TriangularViewGPU::Lower, double>,
                      0);
  if (!factoring_suits(a, a[0].rows)) return {};
  return lower_inverse(a[0].on_device());
}

outcome mdivide_right_tri_low(const arguments& a) {
  return solve_right(
      a,
      [](const variable& A, const variable& B) {
        return ad::solve_triangle<TriangularViewGPU::Upper>(ad::transpose(A),
                                                            B);
      },
      0);
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
