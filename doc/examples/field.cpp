// Fits a Gaussian process to a simulated field by Vecchia's approximation, and
// draws the predicted map. It takes 1,000,000 points, or 20,000 on a CPU.
//
//   field [points [map.svg]]

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <fstream>
#include <string>

#include "bfgs.hpp"  // NOLINT(build/include_subdir)
#include "stan/math/gpu.hpp"

namespace math = stan::math;
namespace cov = stan::math::gpu::cov;
using Eigen::VectorXd;
using math::matrix_gpu;

/**
 * A draw of cov::matern32(alpha, rho) at the rows of X, as a sum of waves. Its
 * spectrum is Student's t with 3 degrees of freedom.
 */
matrix_gpu simulate(const matrix_gpu& X, double alpha, double rho,
                    math::rng_gpu& rng) {
  constexpr int rounds = 200, waves = 100;
  const std::int64_t n = X.rows();
  matrix_gpu field(n, 1);
  for (int round = 0; round < rounds; ++round) {
    const matrix_gpu scales =
        sqrt(3 /
             columns_dot_self(math::std_normal_rng(3, waves, rng)).array()) /
        rho;
    const matrix_gpu angles =
        X * diag_post_multiply(math::std_normal_rng(2, waves, rng), scales);
    const matrix_gpu phases =
        math::uniform_rng(1, waves, rng) * 6.283185307179586;
    field +=
        rowwise_sum(cos(angles.array() + rep_matrix(phases, n, waves).array()));
  }
  return field * (alpha * std::sqrt(2.0 / (rounds * waves)));
}

/** Draws a square grid of values: blue below 0, and red above. */
void draw_map(const char* path, const Eigen::MatrixXd& values) {
  std::ofstream svg(path);
  svg.exceptions(std::ios::failbit);
  svg << "<svg xmlns='http://www.w3.org/2000/svg' width='600' height='600' "
         "shape-rendering='crispEdges' viewBox='0 0 "
      << values.rows() << " " << values.cols() << "'>\n";
  const double largest = values.cwiseAbs().maxCoeff();
  for (int i = 0; i < values.rows(); ++i) {
    for (int j = 0; j < values.cols(); ++j) {
      svg << "<rect x='" << i << "' y='" << values.cols() - 1 - j
          << "' width='1' height='1' fill='hsl("
          << (values(i, j) < 0 ? 215 : 10) << ",75%,"
          << std::lround(98 - 68 * std::abs(values(i, j)) / largest)
          << "%)'/>\n";
    }
  }
  svg << "</svg>\n";
}

int main(int argc, char** argv) try {
  std::printf("%s\n", math::opencl_context.description().c_str());
  const bool on_cpu =
      math::opencl_context.device()[0].getInfo<CL_DEVICE_TYPE>() ==
      CL_DEVICE_TYPE_CPU;
  const int n = argc > 1 ? std::stoi(argv[1]) : on_cpu ? 20'000 : 1'000'000;
  const Eigen::Vector3d truth(1, 0.04, 0.3);  // alpha, rho, sigma

  std::printf("simulating %d points, and finding 30 neighbours of each\n", n);
  math::rng_gpu rng(1);
  const matrix_gpu X = math::uniform_rng(n, 2, rng);
  const matrix_gpu y = simulate(X, truth(0), truth(1), rng) +
                       truth(2) * math::std_normal_rng(n, 1, rng);
  const math::vecchia_gpu points(from_matrix_gpu(X), 30);

  const auto likelihood = [&](const VectorXd& logs) {
    const VectorXd p = logs.array().exp();
    const auto g =
        gp_log_marginal_gradient(cov::matern32(p(0), p(1)), points, y, p(2));
    return slope{g.value, g.d_parameters.cwiseProduct(p)};
  };
  const auto report = [](int step, double value) {
    std::printf("\rstep %d: log likelihood %.2f   ", step, value);
    std::fflush(stdout);
  };
  const VectorXd p =
      maximise(likelihood, Eigen::Vector3d(0.5, 0.1, 1).array().log(), report)
          .array()
          .exp();
  std::printf(
      "\nalpha %.3f (true %g), rho %.4f (true %g), sigma %.3f (true %g)\n",
      p(0), truth(0), p(1), truth(1), p(2), truth(2));

  constexpr int side = 150;
  Eigen::MatrixXd grid(side * side, 2);
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i)
      grid.row(i + j * side) << (i + 0.5) / side, (j + 0.5) / side;
  }
  const Eigen::MatrixXd mean = from_matrix_gpu(
      gp_predict(cov::matern32(p(0), p(1)), points, y, p(2), grid).mean);
  const char* path = argc > 2 ? argv[2] : "field.svg";
  draw_map(path, Eigen::MatrixXd::Map(mean.data(), side, side));
  std::printf("the predicted map is in %s\n", path);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
