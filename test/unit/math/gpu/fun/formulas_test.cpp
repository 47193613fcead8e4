#ifdef STAN_OPENCL

#include <cmath>
#include <cstdint>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(formula);

TYPED_TEST(formula, is_one_launch_over_any_views) {
  const MatrixXd a = random(67, 35);
  const MatrixXd b = random(67, 35);
  const MatrixXd row = random(1, 35);
  const auto A = inset<TypeParam>(a);
  const auto B = by_rows<TypeParam>(b);
  const auto R = up<TypeParam>(row);
  const auto f = 2 * A.array() * (1 - B.array()) / (3 + exp(-A.array())) -
                 math::rep_matrix(R, 67, 35).array() +
                 A.template triangular<Lower>().array();
  const MatrixXd wanted =
      2 * a.array() * (1 - b.array()) / (3 + (-a).array().exp()) -
      row.replicate(67, 1).array() + lower(a).array();
  math::basic_matrix_gpu<TypeParam> C;
  EXPECT_EQ(launches_of([&] { C = f; }), 1);
  EXPECT_CLOSE(C, wanted, 8);
  EXPECT_LE(launches_of([&] {
              EXPECT_NEAR(sum(f), wanted.sum(), 1000 * roundoff<TypeParam>);
            }),
            2);
  auto frame = inset<TypeParam>(b);
  EXPECT_EQ(launches_of([&] { frame = f; }), 1);
  EXPECT_CLOSE(frame, wanted, 8);
}

TYPED_TEST(formula, builds_once_whatever_its_numbers_and_sizes) {
  const auto run = [](int rows, int cols, double s) {
    const MatrixXd a = random(rows, cols);
    const auto A = up<TypeParam>(a);
    const auto f = s * A.array() - tanh(A.array() + s) * 0.5;
    const MatrixXd wanted = s * a.array() - (a.array() + s).tanh() * 0.5;
    EXPECT_CLOSE(f.matrix(), wanted, 16);
    EXPECT_NEAR(max(f), wanted.maxCoeff(), 100 * roundoff<TypeParam>);
  };
  run(9000, 7, 2);
  const std::int64_t builds = opencl_context.counters().builds;
  run(3, 500, -3);
  run(1, 1, 0);
  run(20000, 1, 1);
  run(1, 777, 0.5);
  run(300, 300, 0.25);
  EXPECT_EQ(opencl_context.counters().builds, builds);
}

TEST(formulas, compare_and_select) {
  const matrix_gpu A = up(rows_of({{-1, 0, 2, not_a_number}}));
  const auto a = A.array();
  EXPECT_SAME(matrix_gpu((a < 0) + 2 * (a <= 0) + 4 * (0 < a) + 8 * (a >= 2) +
                         16 * (a == 0) + 32 * (a != 0)),
              rows_of({{35, 18, 44, 32}}));
  EXPECT_SAME(matrix_gpu((a > -1 && a < 2) + 2 * (a < 0 || is_nan(a)) + 4 * !a),
              rows_of({{2, 5, 0, 2}}));
  EXPECT_SAME(matrix_gpu(select(a > 0, a, 7)), rows_of({{7, 7, 2, 7}}));
  EXPECT_SAME(matrix_gpu((a > 0) / (2 * (A.array() != 5))),
              rows_of({{0, 0, 0.5, 0}}));
  EXPECT_SAME(fmax(A, 1), rows_of({{1, 1, 2, 1}}));
  EXPECT_SAME(fmin(0.5, A), rows_of({{-1, 0, 0.5, 0.5}}));
  EXPECT_SAME(pow(A.head(3), 2), rows_of({{1, 0, 4}}));
}

TEST(formulas, keep_their_operands_alive) {
  const auto f = up(S3()).array() + (2 * up(S3())).array();
  const matrix_gpu other = up(L3());
  EXPECT_SAME(f.matrix(), 3 * S3());
}

