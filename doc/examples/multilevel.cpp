// A logistic regression with an intercept for each group, fitted by Hamiltonian
// Monte Carlo. The data stay on the device, and the sampler is on the host.
#include <cmath>
#include <exception>
#include <iostream>
#include <random>
#include <vector>

#include "stan/math/gpu.hpp"

namespace math = stan::math;
using Eigen::VectorXd;
using math::matrix_gpu;
using math::var_gpu;

constexpr int n = 20000, groups = 200, predictors = 3;

/** The parameters are the slopes, the logarithm of the intercepts' spread, and
 * the intercepts. */
struct model {
  matrix_gpu X, y;
  math::index_gpu group;

  var_gpu operator()(const var_gpu& theta) const {
    const var_gpu b = theta.head(predictors), log_spread = theta(predictors),
                  a = theta.tail(groups);
    return bernoulli_logit_lpmf(y, gather_rows(a, group) + X * b) +
           normal_lpdf(a, 0, exp(log_spread)) + normal_lpdf(b, 0, 2) +
           std_normal_lpdf(log_spread);
  }
};

/** With the slopes 1, -0.5 and 0, and a spread of 0.8. */
model simulate() {
  math::rng_gpu rng(1);
  std::vector<int> of(n);
  for (int i = 0; i < n; ++i) of[i] = i % groups;
  model m{std_normal_rng(n, predictors, rng), {}, math::index_gpu(of)};
  const matrix_gpu a = 0.8 * std_normal_rng(groups, 1, rng),
                   b(Eigen::Vector3d(1, -0.5, 0));
  m.y = uniform_rng(n, 1, rng).array() <
        inv_logit(gather_rows(a, m.group) + m.X * b);
  return m;
}

int main() try {
  const model posterior = simulate();
  constexpr int warm_up = 40, draws = 150, leaps = 6;
  // Each step is a third of a rough posterior deviation.
  VectorXd step = VectorXd::Constant(predictors + 1 + groups,
                                     2.3 * std::sqrt(1.0 * groups / n) / 3);
  step.head(predictors).fill(2.3 / std::sqrt(n) / 3);
  step(predictors) = 1 / std::sqrt(2.0 * groups) / 3;

  std::mt19937 random(1);  // NOLINT: a fixed seed repeats the fit
  std::normal_distribution<double> normal;
  std::exponential_distribution<double> exponential;
  VectorXd theta = VectorXd::Zero(step.size()), total = theta;
  auto at_theta = math::value_and_gradient(posterior, theta);
  int accepted = 0;
  for (int draw = -warm_up; draw < draws; ++draw) {
    VectorXd position = theta,
             momentum = step.unaryExpr([&](double) { return normal(random); });
    auto reached = at_theta;
    auto& [log_density, gradient] = reached;
    const double energy = momentum.squaredNorm() / 2 - log_density;
    for (int leap = 0; leap < leaps; ++leap) {
      momentum += step.cwiseProduct(gradient) / 2;
      position += step.cwiseProduct(momentum);
      reached = math::value_and_gradient(posterior, position);
      momentum += step.cwiseProduct(gradient) / 2;
    }
    if (draw < 0 || momentum.squaredNorm() / 2 - log_density - energy <
                        exponential(random)) {
      theta = position;
      at_theta = reached;
      accepted += draw >= 0 ? 1 : 0;
    }
    if (draw >= 0) total += theta;
  }
  std::cout << "slopes: " << total.head(predictors).transpose() / draws
            << "\nspread: " << std::exp(total(predictors) / draws)
            << "\naccepted: " << 1.0 * accepted / draws << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
