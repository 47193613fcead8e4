#ifdef STAN_OPENCL

#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include <boost/math/special_functions/bessel.hpp>

#include "test/support/gradients.hpp"

namespace test {

PRECISION_SUITE(matern);

using wide = long double;

wide correlation(wide s, wide nu) {
  const wide z = std::sqrt(2 * nu) * s;
  return s == 0 ? 1
                : 2 * std::pow(z / 2, nu) * boost::math::cyl_bessel_k(nu, z) /
                      std::tgamma(nu);
}

TYPED_TEST(matern, is_its_bessel_function_at_every_distance) {
  using T = TypeParam;
  MatrixXd s(240, 1);
  for (int i = 0; i < s.size(); ++i)
    s(i) =
        i == 0 ? 0 : static_cast<T>(std::exp(i < 60 ? -0.7 * i : 0.06 * i - 7));
  for (const double nu : {0.01, 0.3, 0.8, 0.999999, 1.0, 1.2, 2.0, 7.7, 60.0}) {
    const MatrixXd found =
        down(covariance(cov::matern(1, 1, nu), up<T>(s), up<T>(number(0))));
    EXPECT_EQ(found(0), 1);
    for (int i = 0; i < s.size(); ++i) {
      const auto f = static_cast<double>(correlation(s(i), nu));
      ASSERT_NEAR(
          found(i), f,
          16 * roundoff<T> * f * (1 + std::abs(std::log(f + 1e-300)) * 4) +
              std::numeric_limits<T>::min())
          << nu << ", " << s(i);
    }
  }
}

TEST(matern_covariance, has_the_closed_forms_and_their_limit) {
  const auto X = up(3 * random(40, 2)), y = up(random(40, 1));
  const Eigen::Vector2d rho(0.7, 2);
  for (const auto& [nu, k] : {std::pair(0.5, cov::exponential(2, rho)),
                              {1.5, cov::matern32(2, rho)},
                              {2.5, cov::matern52(2, rho)},
                              {1e300, cov::exp_quad(2, rho)}}) {
    const cov::function any = cov::matern(2, rho, nu);
    EXPECT_CLOSE(covariance(any, X), down(covariance(k, X)), 16);
    const auto found = gp_log_marginal_gradient(any, X, y, 0.3),
               wanted = gp_log_marginal_gradient(k, X, y, 0.3);
    EXPECT_LT(distance(found.d_parameters.head(3), wanted.d_parameters.head(3)),
              1e-11)
        << nu;
  }
}

TEST(matern_covariance, has_the_derivatives_of_its_bessel_function) {
  for (const double nu : {0.05, 0.8, 1.0, 3.3}) {
    for (const double s : {1e-30, 1e-9, 0.01, 0.9, 12.0}) {
      const auto [value, d_rho, d_nu] = math::value_and_gradient(
          [&](var rho, var smoothness) {
            return covariance(cov::matern(1, rho, smoothness), up(number(s)),
                              up(number(0)));
          },
          1, nu);
      const wide h = 1e-6,
                 by_rho = (correlation(s / (1 + h), nu) -
                           correlation(s / (1 - h), nu)) /
                          (2 * h),
                 by_nu = (correlation(s, nu + h * nu) -
                          correlation(s, nu - h * nu)) /
                         (2 * h * nu);
      EXPECT_NEAR(d_rho, by_rho, 1e-9 * std::abs(by_rho) + 1e-11 * value)
          << nu << ", " << s;
      EXPECT_NEAR(d_nu, by_nu, 1e-9 * std::abs(by_nu) + 1e-11 * value)
          << nu << ", " << s;
    }
  }
  EXPECT_SLOPES(random(6, 2), number(0.8),
                covariance(cov::matern(2, 0.7, b) *
                               cov::matern(1, Eigen::Vector2d(1, 2), 4.1),
                           a));
  EXPECT_ERROR(std::domain_error, cov::matern(1, 1, 0), "matern: nu is 0");
}

}  // namespace test

#endif