TEST(formulas, may_read_their_destination_anywhere) {
  MatrixXd a = random_integers(70, 70);
  matrix_gpu A = up(a);
  A.block(0, 0, 70, 70) = A.array() - A.transpose().array();
  a = MatrixXd(a - a.transpose());
  A.block(1, 0, 69, 70) = A.block(0, 0, 69, 70).array() + 1;
  a.bottomRows(69) = MatrixXd(a.topRows(69).array() + 1);
  A.array() -= math::rep_matrix(A.row(0), 70, 70).array();
  a -= MatrixXd(a.row(0).replicate(70, 1));
  EXPECT_EQ(launches_of([&] { A.array() *= A.array(); }), 1);
  EXPECT_SAME(A, a.cwiseProduct(a));
}

TEST(formulas, of_many_operands_or_steps_are_split) {
  const MatrixXd a = random_integers(5, 300);
  const matrix_gpu A = up(a);
  auto f = A.col(0).array() * 1;
  for (int j = 1; j < 300; ++j) f = f + A.col(j).array() * j;
  const MatrixXd wanted = a.col(0) + times(a, VectorXd::LinSpaced(300, 0, 299));
  EXPECT_SAME(f.matrix(), wanted);
  EXPECT_EQ(sum(f), wanted.sum());
  auto chain = A.array() + 0;
  for (int k = 0; k < 30000; ++k) chain = chain + 1;
  EXPECT_SAME(chain.matrix(), a.array() + 30000);
  auto doubled = A.array() + 0;
  for (int k = 0; k < 60; ++k) doubled = doubled + doubled;
  EXPECT_SAME(doubled.matrix(), 0x1p60 * a);
}

TEST(formulas, refuse_shapes_before_anything_runs) {
  matrix_gpu A = up(S3());
  const auto misuse = [&] {
    EXPECT_ERROR(std::invalid_argument, A.array() + A.col(0).array(), "3 x 1");
    EXPECT_ERROR(std::invalid_argument, A.row(0) = A.array() * 2,
                 "sizes must match");
    EXPECT_ERROR(std::invalid_argument, math::rep_matrix(A.row(0), 3, 2),
                 "v is 1 x 3");
    EXPECT_ERROR(std::invalid_argument, append_row(A, A.col(0)),
                 "columns must match");
    EXPECT_ERROR(std::invalid_argument, gather_rows(A, {0, 3}), "row 3");
    EXPECT_ERROR(std::invalid_argument, weighted_crossprod(A, A), "w is 3 x 3");
    EXPECT_ERROR(std::invalid_argument, A(3, 0), "3 x 3");
    EXPECT_ERROR(std::invalid_argument, A.head(1), "vector");
  };
  EXPECT_EQ(launches_of(misuse), 0);
  EXPECT_SAME(A, S3());
}

TYPED_TEST(formula, reductions_match_the_host) {
  for (const auto& [m, n] :
       {std::pair{1, 1}, {3, 2000}, {5000, 3}, {130, 70}}) {
    const MatrixXd a = random(m, n);
    const MatrixXd b = random(m, n);
    const auto A = inset<TypeParam>(a);
    const auto B = by_rows<TypeParam>(b);
    const double u = 16 * roundoff<TypeParam>;
    const MatrixXd e = a.array().exp();
    const auto squares = b.cast<long double>().cwiseAbs2();
    EXPECT_NEAR(mean(A), a.mean(), u);
    EXPECT_EQ(min(B), b.minCoeff());
    EXPECT_EQ(max(A), a.maxCoeff());
    EXPECT_NEAR(log_sum_exp(A.array() + 800), std::log(e.sum()) + 800, 800 * u);
    EXPECT_NEAR(norm1(B) / b.lpNorm<1>(), 1, 4 * u);
    EXPECT_NEAR(norm2(B) / std::sqrt(static_cast<double>(squares.sum())), 1,
                4 * u);
    EXPECT_CLOSE(rowwise_mean(A.array() + 2), a.rowwise().mean().array() + 2,
                 16);
    EXPECT_CLOSE(colwise_mean(B.array() + 2), b.colwise().mean().array() + 2,
                 16);
    EXPECT_SAME(rowwise_min(B), b.rowwise().minCoeff());
    EXPECT_SAME(colwise_min(A), a.colwise().minCoeff());
    EXPECT_SAME(rowwise_max(A), a.rowwise().maxCoeff());
    EXPECT_SAME(colwise_max(B), b.colwise().maxCoeff());
    EXPECT_CLOSE(rowwise_log_sum_exp(A), e.rowwise().sum().array().log(), 16);
    EXPECT_CLOSE(colwise_log_sum_exp(A), e.colwise().sum().array().log(), 16);
    EXPECT_CLOSE(rows_dot_product(A, B), a.cwiseProduct(b).rowwise().sum(),
                 200);
    EXPECT_CLOSE(columns_dot_product(A, B), a.cwiseProduct(b).colwise().sum(),
                 200);
    EXPECT_CLOSE(rows_dot_self(B), squares.rowwise().sum().cast<double>(), 50);
    EXPECT_CLOSE(columns_dot_self(B), squares.colwise().sum().cast<double>(),
                 50);
  }
}

