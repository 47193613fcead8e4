// Gaussian process classification by Laplace's approximation, as in section 3.4
// of Rasmussen and Williams (2006). Only numbers leave the device.
#include <exception>
#include <iostream>
#include <stan/math/gpu.hpp>

namespace math = stan::math;
using math::matrix_gpu;

struct posterior {
  matrix_gpu weights;  // K^-1 f at the mode f
  double log_marginal = 0;
};

/** Newton's method for the mode, with labels y of 0 or 1. */
posterior fit(const matrix_gpu& K, const matrix_gpu& y) {
  posterior found;
  matrix_gpu f(y.rows(), 1);
  for (int step = 0; step < 50; ++step) {
    const auto p = inv_logit(f.array());
    const matrix_gpu root_w = sqrt(p * (1 - p));
    const math::llt_gpu B(add_diag(quad_form_diag(K, root_w), 1));
    const matrix_gpu b = p * (1 - p) * f.array() + y.array() - p;
    found.weights =
        b - elt_multiply(root_w, B.solve(elt_multiply(root_w, K * b)));
    const matrix_gpu next = K * found.weights;
    const double change = max(abs(next.array() - f.array()));
    f = next;
    found.log_marginal =
        sum((y.array() - found.weights.array() / 2) * f.array() -
            log1p_exp(f.array())) -
        B.log_determinant() / 2;
    if (change < 1e-8) break;
  }
  return found;
}

/** Whether each point lies within the unit circle. */
matrix_gpu labels(const matrix_gpu& X) { return rows_dot_self(X).array() < 1; }

int main() try {
  math::rng_gpu rng(1);
  const matrix_gpu X = std_normal_rng(500, 2, rng);
  const matrix_gpu X_new = std_normal_rng(2000, 2, rng);
  const auto k = math::gpu::cov::exp_quad(5, 1);

  const auto before = math::opencl_context.counters();
  const posterior found = fit(covariance(k, X), labels(X));
  const auto after = math::opencl_context.counters();

  const matrix_gpu f_new = covariance(k, X_new, X) * found.weights;
  std::cout << "log marginal likelihood: " << found.log_marginal
            << "\naccuracy on new points: "
            << mean((f_new.array() > 0) == labels(X_new).array())
            << "\nbytes moved: "
            << after.bytes_to_host + after.bytes_to_device -
                   before.bytes_to_host - before.bytes_to_device
            << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
