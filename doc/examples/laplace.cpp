// The rate of explosions in British coal mines, as a Gaussian process under
// Poisson counts. Laplace's approximation integrates the process out.
//
//   laplace [PLOT.svg]
#include <cmath>
#include <exception>
#include <iostream>
#include <vector>

#include "bfgs.hpp"       // NOLINT(build/include_subdir)
#include "rate_plot.hpp"  // NOLINT(build/include_subdir)
#include "stan/math/gpu.hpp"

namespace math = stan::math;
using math::matrix_gpu;
using var = const math::var_gpu&;

int main(int count, char** arguments) try {
  // Those that killed ten or more, each year from 1851 to 1962 (Jarrett, 1979).
  const std::vector<double> explosions = {
      4, 5, 4, 1, 0, 4, 3, 4, 0, 6, 3, 3, 4, 0, 2, 6, 3, 3, 5, 4, 5, 3, 1,
      4, 4, 1, 5, 5, 3, 4, 2, 5, 2, 2, 3, 4, 2, 1, 3, 2, 2, 1, 1, 1, 1, 3,
      0, 0, 1, 0, 1, 1, 0, 0, 3, 1, 0, 3, 2, 2, 0, 1, 1, 1, 0, 1, 0, 1, 0,
      0, 0, 2, 1, 0, 0, 0, 1, 1, 0, 2, 3, 3, 1, 1, 2, 1, 1, 1, 1, 2, 3, 3,
      0, 0, 0, 1, 4, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1};
  const Eigen::ArrayXd years = Eigen::ArrayXd::LinSpaced(112, 1851, 1962);
  const matrix_gpu X(years), y(explosions);
  const auto likelihood = [&](const auto& f) {
    return math::pointwise::poisson_log_lpmf(y, f);
  };

  const auto log_marginal = [&](var logs) {
    return math::laplace_marginal(
        likelihood, gp_matern32_cov(X, exp(logs(0)), exp(logs(1))));
  };
  const auto slope_at = [&](const Eigen::VectorXd& logs) {
    const auto [value, gradient] = math::value_and_gradient(log_marginal, logs);
    return slope{value, gradient};
  };
  const Eigen::ArrayXd best =
      maximise(slope_at, Eigen::Vector2d(0, 2), [](int, double) {})
          .array()
          .exp();

  const matrix_gpu K = gp_matern32_cov(X, best(0), best(1));
  const math::laplace_gpu fit(likelihood, K);
  const auto f = fit.predict(K, K.diagonal());
  const Eigen::ArrayXd mode = from_matrix_gpu(f.mean),
                       reach =
                           1.96 * from_matrix_gpu(f.variance).array().sqrt();
  std::cout << "length scale in years: " << best(1)
            << "\nlog marginal likelihood: " << fit.log_marginal()
            << "\nexplosions a year, at the start and the end: "
            << std::exp(mode(0)) << " " << std::exp(mode(111)) << "\n";
  plot_rate(count > 1 ? arguments[1] : "coal_mines.svg", years, explosions,
            mode.exp(), reach.exp());
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
