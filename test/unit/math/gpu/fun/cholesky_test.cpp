#ifdef STAN_OPENCL

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(cholesky);

template <typename T>
void expect_accurate(const MatrixXd& input) {
  constexpr double u = roundoff<T>;
  const MatrixXd a = rounded<T>(input);
  const auto A = up<T>(a);
  const MatrixXd L = down(cholesky_decompose(A));
  const MatrixXd reference =
      Eigen::Matrix<T, -1, -1>(a.cast<T>().llt().matrixL())
          .template cast<double>();
  const double ratio = factor_ratio(L, L.transpose(), a, u);
  EXPECT_LT(ratio, 30);
  EXPECT_LT(
      ratio,
      std::max(0.1, 10 * factor_ratio(reference, reference.transpose(), a, u)));
  EXPECT_EQ(L, lower(L));
  const MatrixXd X = down(inverse_spd(A));
  EXPECT_LT(inverse_ratio(a, X, u), 30);
  EXPECT_EQ(X, X.transpose());
  EXPECT_LT(inverse_ratio(L, down(lower_triangular_inverse(up<T>(L))), u), 30);
  const MatrixXd b = rounded<T>(times(a, random(a.rows(), 3)));
  EXPECT_LT(solve_ratio(a, down(mdivide_left_spd(A, up<T>(b))), b, u), 30);
  EXPECT_LT(
      solve_ratio(a, down(mdivide_left_spd(A, up<T>(b.col(0)))), b.col(0), u),
      30);
}

TYPED_TEST(cholesky, is_accurate_at_every_edge) {
  for (const int n : edge_sizes()) {
    SCOPED_TRACE(n);
    expect_accurate<TypeParam>(random_spd(n));
    const MatrixXd ones = lower(MatrixXd::Ones(n, n));
    EXPECT_SAME(cholesky_decompose(inset<TypeParam>(min_matrix(n))), ones);
    EXPECT_SAME(chol2inv(inset<TypeParam>(poisoned(ones))),
                eigen_inverse(min_matrix(n)).array().round());
  }
}

TYPED_TEST(cholesky, is_accurate_on_lapack_types) {
  constexpr bool wide = sizeof(TypeParam) == 8;
  for (const int n : {50, 150}) {
    expect_accurate<TypeParam>(MatrixXd(random_spd(n).diagonal().asDiagonal()));
    for (const double condition : {2.0, wide ? 2e7 : 1e3, wide ? 4e14 : 8e5}) {
      SCOPED_TRACE(condition);
      expect_accurate<TypeParam>(with_condition(n, condition, true));
    }
    for (const double scale : {wide ? 1e-290 : 1e-29, wide ? 1e290 : 1e29}) {
      SCOPED_TRACE(scale);
      expect_accurate<TypeParam>(with_condition(n, 2, true) * scale);
    }
    for (const int k : {0, n / 2, n - 1}) {
      MatrixXd a = random_spd(n);
      a.row(k).setZero();
      a.col(k).setZero();
      EXPECT_ERROR(std::domain_error, cholesky_decompose(up<TypeParam>(a)),
                   "pivot " + std::to_string(k + 1) + " of");
    }
  }
}

TEST(cholesky_decompose, is_accurate_on_nearly_singular_covariances) {
  for (const int n : {128, 512}) {
    for (const double jitter : {1e-6, 1e-10, 1e-12}) {
      SCOPED_TRACE(::testing::Message() << n << " points, jitter " << jitter);
      expect_accurate<double>(nearly_singular_covariance(n, jitter));
    }
  }
}

TEST(cholesky_decompose, takes_subnormal_pivots) {
  EXPECT_SAME(cholesky_decompose(up(S3() * 0x1p-1040)), L3() * 0x1p-520);
  EXPECT_SAME(cholesky_decompose(up(min_matrix(150) * 9 * 0x1p-1060)),
              lower(MatrixXd::Constant(150, 150, 3 * 0x1p-530)));
  const MatrixXd D = rows_of({{1}, {0x1p-520}, {0x1p300}}).asDiagonal();
  EXPECT_SAME(cholesky_decompose(up(times(D, times(S3(), D)))).row(1),
              times(D, L3()).row(1));
}

