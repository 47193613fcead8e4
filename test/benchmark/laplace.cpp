// Laplace's approximation, and Matern's function of any smoothness.

#include <cstddef>
#include <cstdio>
#include <tuple>

#include "test/benchmark/python_peers.hpp"
#include "test/benchmark/sections.hpp"

namespace benchmark {

namespace math = stan::math;
namespace cov = math::gpu::cov;
using math::matrix_gpu;
using var = const math::var_gpu&;

namespace {

/** The model of python_peers.py. */
auto laplace_gradient(int n) {
  const matrix_gpu X(Eigen::VectorXd::LinSpaced(n, 0, 40));
  const matrix_gpu y = floor(4 + 2 * sin(X.array()) + 2 * cos(97 * X.array()));
  return [X, y] {
    const auto density = [&](var alpha, var rho, var level) {
      const auto likelihood = [&](const auto& f) {
        return math::pointwise::poisson_log_lpmf(y, level + f);
      };
      return math::laplace_marginal(
          likelihood, add_diag(gp_matern32_cov(X, alpha, rho), 1e-8));
    };
    return math::value_and_gradient(density, 1.0, 2.0, 0.5);
  };
}

}  // namespace

void laplace(const sizes& orders) {
  for (const auto& [n, rival] : run_peers("laplace", orders)) {
    const auto run = laplace_gradient(n);
    const double ms = race({run})[0];
    rival.verify(std::get<0>(run()), std::get<2>(run()));
    report("Laplace gradient", n, ms, rival.name, rival.milliseconds);
  }
}

void laplace_memory(int n) {
  const auto run = laplace_gradient(n);
  math::opencl_context.release_memory();
  const std::size_t before = math::opencl_context.memory().in_use;
  const double ms = milliseconds(run);
  std::printf("| %-26s | %7d | %9.1f | peak memory %.3f n^2 | | |\n",
              "Laplace gradient", n, ms,
              static_cast<double>(math::opencl_context.memory().peak - before) /
                  (8.0 * n * n));
}

void matern(int n) {
  const matrix_gpu X(random_matrix(n, 2)), y(random_matrix(n, 1)),
      G(random_matrix(n, n));
  const auto likelihood = [&](const cov::function& k) {
    return [&, k] { gp_log_marginal_gradient(k, X, y, 0.3); };
  };
  const auto matrix = [&](const cov::function& k) {
    return [&, k] {
      covariance(k, X);
      covariance_adjoint(k, X, G);
    };
  };
  const cov::function any = cov::matern(1, 0.3, 0.8),
                      closed = cov::matern32(1, 0.3);
  double nu = 0.8;
  const auto ms =
      race({likelihood(any), likelihood(closed), matrix(any), matrix(closed),
            [&] { likelihood(cov::matern(1, 0.3, nu += 1e-6))(); }});
  report("GP gradient, matern", n, ms[0], "matern32", ms[1]);
  report("the same with a new nu", n, ms[4], "matern32", ms[1]);
  report("matern and its adjoint", n, ms[2], "matern32", ms[3]);
}

}  // namespace benchmark
