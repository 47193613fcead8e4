// Gaussian processes in any units, with many dimensions, and when they are not
// valid.
#ifdef STAN_OPENCL

#include <cmath>
#include <cstddef>
#include <functional>
#include <future>
#include <stdexcept>
#include <string>
#include <vector>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(extreme_gp);

const MatrixXd points = rows_of({{0}, {1}, {2.5}});
const MatrixXd values = rows_of({{0.5}, {-1}, {2}});

/** Each kind of term, with amplitudes in units of `a` and lengths in units of
 * `r`. */
std::vector<std::function<cov::function(double a, double r)>> families() {
  return {[](double a, double r) { return cov::exp_quad(a, r); },
          [](double a, double r) {
            return cov::exponential(a, VectorXd::Constant(1, r)) +
                   cov::constant(a);
          },
          [](double a, double r) {
            return cov::matern32(a, r) * cov::periodic(1, 1, 3 * r);
          },
          [](double a, double r) {
            return cov::matern52(1, r) * cov::rational_quadratic(a, r, 2);
          }};
}

TYPED_TEST(extreme_gp, units_change_nothing) {
  using T = TypeParam;
  constexpr bool wide = sizeof(T) == 8;
  const double allowed = 1000 * roundoff<T>;
  EXPECT_NEAR(
      gp_log_marginal(cov::exp_quad(1, 1), up<T>(points), up<T>(values), 0.1),
      -7.727, 1e-3);
  for (const auto& make : families()) {
    const auto usual =
        gp_log_marginal_gradient(make(1, 1), up<T>(points), up<T>(values), 0.1);
    const auto between = gp_predict(make(1, 1), up<T>(points), up<T>(values),
                                    0.1, up<T>(points / 2));
    for (const double r : {wide ? 1e160 : 1e20, wide ? 1e-170 : 1e-24}) {
      for (const double a : {1.0, wide ? 1e-120 : 1e-15, wide ? 1e120 : 1e15}) {
        SCOPED_TRACE(::testing::Message()
                     << "lengths " << r << ", amplitudes " << a);
        const auto X = up<T>(points * r);
        const auto y = up<T>(values * a);
        const auto g = gp_log_marginal_gradient(make(a, r), X, y, 0.1 * a);
        EXPECT_NEAR(g.value + 3 * std::log(a), usual.value, 100 * allowed);
        const auto count = g.d_parameters.size() - 1;
        EXPECT_LT(distance(g.d_parameters.head(count).cwiseProduct(
                               make(a, r).parameters()),
                           usual.d_parameters.head(count).cwiseProduct(
                               make(1, 1).parameters())),
                  allowed);
        EXPECT_NEAR(g.d_parameters(count) * a / usual.d_parameters(count), 1,
                    allowed);
        EXPECT_CLOSE(g.d_y, down(usual.d_y) / a, 1000);
        EXPECT_CLOSE(covariance(make(a, r), X),
                     down(covariance(make(1, 1), up<T>(points))) * a * a, 100);
        const auto p = gp_predict(make(a, r), X, y, 0.1 * a, X / 2);
        EXPECT_CLOSE(p.mean, down(between.mean) * a, 1000);
        EXPECT_CLOSE(p.variance, down(between.variance) * a * a, 1000);
      }
    }
  }
}

TYPED_TEST(extreme_gp, takes_any_positive_length_scale) {
  const auto X = up<TypeParam>(points);
  const auto y = up<TypeParam>(values);
  for (const cov::function& k :
       {cov::exp_quad(1, 1e-309), cov::matern52(1, 1e-60),
        cov::periodic(1, 1e-309, 7)}) {
    const auto g = gp_log_marginal_gradient(k, X, y, 0.1);
    EXPECT_NEAR(g.value, -5.3708, 1e-4);
    EXPECT_EQ(g.d_parameters(1), 0);
  }
  EXPECT_SAME(covariance(cov::exp_quad(1, 1e308), X), MatrixXd::Ones(3, 3));
}

