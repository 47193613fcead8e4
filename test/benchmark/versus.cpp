// Our dense functions against one peer's, with every result verified.
#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "test/benchmark/sections.hpp"

namespace benchmark {
namespace {

namespace math = stan::math;
using Eigen::VectorXd;
using math::matrix_gpu;

VectorXd times(const MatrixXd& A, bool transposed, const VectorXd& x) {
  return transposed ? VectorXd(A.transpose() * x) : VectorXd(A * x);
}

/** Checks a result by its action on a random vector. */
bool is_right(const problem& p, const MatrixXd& R) {
  const VectorXd x = random_matrix(R.cols(), 1);
  const auto lower = R.triangularView<Eigen::Lower>();
  const auto L = p.A.triangularView<Eigen::Lower>();
  const auto near = [&](const VectorXd& got, const VectorXd& wanted) {
    const double allowed = is_float(p.kind)          ? 1e-4
                           : p.kind == task::inverse ? 1e-6
                                                     : 1e-11;
    return (got - wanted).norm() <= allowed * wanted.norm();
  };
  switch (p.kind) {
    case task::multiply:
    case task::multiply_float:
      return near(R * x,
                  times(p.A, p.transpose_a, times(p.B, p.transpose_b, x)));
    case task::multiply_transpose:
      return near(R.selfadjointView<Eigen::Lower>() * x,
                  times(p.A, p.transpose_a, times(p.A, !p.transpose_a, x)));
    case task::lu:
    case task::lu_float: {
      // The rows are in another order.
      VectorXd found = R.triangularView<Eigen::UnitLower>() *
                       VectorXd(R.triangularView<Eigen::Upper>() * x),
               wanted = p.A * x;
      std::sort(found.begin(), found.end());
      std::sort(wanted.begin(), wanted.end());
      return near(found, wanted);
    }
    case task::cholesky_float:
    case task::cholesky:
      return near(lower * VectorXd(lower.transpose() * x), p.A * x);
    case task::triangular_inverse:
      return near(L * VectorXd(lower * x), x);
    case task::inverse_spd:
      return near(p.A * VectorXd(R.selfadjointView<Eigen::Lower>() * x), x);
    case task::inverse_float:
    case task::inverse:
      return near(p.A * (R * x), x);
    case task::triangular_solve:
      return near(L * VectorXd(R * x), p.B * x);
    case task::qr_r: {
      const VectorXd y = R.topRows(R.cols()).triangularView<Eigen::Upper>() * x;
      return std::abs(y.norm() / (p.A * x).norm() - 1) < 1e-11;
    }
    case task::qr_q:
      return near(R * (R.transpose() * (p.A * x)), p.A * x) &&
             near(R.transpose() * (R * x), x);
    case task::eigenvalues:
      return std::abs(R.norm() / p.A.norm() - 1) < 1e-11 &&
             std::abs(R.sum() / p.A.trace() - 1) < 1e-11;
    case task::eigenvectors:
    case task::svd: {
      // Some columns, which must be eigenvectors of A^T A.
      const MatrixXd V =
          R(Eigen::all, Eigen::seq(0, Eigen::last, R.cols() / 4 + 1));
      const MatrixXd AV = p.A * V;
      const MatrixXd residual =
          p.A.transpose() * AV - V * AV.colwise().squaredNorm().asDiagonal();
      return near(R.transpose() * (R * x), x) &&
             residual.norm() <= 1e-13 * p.A.squaredNorm();
    }
  }
  return false;
}

/** A view, so that the factors of an LU are not copied once more. */
math::view_gpu<double> solve(const problem& p, const matrix_gpu& A,
                             const matrix_gpu& B) {
  const auto op = [](const matrix_gpu& M, bool transposed) {
    return transposed ? M.transpose() : math::view_gpu<double>(M);
  };
  switch (p.kind) {
    case task::multiply_transpose:
      return multiply_transpose(op(A, p.transpose_a));
    case task::cholesky:
      return cholesky_decompose(A);
    case task::triangular_inverse:
      return lower_triangular_inverse(A);
    case task::inverse_spd:
      return inverse_spd(A);
    case task::inverse:
      return inverse(A);
    case task::triangular_solve:
      return mdivide_left_tri_low(A, B);
    case task::lu:
      return math::lu_gpu(A).matrixLU();
    case task::qr_r:
      return qr_thin_R(A);
    case task::qr_q:
      return qr_thin_Q(A);
    case task::eigenvalues:
      return eigenvalues_sym(A);
    case task::eigenvectors:
      return eigenvectors_sym(A);
    case task::svd:
      return svd_V(A);
    default:
      return op(A, p.transpose_a) * op(B, p.transpose_b);
  }
}

template <typename T, typename Solve>
route on_device(const problem& p, Solve solve) {
  struct operands {
    math::basic_matrix_gpu<T> A, B;
    std::optional<math::view_gpu<T>> result = {};
  };
  using matrix = math::basic_matrix_gpu<T>;
  const auto m = std::make_shared<operands>(operands{matrix(p.A), matrix(p.B)});
  return {
      "ours", finished([=] { m->result.emplace(solve(m->A, m->B)); }), [=] {
        return MatrixXd(from_matrix_gpu(*m->result).template cast<double>());
      }};
}

/** Against a peer on the host, our transfers count. */
route ours(const problem& p, bool with_transfers) {
  if (is_float(p.kind)) {
    return on_device<float>(
        p, [&p](const auto& A, const auto& B) -> math::view_gpu<float> {
          if (p.kind == task::cholesky_float) return cholesky_decompose(A);
          if (p.kind == task::lu_float) return math::lu_gpu(A).matrixLU();
          return p.kind == task::inverse_float ? inverse(A) : A * B;
        });
  }
  if (!with_transfers)
    return on_device<double>(
        p, [&p](const auto& A, const auto& B) { return solve(p, A, B); });
  const auto R = std::make_shared<MatrixXd>();
  return {"ours",
          [&p, R] {
            *R = from_matrix_gpu(solve(p, matrix_gpu(p.A), matrix_gpu(p.B)));
          },
          [R] { return *R; }};
}

void contest(const std::string& name, const std::string& what,
             const problem& p) {
  std::vector<route> routes = peers().at(name)(p);
  if (routes.empty()) return;
  const bool host = name == "eigen" || name == "openblas";
  routes.push_back(ours(p, host));
  std::vector<std::function<void()>> runs(routes.size());
  std::transform(routes.begin(), routes.end(), runs.begin(),
                 [](const route& r) { return r.run; });
  const std::vector<double> ms = race(runs);
  const auto best = std::min_element(ms.begin(), ms.end() - 1);
  const route& rival = routes[best - ms.begin()];
  verify(is_right(p, routes.back().result()), "our " + what);
  verify(is_right(p, rival.result()), rival.name);
  report(what + (host ? " + transfers" : ""), std::max(p.A.rows(), p.A.cols()),
         ms.back(), rival.name, *best);
}

}  // namespace

void decompositions(const sizes& orders) {
  const MatrixXd none;
  for (const int n : orders) {
    const MatrixXd A = random_matrix(n, n > 100000 ? 100 : n);
    contest("cuda", "QR", {task::qr_r, A, none});
    if (A.cols() < n) continue;
    contest("cuda", "QR with Q", {task::qr_q, A, none});
    const MatrixXd S = from_matrix_gpu(positive_definite(matrix_gpu(A)));
    contest("cuda", "eigenvalues", {task::eigenvalues, S, none});
    contest("cuda", "eigenvalues and vectors", {task::eigenvectors, S, none});
    contest("cuda", "SVD with vectors", {task::svd, A, none});
    math::opencl_context.release_memory();
  }
}

void lu_float_and_thin(const sizes& orders) {
  const MatrixXd none;
  for (const int n : orders) {
    const MatrixXd A = random_matrix(n, n);
    const MatrixXd S = from_matrix_gpu(positive_definite(matrix_gpu(A)));
    // Well conditioned, but only with pivoting.
    const MatrixXd reversed = S.colwise().reverse();
    contest("cuda", "LU, float", {task::lu_float, A, none});
    contest("cuda", "inverse, float", {task::inverse_float, reversed, none});
    contest("cuda", "Cholesky, float", {task::cholesky_float, S, none});
    for (const int side : {8, 64}) {
      const MatrixXd B = random_matrix(n, side);
      const MatrixXd C = B.transpose();
      const std::string count = std::to_string(side);
      contest("cuda", "multiply, columns: " + count, {task::multiply, A, B});
      contest("cuda", "multiply A' B, columns: " + count,
              {task::multiply, A, B, true});
      contest("cuda", "multiply, rows: " + count, {task::multiply, C, A});
      contest("cuda", "multiply, rank: " + count,
              {task::multiply, B, B, false, true});
      contest("cuda", "solve, columns: " + count,
              {task::triangular_solve, S, B});
    }
    const matrix_gpu on(S), L = cholesky_decompose(on);
    const std::vector<double> ms =
        race({finished([&] { cholesky_decompose_adjoint(L, on); }),
              finished([&] { cholesky_decompose(on); })});
    report("Cholesky adjoint", n, ms[0], "our Cholesky", ms[1]);
    math::opencl_context.release_memory();
  }
}

void versus_peer(const std::string& name, const sizes& orders) {
  const MatrixXd none;
  for (const int n : orders) {
    const MatrixXd A = random_matrix(n, n);
    const MatrixXd S = from_matrix_gpu(positive_definite(matrix_gpu(A)));
    const MatrixXd b = random_matrix(n, 1);
    contest(name, "multiply A B", {task::multiply, A, S});
    if (name == "cuda" && n < 10000) {
      contest(name, "multiply A B'", {task::multiply, A, S, false, true});
      contest(name, "multiply A' B", {task::multiply, A, S, true, false});
      contest(name, "multiply A' B'", {task::multiply, A, S, true, true});
    }
    contest(name, "multiply, float", {task::multiply_float, A, S});
    contest(name, "multiply_transpose", {task::multiply_transpose, A, none});
    contest(name, "cholesky_decompose", {task::cholesky, S, none});
    contest(name, "lower_triangular_inverse",
            {task::triangular_inverse, S, none});
    contest(name, "inverse_spd", {task::inverse_spd, S, none});
    if (name == "cuda") contest(name, "LU", {task::lu, A, none});
    contest(name, "inverse", {task::inverse, A, none});
    contest(name, "solve, one vector", {task::triangular_solve, S, b});
    math::opencl_context.release_memory();
  }
  if (name == "cuda") {
    contest(name, "crossprod, 50 columns",
            {task::multiply_transpose, random_matrix(1000000, 50), none, true});
  }
}

}  // namespace benchmark
