#ifdef STAN_OPENCL

#include <cmath>
#include <functional>
#include <stdexcept>
#include <utility>

#include <boost/math/distributions/negative_binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(glm);

using density = std::function<double(double y, double eta, double dispersion)>;

double normal(double y, double eta, double sigma) {
  return std::log(pdf(boost::math::normal(eta, sigma), y));
}
double bernoulli(double y, double eta, double /*unused*/) {
  return y * eta - std::log1p(std::exp(eta));
}
double poisson(double y, double eta, double /*unused*/) {
  return std::log(pdf(boost::math::poisson(std::exp(eta)), y));
}
double neg_binomial(double y, double eta, double phi) {
  return std::log(
      pdf(boost::math::negative_binomial(phi, phi / (phi + std::exp(eta))), y));
}

/** A regression on the host, with derivatives from differences of fourth order.
 */
struct host_glm {
  host_glm(const density& f, const MatrixXd& y, const MatrixXd& eta,
           const MatrixXd& dispersion)
      : d_eta(y.size()), d_dispersion(y.size()) {
    for (int i = 0; i < y.size(); ++i) {
      const auto slope = [&](double a, double b) {
        const auto at = [&](double h) {
          return f(y(i), eta(i) + a * h, dispersion(i) + b * h);
        };
        return (8 * (at(1e-3) - at(-1e-3)) - (at(2e-3) - at(-2e-3))) / 12e-3;
      };
      value += f(y(i), eta(i), dispersion(i));
      d_eta(i) = slope(1, 0);
      d_dispersion(i) = slope(0, 1);
    }
  }
  double value = 0;
  VectorXd d_eta, d_dispersion;
};

template <typename T>
inline constexpr double slope_error = 1e-9 + 200 * roundoff<T>;

template <typename T>
void expect_slope(double found, const VectorXd& each) {
  EXPECT_NEAR(found, each.sum(), slope_error<T> * (1 + each.lpNorm<1>()));
}

template <typename T>
void expect_slope(const math::view_gpu<T>& found, const VectorXd& each) {
  EXPECT_LT(distance(down(found), each), slope_error<T>);
}

/** `alpha` and `dispersion` are numbers or vectors; `a` and `s` hold them for
 * each row. */
template <typename T, typename Argument>
void check_families(const math::view_gpu<T>& X, const Argument& alpha,
                    const MatrixXd& a, const Argument& dispersion,
                    const MatrixXd& s) {
  const MatrixXd x = down(X);
  const MatrixXd beta =
      rounded<T>(random(x.cols(), 1) / std::sqrt(x.cols() + 1));
  const MatrixXd eta = a + times(x, beta);
  const MatrixXd counts = random_integers(x.rows(), 1).cwiseAbs();
  const MatrixXd bits = (counts.array() > 1).cast<double>();
  const auto B = inset<T>(beta.transpose());
  const auto Y = inset<T>(counts);
  const auto check = [&](const auto& g, double value, const host_glm& wanted) {
    EXPECT_NEAR(g.value / wanted.value, 1, 200 * roundoff<T>);
    EXPECT_NEAR(value / wanted.value, 1, 200 * roundoff<T>);
    expect_slope<T>(g.d_alpha, wanted.d_eta);
    expect_slope<T>(g.d_beta, times(x.transpose(), wanted.d_eta));
  };
  const auto n = normal_id_glm_lpdf_gradient(Y, X, alpha, B, dispersion);
  const host_glm host_n(normal, counts, eta, s);
  check(n, normal_id_glm_lpdf(Y, X, alpha, B, dispersion), host_n);
  expect_slope<T>(n.d_sigma, host_n.d_dispersion);
  check(bernoulli_logit_glm_lpmf_gradient(up<T>(bits), X, alpha, B),
        bernoulli_logit_glm_lpmf(up<T>(bits), X, alpha, B),
        {bernoulli, bits, eta, s});
  check(poisson_log_glm_lpmf_gradient(Y, X, alpha, B),
        poisson_log_glm_lpmf(Y, X, alpha, B), {poisson, counts, eta, s});
  const auto b =
      neg_binomial_2_log_glm_lpmf_gradient(Y, X, alpha, B, dispersion);
  const host_glm host_b(neg_binomial, counts, eta, s);
  check(b, neg_binomial_2_log_glm_lpmf(Y, X, alpha, B, dispersion), host_b);
  expect_slope<T>(b.d_phi, host_b.d_dispersion);
}

