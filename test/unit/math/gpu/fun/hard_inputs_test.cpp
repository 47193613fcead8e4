// Ordinary inputs on which a careless library gives wrong numbers and no error.
#ifdef STAN_OPENCL

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>
#include <vector>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(hard_inputs);

/** `wide` in double, and `narrow` in float. */
template <typename T>
constexpr double by_precision(double wide, double narrow) {
  return sizeof(T) == 8 ? wide : narrow;
}

TYPED_TEST(hard_inputs, singular_but_for_rounding) {
  using T = TypeParam;
  const auto y = up<T>(rows_of({{1}, {1}}));
  int hidden = 0;
  for (const double c : {2.0, 3.0, 5.0, 7.0, 0.1, 2e-20, 2e20}) {
    const auto S = up<T>(MatrixXd::Constant(2, 2, c));
    EXPECT_THROW(multi_normal_lpdf(y, y, S), std::domain_error);
    EXPECT_THROW(multi_normal_lpdf_gradient(y, y, S), std::domain_error);
    EXPECT_THROW(mdivide_left_spd(S, y), std::domain_error);
    EXPECT_THROW(inverse_spd(S), std::domain_error);
    if (throws<std::domain_error>([&] { inverse_spd(S); },
                                  "pivot 2 of 2 is within rounding of 0")) {
      EXPECT_GT(down(cholesky_decompose(S))(1, 1), 0);  // LAPACK's rule
      ++hidden;
    }
  }
  EXPECT_GT(hidden, 0);

  const auto A = up<T>(rows_of({{2, 3, 5}, {7, 11, 18}, {1, 4, 5}}));
  EXPECT_ERROR(std::domain_error, inverse(A), "inverse: A is singular");
  EXPECT_ERROR(std::domain_error, mdivide_left(A, A), "singular");
  EXPECT_ERROR(std::domain_error, mdivide_right(A, A), "singular");
  EXPECT_NEAR(determinant(A), 0, 1000 * roundoff<T>);

  const double far = by_precision<T>(1e30, 1e15);
  const MatrixXd D = rounded<T>(rows_of({{1 / far}, {far}})).asDiagonal();
  EXPECT_CLOSE(inverse(up<T>(D)) * up<T>(D), eye(2), 4);
  EXPECT_CLOSE(inverse_spd(up<T>(D)) * up<T>(D), eye(2), 8);
}

TYPED_TEST(hard_inputs, asymmetry_is_judged_beside_its_own_row_and_column) {
  std::vector<MatrixXd> refused = {
      rows_of({{1e9, 0, 0}, {0, 1, 0.9}, {0, -0.9, 1}}),
      rows_of({{1, 0, 0}, {0, 1e-3, 9e-4}, {0, 8e-4, 1e-3}}) * 1e-6,
      1e-14 * rows_of({{1, 0.5}, {0.2, 1}})};
  if (sizeof(TypeParam) == 8)
    refused.push_back(rows_of({{1, 0.5}, {0.500001, 1}}));
  for (const MatrixXd& a : refused) {
    MatrixXd large = eye(100) * a(1, 1);
    large.block(62, 62, a.rows(), a.cols()) = a;
    EXPECT_ERROR(std::domain_error, cholesky_decompose(up<TypeParam>(a)),
                 "not symmetric");
    EXPECT_ERROR(std::domain_error, inverse_spd(up<TypeParam>(large)),
                 "not symmetric");
    EXPECT_ERROR(std::domain_error,
                 math::offload::inverse_spd(a.cast<TypeParam>()),
                 "not symmetric");
  }
  const double u = roundoff<TypeParam>;
  for (const MatrixXd& a : {rows_of({{0, 1}, {1 + 2 * u, 0}}),
                            rows_of({{1, 0, 0}, {0, 0, u}, {0, -u, 0}})})
    EXPECT_NO_THROW(math::check_symmetric("f", "A", up<TypeParam>(a)));
}

