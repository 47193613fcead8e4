// value_and_gradient: whole models, their cost, and their errors.
#ifdef STAN_OPENCL

#include <cmath>
#include <future>
#include <tuple>
#include <type_traits>
#include <vector>

#include "test/support/device.hpp"
#include "test/support/gradients.hpp"

namespace test {

using math::index_gpu;
using math::value_and_gradient;

/** A logistic regression with a level and a slope for each group. */
template <typename T>
struct multilevel {
  using var_type = const math::basic_var_gpu<T>&;

  multilevel(int n, int groups)
      : X(rounded<T>(random(n, 3))),
        y((random(n, 1).array() > 0).cast<double>()),
        of(n),
        level(rounded<T>(random(groups, 1))),
        b(rounded<T>(random(3, 1))) {
    for (int i = 0; i < n; ++i) of[i] = i % 2 == 0 ? 1 : i * 7 % groups;
    group = index_gpu(of);
  }

  auto gradient() const {
    return value_and_gradient(
        [&](var_type a, var_type weights, var_type slope) {
          return bernoulli_logit_lpmf(
                     outcomes,
                     gather_rows(a, group) + design * weights +
                         elt_multiply(gather_rows(a, group), design.col(0)) *
                             slope) +
                 normal_lpdf(a, 0.0, 2.0);
        },
        level, b, 0.25);
  }

