// These run with and without STAN_OPENCL.
#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

#include "stan/math/gpu/offload.hpp"
#include "test/support/driver.hpp"
#include "test/support/expect.hpp"

namespace test {

namespace offload = stan::math::offload;
using offload::function;

#ifdef STAN_OPENCL
constexpr bool has_device = true;

TEST(offload, small_problems_do_not_start_opencl) {
  EXPECT_LT(distance(offload::inverse_spd(eye(1)), eye(1)), 1e-15);
  EXPECT_EQ(offload::multiply(random(2000, 2000), random(2000, 1)).rows(),
            2000);
  EXPECT_TRUE(offload::uses_device(function::inverse, 5000));
  EXPECT_EQ(driver().calls, 0);
}
#else
constexpr bool has_device = false;
#endif

TEST(offload, thresholds_can_be_set_and_asked) {
  offload::set_threshold(function::multiply, 50);
  EXPECT_EQ(offload::threshold(function::multiply), 50);
  EXPECT_FALSE(offload::uses_device(function::multiply, 49));
  EXPECT_EQ(offload::uses_device(function::multiply, 50), has_device);
  EXPECT_FALSE(offload::uses_device(function::multiply, 9000, 9000, 1));
  offload::set_threshold(function::svd_U, 200);
  EXPECT_EQ(offload::uses_device(function::svd_U, 9000, 50, 1), has_device);
  EXPECT_FALSE(offload::uses_device(function::svd_U, 9000000, 2, 1));
  EXPECT_ERROR(std::invalid_argument, offload::set_threshold(-1), "negative");
}

/** The parameter is the threshold: 0 for the device, large for the host. */
class either_side : public ::testing::TestWithParam<int> {
  void SetUp() override { offload::set_threshold(GetParam()); }
};
INSTANTIATE_TEST_SUITE_P(offload, either_side, ::testing::Values(0, 1000));

TEST_P(either_side, gives_the_same_results) {
  for (const int n : {0, 1, 70}) {
    const MatrixXd s = random_spd(n);
    const MatrixXd a = s + lower(random(n, n));
    const MatrixXd b = random(n, 3);
    EXPECT_LT(
        distance(offload::multiply(a.transpose(), b), times(a.transpose(), b)),
        1e-13);
    EXPECT_LT(distance(offload::cholesky_decompose(s), eigen_cholesky(s)),
              1e-13);
    EXPECT_LT(distance(offload::inverse(a), eigen_inverse(a)), 1e-13);
    EXPECT_LT(distance(offload::inverse_spd(s), eigen_inverse(s)), 1e-13);
    EXPECT_LT(distance(offload::mdivide_left(a, b), times(eigen_inverse(a), b)),
              1e-13);
    EXPECT_LT(
        distance(offload::mdivide_left_spd(s, b), times(eigen_inverse(s), b)),
        1e-13);
    EXPECT_LT(distance(offload::mdivide_left_tri_low(poisoned(s), b),
                       times(eigen_inverse(lower(s)), b)),
              1e-13);
    const Eigen::MatrixXf single = offload::cholesky_decompose(s.cast<float>());
    EXPECT_LT(distance(single.cast<double>(), eigen_cholesky(s)), 1e-5);
  }
}

TEST_P(either_side, inverts_nearly_singular_covariances) {
  const MatrixXd a = nearly_singular_covariance(128, 1e-10);
  const MatrixXd X = offload::inverse_spd(a);
  EXPECT_LT(inverse_ratio(a, X, roundoff<double>), 30);
  EXPECT_EQ(X, X.transpose());
}

TEST_P(either_side, throws_the_same_errors) {
  MatrixXd m = min_matrix(300);
  m(149, 149) = 148;
  const MatrixXd singular = rows_of({{1, 2}, {2, 4}});
  const MatrixXd wide = random(2, 3);
  EXPECT_ERROR(std::domain_error, offload::cholesky_decompose(m),
               "cholesky_decompose: A is not positive definite (pivot 150 of "
               "300 is -1)");
  EXPECT_ERROR(
      std::domain_error, offload::inverse_spd(lower(singular)),
      "inverse_spd: A is not symmetric (A(2, 1) is 2, but A(1, 2) is 0)");
  EXPECT_ERROR(std::domain_error,
               offload::mdivide_left_spd(poisoned(singular), wide),
               "mdivide_left_spd: A is not finite (A(1, 2) is NaN)");
  EXPECT_ERROR(std::domain_error, offload::inverse(singular),
               "inverse: A is singular (pivot 2 of 2 is 0)");
  EXPECT_ERROR(std::domain_error,
               offload::mdivide_left(poisoned(singular), wide),
               "mdivide_left: A is not finite (A(1, 2) is NaN)");
  EXPECT_ERROR(std::domain_error,
               offload::mdivide_left_tri_low(rows_of({{1, 5}, {1, 0}}), wide),
               "on the diagonal (pivot 2 of 2 is 0)");
  EXPECT_ERROR(
      std::domain_error,
      offload::mdivide_left_tri_low(poisoned(singular).transpose(), wide),
      "A is not finite (A(2, 1) is NaN)");
  EXPECT_ERROR(std::invalid_argument, offload::multiply(wide, wide),
               "multiply: A is 2 x 3 and B is 2 x 3");
  EXPECT_ERROR(std::invalid_argument, offload::inverse(wide), "must be square");
}

TEST_P(either_side, refuses_what_is_singular_but_for_rounding) {
  const MatrixXd twos = MatrixXd::Constant(2, 2, 2);
  EXPECT_ERROR(std::domain_error, offload::inverse_spd(twos), "pivot 2 of 2");
  EXPECT_ERROR(std::domain_error, offload::mdivide_left_spd(twos, twos),
               "pivot 2 of 2");
  EXPECT_ERROR(std::domain_error,
               offload::inverse(rows_of({{2, 3, 5}, {7, 11, 18}, {1, 4, 5}})),
               "singular");
}

TEST_P(either_side, decomposes_any_shape_at_any_scale) {
  for (const auto& [m, n] :
       {std::pair(0, 2), {2, 0}, {1, 1}, {30, 7}, {7, 30}}) {
    for (const double scale : {1.0, 1e290, 1e-290}) {
      const MatrixXd a = random(m, n), A = a * scale;
      const int k = std::min(m, n);
      const MatrixXd Q = offload::qr_thin_Q(A),
                     R = offload::qr_thin_R(A) / scale;
      EXPECT_LT(distance(times(Q, R), a), 1e-14);
      EXPECT_LT(distance(times(Q.transpose(), Q), eye(k)), 1e-14);
      EXPECT_EQ(R, upper(R));
      EXPECT_TRUE((R.diagonal().array() > 0).all());

      const MatrixXd U = offload::svd_U(A), V = offload::svd_V(A);
      const VectorXd s = offload::singular_values(A) / scale;
      EXPECT_LT(distance(times(U * s.asDiagonal(), V.transpose()), a), 1e-13);
      EXPECT_TRUE(std::is_sorted(s.data(), s.data() + k, std::greater()));
      for (int j = 0; j < k; ++j)
        EXPECT_GE(V.col(j).maxCoeff(), -V.col(j).minCoeff());

      const MatrixXd X = offload::generalized_inverse(A) * scale,
                     b = random(m, 2);
      EXPECT_LT(distance(m < n ? times(a, X) : times(X, a), eye(k)), 1e-13);
      if (m < n) continue;
      EXPECT_LT(distance(offload::least_squares(A, b) * scale, times(X, b)),
                1e-13);
    }
  }
  const MatrixXd ones = MatrixXd::Ones(4, 2);
  EXPECT_LT(distance(offload::generalized_inverse(ones), ones.transpose() / 8),
            1e-14);
}

TEST_P(either_side, finds_eigenvectors_with_one_rule_for_signs) {
  for (const int n : {0, 1, 40}) {
    const MatrixXd a = random_spd(n) - eye(n);
    const auto [V, values] = offload::eigendecompose_sym(a);
    EXPECT_LT(distance(times(V * values.asDiagonal(), V.transpose()), a),
              1e-13);
    EXPECT_TRUE(std::is_sorted(values.data(), values.data() + n));
    EXPECT_EQ(offload::eigenvectors_sym(a), V);
    EXPECT_LT(distance(offload::eigenvalues_sym(a * 1e290) / 1e290, values),
              1e-13);
    for (int j = 0; j < n; ++j)
      EXPECT_GE(V.col(j).maxCoeff(), -V.col(j).minCoeff());
  }
}

TEST_P(either_side, refuses_to_decompose_the_same_matrices) {
  const MatrixXd ones = MatrixXd::Ones(4, 4), huge = ones * 1e308;
  EXPECT_ERROR(std::domain_error, offload::least_squares(ones, ones),
               "least_squares: column 2 of A depends");
  EXPECT_ERROR(std::invalid_argument,
               offload::least_squares(random(2, 3), ones), "no more columns");
  EXPECT_ERROR(std::domain_error, offload::eigenvalues_sym(lower(ones)),
               "eigenvalues_sym: A is not symmetric");
  EXPECT_ERROR(std::domain_error, offload::qr_thin_Q(poisoned(ones)),
               "qr_thin_Q: A is not finite (A(1, 2) is NaN)");
  EXPECT_ERROR(std::domain_error, offload::svd_U(poisoned(ones)),
               "svd_U: A is not finite (A(1, 2) is NaN)");
  EXPECT_ERROR(std::domain_error, offload::qr_thin_R(huge), "R overflows");
  EXPECT_ERROR(std::domain_error, offload::eigenvalues_sym(huge), "overflows");
  EXPECT_ERROR(std::domain_error, offload::singular_values(huge), "overflows");
}

}  // namespace test