TYPED_TEST(formula, reductions_at_the_edges) {
  using limits = std::numeric_limits<TypeParam>;
  for (const int place : {0, 1234, 4999}) {
    MatrixXd a = random(5000, 1);
    a(place) = not_a_number;
    const auto A = up<TypeParam>(a);
    EXPECT_TRUE(std::isnan(min(A)) && std::isnan(max(A)) &&
                std::isnan(log_sum_exp(A)));
    EXPECT_TRUE(std::isnan(colwise_min(A)(0, 0)) &&
                std::isnan(rowwise_max(A)(place, 0)));
  }
  const auto ones = up<TypeParam>(MatrixXd::Ones(4, 4));
  EXPECT_EQ(log_sum_exp(ones.array() * -infinity), -infinity);
  EXPECT_EQ(log_sum_exp(ones.array() * infinity), infinity);
  EXPECT_NEAR(mean(ones.array() * limits::max() / 2) / limits::max(), 0.5,
              1e-6);
  EXPECT_NEAR(norm2(ones.array() * (limits::max() / 8)) / limits::max(), 0.5,
              1e-6);
  EXPECT_NEAR(norm2(ones.array() * limits::min()) / limits::min(), 4, 1e-6);
  EXPECT_EQ(min(ones.template triangular<Lower>()), 0);
  EXPECT_EQ(rowwise_mean(ones.array() * limits::max())(0, 0), limits::max());
  EXPECT_EQ(colwise_mean(ones.array() * limits::max())(0, 0), limits::max());
  const math::basic_matrix_gpu<TypeParam> none(0, 3);
  EXPECT_EQ(sum(none.array() + 1), 0);
  EXPECT_EQ(max(none), -infinity);
  EXPECT_ERROR(std::invalid_argument, mean(none), "no entries");
}

TEST(everyday, reading_printing_and_rearranging) {
  matrix_gpu A;
  A = S3();
  EXPECT_EQ(A(2, 1), 5);
  std::ostringstream ours;
  std::ostringstream eigens;
  ours << A.transpose() << A.array() * 2;
  eigens << S3() << 2 * S3();
  EXPECT_EQ(ours.str(), eigens.str());
  EXPECT_SAME((A / 3).cast<float>().cast<double>(), rounded<float>(S3() / 3));
  EXPECT_SAME(A.col(1).tail(2), rows_of({{10}, {5}}));
  A.row(2).segment(1, 2) = A.row(0).head(2);
  EXPECT_SAME(A.row(2), rows_of({{-2, 4, 2}}));
  const auto L = up(S3()).triangular<Lower>();
  EXPECT_SAME(append_row(L, L.row(0)),
              rows_of({{4, 0, 0}, {2, 10, 0}, {-2, 5, 21}, {4, 0, 0}}));
  EXPECT_SAME(append_col(matrix_gpu(3, 0), L), lower(S3()));
  EXPECT_SAME(gather_rows(L, {2, 0, 2}),
              rows_of({{-2, 5, 21}, {4, 0, 0}, {-2, 5, 21}}));
  const auto repeated = math::rep_matrix(L.col(1), 3, 3);
  const MatrixXd r = lower(S3()).col(1).replicate(1, 3);
  EXPECT_SAME(repeated, r);
  EXPECT_SAME(repeated * repeated.transpose(), times(r, r.transpose()));
}

