// Functions that memory limits, transfers, peak memory, and kernel profiles.
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "test/benchmark/sections.hpp"

namespace benchmark {

namespace math = stan::math;
using math::matrix_gpu;
using math::opencl_context;
using math::gpu::detail::check;

void bandwidth(int n) {
  const MatrixXd a = random_matrix(n, n);
  const MatrixXd v = random_matrix(n, 1);
  const matrix_gpu A(a);
  const matrix_gpu B = transpose(A);
  const matrix_gpu x(v);
  matrix_gpu target(n, n);
  const auto copy = buffer_copy(A, target);
  // The peer is a buffer copy, scaled to the matrices that the function moves.
  const auto row = [&](const char* what, int matrices, double sum_wanted,
                       auto call) {
    decltype(call()) result{};
    const std::vector<double> ms =
        race({finished([&] { result = call(); }), copy});
    if constexpr (std::is_same_v<decltype(result), double>) {
      verify(std::abs(result - sum_wanted) < 1e-9 * n * n, what);
    } else {
      verify(std::abs(sum(result) - sum_wanted) < 1e-9 * n * n, what);
    }
    report(what, n, ms[0], "copy of as many bytes", ms[1] * matrices / 2);
  };
  row("A x", 1, (a * v).sum(), [&] { return A * x; });
  row("A' x", 1, (a.transpose() * v).sum(), [&] { return A.transpose() * x; });
  row("add", 3, 2 * a.sum(), [&] { return A + B; });
  row("exp", 2, a.array().exp().sum(), [&] { return exp(A); });
  row("transpose", 2, a.sum(), [&] { return transpose(A); });
  row("sum", 1, a.sum(), [&] { return sum(A); });
  row("rowwise_sum", 1, a.sum(), [&] { return rowwise_sum(A); });
  row("colwise_sum", 1, a.sum(), [&] { return colwise_sum(A); });
}

void transfers() {
  constexpr int n = 4096;  // 128 MiB
  const MatrixXd source = random_matrix(n, n);
  MatrixXd back = MatrixXd::Zero(n, n);
  matrix_gpu A(n, n);
  matrix_gpu plain(n, n);
  cl_command_queue queue = opencl_context.queue()();
  const std::size_t bytes = sizeof(double) * n * n;
  const std::vector<double> ms = race(
      {finished([&] { math::copy(A, source); }), finished([&] {
         check(clEnqueueWriteBuffer(queue, plain.buffer()(), CL_TRUE, 0, bytes,
                                    source.data(), 0, nullptr, nullptr),
               "clEnqueueWriteBuffer");
       }),
       [&] {
         check(clEnqueueReadBuffer(queue, plain.buffer()(), CL_TRUE, 0, bytes,
                                   back.data(), 0, nullptr, nullptr),
               "clEnqueueReadBuffer");
       },
       [&] { math::copy(back, A); }});
  back.setZero();
  math::copy(back, A);
  verify(back == source, "a transfer");
  report("upload, 128 MiB", n, ms[0], "clEnqueueWriteBuffer", ms[1]);
  report("download, 128 MiB", n, ms[3], "clEnqueueReadBuffer", ms[2]);
}

namespace {

using named_calls = std::vector<std::pair<const char*, std::function<void()>>>;

named_calls factorisations(const matrix_gpu& A, const matrix_gpu& S) {
  return {{"cholesky_decompose", [&] { cholesky_decompose(S); }},
          {"lower_triangular_inverse", [&] { lower_triangular_inverse(S); }},
          {"inverse_spd", [&] { inverse_spd(S); }},
          {"inverse", [&] { inverse(A); }},
          {"qr_thin_Q", [&] { qr_thin_Q(A); }},
          {"eigenvalues_sym", [&] { eigenvalues_sym(S); }},
          {"eigenvectors_sym", [&] { eigenvectors_sym(S); }},
          {"svd_V", [&] { svd_V(A); }},
          {"gp_log_marginal_gradient", [&] {
             gp_log_marginal_gradient(math::gpu::cov::exp_quad(1, 0.1),
                                      A.col(0), A.col(1), 0.3);
           }}};
}

}  // namespace

void memory(int n) {
  const matrix_gpu A(random_matrix(n, n));
  const matrix_gpu S = positive_definite(A);
  for (const auto& [name, call] : factorisations(A, S)) {
    opencl_context.release_memory();
    const std::size_t before = opencl_context.memory().in_use;
    call();
    std::printf("| %-26s | %7d | | peak memory %.3f n^2 | | |\n", name, n,
                static_cast<double>(opencl_context.memory().peak - before) /
                    (8.0 * n * n));
  }
}

void prediction_memory(int n, int points) {
  math::rng_gpu rng(1);
  const math::gp_gpu gp(math::gpu::cov::exp_quad(1, 0.1),
                        uniform_rng(n, 2, rng), std_normal_rng(n, 1, rng), 0.3);
  const matrix_gpu X_new = uniform_rng(points, 2, rng);
  gp.predict(X_new.row(0));
  opencl_context.release_memory();
  const std::size_t before = opencl_context.memory().in_use;
  const double ms = milliseconds([&] { gp.predict(X_new); });
  std::printf(
      "| gp_gpu::predict, %d points | %7d | %9.4f | peak memory %.0f MB | | "
      "|\n",
      points, n, ms,
      static_cast<double>(opencl_context.memory().peak - before) / 1e6);
}

/** Prints nothing unless STAN_OPENCL_PROFILE=1. */
void profile(int n) {
  const matrix_gpu A(random_matrix(n, n));
  const matrix_gpu S = positive_definite(A);
  if (opencl_context.profile().empty()) return;
  for (const auto& [name, call] : factorisations(A, S)) {
    call();
    opencl_context.profile();
    std::printf("%s, n = %d, %.3f ms:", name, n, milliseconds(call));
    for (const math::kernel_time& k : opencl_context.profile()) {
      std::printf(" %s x%d %.3f;", k.name.c_str(), static_cast<int>(k.launches),
                  k.milliseconds);
    }
    std::printf("\n");
  }
}

}  // namespace benchmark
