// Whole models through value_and_gradient.

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "test/benchmark/python_peers.hpp"
#include "test/benchmark/sections.hpp"

namespace benchmark {

namespace math = stan::math;
using Eigen::VectorXd;
using math::matrix_gpu;
using var = const math::var_gpu&;

namespace {

/** cos(k) / 3 for k from 1, as in python_peers.py. */
VectorXd some_values(int count) {
  return Eigen::ArrayXd::LinSpaced(count, 1, count).cos() / 3;
}

/** Rows in no order. With `is_skewed`, every other one is in group 0. */
math::index_gpu scattered(int n, int groups, std::int64_t factor,
                          bool is_skewed = false) {
  std::vector<int> of(n);
  for (int i = 0; i < n; ++i)
    of[i] =
        is_skewed && i % 2 == 0
            ? 0
            : static_cast<int>((i * factor % 1000003) * i % 1000003 % groups);
  return math::index_gpu(of);
}

}  // namespace

void formula_gradient(int n) {
  const matrix_gpu Z(random_matrix(n, n));
  const auto run = [&] {
    return math::value_and_gradient(
        [&](var a, var b, var c, var d) {
          return sum(-0.5 * square((Z - a) / exp(b)) -
                     log1p(square(c * Z + d)));
        },
        0.5, 0.0, 2.0, 0.25);
  };
  const auto before = math::opencl_context.counters();
  const double d_a = std::get<1>(run());
  const auto after = math::opencl_context.counters();
  verify(std::abs(d_a / sum(Z.array() - 0.5) - 1) < 1e-12,
         "a formula's gradient");
  const std::vector<double> ms =
      race({run, [&] {
              sum(-0.5 * square(Z.array() - 0.5) -
                  log1p(square(2 * Z.array() + 0.25)));
            }});
  report("gradient of a formula: " +
             std::to_string(after.launches - before.launches) + " launches, " +
             std::to_string(after.waits - before.waits) + " wait",
         n, ms[0], "its value alone", ms[1]);
}

void multilevel(int n) {
  constexpr int items = 500;
  const matrix_gpu t(VectorXd::LinSpaced(n, 0, 40));
  const matrix_gpu X =
      sin(t * matrix_gpu(Eigen::RowVectorXd::LinSpaced(10, 1, 10)));
  const matrix_gpu y = cos(97 * t.array()) > 0, dose = cos(31 * t.array());
  const math::index_gpu item = scattered(n, items, 7);
  const auto gradient_for = [&](const auto& each, bool is_skewed) {
    return [&, each,
            subject = scattered(n, static_cast<int>(each.size()), 3, is_skewed),
            b = some_values(10), ease = some_values(items)] {
      const auto likelihood = [&](var weights, var intercept, var level,
                                  var slope, var item_ease) {
        return bernoulli_logit_lpmf(
            y, intercept + X * weights + gather_rows(level, subject) +
                   elt_multiply(gather_rows(slope, subject), dose) +
                   gather_rows(item_ease, item));
      };
      return math::value_and_gradient(likelihood, b, 0.25, each, each, ease);
    };
  };
  const auto usual = gradient_for(some_values(n / 200), false);
  const auto rivals = run_peers("multilevel", {n});
  const std::vector<double> ms =
      race({usual, gradient_for(some_values(2), false),
            gradient_for(matrix_gpu(some_values(n / 2)), false),
            gradient_for(some_values(n / 2), false),
            gradient_for(some_values(n / 200), true)});
  for (const auto& [rows, rival] : rivals) {
    rival.verify(std::get<0>(usual()), std::get<1>(usual())(1));
    report("multilevel gradient", rows, ms[0], rival.name, rival.milliseconds);
  }
  const std::array<const char*, 4> shapes = {
      "with 2 groups", "with n / 2 groups", "those from the host",
      "with half in one group"};
  for (int k = 0; k < 4; ++k)
    report(shapes[k], n, ms[k + 1], "n / 200 groups", ms[0]);
}

void latent_gp(const sizes& orders) {
  for (const auto& [n, rival] : run_peers("latent_gp", orders)) {
    const matrix_gpu X(VectorXd::LinSpaced(n, 0, 40));
    const matrix_gpu y = floor(2.5 + 2 * sin(X.array())),
                     start = cos(97 * X.array());
    const auto density = [&](var alpha, var rho, var z) {
      const math::var_gpu f =
          cholesky_decompose(add_diag(gp_exp_quad_cov(X, alpha, rho), 0.01)) *
          z;
      return sum(y.array() * f.array() - exp(f.array()) -
                 square(z.array()) / 2);
    };
    const auto run = [&] {
      return math::value_and_gradient(density, 1.0, 2.0, start);
    };
    const double ms = race({run})[0];
    rival.verify(std::get<0>(run()), std::get<2>(run()));
    report("latent Poisson GP gradient", n, ms, rival.name, rival.milliseconds);
  }
}

}  // namespace benchmark
