// The host's decompositions: Eigen's, with the device's checks and signs.
#ifndef STAN_MATH_GPU_OFFLOAD_HOST_DECOMPOSITIONS_HPP_
#define STAN_MATH_GPU_OFFLOAD_HOST_DECOMPOSITIONS_HPP_

#include <cmath>
#include <tuple>
#include <vector>

#include "stan/math/gpu/offload/host.hpp"
#include "stan/math/gpu/support/rounding_rules.hpp"

namespace stan::math::gpu::detail {

/** A = Q R, where R's diagonal is not negative. */
template <typename T>
class host_qr {
 public:
  /** Eigen squares the entries, so each column is first brought near 1. */
  explicit host_qr(column_major<T> A) {
    host_require_finite(A);
    if (A.size() == 0) {
      qr_.compute(A);
      R_.resize(0, A.cols());
      return;
    }
    const host_vector<T> scales = A.cwiseAbs().colwise().maxCoeff().unaryExpr(
        [](T x) { return x == 0 ? T{1} : std::ldexp(T{1}, std::ilogb(x)); });
    A.array().rowwise() /= scales.transpose().array();
    qr_.compute(A);
    signs_ = qr_.matrixQR().diagonal().unaryExpr(
        [](T x) { return x < 0 ? T{-1} : T{1}; });
    R_ = signs_.asDiagonal() * qr_.matrixQR().topRows(signs_.size());
    R_.template triangularView<Eigen::StrictlyLower>().setZero();
    R_ *= scales.asDiagonal();
    if (!all_finite(R_.data(), R_.size())) fail_long_column();
  }

  const column_major<T>& R() const { return R_; }

  column_major<T> Q() const {
    column_major<T> Q = column_major<T>::Zero(qr_.rows(), signs_.size());
    Q.diagonal() = signs_;
    if (Q.size() > 0) Q.applyOnTheLeft(qr_.householderQ());
    return Q;
  }

  column_major<T> solve(column_major<T> B) const {
    const Eigen::Index n = R_.cols();
    column_major<T> unit = R_;
    for (Eigen::Index j = 0; j < n; ++j) unit.col(j).stableNormalize();
    std::vector<T> squares(n);
    for (Eigen::Index j = 0; j < n; ++j) {
      squares[j] = unit.topLeftCorner(j + 1, j + 1)
                       .template triangularView<Eigen::Upper>()
                       .solve(host_vector<T>::Unit(j + 1, j))
                       .squaredNorm();
    }
    require_independent(squares);
    if (n == 0 || B.cols() == 0) return column_major<T>(n, B.cols());
    const host_vector<T> factors = B.cwiseAbs().colwise().maxCoeff().unaryExpr(
        [](T x) { return x > near_overflow<T> ? headroom<T> : T{1}; });
    B.array().rowwise() /= factors.transpose().array();
    B.applyOnTheLeft(qr_.householderQ().transpose());
    column_major<T> X = signs_.asDiagonal() * B.topRows(n);
    for (Eigen::Index j = 0; j < X.cols(); ++j)
      R_.template triangularView<Eigen::Upper>().solveInPlace(X.col(j));
    return X * factors.asDiagonal();
  }

 private:
  Eigen::HouseholderQR<column_major<T>> qr_;
  host_vector<T> signs_;
  column_major<T> R_;
};

/** For each column, the sign of the first of its largest entries. */
template <typename T>
host_vector<T> host_leading_signs(const column_major<T>& V) {
  host_vector<T> signs(V.cols());
  for (Eigen::Index j = 0; j < V.cols(); ++j) {
    Eigen::Index i = 0;
    V.col(j).cwiseAbs().maxCoeff(&i);
    signs(j) = V(i, j) < 0 ? -1 : 1;
  }
  return signs;
}

/** The eigenvectors, if they are wanted, and the eigenvalues. */
template <typename T>
std::tuple<host_matrix<T>, host_vector<T>> host_eigen_sym(
    const column_major<T>& A, bool with_vectors) {
  if (A.size() == 0) return {};
  host_require_symmetric(A);
  const Eigen::SelfAdjointEigenSolver<column_major<T>> f(
      A, with_vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
  if (f.info() != Eigen::Success) fail_to_converge("eigenvalues");
  if (!all_finite(f.eigenvalues().data(), A.rows())) fail_large_norm();
  if (!with_vectors) return {host_matrix<T>(), f.eigenvalues()};
  return {f.eigenvectors() * host_leading_signs(f.eigenvectors()).asDiagonal(),
          f.eigenvalues()};
}

/** The thin SVD, by Jacobi's method, as in Stan. */
template <typename T>
struct host_svd {
  host_svd(const column_major<T>& A, bool with_vectors)
      : U(A.rows(), 0), V(A.cols(), 0) {
    if (A.size() == 0) return;
    host_require_finite(A);
    const Eigen::JacobiSVD<column_major<T>> f(
        A, with_vectors ? Eigen::ComputeThinU | Eigen::ComputeThinV : 0);
    values = f.singularValues();
    if (!is_finite(values(0))) fail_large_norm();
    if (!with_vectors) return;
    const host_vector<T> signs = host_leading_signs(f.matrixV());
    U = f.matrixU() * signs.asDiagonal();
    V = f.matrixV() * signs.asDiagonal();
  }

  column_major<T> U;
  host_vector<T> values;
  column_major<T> V;
};

/** The Moore-Penrose inverse, at the rank that svd_gpu would find. It works in
 * double, which keeps a float's small columns. */
template <typename T>
column_major<T> host_generalized_inverse(const column_major<T>& A) {
  if (A.size() == 0) return column_major<T>(A.cols(), A.rows());
  const column_major<double>& exact = A.template cast<double>();
  const host_svd<double> f(exact, true);
  const host_vector<double> lengths = exact.colwise().stableNorm();
  column_major<double> divided = f.U.transpose();
  for (Eigen::Index k = 0; k < f.values.size(); ++k) {
    const double scale = lengths.cwiseProduct(f.V.col(k)).stableNorm();
    if (adds_to_rank(f.values(k), scale, f.values(0),
                     rank_tolerance<T>(A.rows(), A.cols()), A.rows(),
                     A.cols())) {
      divided.row(k) /= f.values(k);
    } else {
      divided.row(k).setZero();
    }
  }
  return (f.V * divided).template cast<T>();
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_OFFLOAD_HOST_DECOMPOSITIONS_HPP_