  MatrixXd X, y;
  std::vector<int> of;
  VectorXd level, b;
  index_gpu group;
  math::basic_matrix_gpu<T> design = up<T>(X), outcomes = up<T>(y);
};

PRECISION_SUITE(gradient);

TYPED_TEST(gradient, of_a_multilevel_model) {
  for (const int groups : {2, 5000, 40000}) {
    const multilevel<TypeParam> m(9001, groups);
    double value = -m.level.squaredNorm() / 8 - groups * std::log(8 * M_PI) / 2,
           d_slope = 0;
    VectorXd d_level = -m.level / 4, d_b = VectorXd::Zero(3);
    for (int i = 0; i < m.X.rows(); ++i) {
      const double eta = m.level(m.of[i]) * (1 + m.X(i, 0) / 4) +
                         m.X.row(i).dot(m.b),
                   d = m.y(i) - 1 / (1 + std::exp(-eta));
      value += m.y(i) * eta - std::log1p(std::exp(eta));
      d_level(m.of[i]) += d * (1 + m.X(i, 0) / 4);
      d_b += d * m.X.row(i).transpose();
      d_slope += d * m.level(m.of[i]) * m.X(i, 0);
    }
    const auto found = m.gradient();
    const double tolerance = 500 * roundoff<TypeParam>;
    EXPECT_NEAR(std::get<0>(found) / value, 1, tolerance);
    EXPECT_LT(distance(std::get<1>(found), d_level), tolerance);
    EXPECT_LT(distance(std::get<2>(found), d_b), 10 * tolerance);
    EXPECT_NEAR(std::get<3>(found), d_slope, 1000 * tolerance);
    EXPECT_EQ(m.gradient(), found);
  }
}

TEST(gradient_cost, of_a_formula_is_three_launches_and_a_wait) {
  const matrix_gpu Z = up(random(300, 200));
  const auto f = [&](var a, var b, var c, var d) {
    return sum(-0.5 * square((Z - a) / exp(b)) - log1p(square(c * Z + d)));
  };
  value_and_gradient(f, 1, 1, 1, 1);
  const auto before = opencl_context.counters();
  const auto [value, d_a, d_b, d_c, d_d] =
      value_and_gradient(f, 0.5, 0.0, 2.0, 0.25);
  const auto after = opencl_context.counters();
  EXPECT_EQ(after.launches - before.launches, 3);
  EXPECT_EQ(after.waits - before.waits, 1);
  EXPECT_EQ(after.builds, before.builds);
  const Eigen::ArrayXXd z = down(Z).array(), u = 2 * z + 0.25;
  EXPECT_NEAR(value, (-0.5 * (z - 0.5).square() - u.square().log1p()).sum(),
              1e-8);
  EXPECT_NEAR(d_a, (z - 0.5).sum(), 1e-8);
  EXPECT_NEAR(d_b, (z - 0.5).square().sum(), 1e-8);
  EXPECT_NEAR(d_c, (-2 * u * z / (1 + u.square())).sum(), 1e-8);
  EXPECT_NEAR(d_d, (-2 * u / (1 + u.square())).sum(), 1e-8);
}

TEST(gradient_cost, in_memory_is_a_few_vectors) {
  const int n = 100000;
  const multilevel<double> m(n, 100);
  m.gradient();
  opencl_context.release_memory();
  const auto before = opencl_context.memory().in_use;
  m.gradient();
  EXPECT_LT(opencl_context.memory().peak - before, 3 * n * sizeof(double));
  EXPECT_EQ(opencl_context.memory().in_use, before);
}

TEST(value_and_gradient, gives_each_derivative_its_arguments_type) {
  const Eigen::Matrix<double, 2, 3, Eigen::RowMajor> A = random(2, 3);
  const auto [value, d_A, d_v, d_M, d_x, d_unused, d_empty] =
      value_and_gradient(
          [](var a, var v, var m, var x, var /*unused*/, var empty) {
            return dot_self(a) + sum(v) * x + sum(m) + sum(empty);
          },
          A, Eigen::Array3d(1, 2, 3), inset(eye(2)), 2, up(eye(3)), VectorXd());
  static_assert(std::is_same_v<decltype(d_v), const Eigen::Array3d> &&
                std::is_same_v<decltype(d_M), const matrix_gpu>);
  EXPECT_NEAR(value, A.squaredNorm() + 14, 1e-13);
  EXPECT_EQ(d_A, 2 * A);
  EXPECT_TRUE((d_v == 2).all());
  EXPECT_SAME(d_M, MatrixXd::Ones(2, 2));
  EXPECT_EQ(d_x, 6);
  EXPECT_SAME(d_unused, MatrixXd::Zero(3, 3));
  EXPECT_EQ(d_empty.size(), 0);
  EXPECT_EQ(value_and_gradient([](var /*x*/) { return 3.0; }, 1.0),
            std::tuple(3.0, 0.0));
}

TEST(value_and_gradient, gives_a_branch_that_is_not_taken_nothing) {
  const auto [value, d] = value_and_gradient(
      [](var x) { return sum(select(x.array() > 0, sqrt(x) + inv(x), 0)); },
      Eigen::Vector3d(-1, 0, 4));
  EXPECT_EQ(value, 2.25);
  EXPECT_EQ(d, Eigen::Vector3d(0, 0, 0.1875));
}

TEST(value_and_gradient, names_what_is_wrong_and_then_works) {
  const matrix_gpu y = up(random(3, 1));
  const auto f = [&](var sigma) { return normal_lpdf(y, 0.0, sigma); };
  const auto mixed = [&](var sigma) {
    return sum(log_mix(0.5, math::pointwise::normal_lpdf(y, 0.0, sigma), -1.0));
  };
  const Eigen::Vector3d good(1, 2, 3), bad(1, -2, 3);
  const auto before = value_and_gradient(f, good);
  EXPECT_ERROR(std::domain_error, value_and_gradient(f, bad),
               "normal_lpdf: sigma(2) is -2, but must be positive");
  EXPECT_ERROR(std::domain_error, value_and_gradient(f, 0.0),
               "normal_lpdf: sigma is 0, but must be positive");
  EXPECT_ERROR(std::domain_error, value_and_gradient(mixed, bad),
               "normal_lpdf: sigma(2) is -2");
  EXPECT_ERROR(std::invalid_argument,
               value_and_gradient(f, Eigen::Vector2d(1, 2)),
               "normal_lpdf: one operand is 3 x 1 and another is 2 x 1");
  EXPECT_ERROR(std::invalid_argument,
               value_and_gradient([](var x) { return x; }, good),
               "must give a number");
  EXPECT_ERROR(std::invalid_argument,
               value_and_gradient(
                   [](var x) {
                     return sum(gather_rows(x, index_gpu{0, 3}));
                   },
                   good),
               "gather_rows: group(2) is 3, but must be below 3");
  var_gpu kept;
  value_and_gradient([&](var x) { return sum(kept = x); }, good);
  EXPECT_SAME(kept.value(), good);
  EXPECT_ERROR(
      std::invalid_argument,
      value_and_gradient([&](var x) { return dot_product(x, kept); }, good),
      "another call");
  EXPECT_EQ(value_and_gradient(f, good), before);
}

TEST(value_and_gradient, runs_in_several_threads) {
  const multilevel<double> m(5000, 40);
  std::vector<std::future<decltype(m.gradient())>> results;
  results.reserve(4);
  for (int k = 0; k < 4; ++k) {
    results.push_back(std::async(std::launch::async, [&] {
      const math::stream_gpu mine;
      const math::stream_gpu::scope use(mine);
      for (int turn = 0; turn < 20; ++turn) m.gradient();
      return m.gradient();
    }));
  }
  for (auto& result : results) EXPECT_EQ(result.get(), m.gradient());
}

}  // namespace test

#endif  // STAN_OPENCL
