// Element-wise functions, reductions, structure and checks.
#ifdef STAN_OPENCL

#include <stdexcept>
#include <utility>
#include <vector>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(elementwise);

const std::vector<std::pair<int, int>> shapes = {{0, 0},   {3, 0},  {1, 1},
                                                 {1, 257}, {45, 6}, {1025, 33}};

TYPED_TEST(elementwise, functions_match_eigen) {
  for (const auto& [m, n] : shapes) {
    const Eigen::ArrayXXd a = rounded<TypeParam>(random(m, n).array() + 2);
    const Eigen::ArrayXXd b = rounded<TypeParam>(random(m, n).array() - 2);
    const auto A = inset<TypeParam>(a);
    const auto B = by_rows<TypeParam>(b);
    EXPECT_CLOSE(A + B, a + b, 2);
    EXPECT_CLOSE(A - B, a - b, 2);
    EXPECT_CLOSE(-A, -a, 0);
    EXPECT_CLOSE(3 * A, 3 * a, 2);
    EXPECT_CLOSE(A / 3, a / 3, 6);
    EXPECT_CLOSE(A + 1, a + 1, 2);
    EXPECT_CLOSE(A - 4, a - 4, 2);
    EXPECT_CLOSE(4 - A, 4 - a, 2);
    EXPECT_CLOSE(elt_multiply(A, B), a * b, 2);
    EXPECT_CLOSE(elt_divide(A, B), a / b, 6);
    EXPECT_CLOSE(elt_divide(2, B), 2 / b, 6);
    EXPECT_CLOSE(exp(A), a.exp(), 8);
    EXPECT_CLOSE(log(A), a.log(), 8);
    EXPECT_CLOSE(sqrt(A), a.sqrt(), 8);
    EXPECT_CLOSE(square(A), a * a, 2);
  }
}

TYPED_TEST(elementwise, compound_assignments_write_in_place) {
  const MatrixXd a = random_integers(9, 7);
  auto A = up<TypeParam>(a);
  const auto column = A.col(2);
  A += A;
  A -= up<TypeParam>(a);
  A *= 6;
  A /= 2;
  A += 3;
  A -= 1;
  EXPECT_SAME(column, 3 * a.col(2).array() + 2);
  A.block(0, 0, 9, 2) *= up<TypeParam>(2 * eye(2));
  EXPECT_SAME(A.col(1), 6 * a.col(1).array() + 4);
  EXPECT_ERROR(std::invalid_argument, A += column, "operator+=: ");
  EXPECT_ERROR(std::invalid_argument, add(A, column),
               "add: A is 9 x 7 and B is 9 x 1, but their sizes must match");
}

TYPED_TEST(elementwise, structure_matches_eigen) {
  for (const auto& [m, n] : shapes) {
    const MatrixXd a = random_integers(m, n);
    const MatrixXd one = MatrixXd::Identity(m, n);
    const auto A = inset<TypeParam>(a);
    EXPECT_SAME(transpose(A), a.transpose());
    EXPECT_SAME(math::copy_triangular<Lower>(A), lower(a));
    EXPECT_SAME(math::copy_triangular<Upper>(A), upper(a));
    EXPECT_SAME(add_diag(A, 5), a + 5 * one);
    EXPECT_SAME(add_diag(A, A.diagonal()), a + a.cwiseProduct(one));
    EXPECT_SAME(diagonal_multiply(A, 3), a + 2 * a.cwiseProduct(one));
    EXPECT_SAME(diag_matrix(A.diagonal().transpose()),
                MatrixXd(a.diagonal().asDiagonal()));
    EXPECT_SAME(math::identity<TypeParam>(n), eye(n));
  }
}

TYPED_TEST(elementwise, reductions_are_accurate_and_repeatable) {
  for (const auto& [m, n] :
       {std::pair{0, 3}, {1, 1}, {300001, 1}, {1, 300001}, {700, 900}}) {
    const MatrixXd a = random(m, n).cwiseAbs();
    const auto A = inset<TypeParam>(a);
    const double allowed = 64 * roundoff<TypeParam> * a.sum();
    EXPECT_NEAR(sum(A), a.sum(), allowed);
    EXPECT_NEAR(sum(A.transpose()), a.sum(), allowed);
    EXPECT_NEAR(dot_self(A),
                static_cast<double>(a.cast<long double>().squaredNorm()),
                allowed);
    EXPECT_CLOSE(rowwise_sum(A), a.rowwise().sum(), 64);
    EXPECT_CLOSE(colwise_sum(A), a.colwise().sum(), 64);
    EXPECT_EQ(sum(A), sum(A));
  }
  const auto A = up<TypeParam>(S3());
  EXPECT_EQ(trace(A), 35);
  EXPECT_EQ(dot_product(A.row(0), A.col(1)), 18);
  EXPECT_ERROR(std::invalid_argument, dot_product(A, A),
               "u is 3 x 3, but must be a vector");
}

TYPED_TEST(elementwise, checks_name_the_offender) {
  MatrixXd a = min_matrix(70);
  const auto good = inset<TypeParam>(a);
  math::check_square("f", "M", good);
  math::check_symmetric("f", "M", good);
  math::check_nan("f", "M", good);
  math::check_diagonal_zeros("f", "M", good);
  math::check_matching_dims("f", "M", good, "N", good.transpose());
  a(68, 2) = 4;
  a(40, 40) = 0;
  EXPECT_ERROR(std::domain_error,
               math::check_symmetric("f", "M", up<TypeParam>(a)),
               "f: M is not symmetric (M(69, 3) is 4, but M(3, 69) is 3)");
  EXPECT_ERROR(std::domain_error,
               math::check_diagonal_zeros("f", "M", up<TypeParam>(a)),
               "pivot 41 of 70 is 0");
  a(0, 0) = infinity;
  math::check_nan("f", "M",
                  up<TypeParam>(poisoned(a)).template triangular<Lower>());
  EXPECT_ERROR(std::domain_error,
               math::check_nan("f", "M", up<TypeParam>(poisoned(a))),
               "f: M has a NaN, at M(1, 2)");
  EXPECT_ERROR(std::invalid_argument, math::check_square("f", "M", good.col(0)),
               "f: M is 70 x 1, but must be square");
  EXPECT_ERROR(std::invalid_argument,
               math::check_matching_dims("f", "M", good, "N", good.row(0)),
               "f: M is 70 x 70 and N is 1 x 70");
}

TEST(check_symmetric, ignores_scale) {
  for (const double scale : {1e-290, 1.0, 1e290}) {
    MatrixXd a = S3() * scale;
    a(0, 1) += 21e-9 * scale;
    math::check_symmetric("f", "M", up(a));
    a(0, 1) += 21e-8 * scale;
    EXPECT_ERROR(std::domain_error, math::check_symmetric("f", "M", up(a)),
                 "not symmetric");
  }
}

}  // namespace test

#endif  // STAN_OPENCL
