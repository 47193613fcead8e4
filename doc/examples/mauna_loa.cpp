// The classic Mauna Loa fit: a trend, a decaying season and short-term
// variation, with hyperparameters that maximise the marginal likelihood.
//
//   mauna_loa [data.csv [plot.svg]]
#include <cstdio>
#include <exception>
#include <stan/math/gpu.hpp>

#include "bfgs.hpp"           // NOLINT(build/include_subdir)
#include "co2_series.hpp"     // NOLINT(build/include_subdir)
#include "forecast_plot.hpp"  // NOLINT(build/include_subdir)

namespace math = stan::math;
namespace cov = stan::math::gpu::cov;
using Eigen::VectorXd;

cov::function model(const VectorXd& p) {
  return cov::exp_quad(p(0), p(1)) +
         cov::exp_quad(p(2), p(3)) * cov::periodic(p(4), p(5), p(6)) +
         cov::matern32(p(7), p(8));
}

int main(int argc, char** argv) try {
  std::printf("%s\n", math::opencl_context.description().c_str());
  const bool on_cpu =
      math::opencl_context.device()[0].getInfo<CL_DEVICE_TYPE>() ==
      CL_DEVICE_TYPE_CPU;
  if (on_cpu) std::printf("On a CPU, only every third week is used.\n");
  const co2_series co2(argc > 1 ? argv[1] : "doc/examples/co2_weekly.csv",
                       on_cpu ? 3 : 1);
  const math::matrix_gpu X(co2.years);
  const math::matrix_gpu y(co2.y);

  VectorXd start(10);  // the model's nine parameters, then the noise
  start << 3, 60, 0.15, 90, 1, 1.3, 1, 0.04, 1, 0.02;
  const auto likelihood = [&](const VectorXd& logs) {
    const VectorXd p = logs.array().exp();
    auto g = gp_log_marginal_gradient(model(p), X, y, p(9));
    g.d_parameters(4) = g.d_parameters(6) = 0;  // hold these two at 1
    return slope{g.value, g.d_parameters.cwiseProduct(p)};
  };
  const VectorXd p =
      maximise(likelihood, start.array().log(),
               [](int step, double value) {
                 std::printf("\rstep %d: log likelihood %.3f", step, value);
                 std::fflush(stdout);
               })
          .array()
          .exp();

  const VectorXd future = VectorXd::LinSpaced(433, 44, 62);  // 2002 to 2020
  const auto f = gp_predict(model(p), X, y, p(9), math::matrix_gpu(future));
  const curve forecast{future.array() + 1958,
                       co2.mean + co2.sd * from_matrix_gpu(f.mean).array()};
  const Eigen::ArrayXd band =
      1.96 * co2.sd * from_matrix_gpu(sqrt(f.variance + p(9) * p(9)));
  const char* plot = argc > 2 ? argv[2] : "mauna_loa.svg";
  plot_forecast(plot,
                {co2.years.array() + 1958, co2.mean + co2.sd * co2.y.array()},
                forecast, band);
  std::printf(
      "\n%d weeks; the season changes over %.0f years; noise %.2f ppm\n",
      static_cast<int>(y.size()), p(3), co2.sd * p(9));
  std::printf("forecast for 2020: %.1f +- %.1f ppm; see %s\n",
              forecast.ppm(432), band(432), plot);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