TEST(posterior_covariance, is_symmetric_though_it_is_all_cancellation) {
  const cov::function k = cov::exp_quad(1, 1);
  const matrix_gpu x(VectorXd::LinSpaced(30, 0, 5));
  const matrix_gpu x_new(VectorXd::LinSpaced(4, 1, 4));
  const matrix_gpu cross = covariance(k, x, x_new);
  for (const double sigma : {1e-3, 1e-4, 1e-5}) {
    const matrix_gpu K = add_diag(covariance(k, x), sigma * sigma);
    const matrix_gpu P =
        covariance(k, x_new) - cross.transpose() * mdivide_left_spd(K, cross);
    const MatrixXd p = down(P);
    ASSERT_NE(p, p.transpose());
    EXPECT_CLOSE(cholesky_decompose(P), eigen_cholesky(p), 100);
    EXPECT_LT(distance(math::offload::cholesky_decompose(p), eigen_cholesky(p)),
              1e-14);
  }
}

TYPED_TEST(hard_inputs, the_wrong_triangle_is_refused) {
  const auto S = up<TypeParam>(S3());
  const math::llt_gpu f(S);
  const auto v = S.col(0);
  for (const auto& U : {f.matrixU(), S.template triangular<Upper>()}) {
    const auto expect_refused = [](auto call) {
      EXPECT_TRUE(
          throws<std::invalid_argument>(call, "triangular. Transpose it"));
    };
    expect_refused([&] { chol2inv(U); });
    expect_refused([&] { multi_normal_cholesky_lpdf(v, v, U); });
    expect_refused([&] { mdivide_left_tri_low(U, v); });
    expect_refused([&] { mdivide_right_tri_low(S, U); });
    expect_refused([&] { lower_triangular_inverse(U); });
    expect_refused([&] { math::mdivide_left_tri<Upper>(U.transpose(), v); });
    expect_refused([&] { cholesky_decompose_adjoint(U, S); });
    expect_refused([&] { chol2inv_adjoint(U, S, S); });
    expect_refused([&] { lower_triangular_inverse_adjoint(U, S); });
    expect_refused([&] { mdivide_left_tri_low_adjoint(U, S, S); });
  }
  EXPECT_SAME(chol2inv(f.matrixU().block(0, 0, 1, 1)), eye(1) / 4);
}

TEST(long_sums, keep_their_digits_in_float) {
  const auto X = up<float>(MatrixXd::Constant(1000000, 2, 0.1));
  EXPECT_CLOSE(crossprod(X), MatrixXd::Constant(2, 2, 1e4),
               1e-5 / roundoff<float>);
  EXPECT_CLOSE(X.transpose() * X, MatrixXd::Constant(2, 2, 1e4),
               1e-5 / roundoff<float>);
  EXPECT_CLOSE(X.transpose() * X.col(0), MatrixXd::Constant(2, 1, 1e4),
               1e-5 / roundoff<float>);
  EXPECT_NEAR(dot_self(X), 2e4, 0.2);
  const matrix_gpu_f ones = matrix_gpu_f(40000000, 2) + 1;
  EXPECT_SAME(crossprod(ones), MatrixXd::Constant(2, 2, 4e7));
  EXPECT_EQ(sum(ones), 8e7);
}

TYPED_TEST(hard_inputs, long_products_of_positive_terms_meet_the_bound) {
  for (const auto& [m, k] : {std::pair{3, 1000000}, {70, 20000}}) {
    const MatrixXd a = rounded<TypeParam>(random(m, k).cwiseAbs() / 3);
    const MatrixXd b = rounded<TypeParam>(random(k, 3).cwiseAbs() / 7);
    const MatrixXd exact =
        (a.cast<long double>().lazyProduct(b.cast<long double>()))
            .cast<double>();
    const MatrixXd c = down(up<TypeParam>(a) * up<TypeParam>(b));
    EXPECT_LT((c - exact).cwiseQuotient(exact).cwiseAbs().maxCoeff() /
                  (2 * roundoff<TypeParam>),
              16);
  }
  MatrixXd a = MatrixXd::Ones(2, 5000);
  a(0, 77) = infinity;
  EXPECT_EQ(down(tcrossprod(up<TypeParam>(a))),
            rows_of({{infinity, infinity}, {infinity, 5000}}));
}