TYPED_TEST(extreme_gp, a_gradient_does_not_overflow_on_the_way) {
  constexpr bool wide = sizeof(TypeParam) == 8;
  const auto X = up<TypeParam>(points);
  const auto y = up<TypeParam>(values);
  // For large y the gradient is its quadratic part, which has a closed form in
  // scale.
  const auto gradient = [&](double a, double scale) {
    return gp_log_marginal_gradient(cov::exp_quad(a, 1), X, y * scale, a)
        .d_parameters;
  };
  const VectorXd quadratic = (gradient(1, 2) - gradient(1, 1)) / 3;
  for (const double a : {wide ? 1e-80 : 1e-12, wide ? 1e-25 : 1e-5}) {
    for (const double scale : {1.0, (wide ? std::sqrt(1e300 * a) : 1e15) * a}) {
      const VectorXd g = gradient(a, scale) * (a / scale) * (a / scale);
      EXPECT_LT(distance(Eigen::Vector3d(g(0) * a, g(1), g(2) * a), quadratic),
                1000 * roundoff<TypeParam>)
          << a << " " << scale;
    }
  }
}

TYPED_TEST(extreme_gp, a_repeated_point_needs_noise) {
  const auto x = up<TypeParam>(rows_of({{0}, {0.3}, {0.3}}));
  for (const double alpha : {1.0, 1.1, 1.3, 0.7, 17.0}) {
    const cov::function k = cov::exp_quad(alpha, 1);
    EXPECT_ERROR(std::domain_error, gp_log_marginal(k, x, x, 0),
                 "pivot 3 of 3");
    EXPECT_ERROR(std::domain_error, gp_log_marginal_gradient(k, x, x, 0),
                 "pivot 3 of 3");
    EXPECT_ERROR(std::domain_error, gp_predict(k, x, x, 0, x), "pivot 3 of 3");
  }
}

TYPED_TEST(extreme_gp, only_rounding_is_clamped) {
  // Both points are a period from the new one, and half a period from each
  // other.
  const auto X = up<TypeParam>(
      rows_of({{0.25, std::sqrt(0.9375)}, {-0.25, std::sqrt(0.9375)}}));
  EXPECT_ERROR(std::domain_error,
               gp_predict(cov::periodic(1, 1, 1), X, X.col(0), 0.1,
                          up<TypeParam>(MatrixXd::Zero(1, 2))),
               "gp_predict: the variance at row 1 of X_new is -0.7");
  const auto x = up<TypeParam>(VectorXd::LinSpaced(20, 0, 20));
  const MatrixXd variance =
      down(gp_predict(cov::exp_quad(1.3, 1), x, x, 0, x).variance);
  EXPECT_GE(variance.minCoeff(), 0);
  EXPECT_LT(variance.maxCoeff(), 100 * roundoff<TypeParam>);
}

TEST(many_length_scales, share_one_kernel) {
  int builds = 0;
  for (const int d : {17, 500, 5000}) {
    const MatrixXd x = random(9, d);
    const matrix_gpu y = up(random(9, 1));
    const VectorXd rho = (2 + random(d, 1).array()) * std::sqrt(d) / 3;
    const auto k = [](const VectorXd& scales) {
      return cov::matern32(1.5, scales) + cov::exp_quad(0.5, 9);
    };
    const VectorXd g =
        gp_log_marginal_gradient(k(rho), up(x), y, 0.3).d_parameters;
    if (d > 17) {
      EXPECT_EQ(driver().builds, builds);
    }
    ASSERT_EQ(g.size(), d + 4);
    EXPECT_CLOSE(covariance(cov::exp_quad(1, rho), up(x)),
                 down(covariance(cov::exp_quad(1, 1),
                                 up(x * rho.cwiseInverse().asDiagonal()))),
                 1000);
    const VectorXd step = 1e-5 * random(d, 1).cwiseProduct(rho);
    const double change = gp_log_marginal(k(rho + step), up(x), y, 0.3) -
                          gp_log_marginal(k(rho - step), up(x), y, 0.3);
    EXPECT_NEAR(2 * g.segment(1, d).dot(step) / change, 1, 1e-5);
    builds = driver().builds;
  }
}

TEST(a_build, holds_up_no_other_thread) {
  const matrix_gpu A = up(S3());
  const matrix_gpu twice = A + A;
  bool went_on = false;
  driver().on_build = [&](const std::string& /*options*/) {
    went_on = std::async(std::launch::async, [&] {
                return down(A + A) == 2 * S3();
              }).get();
    return CL_SUCCESS;
  };
  covariance(cov::dot_prod(1) * cov::dot_prod(1) * cov::dot_prod(1), A);
  driver().on_build = nullptr;
  EXPECT_TRUE(went_on);
}

}  // namespace test

#endif  // STAN_OPENCL
