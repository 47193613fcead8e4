// The host's side of offload: Eigen's algorithms with the device's checks.
#ifndef STAN_MATH_GPU_FUN_HOST_HPP_
#define STAN_MATH_GPU_FUN_HOST_HPP_

#include <algorithm>
#include <cmath>

#include "stan/math/gpu/err/domain_errors.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"
#include "stan/math/gpu/matrix/shape_checks.hpp"

namespace stan::math::gpu::detail {

/** x * 0 is 0 for a finite x and else NaN, so one vectorised sum tells. */
template <typename Derived>
bool all_finite(const Eigen::MatrixBase<Derived>& A) {
  return (A * typename Derived::Scalar{0}).sum() == 0;
}

template <typename T>
void host_require_finite(const host_matrix<T>& A) {
  if (all_finite(A)) return;
  const Eigen::Index e = std::find_if(A.data(), A.data() + A.size(),
                                      [](T x) { return !std::isfinite(x); }) -
                         A.data();
  fail_not_finite("A", e % A.rows(), e / A.rows(), A(e));
}

/** The first entry of the lower triangle that is not within `allowed` of its
 * mirror image, or -1. */
template <typename T>
Eigen::Index first_asymmetry(const host_matrix<T>& A, double allowed) {
  for (Eigen::Index j = 0; j < A.cols(); ++j) {
    for (Eigen::Index i = j; i < A.rows(); ++i) {
      if (!(std::abs(A(i, j) - A(j, i)) <= allowed)) return i + j * A.rows();
    }
  }
  return -1;
}

template <typename T>
void host_require_symmetric(const host_matrix<T>& A) {
  if (A.size() == 0) return;
  // One pass nearly always settles it: the diagonal bounds the scale from
  // below, and an entry that is not finite fails too.
  const T least_scale = A.diagonal().cwiseAbs().maxCoeff();
  if (first_asymmetry(A, symmetry_tolerance<T> * least_scale) < 0) return;
  host_require_finite(A);
  const Eigen::Index e =
      first_asymmetry(A, symmetry_tolerance<T> * A.cwiseAbs().maxCoeff());
  if (e >= 0)
    fail_not_symmetric("A", e % A.rows(), e / A.rows(), A(e),
                       A(e / A.rows(), e % A.rows()));
}

/** The Cholesky factor, with zeros above the diagonal. */
template <typename Derived>
host_matrix<typename Derived::Scalar> host_cholesky(
    const Eigen::MatrixBase<Derived>& A) {
  using T = typename Derived::Scalar;
  host_matrix<T> L = A;
  host_require_symmetric(L);
  // Eigen::LLT wraps this, but does not say which pivot failed.
  Eigen::Index k = Eigen::internal::llt_inplace<T, Eigen::Lower>::blocked(L);
  for (Eigen::Index j = 0; k < 0 && j < L.cols(); ++j) {
    if (!std::isfinite(L(j, j))) k = j;
    L.col(j).head(j).setZero();
  }
  if (k >= 0) {
    fail_pivot("A", "not positive definite", k, L.rows(),
               A.eval()(k, k) - L.row(k).head(k).squaredNorm());
  }
  return L;
}

template <typename T>
host_matrix<T> host_cholesky_solve(const host_matrix<T>& L, host_matrix<T> B) {
  L.template triangularView<Eigen::Lower>().solveInPlace(B);
  L.transpose().template triangularView<Eigen::Upper>().solveInPlace(B);
  return B;
}

/** (L L^T)^-1 = X^T X, where X L = I, as on the device. */
template <typename T>
host_matrix<T> host_chol2inv(host_matrix<T> L) {
  if (L.size() == 0) return L;
  host_matrix<T> X = host_matrix<T>::Identity(L.rows(), L.rows());
  L.template triangularView<Eigen::Lower>()
      .template solveInPlace<Eigen::OnTheRight>(X);
  L.template triangularView<Eigen::Lower>() = X.transpose() * X;
  L.template triangularView<Eigen::StrictlyUpper>() = L.transpose();
  return L;
}

/** A^-1 B. */
template <typename T, typename Derived>
host_matrix<T> host_lu_solve(host_matrix<T> A,
                             const Eigen::MatrixBase<Derived>& B) {
  if (A.size() == 0) return B;
  host_require_finite(A);
  const Eigen::PartialPivLU<Eigen::Ref<host_matrix<T>>> lu(A);
  for (Eigen::Index k = 0; k < A.rows(); ++k) {
    if (A(k, k) == 0 || !std::isfinite(A(k, k)))
      fail_pivot("A", "singular", k, A.rows(), A(k, k));
  }
  return lu.solve(B);
}

/** A^-1 B for the lower triangle of A. */
template <typename Derived, typename T>
host_matrix<T> host_lower_solve(const Eigen::MatrixBase<Derived>& A,
                                host_matrix<T> B) {
  const Eigen::Ref<const host_matrix<T>> L(A);
  for (Eigen::Index j = 0; j < L.cols(); ++j) {
    if (!all_finite(L.col(j).tail(L.rows() - j)))
      host_require_finite<T>(L.template triangularView<Eigen::Lower>());
  }
  for (Eigen::Index j = 0; j < L.cols(); ++j) {
    if (L(j, j) == 0) fail_zero_diagonal("A", j, L.rows());
  }
  if (B.size() > 0) L.template triangularView<Eigen::Lower>().solveInPlace(B);
  return B;
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_FUN_HOST_HPP_
