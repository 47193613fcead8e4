// Matrices on which eigensolvers and SVDs have been known to break.
#ifndef TEST_SUPPORT_SPECTRA_HPP_
#define TEST_SUPPORT_SPECTRA_HPP_

#include <cmath>
#include <map>
#include <string>

#include "test/support/reference.hpp"

namespace test {

inline double norm(const MatrixXd& A) {
  return A.cwiseAbs().colwise().sum().maxCoeff();
}

inline MatrixXd tridiagonal(const VectorXd& diagonal, double beside) {
  MatrixXd T = diagonal.asDiagonal();
  T.diagonal(1).setConstant(beside);
  T.diagonal(-1).setConstant(beside);
  return T;
}

/** Wilkinson's matrices of order 21, joined by `glue`. */
inline MatrixXd wilkinson(int copies, double glue) {
  const VectorXd one = VectorXd::LinSpaced(21, -10, 10).cwiseAbs();
  MatrixXd T = tridiagonal(one.replicate(copies, 1), 1);
  for (int k = 21; k < T.rows(); k += 21) T(k, k - 1) = T(k - 1, k) = glue;
  return T;
}

/** H diag(values) H, for a random reflection H. */
inline MatrixXd with_spectrum(const VectorXd& values) {
  const MatrixXd v = random(values.size(), 1).normalized();
  const MatrixXd H = eye(values.size()) - 2 * times(v, v.transpose());
  const MatrixXd A = times(H * values.asDiagonal(), H);
  return (A + A.transpose()) / 2;
}

inline std::map<std::string, MatrixXd> hard_symmetric_matrices(int n) {
  const MatrixXd v = random(n, 1), A = random(n, n);
  const VectorXd count = VectorXd::LinSpaced(n, 0, n - 1);
  const VectorXd falling = (-0.5 * count).array().exp();
  std::map<std::string, MatrixXd> all = {
      {"zero", MatrixXd::Zero(n, n)},
      {"identity", eye(n)},
      {"ones", MatrixXd::Ones(n, n)},
      {"diagonal", v.asDiagonal()},
      {"exchange", eye(n).colwise().reverse()},
      {"rank one", times(v, v.transpose())},
      {"two values",
       with_spectrum((count.array() < n / 3.0).cast<double>() * 3 - 1)},
      {"nearly equal", with_spectrum(1 + 1e-14 * count.array())},
      {"near in float", with_spectrum(1 + 1e-6 * count.array())},
      {"geometric", with_spectrum(falling)},
      {"graded",
       falling.asDiagonal() * (A + A.transpose()) * falling.asDiagonal()},
      {"graded upward", falling.reverse().asDiagonal() * (A + A.transpose()) *
                            falling.reverse().asDiagonal()},
      {"covariance", nearly_singular_covariance(n, 0)},
      {"Wilkinson", wilkinson(1, 0)},
      {"glued Wilkinson", wilkinson(n / 21, 1e-14)},
      {"loosely glued", wilkinson(n / 21, 1e-7)}};
  for (const double condition : {2.0, 2e7, 4e14})
    all["condition " + std::to_string(condition)] =
        with_condition(n, condition, true);
  for (const int k : {0, n / 2, n - 1}) {
    MatrixXd& S = all["zero row " + std::to_string(k)] = A + A.transpose();
    S.row(k).setZero();
    S.col(k).setZero();
  }
  return all;
}

}  // namespace test
#endif  // TEST_SUPPORT_SPECTRA_HPP_
