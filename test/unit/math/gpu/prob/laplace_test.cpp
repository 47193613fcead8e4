#ifdef STAN_OPENCL

#include <cmath>
#include <functional>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "test/support/gradients.hpp"

namespace test {

namespace pointwise = math::pointwise;
using math::laplace_gpu;
using math::laplace_marginal;

PRECISION_SUITE(laplace);

using wide = long double;
using wide_matrix = Eigen::Matrix<wide, Eigen::Dynamic, Eigen::Dynamic>;

/** One latent value's log likelihood, and two of its derivatives. */
struct parabola {
  wide value, first, second;
};
using host_likelihood = std::function<parabola(int, wide)>;

struct host_fit {
  wide log_marginal;
  MatrixXd mode;
  MatrixXd covariance;
};

/** Full Newton steps in long double, by LU, from an f near the mode. */
host_fit polished(const host_likelihood& likelihood, const wide_matrix& K,
                  const MatrixXd& start) {
  const auto n = K.rows();
  wide_matrix f = start.cast<wide>(), a = 0 * f, g = a, w = a;
  for (int step = 0;; ++step) {
    wide value = 0;
    for (int i = 0; i < n; ++i) {
      const parabola l = likelihood(i, f(i));
      value += l.value - a(i) * f(i) / 2;
      g(i) = l.first;
      w(i) = -l.second;
    }
    const Eigen::PartialPivLU<wide_matrix> lu(wide_matrix::Identity(n, n) +
                                              w.col(0).asDiagonal() * K);
    if (step == 6)
      return {value - std::log(lu.determinant()) / 2, f.cast<double>(),
              K.lazyProduct(lu.inverse()).cast<double>()};
    a += lu.solve(step == 0 ? wide_matrix(g + w.cwiseProduct(f)) : g - a);
    f = K.lazyProduct(a);
  }
}

host_likelihood poisson(const MatrixXd& y, wide level = 0) {
  return [=](int i, wide f) {
    const wide mean = std::exp(level + f);
    return parabola{y(i) * (level + f) - mean - std::lgamma(y(i) + 1.0L),
                    y(i) - mean, -mean};
  };
}

host_likelihood logistic(const MatrixXd& y) {
  return [=](int i, wide f) {
    const wide sign = 2 * y(i) - 1, miss = 1 / (1 + std::exp(sign * f));
    return parabola{-std::log1p(std::exp(-sign * f)), sign * miss,
                    -miss * (1 - miss)};
  };
}

host_likelihood student(const MatrixXd& y, wide nu, wide sigma) {
  return [=](int i, wide f) {
    const wide r = y(i) - f, c = nu * sigma * sigma, q = c + r * r;
    return parabola{std::lgamma((nu + 1) / 2) - std::lgamma(nu / 2) -
                        std::log(c * M_PIl) / 2 -
                        (nu + 1) / 2 * std::log(q / c),
                    (nu + 1) * r / q, (nu + 1) * (r * r - c) / (q * q)};
  };
}

MatrixXd column(int n, const std::function<double(int)>& entry) {
  MatrixXd v(n, 1);
  for (int i = 0; i < n; ++i) v(i) = entry(i);
  return v;
}

MatrixXd rough_covariance(int n) {
  return down(covariance(cov::matern32(1.5, 2),
                         up(column(n, [](int i) { return 0.3 * i; }))));
}

MatrixXd few_counts(int n) {
  return column(n, [](int i) { return std::round(3 + 3 * std::sin(0.4 * i)); });
}

/** Checks the mode and the log marginal, and gives the reference. */
template <typename T, typename Likelihood>
host_fit check_fit(const Likelihood& likelihood,
                   const host_likelihood& reference, const MatrixXd& K,
                   double tolerance) {
  const laplace_gpu fit(likelihood, inset<T>(K));
  host_fit exact = polished(reference, rounded<T>(K).template cast<wide>(),
                            down(fit.mode()));
  EXPECT_LT(distance(down(fit.mode()), exact.mode), tolerance);
  EXPECT_NEAR(fit.log_marginal(), exact.log_marginal,
              tolerance * (1 + std::abs(exact.log_marginal)));
  EXPECT_EQ(laplace_marginal(likelihood, up<T>(K)), fit.log_marginal());
  return exact;
}

template <typename T>
constexpr double usual = std::is_same_v<T, float> ? 1e-4 : 1e-10;

TYPED_TEST(laplace, is_exact_for_normal_observations) {
  using T = TypeParam;
  const auto X = up<T>(random(37, 2)), X_new = up<T>(random(5, 2)),
             y = up<T>(random(37, 1));
  const auto [value, d_alpha, d_rho, d_sigma] = math::value_and_gradient(
      [&](const auto& alpha, const auto& rho, const auto& sigma) {
        return laplace_marginal(
            [&](const auto& f) { return pointwise::normal_lpdf(y, f, sigma); },
            gp_exp_quad_cov(X, alpha, rho));
      },
      T{1.25}, T{0.75}, T{0.5});
  const cov::function k = cov::exp_quad(1.25, 0.75);
  const auto exact = gp_log_marginal_gradient(k, X, y, 0.5);
  EXPECT_NEAR(value, exact.value, 40 * usual<T>);
  EXPECT_LT(
      distance(rows_of({{d_alpha}, {d_rho}, {d_sigma}}), exact.d_parameters),
      usual<T>);

  const laplace_gpu fit(
      [&](const auto& f) { return pointwise::normal_lpdf(y, f, 0.5); },
      covariance(k, X));
  const auto found = fit.predict(covariance(k, X, X_new), 1.25 * 1.25),
             wanted = gp_predict(k, X, y, 0.5, X_new);
  EXPECT_LT(distance(down(found.mean), down(wanted.mean)), usual<T>);
  EXPECT_LT(distance(down(found.variance), down(wanted.variance)), usual<T>);
}

TYPED_TEST(laplace, finds_the_mode_of_counts) {
  using T = TypeParam;
  for (const int n : {1, 2, 45}) {
    const MatrixXd y = few_counts(n);
    check_fit<T>(
        [Y = up<T>(y)](const auto& f) {
          return pointwise::poisson_log_lpmf(Y, f);
        },
        poisson(y), rough_covariance(n), usual<T>);
  }
  const MatrixXd y = column(30, [](int i) {
    return std::round(std::pow(10, 7 * std::sin(0.1 * i) - 1));
  });
  ASSERT_EQ(y.minCoeff(), 0);
  ASSERT_GT(y.maxCoeff(), 9.9e5);
  check_fit<T>([Y = up<T>(y)](
                   const auto& f) { return pointwise::poisson_log_lpmf(Y, f); },
               poisson(y), rough_covariance(30), usual<T>);
}

TEST(laplace_marginal, takes_a_singular_covariance_with_huge_counts) {
  const MatrixXd y = column(40, [](int i) {
    return std::round(std::pow(10, 6 * std::sin(0.08 * i))) * (i % 13 > 0);
  });
  for (const double jitter : {1e-8, 0.0})
    check_fit<double>(
        [Y = up(y)](const auto& f) {
          return pointwise::poisson_log_lpmf(Y, f);
        },
        poisson(y), nearly_singular_covariance(40, jitter), 1e-7);
}

TEST(laplace_marginal, takes_classes_that_separate) {
  const MatrixXd y = column(30, [](int i) { return i >= 14; });
  for (const double variance : {1.0, 1e4, 1e12})
    check_fit<double>(
        [Y = up(y)](const auto& f) {
          return pointwise::bernoulli_logit_lpmf(Y, f);
        },
        logistic(y), variance * rough_covariance(30), 1e-9);
}

// The numbers are those of scikit-learn 1.9's GaussianProcessClassifier.
TEST(laplace_marginal, agrees_with_scikit_learn) {
  MatrixXd x(60, 2);
  x << column(60, [](int i) { return 0.1 * i; }),
      column(60, [](int i) { return std::sin(i); });
  const auto X = up(x), y = up(column(60, [](int i) {
                          return std::sin(0.23 * i) + 0.8 * std::cos(7 * i) > 0;
                        }));
  const auto likelihood = [&](const auto& f) {
    return pointwise::bernoulli_logit_lpmf(y, f);
  };
  const auto [value, d_alpha, d_rho] = math::value_and_gradient(
      [&](var alpha, var rho) {
        return laplace_marginal(likelihood, gp_matern32_cov(X, alpha, rho));
      },
      2, 1.3);
  EXPECT_NEAR(value, -39.56265769267811, 1e-8);
  EXPECT_NEAR(d_alpha, 0.5109652346177898, 1e-8);
  EXPECT_NEAR(d_rho, -2.231875603635435, 1e-8);
  const cov::function k = cov::matern32(2, 1.3);
  const auto p =
      laplace_gpu(likelihood, covariance(k, X))
          .predict(covariance(k, X, up(rows_of({{2.05, 0.3}, {7, 0}}))),
                   up(rows_of({{4, 4}})));
  EXPECT_CLOSE(p.mean, rows_of({{-1.412447981258955}, {0.13619905332687665}}),
               1e8);
  EXPECT_CLOSE(p.variance, rows_of({{0.8604629768449561}, {3.221383428184643}}),
               1e8);
}

/** Checks the derivatives by a parameter, and by K along a random direction. */
template <typename Likelihood>
void check_gradient(const Likelihood& likelihood,
                    const std::function<host_likelihood(wide)>& reference,
                    const MatrixXd& K, double theta) {
  const auto [value, d_K, d_theta] = math::value_and_gradient(
      [&](var prior, var p) {
        return laplace_marginal([&](const auto& f) { return likelihood(f, p); },
                                prior);
      },
      K, theta);
  const MatrixXd mode = down(
      laplace_gpu([&](const auto& f) { return likelihood(f, theta); }, up(K))
          .mode());
  MatrixXd dK = random(K.rows(), K.cols());
  dK = times(K, times(dK + dK.transpose(), K)) / K.norm();
  const auto at = [&](wide along_k, wide along_theta) {
    return polished(reference(theta + along_theta),
                    K.cast<wide>() + along_k * dK.cast<wide>(), mode)
        .log_marginal;
  };
  const wide h = 1e-6, by_k = (at(h, 0) - at(-h, 0)) / (2 * h),
             by_theta = (at(0, h) - at(0, -h)) / (2 * h);
  EXPECT_NEAR(value, at(0, 0), 1e-9);
  EXPECT_NEAR(d_K.cwiseProduct(dK).sum(), by_k, 1e-8 * (1 + std::abs(by_k)));
  EXPECT_NEAR(d_theta, by_theta, 1e-8 * (1 + std::abs(by_theta)));
  EXPECT_LT(distance(d_K, d_K.transpose()), 1e-14);
}

TEST(laplace_marginal, has_the_exact_gradient) {
  const MatrixXd y = few_counts(25);
  const auto Y = up(y);
  for (const double variance : {1e-6, 1.0, 100.0})
    check_gradient(
        [&](const auto& f, const auto& level) {
          return pointwise::poisson_log_lpmf(Y, level + f);
        },
        [&](wide level) { return poisson(y, level); },
        variance * rough_covariance(25), 0.3);
}

TEST(laplace_marginal, lets_observations_share_a_latent_value) {
  const MatrixXd y = few_counts(40);
  std::vector<int> groups(40);
  for (int i = 0; i < 40; ++i) groups[i] = i * i % 11;  // some have none
  const auto Y = up(y);
  const math::index_gpu group(groups);
  const auto reference = [&](wide level) {
    return [&, each = poisson(y, level)](int j, wide f) {
      parabola sum{};
      for (int i = 0; i < 40; ++i) {
        const parabola l = groups[i] == j ? each(i, f) : parabola{};
        sum = {sum.value + l.value, sum.first + l.first, sum.second + l.second};
      }
      return sum;
    };
  };
  check_gradient(
      [&](const auto& f, const auto& level) {
        return pointwise::poisson_log_lpmf(Y, gather_rows(f, group) + level);
      },
      reference, rough_covariance(12), 0.3);
  const auto ones = up(MatrixXd::Ones(12, 1));
  check_gradient(
      [&](const auto& f, const auto& level) {
        return pointwise::poisson_log_lpmf(
            Y, gather_rows(f + level * ones, group));
      },
      reference, rough_covariance(12), 0.3);
}

TEST(laplace_marginal, takes_a_likelihood_that_is_not_log_concave) {
  const MatrixXd y = column(30, [](int i) {
    return std::sin(0.3 * i) +
           (i % 7 == 3 ? 0.9 + i % 3 : 0.1 * std::cos(5 * i));
  });
  const auto Y = up(y);
  const MatrixXd K = rough_covariance(30);
  const auto likelihood = [&](const auto& f, const auto& sigma) {
    return pointwise::student_t_lpdf(Y, 4, f, sigma);
  };
  check_gradient(
      likelihood, [&](wide sigma) { return student(y, 4, sigma); }, K, 0.2);

  const auto fixed = [&](const auto& f) { return likelihood(f, 0.2); };
  const host_fit exact = check_fit<double>(fixed, student(y, 4, 0.2), K, 1e-9);
  ASSERT_GT(student(y, 4, 0.2)(10, exact.mode(10)).second, 0);
  const laplace_gpu fit(fixed, up(K));
  EXPECT_CLOSE(fit.predict(up(K), up(K.diagonal())).variance,
               exact.covariance.diagonal(), 1e8);

  math::rng_gpu rng(3), same(3);
  EXPECT_CLOSE(fit.draw(4, rng),
               times(eigen_cholesky(exact.covariance),
                     down(std_normal_rng(30, 4, same))) +
                   exact.mode.replicate(1, 4),
               1e8);
  EXPECT_EQ(rng.position(), same.position());
}

TEST(laplace_marginal, takes_a_long_formula_and_a_triangle) {
  const MatrixXd y = few_counts(9), K = rough_covariance(9);
  const auto Y = up(y);
  const auto likelihood = [&](var f) {
    var_gpu l = 0;
    for (int k = 0; k < 16; ++k)
      l += pointwise::poisson_log_lpmf(Y, f).matrix() / 16;
    return l;
  };
  const double exact = laplace_marginal(
      [&](const auto& f) { return pointwise::poisson_log_lpmf(Y, f); }, up(K));
  EXPECT_NEAR(laplace_marginal(likelihood, up(poisoned(K)).triangular<Lower>())
                  .value()(0, 0),
              exact, 1e-10);
}

TEST(laplace_marginal, takes_empty_input) {
  const matrix_gpu none(0, 1);
  const auto likelihood = [&](const auto& f) {
    return pointwise::poisson_log_lpmf(none, f);
  };
  EXPECT_EQ(laplace_marginal(likelihood, matrix_gpu()), 0);
  EXPECT_SAME(laplace_gpu(likelihood, matrix_gpu())
                  .predict(matrix_gpu(0, 2), 3)
                  .variance,
              rows_of({{3}, {3}}));
  const laplace_gpu prior(
      [&](const auto& f) {
        return likelihood(gather_rows(f, math::index_gpu()));
      },
      up(S3()));
  EXPECT_NEAR(prior.log_marginal(), 0, 1e-15);
  EXPECT_SAME(prior.mode(), MatrixXd::Zero(3, 1));
}

TEST(laplace_marginal, explains_each_failure) {
  const auto y = up(rows_of({{1}, {0}, {4}})), K = up(S3());
  const auto counts = [&](const auto& f) {
    return pointwise::poisson_log_lpmf(y, f);
  };
  using std::domain_error;
  using std::invalid_argument;
  EXPECT_ERROR(invalid_argument, laplace_marginal(counts, K.block(0, 0, 3, 2)),
               "K is 3 x 2");
  EXPECT_ERROR(invalid_argument, laplace_marginal(counts, up(eye(2))),
               "sizes must match");
  EXPECT_ERROR(domain_error, laplace_marginal(counts, up(L3())),
               "K is not symmetric");
  EXPECT_ERROR(domain_error, laplace_marginal(counts, up(poisoned(S3()))),
               "K is not finite");
  EXPECT_ERROR(domain_error, laplace_marginal(counts, up(-S3())),
               "not positive semidefinite");
  EXPECT_ERROR(domain_error, laplace_marginal(counts, K, {1e-8, 2}),
               "not found the mode in 2 steps");
  EXPECT_ERROR(domain_error,
               laplace_marginal(
                   [&](const auto& f) {
                     return pointwise::poisson_log_lpmf(y.array() - 1, f);
                   },
                   K),
               "poisson_log_lpmf: y");
  EXPECT_ERROR(domain_error,
               laplace_marginal([](const auto& f) { return f * f; }, K),
               "saddle point");
  EXPECT_ERROR(domain_error,
               laplace_marginal([](const auto& f) { return exp(f); }, K),
               "Newton's method");

  const math::index_gpu group({1, 2, 0});
  EXPECT_ERROR(invalid_argument,
               laplace_marginal(
                   [&](const auto& f) { return counts(K * f.matrix()); }, K),
               "one entry of f");
  EXPECT_ERROR(
      invalid_argument,
      laplace_marginal([&](const auto& f) { return counts(f - mean(f)); }, K),
      "one entry of f");
  EXPECT_ERROR(
      invalid_argument,
      laplace_marginal(
          [&](const auto& f) { return counts(f + gather_rows(f, group)); }, K),
      "one entry of f");
  EXPECT_ERROR(invalid_argument,
               laplace_marginal([&](const auto&) { return counts(y); }, K),
               "does not depend on f");
  EXPECT_ERROR(invalid_argument,
               laplace_gpu(counts, K).predict(K.block(0, 0, 2, 3), 1),
               "a row for each of the 3");
}

}  // namespace test

#endif
