// How the distributions take their arguments, and those of categories.
// test_functions.py has their formulas.
#ifdef STAN_OPENCL

#include <cmath>
#include <initializer_list>
#include <vector>

#include "test/support/device.hpp"
#include "test/support/gradients.hpp"

namespace test {

namespace pointwise = math::pointwise;

matrix_gpu column(std::initializer_list<double> entries) {
  return matrix_gpu(std::vector<double>(entries));
}

TEST(distributions, take_numbers_vectors_formulas_and_variables) {
  const matrix_gpu y = column({0.5, 2}), rate = column({1, 3});
  const double wanted = std::log(3) - 6.5;
  EXPECT_NEAR(exponential_lpdf(y, rate), wanted, 1e-14);
  EXPECT_NEAR(exponential_lpdf(y.transpose(), rate.array() + 0), wanted, 1e-14);
  EXPECT_NEAR(exponential_lpdf(y, var_gpu(rate)).value()(0, 0), wanted, 1e-14);
  EXPECT_NEAR(exponential_lpdf(y.cast<float>(), rate.cast<float>()), wanted,
              1e-5);
  EXPECT_NEAR(exponential_lpdf(2, var_gpu(3)).value()(0, 0), std::log(3) - 6,
              1e-14);
  EXPECT_SAME(pointwise::exponential_lccdf(y, 2).matrix(),
              rows_of({{-1}, {-4}}));
  EXPECT_NEAR(exponential_cdf(y, rate), std::expm1(-0.5) * std::expm1(-6),
              1e-14);
  EXPECT_EQ(exponential_lpdf(y.head(0), 1), 0);
  EXPECT_EQ(exponential_cdf(y.head(0), 1), 1);
  EXPECT_SLOPES(down(y), down(rate),
                exponential_cdf(a, b) + exponential_lpdf(a(0), b(1)));
}

TEST(distributions, refuse_arguments_outside_their_domains) {
  const matrix_gpu y = column({0, 2.5});
  EXPECT_ERROR(std::domain_error, poisson_lpmf(y, 1),
               "poisson_lpmf: y(2) is 2.5, but must be a whole number from 0");
  EXPECT_ERROR(std::domain_error, exponential_lpdf(y.head(0), -1),
               "beta is -1, but must be positive and finite");
  EXPECT_ERROR(std::domain_error, sum(pointwise::exponential_lpdf(1, y)),
               "exponential_lpdf: beta(1) is 0");
  EXPECT_EQ(uniform_lpdf(y, 1, 3), -infinity);
  // A hurdle: the density is not asked about the zeros.
  EXPECT_NEAR(sum(select(y.array() == 0, 0, pointwise::exponential_lpdf(1, y))),
              std::log(2.5) - 2.5, 1e-14);
}

TEST(categories, have_their_probabilities) {
  const matrix_gpu y = column({3, 1, 3}), theta = column({0.2, 0.3, 0.5}),
                   logits = log(theta) + 5, cuts = column({-1, 0.5});
  EXPECT_NEAR(categorical_lpmf(y, theta), std::log(0.05), 1e-14);
  EXPECT_NEAR(categorical_lpmf(2, theta), std::log(0.3), 1e-14);
  EXPECT_NEAR(categorical_logit_lpmf(y, logits), std::log(0.05), 1e-14);
  EXPECT_NEAR(categorical_logit_lpmf(y, rep_matrix(logits.transpose(), 3, 3)),
              std::log(0.05), 1e-14);
  const double counted = std::log(140 * 0.008 * 0.3 * 0.125);
  EXPECT_NEAR(multinomial_lpmf(y, theta), counted, 1e-13);
  EXPECT_NEAR(multinomial_logit_lpmf(y, logits), counted, 1e-13);
  EXPECT_NEAR(dirichlet_lpdf(theta, y), std::log(180 * 0.04 * 0.25), 1e-13);
  const matrix_gpu each = column({1, 2, 3});
  const double low = 1 / (1 + std::exp(1.25)), high = 1 / (1 + std::exp(0.25));
  EXPECT_CLOSE(exp(pointwise::ordered_logistic_lpmf(each, 0.25, cuts)).matrix(),
               rows_of({{low}, {1 - low - high}, {high}}), 20);
  EXPECT_NEAR(
      ordered_probit_lpmf(2, 0.25, cuts),
      std::log((std::erf(0.25 / M_SQRT2) + std::erf(1.25 / M_SQRT2)) / 2),
      1e-14);
  // Both cut points are far in the upper tail. The value is mpmath's.
  EXPECT_NEAR(ordered_probit_lpmf(2, -41, cuts), -804.6084420137538, 1e-10);

  EXPECT_ERROR(std::domain_error, categorical_lpmf(y + 1, theta),
               "y(1) is 4, but must be a whole number from 1");
  EXPECT_ERROR(std::domain_error, categorical_lpmf(y, 2 * theta),
               "the sum of theta is 2, but must be 1");
  EXPECT_ERROR(std::domain_error,
               math::value_and_gradient(
                   [&](var c) { return ordered_logistic_lpmf(each, 0, c); },
                   Eigen::Vector2d(1, 0)),
               "c(1) is 1, but must be below the next cut point");
}

TEST(categories, have_their_derivatives) {
  const auto softmax = [](var x) { return exp(x - log_sum_exp(x)); };
  const matrix_gpu y = column({3, 1, 3, 2});
  const MatrixXd A = random(4, 1), B = random(4, 3),
                 cuts = rows_of({{-1}, {0.5}});
  EXPECT_SLOPES(A, B,
                categorical_lpmf(y, softmax(a)) + categorical_logit_lpmf(y, b));
  EXPECT_SLOPES(
      A, B,
      multinomial_logit_lpmf(y, a) + dirichlet_lpdf(softmax(a), exp(b.col(0))));
  EXPECT_SLOPES(random(40, 1), B, categorical_logit_lpmf(y, a));
  EXPECT_SLOPES(A, cuts,
                ordered_logistic_lpmf(y, a, b) + ordered_probit_lpmf(y, a, b));
}

}  // namespace test

#endif  // STAN_OPENCL