TYPED_TEST(glm, values_and_gradients_match_the_host) {
  for (const auto& [n, p] :
       {std::pair{1, 1}, {9, 0}, {333, 100}, {20011, 3}, {70, 1500}}) {
    SCOPED_TRACE(n);
    const MatrixXd x = random(n, p);
    const MatrixXd ones = MatrixXd::Ones(n, 1);
    check_families<TypeParam>(inset<TypeParam>(x), 0.5, ones / 2, 2.0,
                              2 * ones);
    const MatrixXd a = random(n, 1);
    const MatrixXd s = rounded<TypeParam>(41 + 40 * random(n, 1).array());
    check_families<TypeParam>(by_rows<TypeParam>(x), inset<TypeParam>(a), a,
                              inset<TypeParam>(s), s);
  }
}

TEST(regression, is_one_pass_and_keeps_its_tails) {
  const matrix_gpu X = up(rows_of({{800}, {-800}}));
  const matrix_gpu one = up(rows_of({{1}}));
  const matrix_gpu y = up(rows_of({{0}, {0}}));
  const auto run = [&] {
    const auto g = bernoulli_logit_glm_lpmf_gradient(y, X, 0, one);
    EXPECT_EQ(g.value, -800);
    EXPECT_EQ(g.d_alpha, -1);
    EXPECT_EQ(g.d_beta(0, 0), -800);
  };
  EXPECT_EQ(launches_of(run), 2);
  const matrix_gpu counts = up(rows_of({{3}, {7}}));
  EXPECT_NEAR(neg_binomial_2_log_glm_lpmf(counts, y, 1, one, 1e15),
              poisson_log_glm_lpmf(counts, y, 1, one), 1e-12);
  const auto none =
      poisson_log_glm_lpmf_gradient(matrix_gpu(0, 1), matrix_gpu(0, 1), 1, one);
  EXPECT_EQ(none.value, 0);
  EXPECT_SAME(none.d_beta, rows_of({{0}}));
}

TEST(regression, names_what_is_wrong) {
  const matrix_gpu X = up(S3());
  const matrix_gpu y = up(rows_of({{0}, {1}, {2}}));
  const matrix_gpu bad = up(rows_of({{1}, {not_a_number}, {1}}));
  EXPECT_ERROR(std::domain_error, bernoulli_logit_glm_lpmf(y, X, 0, y),
               "bernoulli_logit_glm_lpmf: y(3) is 2, but must be 0 or 1");
  EXPECT_ERROR(std::domain_error, poisson_log_glm_lpmf(-y, X, 0, y),
               "y(2) is -1");
  EXPECT_ERROR(std::domain_error, poisson_log_glm_lpmf(y / 2, X, 0, y),
               "y(2) is 0.5");
  EXPECT_ERROR(std::domain_error, normal_id_glm_lpdf(bad, X, 0, y, 1),
               "y(2) is");
  EXPECT_ERROR(std::domain_error, normal_id_glm_lpdf(y, X, 0, y, 0),
               "sigma is 0");
  EXPECT_ERROR(std::domain_error, normal_id_glm_lpdf(y, X, 0, y, y),
               "sigma(1) is 0");
  EXPECT_ERROR(std::domain_error, normal_id_glm_lpdf(y, X, bad, y, 1),
               "alpha(2) is");
  EXPECT_ERROR(std::domain_error, normal_id_glm_lpdf(y, X, infinity, y, 1),
               "alpha is");
  EXPECT_ERROR(std::domain_error, normal_id_glm_lpdf(y, X, 0, bad, 1),
               "beta(2) is");
  EXPECT_ERROR(std::domain_error, normal_id_glm_lpdf(y, bad, 0, y.head(1), 1),
               "X is not finite");
  EXPECT_ERROR(std::domain_error, neg_binomial_2_log_glm_lpmf(y, X, 0, y, -1),
               "phi is -1");
  EXPECT_ERROR(std::invalid_argument, poisson_log_glm_lpmf(y.head(2), X, 0, y),
               "y is 2 x 1");
  EXPECT_ERROR(std::invalid_argument, poisson_log_glm_lpmf(y, X, 0, y.head(2)),
               "beta is 2 x 1");
  EXPECT_ERROR(std::invalid_argument, poisson_log_glm_lpmf(y, X, X, y),
               "alpha is 3 x 3");
}

}  // namespace test

#endif  // STAN_OPENCL
