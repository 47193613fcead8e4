#ifdef STAN_OPENCL

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(general);

template <typename T>
void expect_accurate_lu(const MatrixXd& input) {
  constexpr double u = roundoff<T>;
  const MatrixXd a = rounded<T>(input);
  const auto A = inset<T>(a);
  const math::lu_gpu f(A);
  const MatrixXd L = down(f.matrixL());
  EXPECT_LT(factor_ratio(L, down(f.matrixU()), f.permutationP() * a, u), 30);
  EXPECT_LE(L.cwiseAbs().maxCoeff(), 1 + 4 * u);
  const MatrixXd X = down(inverse(A));
  EXPECT_LT(inverse_ratio(a, X, u), 30);
  EXPECT_SAME(f.inverse(), X);
  for (const int count : {1, 5}) {
    const MatrixXd b = rounded<T>(times(a, random(a.rows(), count)));
    EXPECT_LT(solve_ratio(a, down(mdivide_left(A, up<T>(b))), b, u), 30);
    EXPECT_LT(solve_ratio(a, down(f.solve(up<T>(b))), b, u), 30);
    EXPECT_LT(
        solve_ratio(a.transpose(),
                    down(mdivide_right(up<T>(b.transpose()), A)).transpose(), b,
                    u),
        30);
  }
}

TYPED_TEST(general, is_accurate_at_every_edge) {
  for (const int n : edge_sizes()) {
    SCOPED_TRACE(n);
    expect_accurate_lu<TypeParam>(random(n, n));
  }
  expect_accurate_lu<TypeParam>(random(531, 531));
}

TYPED_TEST(general, is_accurate_in_several_blocks) {
  int& block = portable_shapes<TypeParam>().blocks.lu_block;
  const int usual = std::exchange(block, 32);
  for (const int n : {96, 97, 128, 129, 263})
    expect_accurate_lu<TypeParam>(random(n, n));
  if (sizeof(TypeParam) == 8 && on_tensor_path()) {
    int& rounds = nvidia_shapes().lookahead;
    const int all = std::exchange(rounds, std::min(rounds, 1));
    expect_accurate_lu<TypeParam>(random(300, 300));
    rounds = all;
  }
  block = usual;
}

TYPED_TEST(general, divides_by_pivots_at_both_ends_of_the_range) {
  using limits = std::numeric_limits<TypeParam>;
  for (const double pivot :
       {std::ldexp(0.75, limits::max_exponent), 12.0 * limits::denorm_min()}) {
    const auto A = up<TypeParam>(rows_of({{pivot, 0}, {pivot / 4, 1}}));
    EXPECT_SAME(math::lu_gpu(A).matrixL(), rows_of({{1, 0}, {0.25, 1}}));
  }
}

/** NVIDIA's groups agree on a pivot in one way up to 32, and another above. */
TYPED_TEST(general, factors_the_first_panels_of_a_large_matrix) {
  using T = TypeParam;
  detail::stream& on = detail::current_stream();
  for (const auto& [m, n] : {std::pair{8192, 35},
                             {16384, 35},
                             {17000, 35},
                             {4000, 2 * detail::lu_strip + 35}}) {
    SCOPED_TRACE(m);
    const MatrixXd a = rounded<T>(random(m, n));
    const auto A = up<T>(a);
    const auto indices = detail::allocate<int>(on, m, 2);
    detail::deferred_checks<T> checks(on);
    detail::getrf_block<T>(on,
                           {detail::view_of(A), indices.col(0), indices.col(1)},
                           checks.ignore_pivots());
    const MatrixXd packed = down(A), U = upper(packed.topRows(n));
    MatrixXd L = lower(packed);
    L.diagonal().setOnes();
    const auto sources = download(on, indices.col(0));
    MatrixXd permuted(m, n);
    for (int i = 0; i < m; ++i) permuted.row(i) = a.row(sources.at(i));
    EXPECT_LT(distance(times(L, U), permuted), 30 * n * roundoff<T>);
    EXPECT_LE(L.cwiseAbs().maxCoeff(), 1 + 4 * roundoff<T>);
  }
}

