#ifdef STAN_OPENCL

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/prob/vecchia/factor.hpp"
#include "test/support/device.hpp"

namespace test {

using math::vecchia_gpu;

PRECISION_SUITE(vecchia);

/** The m rows of X, among `candidates`, that are nearest to x. */
std::vector<int> nearest(const MatrixXd& X, std::vector<int> candidates,
                         const MatrixXd& x, std::size_t m) {
  std::vector<double> distances(X.rows());
  for (const int i : candidates) distances[i] = (X.row(i) - x).squaredNorm();
  std::stable_sort(candidates.begin(), candidates.end(),
                   [&](int a, int b) { return distances[a] < distances[b]; });
  candidates.resize(std::min(m, candidates.size()));
  return candidates;
}

std::vector<int> neighbours_of(const Eigen::MatrixXi& table, int i) {
  std::vector<int> row;
  for (int a = 0; a < table.cols() && table(i, a) >= 0; ++a)
    row.push_back(table(i, a));
  return row;
}

/** The mean and variance of entry i of y ~ N(0, K), given the entries c. */
std::pair<double, double> conditional(const MatrixXd& K, const VectorXd& y,
                                      int i, const std::vector<int>& c) {
  const MatrixXd weights = times(eigen_inverse(K(c, c)), K.col(i)(c));
  return {weights.col(0).dot(y(c)), K(i, i) - weights.col(0).dot(K.col(i)(c))};
}

double plain_vecchia(const cov::function& k, const MatrixXd& X,
                     const Eigen::MatrixXi& table, const VectorXd& y,
                     double sigma) {
  const MatrixXd K = down(covariance(k, up(X))) + sigma * sigma * eye(X.rows());
  double total = 0;
  for (int i = 0; i < X.rows(); ++i) {
    const auto [mean, variance] = conditional(K, y, i, neighbours_of(table, i));
    total -=
        (std::log(2 * M_PI * variance) + std::pow(y(i) - mean, 2) / variance) /
        2;
  }
  return total;
}

TEST(vecchia_factor, with_all_neighbours_inverts_the_covariance) {
  const MatrixXd X = random(12, 2), noise = random(12, 2).cwiseAbs(),
                 y = random(12, 1);
  const cov::function k = cov::matern32(1.5, 0.7);
  const vecchia_gpu points(X, 11);
  const MatrixXd S = down(covariance(k, up(X))) +
                     MatrixXd(
                         (0.25 * noise.col(0) + noise.col(1)).asDiagonal()),
                 P = eigen_inverse(S);
  const detail::vecchia_factor<double> f(k, points, 0.5,
                                         detail::view_of(up(noise)));
  const matrix_gpu U = f.whitened(up(eye(12)));
  EXPECT_CLOSE(crossprod(U), P, 1000);
  EXPECT_CLOSE(f.precisions(), P.diagonal(), 1000);
  EXPECT_LT(distance(f.coloured(down(U)), eye(12)), 1e-13);

  const auto g = detail::vecchia_gradient<double>(
      k, graph_of(points), up(y), 0.5, detail::view_of(up(noise)));
  const MatrixXd a = times(P, y);
  EXPECT_CLOSE(g.d_y, -a, 1000);
  EXPECT_NEAR(g.d_parameters(2),
              0.5 * noise.col(0).dot(a.col(0).cwiseAbs2() - P.diagonal()),
              1e-12);
}

TEST(vecchia_neighbours, follow_the_scales_of_the_columns) {
  const Eigen::Vector2d scales(512, 0.25);
  const MatrixXd unit = random(80, 2), X = unit * scales.asDiagonal(),
                 unit_new = random(5, 2), y = random(80, 1);
  const vecchia_gpu plain(unit, 6), scaled(X, 6, scales);
  EXPECT_EQ(scaled.neighbours(), plain.neighbours());
  EXPECT_EQ(vecchia_gpu(X, 6, {512, 0.25}, 3).neighbours(),
            vecchia_gpu(unit, 6, 3).neighbours());
  EXPECT_EQ(
      vecchia_gpu(X, 6, scales.transpose(), math::given_order).neighbours(),
      vecchia_gpu(unit, 6, math::given_order).neighbours());
  EXPECT_CLOSE(
      gp_predict(cov::matern(1, scales, 0.8), scaled, y, 0.3,
                 unit_new * scales.asDiagonal())
          .mean,
      down(gp_predict(cov::matern(1, 1, 0.8), plain, y, 0.3, unit_new).mean),
      1000);
  EXPECT_ERROR(std::invalid_argument,
               vecchia_gpu(X, 6, Eigen::Vector3d::Ones()), "scales is 3 x 1");
  EXPECT_ERROR(std::domain_error, vecchia_gpu(X, 6, Eigen::Vector2d(1, 0)),
               "a scale is 0");
}

TEST(vecchia_neighbours, are_the_nearest_earlier_points) {
  for (const auto& [n, d, size] : {std::tuple(2100, 1, 1.0),
                                   {300, 2, 1e-200},
                                   {200, 3, 1e200},
                                   {100, 9, 1.0}}) {
    MatrixXd X = random(n, d) + 1e-9 * random(n, d);
    X.col(0) *= 1e-4;
    for (const vecchia_gpu<>& points :
         {vecchia_gpu(size * X, 7),
          vecchia_gpu(size * X, 7, math::given_order)}) {
      const Eigen::MatrixXi table = points.neighbours();
      const std::vector<int>& order = points.order();
      for (int r = 0; r < n; r += r < 100 ? 1 : 19)
        ASSERT_EQ(
            neighbours_of(table, order[r]),
            nearest(X, {order.begin(), order.begin() + r}, X.row(order[r]), 7));
    }
  }
  const MatrixXd X = random(5, 1);
  EXPECT_EQ(vecchia_gpu(X, 2, math::given_order).order(),
            (std::vector{0, 1, 2, 3, 4}));
  EXPECT_EQ(vecchia_gpu(X, 2, 7).order(), vecchia_gpu(X, 3, 7).order());
  EXPECT_NE(vecchia_gpu(X, 2, 7).order(), vecchia_gpu(X, 2, 8).order());
}

template <typename T>
void expect_exact(const cov::function& k, int n, int d, double unit = 1) {
  const double ulps = std::is_same_v<T, double> ? 1e-9 / roundoff<T> : 2e4;
  const MatrixXd x = random(n, d), x_new = random(5, d);
  const auto X = up<T>(x), y = up<T>(unit * random(n, 1));
  const double sigma = 0.5 * unit;
  const vecchia_gpu<T> points(x, n - 1);
  const auto exact = gp_log_marginal_gradient(k, X, y, sigma);
  const auto found = gp_log_marginal_gradient(k, points, y, sigma);
  EXPECT_NEAR(found.value / exact.value, 1, ulps * roundoff<T>);
  EXPECT_NEAR(gp_log_marginal(k, points, y, sigma) / exact.value, 1,
              ulps * roundoff<T>);
  EXPECT_LT(distance(found.d_parameters, exact.d_parameters),
            ulps * roundoff<T>);
  EXPECT_CLOSE(found.d_y, down(exact.d_y), ulps);
  const auto wanted = gp_predict(k, X, y, sigma, up<T>(x_new));
  const auto predicted = gp_predict(k, points, y, sigma, x_new);
  EXPECT_CLOSE(predicted.mean, down(wanted.mean), ulps);
  EXPECT_CLOSE(predicted.variance, down(wanted.variance), ulps);
}

TYPED_TEST(vecchia, is_exact_with_all_neighbours) {
  for (const int n : {1, 2, 31, 40}) {
    SCOPED_TRACE(n);
    expect_exact<TypeParam>(cov::matern32(1.2, 0.7), n, 2);
  }
  expect_exact<TypeParam>(cov::matern32(1e-15, 0.7), 9, 2, 1e-15);
}

TYPED_TEST(vecchia, is_exact_beyond_local_memory) {
  expect_exact<TypeParam>(cov::matern32(1.2, 0.7), 101, 2);
}

TEST(vecchia_covariances, may_be_composed_and_wide) {
  expect_exact<double>(cov::periodic(1, 2, 3).on({1}) *
                               cov::exp_quad(1, VectorXd::LinSpaced(18, 2, 4)) +
                           cov::dot_prod(1),
                       12, 18);
}

TEST(vecchia_likelihood, matches_a_plain_version_and_its_differences) {
  const int n = 40;
  MatrixXd X = random(n, 2);
  X.middleRows(10, 8).rowwise() = X.row(0);
  const VectorXd y = random(n, 1);
  const VectorXd theta = Eigen::Vector3d(1.2, 0.7, 0.4);
  for (const int m : {0, 5}) {
    const vecchia_gpu points(X, m);
    const auto at = [&, table = points.neighbours()](const VectorXd& p,
                                                     const VectorXd& values) {
      return plain_vecchia(cov::matern32(p(0), p(1)), X, table, values, p(2));
    };
    const auto g =
        gp_log_marginal_gradient(cov::matern32(1.2, 0.7), points, y, 0.4);
    EXPECT_NEAR(g.value, at(theta, y), 1e-11);
    EXPECT_LT(distance(g.d_parameters,
                       finite_difference(
                           [&](const MatrixXd& p) { return at(p, y); }, theta)),
              1e-6);
    EXPECT_LT(distance(down(g.d_y),
                       finite_difference(
                           [&](const MatrixXd& v) { return at(theta, v); }, y)),
              1e-6);
  }
}

TEST(vecchia_prediction, conditions_on_the_nearest_points) {
  const MatrixXd all = random(60, 2);
  const VectorXd y = random(50, 1);
  const auto k = cov::matern32(1.2, 0.7);
  const vecchia_gpu points(all.topRows(50), 6);
  MatrixXd K = down(covariance(k, up(all)));
  K.diagonal().head(50).array() += 0.25;
  const auto p = gp_predict(k, points, up(y), 0.5, up(all.bottomRows(10)));
  for (int i = 50; i < 60; ++i) {
    const auto [mean, variance] =
        conditional(K, y, i, nearest(all, points.order(), all.row(i), 6));
    EXPECT_NEAR(p.mean(i - 50), mean, 1e-13);
    EXPECT_NEAR(p.variance(i - 50), variance, 1e-13);
  }
  EXPECT_NEAR(gp_log_marginal(k, points, up<float>(y), 0.5),
              gp_log_marginal(k, points, y, 0.5), 1e-4);
}

TYPED_TEST(vecchia, takes_no_points_and_refuses_bad_input) {
  using points = vecchia_gpu<TypeParam>;
  const auto k = cov::matern32(2, 1);
  const points none(MatrixXd(0, 2), 30);
  EXPECT_EQ(gp_log_marginal(k, none, VectorXd(), 1), 0);
  EXPECT_EQ(gp_log_marginal_gradient(k, none, VectorXd(), 1).d_parameters,
            VectorXd::Zero(3));
  EXPECT_EQ(gp_predict(k, none, VectorXd(), 1, random(1, 2)).variance(0), 4);

  const points twice(rows_of({{0}, {1}, {1}}), 1000, math::given_order);
  const VectorXd y = random(3, 1);
  EXPECT_EQ(gp_predict(k, twice, y, 1, MatrixXd(0, 1)).mean.size(), 0);
  EXPECT_ERROR(std::domain_error, gp_log_marginal(k, twice, y, 0),
               "neighbours of row 3 of X.");
  EXPECT_ERROR(std::domain_error, gp_predict(k, twice, y, 0, y),
               "row 1 of X_new");
  EXPECT_ERROR(std::domain_error, gp_log_marginal(k, twice, y, -1), "sigma");
  EXPECT_ERROR(std::domain_error, gp_log_marginal(k, twice, y / 0.0, 1),
               "y is not finite");
  EXPECT_ERROR(std::domain_error, gp_predict(k, twice, y, 1, y / 0.0),
               "X_new is not finite");
  EXPECT_ERROR(std::domain_error, points(y / 0.0, 1), "X is not finite");
  EXPECT_ERROR(std::invalid_argument, gp_log_marginal(k, twice, y.head(2), 1),
               "3 entries");
  EXPECT_ERROR(std::invalid_argument, gp_predict(k, twice, y, 1, eye(2)),
               "X_new");
  EXPECT_ERROR(std::invalid_argument, points(y, -1), "from 0 to 256");
  EXPECT_ERROR(std::invalid_argument, points(MatrixXd::Zero(300, 1), 257),
               "from 0 to 256");
  EXPECT_ERROR(std::invalid_argument,
               points(MatrixXd::Zero(100'000'000, 1), 30), "past the limit");
}

TEST(vecchia_neighbours,
     are_exact_among_outliers_clusters_and_repeated_points) {
  const int n = 3000;
  MatrixXd outlier = random(n, 2), clusters = random(n, 3), sites(n, 2);
  outlier(n / 2, 0) = -9999;
  clusters.bottomRows(n / 2).col(1).array() += 1e9;
  for (int i = 0; i < n; ++i) sites.row(i) = outlier.row(i / 300);
  for (const MatrixXd& X :
       {outlier, clusters, sites, MatrixXd(MatrixXd::Ones(n, 1))}) {
    const vecchia_gpu points(X, 9, math::given_order);
    const Eigen::MatrixXi table = points.neighbours();
    const auto first = points.order().begin();
    for (int i = 0; i < n; i += 25)
      ASSERT_EQ(neighbours_of(table, i),
                nearest(X, {first, first + i}, X.row(i), 9));
  }
}

}  // namespace test

#endif  // STAN_OPENCL