TYPED_TEST(hard_inputs, an_elimination_that_overflows_is_scaled) {
  using T = TypeParam;
  const double huge = rounded<T>(eye(1) * by_precision<T>(1e308, 3e38))(0);
  const MatrixXd a = huge * rows_of({{1, 1}, {-1, 1}});
  const auto A = up<T>(a);
  EXPECT_NEAR(log_determinant(A) / (std::log(2) + 2 * std::log(huge)), 1,
              4 * roundoff<T>);
  EXPECT_EQ(determinant(A), infinity);
  EXPECT_CLOSE(mdivide_left(A, A), eye(2), 4);
  EXPECT_CLOSE(mdivide_right(A / 4, A), eye(2) / 4, 32);
  EXPECT_LT(distance(math::offload::mdivide_left(a.cast<T>(), a.cast<T>())
                         .template cast<double>(),
                     eye(2)),
            4 * roundoff<T>);
  EXPECT_ERROR(std::domain_error, math::lu_gpu{A}, "the factors of A overflow");
}

TYPED_TEST(hard_inputs, a_quadratic_form_that_overflows_gives_minus_infinity) {
  using T = TypeParam;
  const auto y =
      up<T>(by_precision<T>(1e300, 1e37) * rows_of({{1}, {1}, {-1}}));
  const auto S = up<T>(by_precision<T>(1e-100, 1e-20) * S3());
  EXPECT_EQ(multi_normal_lpdf(y, -y, S), -infinity);
  EXPECT_EQ(multi_normal_cholesky_lpdf(y, -y, cholesky_decompose(S)),
            -infinity);
  EXPECT_EQ(multi_normal_lpdf_gradient(y, -y, S).value, -infinity);
}

/** L \ b alone, and inside larger solves with one and with several columns. */
void expect_solution(const MatrixXd& l, const MatrixXd& b, const MatrixXd& x) {
  const auto k = l.rows();
  for (const int n : {0, 100}) {
    MatrixXd large = eye(n + k);
    large.bottomRightCorner(k, k) = l;
    for (const int count : {1, 3}) {
      MatrixXd rhs = MatrixXd::Zero(n + k, count);
      rhs.bottomRows(k) = b.replicate(1, count);
      const MatrixXd forward = down(mdivide_left_tri_low(up(large), up(rhs)));
      const MatrixXd backward =
          down(math::mdivide_left_tri<Upper>(up(large.reverse()),
                                             up(rhs.reverse())))
              .reverse();
      const MatrixXd host = math::offload::mdivide_left_tri_low(large, rhs);
      for (int i = 0; i < k; ++i) {
        for (const MatrixXd& found : {forward, backward, host}) {
          EXPECT_DOUBLE_EQ(found(n + i, count - 1), x(i)) << l << "\n"
                                                          << n << " " << count;
          EXPECT_TRUE(found.topRows(n).isZero(0));
        }
      }
    }
  }
}

TEST(triangular_solve, takes_any_scales) {
  const auto one = [](double value) { return MatrixXd(eye(1) * value); };
  expect_solution(one(0x1p-1030), one(0x1p-1030), one(1));
  expect_solution(one(2), one(infinity), one(infinity));
  expect_solution(one(1e-200), one(1e200), one(infinity));
  expect_solution(one(1.5e308), one(1.5e308), one(1));
  expect_solution(rows_of({{1, 0}, {1e200, 1e-200}}), rows_of({{0}, {1e-200}}),
                  rows_of({{0}, {1}}));
  expect_solution(rows_of({{1, 0}, {1e-200, 1e200}}), rows_of({{1e200}, {0}}),
                  rows_of({{1e200}, {-1e-200}}));
  const matrix_gpu tiny = up(S3() * 0x1p-1040);
  EXPECT_CLOSE(mdivide_left(tiny, tiny), eye(3), 0x1p18);
  EXPECT_SAME(math::llt_gpu(tiny).solve(tiny), eye(3));
}

