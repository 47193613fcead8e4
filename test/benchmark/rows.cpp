// Compiled for this checkout, and with VERSION=1 for a baseline. So it uses
// only names that every release has.
#include "rows.hpp"  // NOLINT(build/include_subdir)

#include <algorithm>
#include <cmath>
#include <memory>
#include <random>
#include <string>

#include <stan/math/gpu.hpp>

#ifndef VERSION
#define VERSION 0
#endif

namespace benchmark {
namespace {

namespace math = stan::math;
using Eigen::MatrixXd;
using math::matrix_gpu;

MatrixXd random_entries(int rows, int cols) {
  std::minstd_rand numbers(1);
  return MatrixXd::NullaryExpr(
      rows, cols, [&] { return static_cast<double>(numbers()) * 0x1p-30 - 1; });
}

/** Adds rows whose operands live as long as they do. */
template <typename Operands>
auto adder(named_runs& rows, const std::shared_ptr<Operands>& operands) {
  return [&rows, operands](const std::string& name, auto call) {
    rows.emplace_back(name, [operands, call] {
      call(*operands);
      math::opencl_context.finish();
    });
  };
}

named_runs square_rows(int n) {
  struct operands {
    matrix_gpu A, S, x, y;
    math::matrix_gpu_f F;
    MatrixXd host;
  };
  const auto m = std::make_shared<operands>();
  const MatrixXd a = random_entries(n, n);
  const Eigen::ArrayXd x = Eigen::ArrayXd::LinSpaced(n, 0, 40);
  m->A = matrix_gpu(a);
  m->host = a;
  m->F = math::matrix_gpu_f(a);
  m->S = add_diag(m->A + m->A.transpose(), 2 * std::sqrt(n) + 2);
  m->x = matrix_gpu(x);
  m->y = matrix_gpu(x.sin() + 0.3 * (97 * x).cos());
  named_runs rows;
  const auto add = adder(rows, m);
  add("multiply A B", [](operands& o) { return o.A * o.S; });
  add("multiply A B'", [](operands& o) { return o.A * o.S.transpose(); });
  add("multiply A' B", [](operands& o) { return o.A.transpose() * o.S; });
  add("multiply A' B'",
      [](operands& o) { return o.A.transpose() * o.S.transpose(); });
  add("multiply, float", [](operands& o) { return o.F * o.F; });
  add("multiply_transpose",
      [](operands& o) { return multiply_transpose(o.A); });
  add("cholesky_decompose",
      [](operands& o) { return cholesky_decompose(o.S); });
  add("lower_triangular_inverse",
      [](operands& o) { return lower_triangular_inverse(o.S); });
  add("inverse_spd", [](operands& o) { return inverse_spd(o.S); });
  add("inverse", [](operands& o) { return inverse(o.A); });
  add("solve, one vector",
      [](operands& o) { return mdivide_left_tri_low(o.S, o.y); });
  if (n <= 1024)
    add("offload::multiply",
        [](operands& o) { return math::offload::multiply(o.host, o.host); });
  add("gp_log_marginal_gradient", [](operands& o) {
    return gp_log_marginal_gradient(math::gpu::cov::exp_quad(1, 2), o.x, o.y,
                                    0.3);
  });
  return rows;
}

named_runs fixed_rows() {
  struct operands {
    matrix_gpu A, B, x, tall, moved;
    MatrixXd host;
  };
  const auto m = std::make_shared<operands>();
  m->A = matrix_gpu(random_entries(8192, 8192));
  m->B = transpose(m->A);
  m->x = m->A.col(0);
  m->tall = matrix_gpu(random_entries(1000000, 50));
  m->host = random_entries(4096, 4096);
  m->moved = matrix_gpu(m->host);
  named_runs rows;
  const auto add = adder(rows, m);
  add("A x", [](operands& o) { return o.A * o.x; });
  add("A' x", [](operands& o) { return o.A.transpose() * o.x; });
  add("add", [](operands& o) { return o.A + o.B; });
  add("exp", [](operands& o) { return exp(o.A); });
  add("transpose", [](operands& o) { return transpose(o.A); });
  add("sum", [](operands& o) { return sum(o.A); });
  add("rowwise_sum", [](operands& o) { return rowwise_sum(o.A); });
  add("colwise_sum", [](operands& o) { return colwise_sum(o.A); });
  add("crossprod, 50 columns", [](operands& o) { return crossprod(o.tall); });
  add("upload, 128 MiB", [](operands& o) { math::copy(o.moved, o.host); });
  add("download, 128 MiB", [](operands& o) { math::copy(o.host, o.moved); });
  return rows;
}

const row_maker entered = versions()[VERSION] = [](int n) {
  math::opencl_context.release_memory();
  return n == 0 ? fixed_rows() : square_rows(n);
};

}  // namespace
}  // namespace benchmark
