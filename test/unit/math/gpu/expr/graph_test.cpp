// Graphs, their derivatives, and kernels with several outputs.
#ifdef STAN_OPENCL

#include <array>
#include <cmath>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "test/support/data.hpp"
#include "test/support/device.hpp"

namespace test {

namespace graph = detail::graph;
using graph::node;

/** Taylor coefficients to the third order, by rules that owe nothing to the
 * table's. */
struct series {
  std::array<long double, 4> c = {};

  series operator+(const series& b) const {
    return {{c[0] + b.c[0], c[1] + b.c[1], c[2] + b.c[2], c[3] + b.c[3]}};
  }
  series operator*(const series& b) const {
    series p;
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; i + j < 4; ++j) p.c[i + j] += c[i] * b.c[j];
    }
    return p;
  }
  /** A function of this, given its value and three derivatives. */
  series under(long double f, long double f1, long double f2,
               long double f3) const {
    const series h{{0, c[1], c[2], c[3]}};
    const auto constant = [](long double x) { return series{{x}}; };
    return constant(f) +
           h * (constant(f1) + h * (constant(f2 / 2) + h * constant(f3 / 6)));
  }
  series exp() const {
    const long double e = std::exp(c[0]);
    return under(e, e, e, e);
  }
  series log() const {
    return under(std::log(c[0]), 1 / c[0], -std::pow(c[0], -2),
                 2 * std::pow(c[0], -3));
  }
  series power(const series& p) const { return (log() * p).exp(); }
  series sin() const {
    return under(std::sin(c[0]), std::cos(c[0]), -std::sin(c[0]),
                 -std::cos(c[0]));
  }
};

/** A graph in x, and its series at each point. */
struct sample {
  node f;
  std::vector<series> at;
};

sample combined(int choice, const sample& a, const sample& b) {
  using s = const series&;
  static const series one{{1}}, minus{{-1}};
  const node u = a.f, v = b.f;
  const std::vector<std::pair<node, std::function<series(s, s)>>> all = {
      {u - v, [](s p, s q) { return p + minus * q; }},
      {u * graph::sin(v), [](s p, s q) { return p * q.sin(); }},
      {u / (1 + graph::square(v)),
       [](s p, s q) { return p * (one + q * q).power(minus); }},
      {graph::log1p_exp(u) + v,
       [](s p, s q) { return (one + p.exp()).log() + q; }},
      {graph::inv_logit(u * v),
       [](s p, s q) { return (one + (minus * p * q).exp()).power(minus); }},
      {graph::log_sum_exp(u, v),
       [](s p, s q) { return (p.exp() + q.exp()).log(); }},
      {graph::pow(graph::hypot(u, 1), graph::sin(v)),
       [](s p, s q) { return (one + p * p).power(q.sin() * series{{0.5}}); }},
      {graph::select(u > 0.1, graph::log(u) * graph::sqrt(u), v),
       [](s p, s q) { return p.c[0] > 0.1 ? p.log() * p.power({{0.5}}) : q; }}};
  sample made{all[choice].first, {}};
  for (std::size_t i = 0; i < a.at.size(); ++i)
    made.at.push_back(all[choice].second(a.at[i], b.at[i]));
  return made;
}

/** A column for each value. */
MatrixXd columns_of(const std::vector<node>& values, int rows) {
  const matrix_gpu C(rows, static_cast<int>(values.size()));
  graph::outputs<double> wanted{rows, 1, values};
  for (int k = 0; k < C.cols(); ++k)
    wanted.stores.push_back(detail::view_of(C.col(k)));
  evaluate(detail::current_stream(), graph::program(values), wanted);
  return down(C);
}

TEST(derivative, of_random_graphs_is_right_three_times) {
  std::mt19937 draw(1);
  const VectorXd points = 2 * random(9, 1);
  sample x{detail::node_of(up(points)), {}},
      fixed{graph::number(0.75), std::vector(9, series{{0.75}})};
  for (int i = 0; i < 9; ++i) x.at.push_back({{points(i), 1}});
  for (int trial = 0; trial < (slow_tests() ? 100 : 6); ++trial) {
    std::vector<sample> made = {fixed, x};
    for (int k = 0; k < 5; ++k) {
      const int choice = static_cast<int>(draw() % 8);
      made.push_back(combined(choice, made.back(), made[draw() % made.size()]));
    }
    std::vector<node> orders = {made.back().f};
    for (int k = 0; k < 3; ++k)
      orders.push_back(derivative(orders.back(), x.f));
    const MatrixXd found = columns_of(orders, 9);
    for (int i = 0; i < 9; ++i) {
      for (int k = 0; k < 4; ++k) {
        const auto wanted =
            static_cast<double>(made.back().at[i].c[k] * std::tgamma(k + 1));
        EXPECT_NEAR(found(i, k), wanted, 1e-10 * (1 + std::abs(wanted)))
            << "graph " << trial << ", order " << k;
      }
    }
  }
}