TYPED_TEST(hard_inputs, views_reach_the_end_of_their_buffer) {
  const MatrixXd a = random(64, 50);
  auto A = up<TypeParam>(a);
  EXPECT_SAME(A.diagonal().transpose(), a.diagonal().transpose());
  A.diagonal().transpose() = a.row(3);
  EXPECT_SAME(A.diagonal(), a.row(3).transpose());
}

TYPED_TEST(hard_inputs, the_zeros_of_a_view_are_no_terms_of_a_product) {
  for (const int n : {2, 40, 150}) {
    const int k = n / 2;
    const auto L =
        up<TypeParam>(MatrixXd::Ones(n, n)).template triangular<Lower>();
    MatrixXd b = MatrixXd::Ones(n, 3);
    b(k, 1) = infinity;
    MatrixXd c = VectorXd::LinSpaced(n, 1, n).replicate(1, 3);
    c.col(1).tail(n - k).setConstant(infinity);
    const auto B = up<TypeParam>(b);
    EXPECT_EQ(down(L * B), c);
    EXPECT_EQ(down(L * B.col(1)), c.col(1));
    EXPECT_EQ(down(B.transpose() * L.transpose()), c.transpose());
    EXPECT_EQ(down(multiply_adjoint(L.transpose(), B, B).second), c);
    EXPECT_EQ(dot_product(B.col(1), L.row(k - 1)), k);
    EXPECT_EQ(down(diag_post_multiply(L, B.col(1)))(0, k), 0);
    MatrixXd l = MatrixXd::Ones(n, n);
    l(n - 1, k) = infinity;
    EXPECT_EQ(down(tcrossprod(up<TypeParam>(l).template triangular<Lower>()))(
                  n - 1, 0),
              1);
  }
}

TYPED_TEST(hard_inputs, swapping_blocks_exchanges_their_entries) {
  MatrixXd a = random_integers(5, 4);
  auto A = up<TypeParam>(a);
  auto top = A.row(0);
  auto bottom = A.row(4);
  std::swap(top, bottom);
  a.row(0).swap(a.row(4));
  swap(A.col(0), A.col(1));
  a.col(0).swap(a.col(1));
  EXPECT_SAME(A, a);
  EXPECT_ERROR(std::invalid_argument, A.row(0).swap(A.col(0)), "swap: ");
  auto B = up<TypeParam>(eye(2));
  std::swap(A, B);
  EXPECT_SAME(B, a);
  swap(A, B);
  EXPECT_SAME(A, a);
}

TYPED_TEST(hard_inputs, rcond_is_near_the_true_value_at_any_scale) {
  using T = TypeParam;
  const auto norm = [](const MatrixXd& M) {
    return M.cwiseAbs().colwise().sum().maxCoeff();
  };
  for (const int n : {1, 2, 90}) {
    for (const double condition : {2.0, by_precision<T>(1e10, 1e4)}) {
      const MatrixXd s = with_condition(n, condition, true);
      const MatrixXd a = with_condition(n, condition, false);
      for (const double scale : {1.0, by_precision<T>(1e-290, 1e-29),
                                 by_precision<T>(1e290, 1e29)}) {
        EXPECT_NEAR(std::log10(math::llt_gpu(up<T>(s * scale)).rcond() *
                               norm(s) * norm(eigen_inverse(s))),
                    0, 0.5);
        EXPECT_NEAR(std::log10(math::lu_gpu(up<T>(a * scale)).rcond() *
                               norm(a) * norm(eigen_inverse(a))),
                    0, 0.5);
      }
    }
  }
  EXPECT_EQ(math::llt_gpu(math::basic_matrix_gpu<T>()).rcond(), 1);
}

}  // namespace test

#endif  // STAN_OPENCL
