// Formulas and regression.

#include <cmath>
#include <vector>

#include "test/benchmark/python_peers.hpp"
#include "test/benchmark/sections.hpp"
#include "test/benchmark/timing.hpp"

namespace benchmark {

namespace math = stan::math;
using math::matrix_gpu;

void formulas(int n) {
  math::rng_gpu rng(1);
  const matrix_gpu A = uniform_rng(n, 1, rng);
  const matrix_gpu B = uniform_rng(n, 1, rng);
  const matrix_gpu C = uniform_rng(n, 1, rng);
  const auto f = exp(A.array() * B.array()) / (1 + C.array()) - 2 * A.array();
  matrix_gpu result;
  matrix_gpu target(n, 1);
  double total = 0;
  const std::vector<double> ms =
      race({finished([&] { result = f; }), [&] { total = sum(f); },
            buffer_copy(A, target)});
  verify(std::abs(total - sum(elt_divide(exp(elt_multiply(A, B)),
                                         matrix_gpu(C.array() + 1)) -
                              2 * A)) < 1e-12 * n &&
             std::abs(total - sum(result)) < 1e-12 * n,
         "the formula");
  report("six-operation formula", n, ms[0], "copy of as many bytes",
         ms[2] * 4 / 2);
  report("its sum", n, ms[1], "copy of as many bytes", ms[2] * 3 / 2);
}

void regression(int n) {
  const auto rivals = run_peers("logistic", {n});
  const matrix_gpu t(Eigen::VectorXd::LinSpaced(n, 0, 40));
  const matrix_gpu column(Eigen::RowVectorXd::LinSpaced(100, 1, 100));
  const matrix_gpu X = sin(t * column);
  const matrix_gpu y = cos(97 * t.array()) > 0;
  const matrix_gpu beta = cos(column.array()) / 10;
  for (const auto& [rows, rival] : rivals) {
    double value = 0;
    Eigen::MatrixXd d_beta;
    const double ms = race({[&] {
      const auto g = bernoulli_logit_glm_lpmf_gradient(y, X, 0, beta);
      value = g.value;
      d_beta = from_matrix_gpu(g.d_beta);
    }})[0];
    rival.verify(value, d_beta(1));
    report("logistic gradient, 100 columns", rows, ms, rival.name,
           rival.milliseconds);
  }
  const std::vector<double> ms =
      race({finished([&] { weighted_crossprod(X, t); }),
            finished([&] { crossprod(X); })});
  verify(std::abs(trace(weighted_crossprod(X, t)) /
                      dot_product(rows_dot_self(X), t) -
                  1) < 1e-12,
         "weighted_crossprod");
  report("weighted_crossprod", n, ms[0], "crossprod", ms[1]);
}

}  // namespace benchmark
