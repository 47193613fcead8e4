// Host references, test matrices and LAPACK's accuracy ratios, all in double.
#ifndef TEST_SUPPORT_REFERENCE_HPP_
#define TEST_SUPPORT_REFERENCE_HPP_

#include <functional>
#include <initializer_list>
#include <limits>

#include "stan/math/gpu/matrix/eigen.hpp"

namespace test {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/** The unit roundoff of T. */
template <typename T>
inline constexpr double roundoff = std::numeric_limits<T>::epsilon() / 2;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/** Restarts the random numbers. Each test starts from the same seed. */
void seed(unsigned value);
int random_int(int lowest, int highest);

/** Uniform on (-1, 1), and exact in float. */
MatrixXd random(Eigen::Index rows, Eigen::Index cols);
MatrixXd random_integers(Eigen::Index rows, Eigen::Index cols);
MatrixXd random_spd(Eigen::Index n);
/** A well-conditioned lower triangle. */
MatrixXd random_lower(Eigen::Index n);
MatrixXd rows_of(std::initializer_list<std::initializer_list<double>> rows);
/** min(i, j), counted from 1. Its Cholesky factor is all ones. */
MatrixXd min_matrix(Eigen::Index n);
/** Singular values from 1 down to 1 / condition. */
MatrixXd with_condition(Eigen::Index n, double condition, bool symmetric);
/** A squared-exponential covariance of n even points on [0, 10]. */
MatrixXd nearly_singular_covariance(Eigen::Index n, double jitter);

MatrixXd eye(Eigen::Index n);
MatrixXd lower(const MatrixXd& A);
MatrixXd upper(const MatrixXd& A);
/** A with NaN above the diagonal. */
MatrixXd poisoned(const MatrixXd& A);
MatrixXd times(const MatrixXd& A, const MatrixXd& B);
MatrixXd eigen_cholesky(const MatrixXd& A);
MatrixXd eigen_inverse(const MatrixXd& A);
double eigen_determinant(const MatrixXd& A);

/** max |A - B| / max |B|; infinite if the shapes differ, NaN for any NaN. */
double distance(const MatrixXd& A, const MatrixXd& B);

double factor_ratio(const MatrixXd& left, const MatrixXd& right,
                    const MatrixXd& A, double u);
double inverse_ratio(const MatrixXd& A, const MatrixXd& X, double u);
double solve_ratio(const MatrixXd& A, const MatrixXd& X, const MatrixXd& B,
                   double u);
double product_ratio(const MatrixXd& A, const MatrixXd& B, const MatrixXd& C,
                     double u);

/** The central difference of f at A, entry by entry or in symmetric pairs. */
MatrixXd finite_difference(const std::function<double(const MatrixXd&)>& f,
                           const MatrixXd& A, bool symmetric = false);

/** The derivative of w^T L z, where A = L L^T, as A moves along dA; in long
 * double. */
double cholesky_derivative(const MatrixXd& A, const MatrixXd& dA,
                           const VectorXd& w, const VectorXd& z);

}  // namespace test
#endif  // TEST_SUPPORT_REFERENCE_HPP_