/** Shrinks the sizes at which the back end in use turns to recursion. */
TEST(cholesky_decompose, is_accurate_across_each_switch_over) {
  const matrix_gpu A = up(random_spd(700));
  const auto launches = [&] { return launches_of([&] { inverse_spd(A); }); };
  const auto usual_launches = launches();
  const auto check = [&] {
    EXPECT_TRUE(launches() > usual_launches || uses_int8(700));
    for (const int n : {127, 128, 129, 255, 256, 257, 700})
      expect_accurate<double>(random_spd(n));
  };
  if (on_dataflow_path()) {
    const auto usual = nvidia_shapes();
    nvidia_shapes().low_latency_order = 128;
    nvidia_shapes().potrf_order = 256;
    nvidia_shapes().potrf_width = nvidia_shapes().trsm_order = 128;
    check();
    nvidia_shapes() = usual;
  } else {
    auto& blocks = portable_shapes<double>().blocks;
    const auto usual = blocks;
    blocks.triangle /= 2;
    blocks.trsv /= 2;
    check();
    blocks = usual;
  }
}

TYPED_TEST(cholesky, never_reports_failure_as_success) {
  const auto expect_refused = [](const MatrixXd& a, const std::string& why) {
    const auto A = up<TypeParam>(a);
    EXPECT_ERROR(std::domain_error, cholesky_decompose(A),
                 "cholesky_decompose: A is " + why);
    EXPECT_ERROR(std::domain_error, inverse_spd(A), "inverse_spd: A is " + why);
    EXPECT_ERROR(std::domain_error, mdivide_left_spd(A, A.col(0)), why);
    EXPECT_ERROR(std::domain_error, log_determinant_spd(A), why);
    EXPECT_ERROR(std::domain_error, math::llt_gpu{A}, "llt_gpu: A is " + why);
    EXPECT_CLOSE(cholesky_decompose(up<TypeParam>(S3())), L3(),
                 sizeof(TypeParam) == 8 ? 0 : 2);
  };
  const auto changed = [](int i, int j, double value) {
    MatrixXd a = min_matrix(300);
    a(i - 1, j - 1) = value;
    return a;
  };
  expect_refused(rows_of({{9, 6}, {6, 4}}),
                 "not positive definite (pivot 2 of 2 is 0)");
  expect_refused(changed(150, 150, 148),
                 "not positive definite (pivot 150 of 300 is -1)");
  expect_refused(changed(300, 300, not_a_number),
                 "not finite (A(300, 300) is NaN)");
  expect_refused(changed(1, 1, infinity), "not finite (A(1, 1) is inf)");
  expect_refused(changed(2, 290, not_a_number),
                 "not finite (A(2, 290) is NaN)");
  expect_refused(changed(2, 290, 3),
                 "not symmetric (A(290, 2) is 2, but A(2, 290) is 3)");
  EXPECT_ERROR(std::invalid_argument,
               cholesky_decompose(up<TypeParam>(random(2, 3))),
               "A is 2 x 3, but must be square");
  EXPECT_ERROR(std::domain_error,
               chol2inv(up<TypeParam>(rows_of({{1, 0}, {1, 0}}))),
               "chol2inv: L is singular");
}

TYPED_TEST(cholesky, reads_half_of_a_triangular_view) {
  const MatrixXd a = random_spd(70);
  const MatrixXd L = down(cholesky_decompose(up<TypeParam>(a)));
  const auto half = inset<TypeParam>(poisoned(a)).template triangular<Lower>();
  EXPECT_SAME(cholesky_decompose(half), L);
  EXPECT_SAME(cholesky_decompose(half.transpose()), L);
}

TYPED_TEST(cholesky, factors_once_and_solves_often) {
  for (const int n : {0, 1, 70}) {
    const MatrixXd a = random_spd(n);
    const MatrixXd b = random(n, 4);
    const auto A = inset<TypeParam>(a);
    const math::llt_gpu f(A);
    const double log_det = n == 0 ? 0 : std::log(eigen_determinant(a));
    EXPECT_CLOSE(f.matrixL() * f.matrixU(), a, 50);
    EXPECT_CLOSE(f.solve(inset<TypeParam>(b)), times(eigen_inverse(a), b), 100);
    EXPECT_SAME(f.inverse(), down(inverse_spd(A)));
    EXPECT_NEAR(f.log_determinant(), log_det,
                20 * roundoff<TypeParam> * log_det);
    EXPECT_EQ(log_determinant_spd(A), f.log_determinant());
    EXPECT_ERROR(std::invalid_argument,
                 f.solve(up<TypeParam>(random(n + 1, 1))), "llt_gpu::solve: ");
  }
}

TEST(cholesky_decompose, gives_the_same_bits_and_waits_once) {
  const matrix_gpu A = up(random_spd(200));
  const MatrixXd first = down(cholesky_decompose(A));
  for (int round = 0; round < 200; ++round) {
    const int waits = driver().waits;
    const matrix_gpu L = cholesky_decompose(A);
    ASSERT_EQ(driver().waits, waits + 1);
    ASSERT_EQ(down(L), first);
  }
}

}  // namespace test

#endif  // STAN_OPENCL
