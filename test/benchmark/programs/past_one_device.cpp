// Times the distributed functions, alone or under mpirun, and checks them.
//
//   past_one_device cholesky|gp ORDER [CAP_IN_MIB [TILE]]

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>

#include <stan/math/gpu/distributed.hpp>

#include "test/benchmark/timing.hpp"

namespace {

namespace math = stan::math;
namespace cov = math::gpu::cov;
namespace distributed = math::distributed;
using benchmark::milliseconds;
using Eigen::VectorXd;
using math::matrix_gpu;

constexpr double sigma = 0.3;

/** Against one device, where both sides make their covariance too. */
void time_cholesky(const distributed::cluster& cluster, const VectorXd& x) {
  const auto k = cov::matern32(1, 2);
  const auto fill = [&](math::block_gpu<double> tile, Eigen::Index row,
                        Eigen::Index col) {
    tile = covariance(k, matrix_gpu(x.segment(row, tile.rows())),
                      matrix_gpu(x.segment(col, tile.cols())));
    if (row == col) tile.diagonal() += sigma * sigma;
  };
  double tiled = 0, whole = 0, tiled_ms = 0, whole_ms = 0;
  for (int warm = 0; warm < 2; ++warm)
    tiled_ms = milliseconds([&] {
      tiled = distributed::llt(cluster, x.size(), fill).log_determinant();
    });
  if (cluster.rank() > 0) return;
  const matrix_gpu X(x), zero(x.size(), 1);
  for (int warm = 0; warm < 2; ++warm)
    whole_ms =
        milliseconds([&] { whole = -2 * gp_log_marginal(k, X, zero, sigma); });
  whole -= static_cast<double>(x.size()) * std::log(2 * M_PI);
  std::printf(
      "tiles %.0f ms, one device %.0f ms, speed ratio %.2f; log det differs by "
      "%.1e\n",
      tiled_ms, whole_ms, whole_ms / tiled_ms, tiled / whole - 1);
}

/** Checks (K + sigma^2 I) d_y = -y in some rows, and the derivative by rho. */
void time_gp(const distributed::cluster& cluster, const VectorXd& x) {
  const VectorXd y = x.array().sin() + sigma * (97 * x.array()).cos();
  distributed::gp_gradient g;
  const double ms = milliseconds([&] {
    g = gp_log_marginal_gradient(cluster, cov::matern32(1, 2), x, y, sigma);
  });
  const auto at = [&](double rho) {
    return gp_log_marginal(cluster, cov::matern32(1, rho), x, y, sigma);
  };
  const double difference = (at(2.001) - at(1.999)) / 0.002;
  if (cluster.rank() > 0) return;
  double residual = 0;
  for (Eigen::Index i = 0; i < x.size(); i += x.size() / 200 + 1) {
    const Eigen::ArrayXd s = std::sqrt(3) / 2 * (x.array() - x(i)).abs();
    const double row = ((1 + s) * (-s).exp() * g.d_y.array()).sum();
    residual =
        std::max(residual, std::abs(row + sigma * sigma * g.d_y(i) + y(i)));
  }
  std::printf(
      "gradient %.0f ms; residual %.1e; finite difference off by %.1e\n", ms,
      residual, difference / g.d_parameters(1) - 1);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3)
    throw std::invalid_argument(
        "usage: past_one_device cholesky|gp ORDER [CAP_IN_MIB [TILE]]");
  distributed::options settings;
  settings.device_mebibytes = argc > 3 ? std::stoi(argv[3]) : 0;
  settings.tile = argc > 4 ? std::stoi(argv[4]) : 0;
  const distributed::cluster cluster(settings);
  if (cluster.rank() == 0)
    std::printf("%s\n", math::opencl_context.description().c_str());
  const int n = std::stoi(argv[2]);
  (std::string(argv[1]) == "gp" ? time_gp : time_cholesky)(
      cluster, VectorXd::LinSpaced(n, 0, n / 100.0));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
