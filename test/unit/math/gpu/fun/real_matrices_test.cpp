// Matrices from applications, against reference values.
#ifdef STAN_OPENCL

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "test/support/data.hpp"
#include "test/support/device.hpp"

namespace test {

void expect_inverse(const record& r, const MatrixXd& a,
                    const matrix_gpu& inverse, double rcond) {
  // A probe vector stands in for the n^3 residual.
  const MatrixXd X = down(inverse);
  const MatrixXd v = random(a.rows(), 1);
  const auto norm = [](const MatrixXd& M) {
    return M.cwiseAbs().colwise().sum().maxCoeff();
  };
  EXPECT_LT(norm(v - times(a, times(X, v))) /
                (norm(a) * norm(X) * norm(v) * r["order"] * roundoff<double>),
            30);
  EXPECT_NEAR(std::log10(rcond * norm(a) * norm(X)), 0, 0.5);
  const double allowed =
      std::max(1e-12, std::max(100 * r["lapack_inverse_rel_error"],
                               r["cond2"] * roundoff<double>));
  EXPECT_NEAR(X.trace() / r["trace_inverse"], 1, allowed);
  EXPECT_NEAR(X.norm() / r["frobenius_inverse"], 1, allowed);
}

/** The parameter is the line of reference.csv. */
using real_matrices = ::testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(each, real_matrices, ::testing::Range(0, 14));

TEST_P(real_matrices, match_their_reference_values) {
  REQUIRE_DATA("reference.csv");
  const std::vector<record> records = read_records(data_path("reference.csv"));
  ASSERT_EQ(records.size(), 14U);
  const record& r = records[GetParam()];
  if (r["order"] > 1700 && device().info.is_cpu() &&
      device().kind != detail::device_class::cpu)
    GTEST_SKIP() << "a CPU runs kernels shaped for a GPU too slowly for "
                 << r.name();
  SCOPED_TRACE(r.name());
  const MatrixXd a =
      read_matrix_market(data_path("matrices/" + r.name() + ".mtx"));
  const matrix_gpu A(a);
  const double allowed = 1e-11 * std::abs(r["log_abs_det"]);
  const math::lu_gpu f(A);
  expect_inverse(r, a, f.inverse(), f.rcond());
  EXPECT_NEAR(f.log_determinant(), r["log_abs_det"], allowed);
  EXPECT_EQ(f.determinant() < 0 ? -1 : 1, r["det_sign"]);
  if (r["spd"] == 1) {
    const math::llt_gpu g(A);
    expect_inverse(r, a, g.inverse(), g.rcond());
    EXPECT_NEAR(g.log_determinant(), r["log_abs_det"], allowed);
  } else {
    EXPECT_ERROR(
        std::domain_error, cholesky_decompose(A),
        r["symmetric"] == 1 ? "not positive definite" : "not symmetric");
  }
}

}  // namespace test

#endif  // STAN_OPENCL
