#ifdef STAN_OPENCL

#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <utility>
#include <vector>

#include <boost/math/constants/constants.hpp>

#include "test/support/data.hpp"
#include "test/support/device.hpp"

namespace test {

using boost::math::double_constants::pi;

PRECISION_SUITE(gp);

/** Every kind of term, in sums and products, for two dimensions. */
cov::function composite(const VectorXd& p) {
  return cov::exp_quad(p(0), p.segment(1, 2)) *
             (cov::periodic(p(3), p(4), p(5)) + cov::dot_prod(p(6))) +
         cov::exponential(p(7), p.segment(8, 2)) +
         cov::matern32(p(10), p(11)) * cov::matern52(p(12), p(13));
}

/** The same from Stan's formulas, on the host. */
MatrixXd host_composite(const VectorXd& p, const MatrixXd& x,
                        const MatrixXd& y) {
  MatrixXd K(x.rows(), y.rows());
  for (int i = 0; i < K.rows(); ++i) {
    for (int j = 0; j < K.cols(); ++j) {
      const double u = x(i, 0) - y(j, 0);
      const double v = x(i, 1) - y(j, 1);
      const double r = std::hypot(u, v);
      const double s3 = std::sqrt(3) * r / p(11);
      const double s5 = std::sqrt(5) * r / p(13);
      const double periodic =
          p(3) * p(3) *
          std::exp(-2 * std::pow(std::sin(pi * r / p(5)) / p(4), 2));
      K(i, j) =
          p(0) * p(0) *
              std::exp(-std::pow(std::hypot(u / p(1), v / p(2)), 2) / 2) *
              (periodic + p(6) * p(6) + x(i, 0) * y(j, 0) + x(i, 1) * y(j, 1)) +
          p(7) * p(7) * std::exp(-std::hypot(u / p(8), v / p(9))) +
          std::pow(p(10) * p(12), 2) * (1 + s3) * (1 + s5 + s5 * s5 / 3) *
              std::exp(-s3 - s5);
    }
  }
  return K;
}

double host_density(const MatrixXd& K, const MatrixXd& y) {
  return -(times(y.transpose(), times(eigen_inverse(K), y))(0) +
           static_cast<double>(y.size()) * std::log(2 * pi)) /
             2 -
         eigen_cholesky(K).diagonal().array().log().sum();
}

/** 14 parameters and sigma. The period is long, so that K stays definite. */
VectorXd some_parameters() {
  VectorXd p = 1 + 0.3 * random(15, 1).array();
  p(5) = 20;
  return p;
}

TYPED_TEST(gp, covariances_follow_stans_formulas) {
  VectorXd p = some_parameters();
  p(5) = 0.75;
  const MatrixXd x = random(270, 2);
  const MatrixXd x2 = random(11, 2);
  const MatrixXd K = down(covariance(composite(p), inset<TypeParam>(x)));
  EXPECT_LT(distance(K, host_composite(p, x, x)), 100 * roundoff<TypeParam>);
  EXPECT_EQ(K, K.transpose());
  const int builds = driver().builds;
  EXPECT_CLOSE(
      covariance(composite(2 * p), by_rows<TypeParam>(x), up<TypeParam>(x2)),
      host_composite(2 * p, x, x2), 100);
  EXPECT_EQ(driver().builds, builds);
  EXPECT_EQ(composite(p).parameters(), p.head(14));
}

TYPED_TEST(gp, gradient_matches_finite_differences) {
  for (const int n : {1, 64, 90}) {
    const VectorXd p = some_parameters();
    MatrixXd x = random(n, 2);
    x.row(n - 1) = x.row(0);  // a repeated point
    const MatrixXd y = random(n, 1);
    const auto K = [&](const MatrixXd& q) {
      return MatrixXd(host_composite(q, x, x) + q(14) * q(14) * eye(n));
    };
    const auto X = inset<TypeParam>(x);
    const auto Y = by_rows<TypeParam>(y);
    const auto g = gp_log_marginal_gradient(composite(p), X, Y, p(14));
    EXPECT_NEAR(g.value / host_density(K(p), y), 1, 100 * roundoff<TypeParam>);
    EXPECT_EQ(gp_log_marginal(composite(p), X, Y.transpose(), p(14)), g.value);
    EXPECT_LT(
        distance(
            g.d_parameters,
            finite_difference(
                [&](const MatrixXd& q) { return host_density(K(q), y); }, p)),
        1e-8 + 1000 * roundoff<TypeParam>);
    EXPECT_CLOSE(g.d_y, -times(eigen_inverse(K(p)), y), 3000);
  }
}

TEST(gp_log_marginal, time_stamps_cost_no_digits) {
  const MatrixXd x = random_integers(80, 1) / 4;
  const matrix_gpu y = up(random(80, 1));
  const cov::function k = cov::exponential(1, 2) + cov::periodic(1, 1, 3);
  const auto near_zero = gp_log_marginal_gradient(k, up(x), y, 0.5);
  const auto far_off = gp_log_marginal_gradient(k, up(x.array() + 1e9), y, 0.5);
  EXPECT_EQ(far_off.value, near_zero.value);
  EXPECT_EQ(far_off.d_parameters, near_zero.d_parameters);
  EXPECT_TRUE(gp_log_marginal_gradient(
                  cov::exponential(1, 1e-200) + cov::periodic(1, 1e-200, 3.1),
                  up(x), y, 0.5)
                  .d_parameters.allFinite());
}

TYPED_TEST(gp, predicts_the_posterior) {
  const VectorXd p = some_parameters();
  for (const auto& [n, m] : {std::pair{70, 9}, {70, 1}, {0, 4}, {5, 0}}) {
    const MatrixXd x = random(n, 2);
    const MatrixXd y = random(n, 1);
    const MatrixXd x_new = random(m, 2);
    const MatrixXd cross = host_composite(p, x_new, x);
    const MatrixXd gain =
        times(cross, eigen_inverse(host_composite(p, x, x) + eye(n)));
    const auto posterior =
        gp_predict(composite(p), up<TypeParam>(x), up<TypeParam>(y), 1,
                   inset<TypeParam>(x_new));
    EXPECT_CLOSE(posterior.mean, times(gain, y), 5000);
    EXPECT_CLOSE(
        posterior.variance,
        (host_composite(p, x_new, x_new) - times(gain, cross.transpose()))
            .diagonal(),
        5000);
  }
}

TEST(gp_log_marginal_gradient, waits_once_and_holds_two_matrices) {
  constexpr std::size_t n = 1000;
  const matrix_gpu X = up(random(n, 2));
  const matrix_gpu y = up(random(n, 1));
  multiply(up(eye(n)), up(eye(n)));  // int8 products wait once, for their probe
  opencl_context.release_memory();
  const int waits = driver().waits;
  const std::size_t moved = driver().bytes_moved;
  gp_log_marginal_gradient(composite(some_parameters()), X, y, 1);
  EXPECT_EQ(driver().waits, waits + 1);
  EXPECT_LT(driver().bytes_moved - moved, 1000U);
  EXPECT_LT(opencl_context.memory().peak,
            (3 + int8_matrices(n)) * n * n * sizeof(double));
}

TEST(gp_log_marginal, refuses_bad_input) {
  const matrix_gpu x = up(MatrixXd::Ones(3, 1));
  const matrix_gpu bad = up(rows_of({{1}, {infinity}, {2}}));
  const cov::function k = cov::exp_quad(1, 1);
  EXPECT_ERROR(std::domain_error, cov::exp_quad(1, -2),
               "exp_quad: rho is -2, but must be positive and finite");
  EXPECT_ERROR(std::domain_error, cov::matern32(not_a_number, 1),
               "matern32: alpha is NaN");
  EXPECT_ERROR(std::domain_error, cov::periodic(1, 1, 0),
               "periodic: period is 0");
  EXPECT_ERROR(std::domain_error, gp_log_marginal(k, x, x, -1),
               "gp_log_marginal: sigma is -1");
  EXPECT_ERROR(std::domain_error, gp_log_marginal(k, x, x, 0),
               "is not positive definite (pivot 2 of 3 is 0)");
  EXPECT_ERROR(std::domain_error, gp_log_marginal_gradient(k, bad, x, 1),
               "X is not finite (X(2, 1) is inf)");
  EXPECT_ERROR(std::domain_error, gp_log_marginal_gradient(k, x, bad, 1),
               "y is not finite");
  EXPECT_ERROR(std::domain_error, gp_predict(k, x, x, 1, bad),
               "X_new is not finite");
  EXPECT_ERROR(std::invalid_argument, gp_log_marginal(k, x, x.row(0), 1),
               "y is 1 x 1, but must be a vector of 3 entries");
  EXPECT_ERROR(std::invalid_argument, covariance(k, x, x.transpose()),
               "same number of columns");
  EXPECT_ERROR(std::invalid_argument,
               covariance(cov::exp_quad(1, VectorXd::Ones(2)), x),
               "exp_quad has 2 length scales, but X has 1 columns");
  EXPECT_EQ(gp_log_marginal_gradient(k, matrix_gpu(0, 1), matrix_gpu(0, 1), 1)
                .d_parameters,
            VectorXd::Zero(3));
}

TEST(gp_log_marginal, of_the_co2_series) {
  const MatrixXd co2 = read_numbers("doc/examples/co2_weekly.csv");
  EXPECT_NEAR(gp_log_marginal(cov::exp_quad(1, 10), up(co2.col(0)),
                              up(standardised(co2.col(1))), 0.15) /
                  1369.18718075511,
              1, 1e-10);
}

/** The parameter is the line of gp-reference.csv. */
using gp_references = ::testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(each, gp_references, ::testing::Range(0, 10));

TEST_P(gp_references, match_scikit_learn) {
  REQUIRE_DATA("gp-reference.csv");
  const std::vector<record> records =
      read_records(data_path("gp-reference.csv"));
  ASSERT_EQ(records.size(), 10U);
  const record& r = records[GetParam()];
  if (r["n"] > largest_order(3000))
    GTEST_SKIP() << "set SLOW_TESTS=1 for " << r.name();
  SCOPED_TRACE(r.name());
  const MatrixXd table = read_numbers(data_path("gp/" + r.name() + ".csv"));
  const cov::function k = cov::exp_quad(r["alpha"], r["rho"]);
  const matrix_gpu X = up(table.leftCols(table.cols() - 1));
  const matrix_gpu y = up(standardised(table.rightCols(1)));
  for (const auto& g : {gp_log_marginal_gradient(k, X, y, r["sigma"]),
                        math::gp_gpu(k, X, y, r["sigma"]).gradient()}) {
    EXPECT_NEAR(g.value / r["log_likelihood"], 1, 1e-10);
    EXPECT_NEAR(g.d_parameters(0) / r["d_alpha"], 1, 1e-7);
    EXPECT_NEAR(g.d_parameters(1) / r["d_rho"], 1, 1e-7);
    EXPECT_NEAR(g.d_parameters(2) / r["d_sigma"], 1, 1e-7);
  }
}

TYPED_TEST(gp, multi_normal_matches_the_host) {
  for (const int n : {0, 1, 70}) {
    const MatrixXd s = random_spd(n);
    const MatrixXd y = random(n, 1);
    const MatrixXd mu = random(n, 1);
    const auto Y = inset<TypeParam>(y);
    const auto Mu = up<TypeParam>(mu.transpose());
    const double wanted = host_density(s, y - mu);
    const double allowed = 50 * roundoff<TypeParam> * std::abs(wanted);
    EXPECT_NEAR(multi_normal_lpdf(Y, Mu, up<TypeParam>(s)), wanted, allowed);
    EXPECT_NEAR(multi_normal_cholesky_lpdf(
                    Y, Mu, up<TypeParam>(poisoned(eigen_cholesky(s)))),
                wanted, allowed);
    const auto h = multi_normal_lpdf_gradient(Y, Mu, inset<TypeParam>(s));
    const MatrixXd a = times(eigen_inverse(s), y - mu);
    EXPECT_NEAR(h.value, wanted, allowed);
    EXPECT_CLOSE(h.d_y, -a, 100);
    EXPECT_CLOSE(h.d_mu, a, 100);
    EXPECT_CLOSE(h.d_Sigma, (times(a, a.transpose()) - eigen_inverse(s)) / 2,
                 100);
    EXPECT_SAME(h.d_Sigma, down(h.d_Sigma).transpose());
  }
  const auto v = up<TypeParam>(random(3, 1));
  EXPECT_ERROR(std::domain_error, multi_normal_lpdf(v, v, up<TypeParam>(-S3())),
               "multi_normal_lpdf: Sigma is not positive definite");
  EXPECT_ERROR(std::domain_error,
               multi_normal_cholesky_lpdf(v, v, up<TypeParam>(0 * L3())),
               "L is singular");
  EXPECT_ERROR(std::domain_error,
               multi_normal_lpdf(v, v / 0, up<TypeParam>(S3())),
               "mu is not finite");
  EXPECT_ERROR(std::invalid_argument,
               multi_normal_lpdf(v, v.row(0), up<TypeParam>(S3())),
               "mu is 1 x 1");
}

}  // namespace test

#endif  // STAN_OPENCL