TYPED_TEST(general, is_accurate_on_lapack_types) {
  constexpr bool wide = sizeof(TypeParam) == 8;
  constexpr int n = 100;
  expect_accurate_lu<TypeParam>(MatrixXd(random(n, 1).asDiagonal()));
  expect_accurate_lu<TypeParam>(eye(n).colwise().reverse());
  for (const double condition : {2.0, wide ? 2e7 : 1e3, wide ? 4e14 : 8e5})
    expect_accurate_lu<TypeParam>(with_condition(n, condition, false));
  for (const double scale : {wide ? 1e-290 : 1e-29, wide ? 1e290 : 1e29})
    expect_accurate_lu<TypeParam>(with_condition(n, 2, false) * scale);
  for (const int k : {0, n / 2, n - 1}) {
    MatrixXd a = random(n, n);
    a.row(k).setZero();
    a.col(k).setZero();
    const auto A = up<TypeParam>(a);
    const std::string why =
        "A is singular (pivot " + std::to_string(k + 1) + " of 100 is 0)";
    EXPECT_ERROR(std::domain_error, inverse(A), "inverse: " + why);
    EXPECT_ERROR(std::domain_error, mdivide_left(A, A), why);
    EXPECT_ERROR(std::domain_error, mdivide_right(A, A), why);
    EXPECT_ERROR(std::domain_error, math::lu_gpu{A}, why);
    EXPECT_EQ(determinant(A), 0);
    EXPECT_EQ(log_determinant(A), -infinity);
  }
}

TYPED_TEST(general, pivots) {
  const auto A = up<TypeParam>(rows_of({{0, 2}, {4, 1}}));
  EXPECT_SAME(inverse(A), rows_of({{-0.125, 0.25}, {0.5, 0}}));
  EXPECT_EQ(determinant(A), -8);
  EXPECT_ERROR(std::domain_error,
               inverse(up<TypeParam>(rows_of({{1, 2}, {2, 4}}))),
               "pivot 2 of 2 is 0");
}

TYPED_TEST(general, determinants_match_eigen) {
  for (const int n : {1, 2, 3, 10, 33, 34, 70}) {
    const MatrixXd a = rounded<TypeParam>(with_condition(n, 2, false));
    const auto A = inset<TypeParam>(a);
    const double wanted = eigen_determinant(a);
    const double allowed = 20 * n * roundoff<TypeParam>;
    EXPECT_NEAR(determinant(A) / wanted, 1, allowed);
    EXPECT_NEAR(log_determinant(A), std::log(std::abs(wanted)), allowed);
    EXPECT_EQ(math::lu_gpu(A).determinant(), determinant(A));
    EXPECT_NEAR(math::lu_gpu(A).log_determinant(), log_determinant(A), allowed);
  }
}

TEST(determinant, does_not_overflow_on_the_way) {
  const MatrixXd a =
      rows_of({{1e200}, {1e200}, {-1e-200}, {1e-200}}).asDiagonal();
  EXPECT_NEAR(determinant(up(a)), -1, 1e-15);
}

TYPED_TEST(general, takes_empty_shapes_and_refuses_bad_ones) {
  using matrix = math::basic_matrix_gpu<TypeParam>;
  EXPECT_SAME(inverse(matrix()), MatrixXd());
  EXPECT_SAME(mdivide_left(matrix(), matrix(0, 2)), MatrixXd(0, 2));
  EXPECT_SAME(mdivide_right(matrix(0, 3), up<TypeParam>(S3())), MatrixXd(0, 3));
  EXPECT_SAME(math::lu_gpu(matrix()).inverse(), MatrixXd());
  EXPECT_EQ(determinant(matrix()), 1);
  EXPECT_EQ(log_determinant(matrix()), 0);
  EXPECT_ERROR(std::invalid_argument, inverse(matrix(2, 3)),
               "inverse: A is 2 x 3, but must be square");
  EXPECT_ERROR(std::invalid_argument, mdivide_left(matrix(2, 2), matrix(3, 1)),
               "mdivide_left: ");
  const matrix bad = up<TypeParam>(poisoned(random(300, 300)));
  EXPECT_ERROR(std::domain_error, inverse(bad),
               "inverse: A is not finite (A(1, 2) is NaN)");
  EXPECT_ERROR(std::domain_error, determinant(bad),
               "determinant: A is not finite");
}

}  // namespace test

#endif  // STAN_OPENCL
