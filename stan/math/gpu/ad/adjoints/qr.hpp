// Adjoints of the QR factorisation and of least squares. Each takes A or its
// qr_gpu. They exist only if the first min(m, n) columns of A are independent,
// and else throw std::domain_error.
#ifndef STAN_MATH_GPU_AD_ADJOINTS_QR_HPP_
#define STAN_MATH_GPU_AD_ADJOINTS_QR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/ad/adjoints/contribution.hpp"
#include "stan/math/gpu/fun/decompositions/qr.hpp"
#include "stan/math/gpu/fun/formulas/operators.hpp"
#include "stan/math/gpu/fun/operators.hpp"
#include "stan/math/gpu/fun/rearrange.hpp"
#include "stan/math/gpu/fun/triangular.hpp"

namespace stan::math::gpu {

/** For Q = qr_thin_Q(A) and R = qr_thin_R(A): the adjoint of A. R_adj's upper
 * triangle is read. */
template <typename T, typename... Into>
auto qr_thin_adjoint(const qr_gpu<T>& f, const view_gpu<T>& Q_adj,
                     const view_gpu<T>& R_adj, Into&&... into) {
  constexpr auto upper = TriangularViewGPU::Upper;
  const detail::device_operation op("qr_thin_adjoint", Q_adj, R_adj);
  const basic_matrix_gpu<T> Q = f.matrixQ();
  const view_gpu<T> R = f.matrixR();
  detail::require_same_shape("Q", Q, "Q_adj", Q_adj);
  detail::require_same_shape("R", R, "R_adj", R_adj);
  require_independent_columns(op, f);

  // A wide A is (Q U, Y), where U is square and R = (U, Q^T Y).
  const std::int64_t k = R.rows(), more = R.cols() - k;
  const view_gpu<T> U = R.block(0, 0, k, k),
                    rest_adj = R_adj.block(0, k, k, more);
  const basic_matrix_gpu<T> G =
      more == 0 ? basic_matrix_gpu<T>(Q_adj)
                : Q_adj + Q * (R.block(0, k, k, more) * rest_adj.transpose());
  basic_matrix_gpu<T> M =
      U * R_adj.block(0, 0, k, k).template triangular<upper>().transpose() -
      G.transpose() * Q;
  M.triangular_transpose();
  basic_matrix_gpu<T> A_adj =
      mdivide_right_tri<TriangularViewGPU::Lower>(G + Q * M, U.transpose());
  if (more > 0) A_adj = append_col(A_adj, Q * rest_adj);
  return detail::contribute(op, detail::computed(A_adj),
                            std::forward<Into>(into)...);
}

/** For Q = qr_thin_Q(A): the adjoint of A. */
template <typename T, typename... Into>
auto qr_thin_Q_adjoint(const qr_gpu<T>& f, const view_gpu<T>& Q_adj,
                       Into&&... into) {
  const detail::operation op("qr_thin_Q_adjoint");
  return qr_thin_adjoint(f, Q_adj,
                         basic_matrix_gpu<T>(f.matrixR().rows(), f.cols()),
                         std::forward<Into>(into)...);
}

/** For R = qr_thin_R(A): the adjoint of A. */
template <typename T, typename... Into>
auto qr_thin_R_adjoint(const qr_gpu<T>& f, const view_gpu<T>& R_adj,
                       Into&&... into) {
  const detail::operation op("qr_thin_R_adjoint");
  return qr_thin_adjoint(f, basic_matrix_gpu<T>(f.rows(), f.matrixR().rows()),
                         R_adj, std::forward<Into>(into)...);
}

/** For X = least_squares(A, B): the adjoints of A and of B. */
template <typename T, typename... Into>
auto least_squares_adjoint(const qr_gpu<T>& f, const view_gpu<T>& B,
                           const view_gpu<T>& X, const view_gpu<T>& X_adj,
                           Into&&... into) {
  const detail::device_operation op("least_squares_adjoint", B, X, X_adj);
  detail::require_tall("A", f);
  detail::require_multipliable("A", f, "X", X);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  detail::require_same_rows("X^T", X.transpose(), "B^T", B.transpose());
  require_independent_columns(op, f);
  const basic_matrix_gpu<T> Y = mdivide_left_tri<TriangularViewGPU::Lower>(
      f.matrixR().transpose(), X_adj);
  const basic_matrix_gpu<T> Z = mdivide_left_tri<TriangularViewGPU::Upper>(
      f.matrixR(), Y);  // (A^T A)^-1 X_adj
  const basic_matrix_gpu<T> B_adj = f.apply_Q(Y);
  basic_matrix_gpu<T> residual = f.apply_Qt(B);
  residual.block(0, 0, f.cols(), B.cols()).zeros();

  // A_adj = (B - A X) Z^T - B_adj X^T.
  const basic_matrix_gpu<T> left = append_col(f.apply_Q(residual), B_adj),
                            right = append_col(-Z, X);
  return detail::contribute_both(op, detail::negated_outer(left, right),
                                 detail::computed(B_adj),
                                 std::forward<Into>(into)...);
}

/** The same, from A. */
template <typename T, typename... More>
auto qr_thin_adjoint(const view_gpu<T>& A, More&&... more) {
  const detail::operation op("qr_thin_adjoint");
  return qr_thin_adjoint(qr_gpu<T>(A), std::forward<More>(more)...);
}

/** The same, from A. */
template <typename T, typename... More>
auto qr_thin_Q_adjoint(const view_gpu<T>& A, More&&... more) {
  const detail::operation op("qr_thin_Q_adjoint");
  return qr_thin_Q_adjoint(qr_gpu<T>(A), std::forward<More>(more)...);
}

/** The same, from A. */
template <typename T, typename... More>
auto qr_thin_R_adjoint(const view_gpu<T>& A, More&&... more) {
  const detail::operation op("qr_thin_R_adjoint");
  return qr_thin_R_adjoint(qr_gpu<T>(A), std::forward<More>(more)...);
}

/** The same, from A. */
template <typename T, typename... More>
auto least_squares_adjoint(const view_gpu<T>& A, More&&... more) {
  const detail::operation op("least_squares_adjoint");
  return least_squares_adjoint(qr_gpu<T>(A), std::forward<More>(more)...);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::least_squares_adjoint;
using gpu::qr_thin_adjoint;
using gpu::qr_thin_Q_adjoint;
using gpu::qr_thin_R_adjoint;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_ADJOINTS_QR_HPP_
