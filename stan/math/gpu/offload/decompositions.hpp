// offload's QR, eigenvalues and SVD. Signs follow the device's rules on both
// sides.
#ifndef STAN_MATH_GPU_OFFLOAD_DECOMPOSITIONS_HPP_
#define STAN_MATH_GPU_OFFLOAD_DECOMPOSITIONS_HPP_

#include <tuple>

#include "stan/math/gpu/fun/decompositions/qr.hpp"
#include "stan/math/gpu/fun/decompositions/svd.hpp"
#include "stan/math/gpu/offload/dispatch.hpp"
#include "stan/math/gpu/offload/host_decompositions.hpp"

namespace stan::math::gpu::offload {

/** The first min(m, n) columns of Q, where A = Q R. */
template <typename D>
detail::plain<D> qr_thin_Q(const Eigen::MatrixBase<D>& A) {
  const detail::operation op("qr_thin_Q");
  return detail::dispatch(
      uses_device(function::qr_thin_Q, A.rows(), A.cols(), 1),
      [](const auto& a) { return qr_thin_Q(a); },
      [&] { return detail::host_qr<typename D::Scalar>(A).Q(); }, A);
}

/** The first min(m, n) rows of that R. Its diagonal is not negative. */
template <typename D>
detail::plain<D> qr_thin_R(const Eigen::MatrixBase<D>& A) {
  const detail::operation op("qr_thin_R");
  return detail::dispatch(
      uses_device(function::qr_thin_R, A.rows(), A.cols(), 1),
      [](const auto& a) { return qr_thin_R(a); },
      [&] { return detail::host_qr<typename D::Scalar>(A).R(); }, A);
}

/** The X that minimises ||A X - B||, for an A with independent columns. */
template <typename D1, typename D2>
detail::plain<D1> least_squares(const Eigen::MatrixBase<D1>& A,
                                const Eigen::MatrixBase<D2>& B) {
  const detail::operation op("least_squares");
  detail::require_tall("A", A);
  detail::require_same_rows("A", A, "B", B);
  return detail::dispatch(
      uses_device(function::least_squares, A.rows(), A.cols(), B.cols()),
      [](const auto& a, const auto& b) { return least_squares(a, b); },
      [&] { return detail::host_qr<typename D1::Scalar>(A).solve(B); }, A, B);
}

/** The eigenvalues of a symmetric A, rising. */
template <typename D>
detail::plain_vector<D> eigenvalues_sym(const Eigen::MatrixBase<D>& A) {
  const detail::operation op("eigenvalues_sym");
  detail::require_square("A", A);
  return detail::dispatch(
      uses_device(function::eigenvalues_sym, A.rows()),
      [](const auto& a) { return eigenvalues_sym(a); },
      [&] {
        return std::get<1>(
            detail::host_eigen_sym<typename D::Scalar>(A, false));
      },
      A);
}

/** Their eigenvectors, as columns. */
template <typename D>
detail::plain<D> eigenvectors_sym(const Eigen::MatrixBase<D>& A) {
  const detail::operation op("eigenvectors_sym");
  detail::require_square("A", A);
  return detail::dispatch(
      uses_device(function::eigenvectors_sym, A.rows()),
      [](const auto& a) { return eigenvectors_sym(a); },
      [&] {
        return std::get<0>(detail::host_eigen_sym<typename D::Scalar>(A, true));
      },
      A);
}

/** The eigenvectors, and then the eigenvalues. */
template <typename D>
std::tuple<detail::plain<D>, detail::plain_vector<D>> eigendecompose_sym(
    const Eigen::MatrixBase<D>& A) {
  const detail::operation op("eigendecompose_sym");
  detail::require_square("A", A);
  return detail::dispatch(
      uses_device(function::eigendecompose_sym, A.rows()),
      [](const auto& a) { return eigendecompose_sym(a); },
      [&] { return detail::host_eigen_sym<typename D::Scalar>(A, true); }, A);
}

/** The singular values, falling. */
template <typename D>
detail::plain_vector<D> singular_values(const Eigen::MatrixBase<D>& A) {
  const detail::operation op("singular_values");
  return detail::dispatch(
      uses_device(function::singular_values, A.rows(), A.cols(), 1),
      [](const auto& a) { return singular_values(a); },
      [&] { return detail::host_svd<typename D::Scalar>(A, false).values; }, A);
}

/** The left singular vectors of the thin SVD. */
template <typename D>
detail::plain<D> svd_U(const Eigen::MatrixBase<D>& A) {
  const detail::operation op("svd_U");
  return detail::dispatch(
      uses_device(function::svd_U, A.rows(), A.cols(), 1),
      [](const auto& a) { return svd_U(a); },
      [&] { return detail::host_svd<typename D::Scalar>(A, true).U; }, A);
}

/** The right ones. */
template <typename D>
detail::plain<D> svd_V(const Eigen::MatrixBase<D>& A) {
  const detail::operation op("svd_V");
  return detail::dispatch(
      uses_device(function::svd_V, A.rows(), A.cols(), 1),
      [](const auto& a) { return svd_V(a); },
      [&] { return detail::host_svd<typename D::Scalar>(A, true).V; }, A);
}

/** The Moore-Penrose inverse. */
template <typename D>
detail::plain<D> generalized_inverse(const Eigen::MatrixBase<D>& A) {
  const detail::operation op("generalized_inverse");
  return detail::dispatch(
      uses_device(function::generalized_inverse, A.rows(), A.cols(), 1),
      [](const auto& a) { return generalized_inverse(a); },
      [&] { return detail::host_generalized_inverse<typename D::Scalar>(A); },
      A);
}

}  // namespace stan::math::gpu::offload
#endif  // STAN_MATH_GPU_OFFLOAD_DECOMPOSITIONS_HPP_