/** The special functions' higher derivatives are rows of their own. */
TEST(derivative, of_each_slope_is_its_difference_quotient) {
  const double h = 1e-4;
  const node x = detail::node_of(up(Eigen::Vector3d(1.3 - h, 1.3, 1.3 + h))),
             a = graph::number(2.5), y = graph::number(4);
  std::vector<node> all = {
      graph::lgamma(x) + graph::lbeta(x, a) + graph::log_Phi(-x) +
          graph::log_normal_hazard(x) + graph::log_gamma_kernel(x, a),
      graph::poisson_log_mass(y, x) +
          graph::neg_binomial_log_mass(y, x, x * x)};
  if (slow_tests()) {
    all.insert(all.end(),
               {graph::log_gamma_tail(a, x, 1), graph::log_beta_tail(a, y, x),
                graph::log_scaled_bessel_i(1, x), graph::log_skew_Phi(x, -x),
                derivative(graph::log_gamma_tail(a, x, 0), a),
                derivative(graph::log_beta_tail(a, y, x), y)});
  }
  for (std::size_t k = 0; k < all.size(); ++k) {
    std::vector<node> orders = {all[k]};
    for (int order = 0; order < 3; ++order)
      orders.push_back(derivative(orders.back(), x));
    const MatrixXd f = columns_of(orders, 3);
    for (int order = 0; order < 3; ++order)
      EXPECT_NEAR(f(1, order + 1), (f(2, order) - f(0, order)) / (2 * h), 1e-6)
          << k << ", order " << order;
  }
  EXPECT_ERROR(std::invalid_argument,
               derivative(derivative(graph::log_gamma_tail(x, a, 0), x), x),
               "cannot differentiate");
}

TEST(graph, has_equal_subexpressions_once) {
  const node x = graph::number(1);
  EXPECT_EQ(
      graph::program({graph::exp(2 * x) + graph::exp(2 * x)}).steps.size(), 5U);
  EXPECT_EQ(graph::program({graph::number(1) + graph::number(1)}).steps.size(),
            3U);
}

TEST(evaluate, stores_and_sums_in_one_pass) {
  // With 30 operands, no kernel of a small device can take them all.
  for (const int operands : {1, 30}) {
    for (const auto& [rows, cols] :
         {std::pair(1, 1), {1, 700}, {3, 50000}, {1001, 7}}) {
      const MatrixXd A = (9 * random(rows, cols)).array().round();
      const matrix_gpu stored(rows, cols), totals(10, 1);
      node x = 0;
      for (int k = 0; k < operands; ++k) x = x + detail::node_of(inset(A));
      graph::outputs<double> wanted{rows,
                                    cols,
                                    {x * x},
                                    {detail::view_of(stored)},
                                    detail::view_of(totals)};
      for (int k = 0; k < 10; ++k)
        wanted.values.push_back(operands > 1 && k > 0 ? node(k) : x + k);
      const auto launches = launches_of([&] {
        evaluate(detail::current_stream(), graph::program(wanted.values),
                 wanted);
      });
      EXPECT_TRUE(launches <= 2 || operands > 1);
      EXPECT_SAME(stored, (operands * A).cwiseAbs2());
      for (int k = 0; k < 10; ++k)
        EXPECT_EQ(
            totals(k),
            k * A.size() + (operands > 1 && k > 0 ? 0 : operands * A.sum()));
    }
  }
}

PRECISION_SUITE(indices);

TYPED_TEST(indices, gather_and_scatter) {
  std::mt19937 draw(1);
  for (const int groups : {1, 2, 37, 20000}) {
    for (const bool is_skewed : {false, true}) {
      std::vector<int> of(40001);
      for (int& g : of)
        g = is_skewed && draw() % 2 == 0 ? groups / 2
                                         : static_cast<int>(draw() % groups);
      const math::index_gpu group(of);
      const MatrixXd A = (9 * random(groups + 2, 2)).array().round(),
                     V = (9 * random(40001, 2)).array().round();
      MatrixXd sums = MatrixXd::Zero(groups + 2, 2);
      MatrixXd picked = V;
      for (int i = 0; i < V.rows(); ++i) {
        sums.row(of[i]) += V.row(i);
        picked.row(i) = A.row(of[i]);
      }
      const auto v = inset<TypeParam>(V), a = by_rows<TypeParam>(A);
      EXPECT_SAME(scatter_add_rows(v, group, groups + 2), sums);
      EXPECT_SAME((gather_rows(a, group) + v).matrix(), picked + V);
      EXPECT_SAME(rowwise_sum(gather_rows(a, group) * v.array()),
                  picked.cwiseProduct(V).rowwise().sum());
    }
  }
}

TEST(index_gpu, is_checked_and_may_be_empty) {
  matrix_gpu A = up(rows_of({{1}, {2}, {3}}));
  EXPECT_ERROR(std::invalid_argument, math::index_gpu({0, -4}),
               "index_gpu: group(2) is -4");
  EXPECT_ERROR(std::invalid_argument,
               scatter_add_rows(A, math::index_gpu{0, 1, 5}, 5),
               "group(3) is 5, but must be below 5");
  EXPECT_ERROR(std::invalid_argument,
               scatter_add_rows(A, math::index_gpu{0}, 5),
               "group has 1 entries");
  EXPECT_EQ(gather_rows(A, math::index_gpu()).matrix().cols(), 1);
  EXPECT_SAME(scatter_add_rows(A.head(0), math::index_gpu(), 2),
              MatrixXd::Zero(2, 1));
  A.col(0) = gather_rows(A, math::index_gpu(Eigen::Vector3i(2, 0, 1)));
  EXPECT_SAME(A, rows_of({{3}, {1}, {2}}));
}

}  // namespace test

#endif  // STAN_OPENCL
