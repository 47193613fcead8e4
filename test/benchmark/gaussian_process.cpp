// gp_log_marginal_gradient against JAX and PyTorch, which python_peers.py
// times, and on several streams against one.
#include <atomic>
#include <thread>
#include <vector>

#include "test/benchmark/python_peers.hpp"
#include "test/benchmark/sections.hpp"

namespace benchmark {
void gaussian_process(const sizes& orders) {
  namespace math = stan::math;
  math::opencl_context.release_memory();
  for (const auto& [n, rival] : run_peers("gp", orders)) {
    const Eigen::ArrayXd x = Eigen::ArrayXd::LinSpaced(n, 0, 40);
    const math::matrix_gpu X(x);
    const math::matrix_gpu y(x.sin() + 0.3 * (97 * x).cos());
    math::gp_gradient<double> g;
    const double ms = race({[&] {
      g = gp_log_marginal_gradient(math::gpu::cov::exp_quad(1, 2), X, y, 0.3);
    }})[0];
    rival.verify(g.value, g.d_parameters(1));
    report("gp_log_marginal_gradient", n, ms, rival.name, rival.milliseconds);
  }
}

void streams(int n) {
  namespace math = stan::math;
  constexpr int gradients = 200;
  const Eigen::ArrayXd x = Eigen::ArrayXd::LinSpaced(n, 0, 40);
  const math::matrix_gpu X(x);
  const math::matrix_gpu y(x.sin() + 0.3 * (97 * x).cos());
  const auto gradient = [&] {
    return gp_log_marginal_gradient(math::gpu::cov::exp_quad(1, 2), X, y, 0.3)
        .d_parameters;
  };
  const Eigen::VectorXd wanted = gradient();
  const std::vector<math::stream_gpu> queues(4);
  std::atomic<bool> same{true};
  const auto on_threads = [&](int count) {
    std::vector<std::thread> threads(count);
    for (int t = 0; t < count; ++t) {
      threads[t] = std::thread([&, t] {
        const math::stream_gpu::scope use(queues[t]);
        for (int g = 0; g < gradients / count; ++g) {
          if (gradient() != wanted) same = false;
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
  };
  const std::vector<double> ms =
      race({[&] { on_threads(4); }, [&] { on_threads(1); }});
  verify(same, "a stream");
  report("GP gradient, 4 streams", n, ms[0] / gradients, "one thread",
         ms[1] / gradients);
}

}  // namespace benchmark
