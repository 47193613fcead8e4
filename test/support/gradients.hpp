// Checks value_and_gradient against differences of its own values.
#ifndef TEST_SUPPORT_GRADIENTS_HPP_
#define TEST_SUPPORT_GRADIENTS_HPP_

#include <cmath>
#include <functional>

#include "test/support/data.hpp"
#include "test/support/device.hpp"

namespace test {

using math::var_gpu;
using var = const var_gpu&;

/** The sum of f's entries, each with a weight of its own. */
inline var_gpu weighted(var f) {
  MatrixXd weights(f.rows(), f.cols());
  for (int k = 0; k < weights.size(); ++k) weights(k) = std::sin(1 + 3 * k);
  return sum(elt_multiply(f, up(weights)));
}

/** Whether the derivatives of f, of any shape, are right along a random
 * direction in each argument. */
inline ::testing::AssertionResult has_right_slopes(
    const std::function<var_gpu(var, var)>& f, const MatrixXd& A,
    const MatrixXd& B) {
  const auto total = [&](var a, var b) { return weighted(f(a, b)); };
  const auto [value, d_A, d_B] = math::value_and_gradient(total, A, up(B));
  for (const int k : {0, 1}) {
    MatrixXd step =
        random(k == 0 ? A.rows() : B.rows(), k == 0 ? A.cols() : B.cols());
    if (const MatrixXd& M = k == 0 ? A : B;
        M.rows() == M.cols() && M == M.transpose())
      step += step.transpose().eval();
    const auto at = [&](double h) {
      return total(up(k == 0 ? MatrixXd(A + h * step) : A),
                   up(k == 1 ? MatrixXd(B + h * step) : B))
          .value()(0, 0);
    };
    const double h = 1e-5, wanted = (at(h) - at(-h)) / (2 * h),
                 found = step.cwiseProduct(k == 0 ? d_A : down(d_B)).sum();
    if (!(std::abs(found - wanted) <= 1e-6 * (1 + std::abs(wanted)) &&
          std::abs(value - at(0)) <= 1e-12 * (1 + std::abs(value))))
      return ::testing::AssertionFailure()
             << "by argument " << k << " it is " << found << ", not " << wanted;
  }
  return ::testing::AssertionSuccess();
}

/** For an expression in the variables a and b, at A and B. */
#define EXPECT_SLOPES(A, B, ...)                                       \
  EXPECT_TRUE(has_right_slopes(                                        \
      [&]([[maybe_unused]] var a, [[maybe_unused]] var b) -> var_gpu { \
        return __VA_ARGS__;                                            \
      },                                                               \
      A, B))

inline MatrixXd number(double x) { return MatrixXd::Constant(1, 1, x); }

}  // namespace test
#endif  // TEST_SUPPORT_GRADIENTS_HPP_
