// Gaussian-process regression on the Mauna Loa CO2 series, step by step.
#include <chrono>
#include <cstdio>
#include <exception>
#include <stan/math/gpu.hpp>

#include "co2_series.hpp"  // NOLINT(build/include_subdir)

namespace math = stan::math;

template <typename Call>
double milliseconds(Call call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double, std::milli>(
             std::chrono::steady_clock::now() - start)
      .count();
}

int main(int argc, char** argv) try {
  const co2_series co2(argc > 1 ? argv[1] : "doc/examples/co2_weekly.csv");
  const math::matrix_gpu X(co2.years);
  const math::matrix_gpu y(co2.y);
  const auto k = math::gpu::cov::exp_quad(1, 10);
  const math::matrix_gpu K = add_diag(covariance(k, X), 0.15 * 0.15);

  const math::llt_gpu factor(K);
  const math::matrix_gpu weights = factor.solve(y);
  const double log_2_pi = std::log(2 * std::acos(-1.0));
  const double log_likelihood =
      -(dot_product(y, weights) + factor.log_determinant() +
        static_cast<double>(y.size()) * log_2_pi) /
      2;
  const math::matrix_gpu year_2003(Eigen::VectorXd::Constant(1, 2003 - 1958));
  const double forecast = sum(covariance(k, year_2003, X) * weights);

  Eigen::MatrixXd host = from_matrix_gpu(K);
  std::printf("device: %s\n", math::opencl_context.description().c_str());
  std::printf("log likelihood: %.8f\n", log_likelihood);
  std::printf("forecast for 2003: %.1f ppm\n", co2.ppm(forecast));
  std::printf("Cholesky: %.1f ms here, %.1f ms in Eigen\n",
              milliseconds([&] { cholesky_decompose(K); }),
              milliseconds([&] { host = host.llt().matrixL(); }));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
