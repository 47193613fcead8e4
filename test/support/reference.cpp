#include <Eigen/QR>
#include <algorithm>
#include <cmath>
#include <functional>
#include <initializer_list>
#include <random>

#include "test/support/reference.hpp"

namespace test {

namespace {

std::mt19937& generator() {
  thread_local std::mt19937 numbers(1);
  return numbers;
}

double norm1(const MatrixXd& A) {
  if (A.hasNaN()) return not_a_number;
  return A.size() == 0 ? 0 : A.cwiseAbs().colwise().sum().maxCoeff();
}

MatrixXd random_orthogonal(Eigen::Index n) {
  return random(n, n).householderQr().householderQ();
}

}  // namespace

void seed(unsigned value) { generator().seed(value); }

int random_int(int lowest, int highest) {
  return lowest + static_cast<int>(generator()() % (highest - lowest + 1));
}

MatrixXd random(Eigen::Index rows, Eigen::Index cols) {
  return MatrixXd::NullaryExpr(
      rows, cols, [] { return random_int(-(1 << 23), 1 << 23) * 0x1p-23; });
}

MatrixXd random_integers(Eigen::Index rows, Eigen::Index cols) {
  return MatrixXd::NullaryExpr(rows, cols,
                               [] { return 1.0 * random_int(-8, 8); });
}

MatrixXd random_spd(Eigen::Index n) {
  const MatrixXd A = random(n, n);
  return (A + A.transpose() + (2 * std::sqrt(n) + 2) * eye(n))
      .cast<float>()
      .cast<double>();
}

MatrixXd random_lower(Eigen::Index n) { return lower(random_spd(n)); }

MatrixXd rows_of(std::initializer_list<std::initializer_list<double>> rows) {
  MatrixXd A(rows.size(), rows.begin()->size());
  Eigen::Index i = 0;
  for (const auto& row : rows)
    A.row(i++) = Eigen::Map<const VectorXd>(row.begin(), A.cols());
  return A;
}

MatrixXd min_matrix(Eigen::Index n) {
  return MatrixXd::NullaryExpr(n, n, [](Eigen::Index i, Eigen::Index j) {
    return static_cast<double>(std::min(i, j) + 1);
  });
}

MatrixXd with_condition(Eigen::Index n, double condition, bool symmetric) {
  const VectorXd values =
      VectorXd::LinSpaced(n, 0, -std::log(condition)).array().exp();
  const MatrixXd U = random_orthogonal(n);
  const MatrixXd A = times(U * values.asDiagonal(),
                           (symmetric ? U : random_orthogonal(n)).transpose());
  return symmetric ? MatrixXd((A + A.transpose()) / 2) : A;
}

MatrixXd nearly_singular_covariance(Eigen::Index n, double jitter) {
  const VectorXd x = VectorXd::LinSpaced(n, 0, 10);
  return MatrixXd::NullaryExpr(n, n, [&](Eigen::Index i, Eigen::Index j) {
    return std::exp(-std::pow(x(i) - x(j), 2) / 2) + (i == j ? jitter : 0);
  });
}

MatrixXd eye(Eigen::Index n) { return MatrixXd::Identity(n, n); }
MatrixXd lower(const MatrixXd& A) { return A.triangularView<Eigen::Lower>(); }
MatrixXd upper(const MatrixXd& A) { return A.triangularView<Eigen::Upper>(); }

MatrixXd poisoned(const MatrixXd& A) {
  return MatrixXd::NullaryExpr(A.rows(), A.cols(),
                               [&](Eigen::Index i, Eigen::Index j) {
                                 return j > i ? not_a_number : A(i, j);
                               });
}

MatrixXd times(const MatrixXd& A, const MatrixXd& B) { return A * B; }
MatrixXd eigen_cholesky(const MatrixXd& A) { return A.llt().matrixL(); }
MatrixXd eigen_inverse(const MatrixXd& A) {
  return A.size() == 0 ? A : A.inverse().eval();
}
double eigen_determinant(const MatrixXd& A) { return A.determinant(); }

double distance(const MatrixXd& A, const MatrixXd& B) {
  if (A.rows() != B.rows() || A.cols() != B.cols()) return infinity;
  if (A.hasNaN() || B.hasNaN()) return not_a_number;
  return A == B ? 0 : (A - B).cwiseAbs().maxCoeff() / B.cwiseAbs().maxCoeff();
}

double factor_ratio(const MatrixXd& left, const MatrixXd& right,
                    const MatrixXd& A, double u) {
  return norm1(times(left, right) - A) / norm1(A) /
         static_cast<double>(A.rows()) / u;
}

double inverse_ratio(const MatrixXd& A, const MatrixXd& X, double u) {
  return norm1(eye(A.rows()) - times(A, X)) / (norm1(A) * norm1(X)) /
         static_cast<double>(A.rows()) / u;
}

double solve_ratio(const MatrixXd& A, const MatrixXd& X, const MatrixXd& B,
                   double u) {
  const MatrixXd residual = B - times(A, X);
  const MatrixXd ratios = residual.cwiseAbs().colwise().sum().cwiseQuotient(
      X.cwiseAbs().colwise().sum());
  return norm1(ratios) / norm1(A) / u;
}

double product_ratio(const MatrixXd& A, const MatrixXd& B, const MatrixXd& C,
                     double u) {
  if (C.rows() != A.rows() || C.cols() != B.cols()) return infinity;
  const MatrixXd bound = times(A.cwiseAbs(), B.cwiseAbs()).array() + 1e-300;
  const MatrixXd ratios = (C - times(A, B)).cwiseQuotient(bound);
  return norm1(Eigen::Map<const MatrixXd>(ratios.data(), 1, ratios.size())) /
         (2 * u);
}

MatrixXd finite_difference(const std::function<double(const MatrixXd&)>& f,
                           const MatrixXd& A, bool symmetric) {
  constexpr double step = 1e-5;
  MatrixXd gradient(A.rows(), A.cols());
  for (Eigen::Index j = 0; j < A.cols(); ++j) {
    for (Eigen::Index i = 0; i < A.rows(); ++i) {
      MatrixXd change = MatrixXd::Zero(A.rows(), A.cols());
      change(i, j) += step / 2;
      (symmetric ? change(j, i) : change(i, j)) += step / 2;
      gradient(i, j) = (f(A + change) - f(A - change)) / (2 * step);
    }
  }
  return gradient;
}

double cholesky_derivative(const MatrixXd& A, const MatrixXd& dA,
                           const VectorXd& w, const VectorXd& z) {
  using wide = Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic>;
  // U = L^T, a column at a time, beside its derivative.
  wide U = upper(A).cast<long double>(), dU = upper(dA).cast<long double>();
  for (Eigen::Index j = 0; j < A.cols(); ++j) {
    for (Eigen::Index i = 0; i <= j; ++i) {
      const long double rest = U(i, j) - U.col(i).head(i).dot(U.col(j).head(i));
      const long double d_rest = dU(i, j) -
                                 dU.col(i).head(i).dot(U.col(j).head(i)) -
                                 U.col(i).head(i).dot(dU.col(j).head(i));
      U(i, j) = i == j ? std::sqrt(rest) : rest / U(i, i);
      dU(i, j) = (i == j ? d_rest / 2 : d_rest - U(i, j) * dU(i, i)) / U(i, i);
    }
  }
  return static_cast<double>(
      z.cast<long double>().dot(dU * w.cast<long double>()));
}

}  // namespace test
