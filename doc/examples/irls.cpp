// Logistic regression by iteratively reweighted least squares. The data are
// simulated on the device, and only numbers ever leave it.
#include <exception>
#include <iostream>
#include <stan/math/gpu.hpp>

namespace math = stan::math;
using math::matrix_gpu;

matrix_gpu fit(const matrix_gpu& X, const matrix_gpu& y) {
  matrix_gpu beta(X.cols(), 1);
  for (int step = 0; step < 25; ++step) {
    const matrix_gpu p = inv_logit(X * beta);
    const matrix_gpu information =
        weighted_crossprod(X, p.array() * (1 - p.array()));
    const matrix_gpu change =
        mdivide_left_spd(information, X.transpose() * (y - p));
    beta += change;
    if (max(abs(change.array())) < 1e-10) break;
  }
  return beta;
}

int main() try {
  constexpr int n = 100000;
  math::rng_gpu rng(1);
  const matrix_gpu X = std_normal_rng(n, 4, rng);
  const matrix_gpu truth(Eigen::Vector4d(1, -0.5, 0.25, 0));
  const matrix_gpu y =
      uniform_rng(n, 1, rng).array() < inv_logit((X * truth).array());

  const auto before = math::opencl_context.counters();
  const matrix_gpu beta = fit(X, y);
  const auto after = math::opencl_context.counters();

  const auto g = bernoulli_logit_glm_lpmf_gradient(y, X, 0, beta);
  std::cout << "estimates: " << beta.transpose()
            << "\nlog likelihood: " << g.value
            << "\ngradient's norm: " << norm2(g.d_beta) << "\nbytes moved: "
            << after.bytes_to_host + after.bytes_to_device -
                   before.bytes_to_host - before.bytes_to_device
            << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