TYPED_TEST(formula, weighted_and_quadratic_products) {
  for (const auto& [n, p] :
       {std::pair{1, 1}, {37, 130}, {20001, 5}, {3000, 100}, {700, 260}}) {
    const MatrixXd x = random_integers(n, p);
    const MatrixXd w = random_integers(n, 1);
    const MatrixXd wanted = times(x.transpose(), w.asDiagonal() * x);
    EXPECT_SAME(weighted_crossprod(up<TypeParam>(x), up<TypeParam>(w)), wanted);
    EXPECT_SAME(weighted_crossprod(inset<TypeParam>(x),
                                   inset<TypeParam>(w.transpose())),
                wanted);
    EXPECT_SAME(weighted_crossprod(by_rows<TypeParam>(x), inset<TypeParam>(w)),
                wanted);
  }
  const auto L = up<TypeParam>(rows_of({{infinity, 0}, {1, 3}}))
                     .template triangular<Lower>();
  EXPECT_EQ(down(weighted_crossprod(L, up<TypeParam>(rows_of({{1, 2}})))),
            rows_of({{infinity, 6}, {6, 18}}));
  const MatrixXd a = random_integers(9, 9);
  const MatrixXd b = random_integers(9, 4);
  const auto A = up<TypeParam>(a);
  const auto B = inset<TypeParam>(b);
  EXPECT_EQ(trace_quad_form(A, B), times(b.transpose(), times(a, b)).trace());
  EXPECT_SAME(quad_form_diag(A, B.col(0)),
              b.col(0).asDiagonal() * a * b.col(0).asDiagonal());
}

TYPED_TEST(formula, log_sum_exp_keeps_the_terms_beside_a_dominant_one) {
  using T = TypeParam;
  for (const int n : {2, 100000}) {
    MatrixXd x = MatrixXd::Constant(n, 1, -40);
    x(n / 3) = 0;
    const MatrixXd wanted = rows_of({{std::log1p((n - 1) * std::exp(-40.0))}});
    EXPECT_NEAR(log_sum_exp(up<T>(x)) / wanted(0), 1, 500 * roundoff<T>);
    EXPECT_CLOSE(colwise_log_sum_exp(up<T>(x)), wanted, 500);
    EXPECT_CLOSE(rowwise_log_sum_exp(up<T>(x.transpose())), wanted, 500);
  }
}

TYPED_TEST(formula, sums_and_means_do_not_overflow_on_the_way) {
  using T = TypeParam;
  const double most = std::numeric_limits<T>::max();
  for (const int n : {3, 7, 5000}) {
    const auto A = up<T>(MatrixXd::Constant(n, 1, -most));
    const double ulps = n == 3 ? 0 : 32;
    EXPECT_NEAR(mean(A) / most, -1, ulps * roundoff<T>);
    EXPECT_CLOSE(colwise_mean(A), rows_of({{-most}}), ulps);
    EXPECT_CLOSE(rowwise_mean(A.transpose()), rows_of({{-most}}), ulps);
    EXPECT_EQ(sum(A), -infinity);
  }
  const auto v = up<T>(rows_of({{most}, {most}, {most}, {-most}, {-most}}) / 2);
  EXPECT_NEAR(sum(2 * v) / most, 1, 4 * roundoff<T>);
  EXPECT_NEAR(sum(2 * v.array()) / most, 1, 4 * roundoff<T>);
  EXPECT_NEAR(trace(diag_matrix(2 * v)) / most, 1, 4 * roundoff<T>);
  EXPECT_NEAR(dot_product(v, up<T>(MatrixXd::Constant(5, 1, 2))) / most, 1,
              4 * roundoff<T>);
}

TEST(formulas, a_named_array_writes_to_its_matrix) {
  matrix_gpu A = up(eye(3));
  const matrix_gpu B = up(S3());
  auto a = A.array();
  a = B.array() * 3;
  EXPECT_SAME(A, 3 * S3());
  a /= 3;
  a += B.array();
  EXPECT_SAME(A, 2 * S3());
  auto first = A.col(0).array(), last = A.col(2).array();
  first = last;
  EXPECT_SAME(A.col(0), 2 * S3().col(2));

  // A formula that only starts from it leaves the matrix alone.
  A = B;
  math::array_gpu<double> total = A.array();
  total = total + B.array();
  EXPECT_SAME(total.matrix(), 2 * S3());
  EXPECT_SAME(A, S3());
}

}  // namespace test

#endif  // STAN_OPENCL
