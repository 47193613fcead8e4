// Batches against the vendor's, and Vecchia's approximation against JAX.

#include <algorithm>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "test/benchmark/python_peers.hpp"
#include "test/benchmark/sections.hpp"
#include "test/benchmark/timing.hpp"

namespace benchmark {

namespace {

namespace math = stan::math;
using batch = math::batch_gpu<double>;

void contest(const std::string& what, task kind, const batch& A, const batch& B,
             const std::function<batch()>& ours) {
  const MatrixXd a = from_matrix_gpu(A.matrix()),
                 b = from_matrix_gpu(B.matrix());
  const route rival =
      peers()
          .at("cuda")({kind, a, b, false, false, static_cast<int>(A.count())})
          .at(0);
  const std::vector<double> ms = race({finished(ours), rival.run});
  const batch result = ours();
  const MatrixXd last = from_matrix_gpu(result[A.count() - 1]);
  MatrixXd gap = rival.result().rightCols(last.cols()) - last;
  if (kind == task::cholesky)
    gap.triangularView<Eigen::StrictlyUpper>().setZero();
  verify(gap.norm() <= 1e-10 * last.norm(), what);
  report(what + ", " + std::to_string(A.count()), A.rows(), ms[0], rival.name,
         ms[1]);
}

/** For python_peers.py: each point's coordinates, y and neighbours, as doubles.
 */
void write_points(const MatrixXd& X, const MatrixXd& y,
                  const Eigen::MatrixXi& neighbours) {
  MatrixXd all(X.rows(), 3 + neighbours.cols());
  all << X, y, neighbours.cast<double>();
  std::ofstream("build/vecchia.bin", std::ios::binary)
      .write(reinterpret_cast<const char*>(all.data()),
             static_cast<std::streamsize>(all.size() * sizeof(double)));
}

}  // namespace

void batches(const sizes& orders) {
  for (const int n : orders) {
    const int count = n <= 32    ? 100000
                      : n <= 64  ? 10000
                      : n <= 128 ? 4000
                                 : std::max(52500000 / n / n, 1);
    const batch A(math::matrix_gpu(random_matrix(n, n * count)), count);
    const batch b(math::matrix_gpu(random_matrix(n, count)), count);
    const batch S =
        crossprod(A) + math::matrix_gpu(n * MatrixXd::Identity(n, n));
    const math::batch_llt_gpu f(S);
    contest("multiply", task::multiply, A, S, [&] { return A * S; });
    contest("cholesky_decompose", task::cholesky, S, b,
            [&] { return cholesky_decompose(S); });
    contest("solve, one vector", task::triangular_solve, f.matrixL(), b,
            [&] { return f.solve(b); });
    contest("inverse", task::inverse, S, b, [&] { return inverse(S); });
  }
}

void vecchia(int n) {
  const auto k = math::gpu::cov::matern32(1, 0.1);
  std::vector<double> setup, gradient, megabytes;
  for (const int size : {n, 10 * n}) {
    const MatrixXd X = random_matrix(size, 2), y = random_matrix(size, 1);
    const math::matrix_gpu values(y);
    math::opencl_context.release_memory();
    std::optional<math::vecchia_gpu<>> points;
    setup.push_back(milliseconds([&] { points.emplace(X, 30); }));
    math::gp_gradient<double> g;
    gradient.push_back(race(
        {[&] { g = gp_log_marginal_gradient(k, *points, values, 0.3); }})[0]);

    megabytes.push_back(
        1e-6 * static_cast<double>(math::opencl_context.memory().peak));
    if (size > n) break;
    write_points(X, y, points->neighbours());
    for (const auto& entry : run_peers("vecchia", {n})) {
      entry.second.verify(g.value, g.d_parameters(1));
      report("Vecchia gradient", n, gradient[0], entry.second.name,
             entry.second.milliseconds);
    }
  }
  report("Vecchia set-up", n, setup[0], "10 times the points", setup[1]);
  report("Vecchia gradient", n, gradient[0], "10 times the points",
         gradient[1]);
  report("Vecchia memory, MB", n, megabytes[0], "10 times the points",
         megabytes[1]);
}

}  // namespace benchmark
