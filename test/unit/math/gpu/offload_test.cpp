// These run with and without STAN_OPENCL.
#include <stdexcept>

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

}  // namespace test
