#ifdef STAN_OPENCL

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <new>
#include <stdexcept>
#include <system_error>
#include <tuple>
#include <vector>

#include "test/support/device.hpp"

namespace test {

using items = std::vector<MatrixXd>;
using math::batch_gpu;

PRECISION_SUITE(batch);

items make(int count, const std::function<MatrixXd()>& item) {
  items all(count);
  std::generate(all.begin(), all.end(), item);
  return all;
}

template <typename T>
items spd_items(int count, int n) {
  return make(count, [&] { return rounded<T>(random_spd(n)); });
}

items random_items(int count, int rows, int cols) {
  return make(count, [&] { return random(rows, cols); });
}

TYPED_TEST(batch, holds_items_by_value) {
  using T = TypeParam;
  const items a = random_items(4, 3, 2);
  batch_gpu<T> A(a);
  EXPECT_EQ(std::tuple(A.count(), A.rows(), A.cols()), std::tuple(4, 3, 2));
  const batch_gpu<T> copy = A;
  A[1] = A[3];
  A.matrix().col(0) = 2 * A.matrix().col(0).array();
  EXPECT_SAME(A[1], a[3]);
  EXPECT_SAME(A[0].col(0), 2 * a[0].col(0));
  const auto back = from_batch_gpu(copy);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(back[i].template cast<double>(), a[i]);
  EXPECT_SAME(batch_gpu<T>(copy.matrix(), 2)[1].col(2), a[3].col(0));
  EXPECT_SAME(batch_gpu<T>(2, 3, 1)[1], MatrixXd::Zero(3, 1));
  EXPECT_CLOSE(sum_items(copy), a[0] + a[1] + a[2] + a[3], 4);
}

TYPED_TEST(batch, is_accurate_at_every_order) {
  using T = TypeParam;
  constexpr double u = roundoff<T>;
  for (const int n : {1, 2, 3, 7, 8, 9, 16, 17, 31, 32, 33, 64, 65, 130, 290}) {
    SCOPED_TRACE(n);
    const int count = n < 40 ? 19 : 2;
    const items s = spd_items<T>(count, n);
    const items a = random_items(count, n, n);
    const items b = random_items(count, n, n % 2 == 0 ? 1 : 19);
    const batch_gpu<T> S(s), A(a), B(b);
    const auto L = cholesky_decompose(S);
    const auto S_inverse = inverse_spd(S), A_inverse = inverse(A);
    const auto X = mdivide_left_spd(S, B), Y = mdivide_left(A, B),
               Z = mdivide_left_tri_low(L, B);
    const auto P = A * B, G = crossprod(A);
    const MatrixXd logs = down(log_determinant(A)),
                   spd_logs = down(log_determinant_spd(S));
    for (int i = 0; i < count; ++i) {
      const MatrixXd l = down(L[i]);
      EXPECT_EQ(l, lower(l));
      EXPECT_LT(factor_ratio(l, l.transpose(), s[i], u), 30);
      EXPECT_LT(inverse_ratio(s[i], down(S_inverse[i]), u), 30);
      EXPECT_SAME(S_inverse[i], down(S_inverse[i]).transpose());
      EXPECT_LT(inverse_ratio(a[i], down(A_inverse[i]), u), 30);
      EXPECT_LT(solve_ratio(s[i], down(X[i]), b[i], u), 30);
      EXPECT_LT(solve_ratio(a[i], down(Y[i]), b[i], u), 30);
      EXPECT_LT(solve_ratio(l, down(Z[i]), b[i], u), 30);
      EXPECT_LT(product_ratio(a[i], b[i], down(P[i]), u), 30);
      EXPECT_LT(product_ratio(a[i].transpose(), a[i], down(G[i]), u), 30);
      EXPECT_SAME(G[i], down(G[i]).transpose());
      EXPECT_NEAR(logs(i), log_determinant(A[i]), 2000 * n * u);
      EXPECT_NEAR(spd_logs(i), log_determinant_spd(S[i]), 100 * n * u);
    }
  }
}

TYPED_TEST(batch, is_accurate_with_items_enough_to_fill_the_device) {
  using T = TypeParam;
  const int n = 70,
            count = 16 * static_cast<int>(device().info.compute_units) + 1;
  const MatrixXd s = rounded<T>(random_spd(n)), b = random(n, 3);
  batch_gpu<T> S(items(count, min_matrix(n)));
  S[count - 1] = up<T>(s);
  const math::batch_llt_gpu f(S);
  EXPECT_SAME(f.matrixL()[count - 2], lower(MatrixXd::Ones(n, n)));
  const MatrixXd l = down(f.matrixL()[count - 1]);
  EXPECT_LT(factor_ratio(l, l.transpose(), s, roundoff<T>), 30);
  EXPECT_LT(solve_ratio(s, down(f.solve(up<T>(b))[count - 1]), b, roundoff<T>),
            30);
}

TYPED_TEST(batch, takes_a_long_inner_dimension) {
  const items a = random_items(3, 2000, 5), b = random_items(3, 2000, 1);
  const batch_gpu<TypeParam> A(a), B(b);
  EXPECT_CLOSE(crossprod(A)[2], down(crossprod(A[2])), 8);
  EXPECT_CLOSE((transpose(A) * B)[2], down(A[2].transpose() * B[2]), 30);
}

TYPED_TEST(batch, shares_a_plain_operand) {
  using T = TypeParam;
  for (const int n : {5, 40}) {
    const items s = spd_items<T>(3, n);
    const batch_gpu<T> S(s);
    const MatrixXd m = rounded<T>(random_spd(n));
    const auto M = inset<T>(m);
    const double ulps = 100 * n;
    EXPECT_CLOSE((S + M)[2], s[2] + m, 1);
    EXPECT_CLOSE((M - S)[2], m - s[2], 1);
    EXPECT_SAME((2 * S)[1], 2 * s[1]);
    EXPECT_CLOSE((S * M.template triangular<Lower>())[2], times(s[2], lower(m)),
                 ulps);
    EXPECT_CLOSE((M * S)[2], times(m, s[2]), ulps);
    for (const auto& X : {mdivide_left(S, M), mdivide_left_spd(S, M),
                          math::batch_llt_gpu(S).solve(M)})
      EXPECT_CLOSE(X[2], times(eigen_inverse(s[2]), m), ulps);
    for (const auto& X : {mdivide_left(M, S), mdivide_left_spd(M, S)})
      EXPECT_CLOSE(X[2], times(eigen_inverse(m), s[2]), ulps);
    EXPECT_CLOSE(mdivide_left_tri_low(S, M)[2],
                 times(eigen_inverse(lower(s[2])), m), ulps);
    EXPECT_CLOSE(mdivide_left_tri_low(M, S)[2],
                 times(eigen_inverse(lower(m)), s[2]), ulps);
  }
}

TYPED_TEST(batch, takes_empty_shapes) {
  using T = TypeParam;
  for (const auto& [count, n, k] :
       {std::tuple(0, 3, 2), {4, 0, 2}, {4, 3, 0}}) {
    batch_gpu<T> A(count, n, n);
    for (int i = 0; i < count; ++i) A[i] = up<T>(eye(n));
    const batch_gpu<T> B(count, n, k), y(count, n, 1);
    const auto I = up<T>(eye(n));
    for (const auto& X :
         {A * B, I * B, B + B, mdivide_left(A, B), mdivide_left(I, B),
          mdivide_left_spd(A, B), mdivide_left_tri_low(A, B),
          math::batch_llt_gpu(A, std::nothrow).solve(B),
          mdivide_left_adjoint(A, B, B).second})
      EXPECT_EQ(std::tuple(X.count(), X.rows(), X.cols()),
                std::tuple(count, n, k));
    for (const auto& X :
         {cholesky_decompose(A), inverse(A), inverse_spd(A), tcrossprod(B),
          B * transpose(B), cholesky_decompose_adjoint(A, A),
          multi_normal_lpdf_gradient(y, y, A).d_Sigma})
      EXPECT_EQ(std::tuple(X.count(), X.rows(), X.cols()),
                std::tuple(count, n, n));
    EXPECT_EQ(down(log_determinant(A)), MatrixXd::Zero(count, 1));
    EXPECT_EQ(down(log_determinant_spd(A)), MatrixXd::Zero(count, 1));
    EXPECT_EQ(from_batch_gpu(B).size(), count);
  }
}

TYPED_TEST(batch, launches_do_not_grow_with_the_count) {
  for (const int n : {4, 40}) {
    const auto launches = [&](int count) {
      const batch_gpu<TypeParam> A(items(count, min_matrix(n))), y(count, n, 1);
      return launches_of([&] {
        mdivide_left(inverse_spd(A), inverse(A) * A);
        log_determinant(A);
        multi_normal_lpdf(y, y, A);
      });
    };
    EXPECT_EQ(launches(1), launches(n == 4 ? 20000 : 100));
  }
}

TYPED_TEST(batch, a_failed_item_leaves_the_others_right) {
  using T = TypeParam;
  for (const int n : {6, 45}) {
    items s(7, min_matrix(n));
    s[1](n - 2, n - 2) -= 3;
    s[3](1, 4) = not_a_number;
    s[4](3, 0) += 1;
    s[5](0, 0) = infinity;
    const batch_gpu<T> S(s);
    const math::batch_llt_gpu f(S, std::nothrow);
    EXPECT_EQ(f.info(),
              (Eigen::VectorXi(7) << 0, n - 1, 0, 5, 4, 1, 0).finished());
    const auto X = f.solve(S[0]), inverses = f.inverse();
    const MatrixXd logs = down(f.log_determinant());
    for (int i = 0; i < 7; ++i) {
      if (f.info()(i) == 0) {
        EXPECT_SAME(f.matrixL()[i], lower(MatrixXd::Ones(n, n)));
        EXPECT_SAME(X[i], eye(n));
        EXPECT_EQ(logs(i), 0);
      } else {
        EXPECT_TRUE(down(X[i]).array().isNaN().all() &&
                    down(inverses[i]).array().isNaN().all() &&
                    std::isnan(logs(i)));
      }
    }
    EXPECT_ERROR(
        std::domain_error, cholesky_decompose(S),
        detail::text(
            "cholesky_decompose: A[1] is not positive definite (pivot ", n - 1,
            " of ", n, " is -2)"));
  }
}

TYPED_TEST(batch, errors_name_the_item) {
  using T = TypeParam;
  const auto with = [](const MatrixXd& bad) {
    return batch_gpu<T>(items{eye(2), eye(2), bad, bad});
  };
  const auto good = with(eye(2));
  const auto not_finite = with(rows_of({{1, 0}, {infinity, 1}}));
  const auto singular = with(rows_of({{1, 1}, {1, 1}}));
  const auto nearly = with(rows_of({{1, 1}, {1, 1 + 2 * roundoff<T>}}));
  using error = std::domain_error;
  EXPECT_ERROR(error, inverse(not_finite), "A[2](2, 1) is inf");
  EXPECT_ERROR(error, log_determinant(not_finite), "A[2](2, 1) is inf");
  EXPECT_ERROR(error, inverse_spd(not_finite), "A[2](2, 1) is inf");
  EXPECT_ERROR(error, mdivide_left_tri_low(not_finite, good),
               "A[2](2, 1) is inf");
  EXPECT_ERROR(error, log_determinant_spd(with(rows_of({{1, 0.5}, {0, 1}}))),
               "A[2] is not symmetric");
  EXPECT_ERROR(error, mdivide_left(singular, good),
               "A[2] is singular (pivot 2 of 2 is 0)");
  EXPECT_ERROR(error, inverse(nearly),
               "A[2] is singular to working precision (pivot 2");
  EXPECT_ERROR(error, mdivide_left_spd(nearly, good),
               "A[2] is singular to working precision (pivot 2");
  EXPECT_ERROR(error,
               mdivide_left_tri_low(with(rows_of({{1, 1}, {1, 0}})), good),
               "A[2] is singular, with a zero");
  const batch_gpu<T> y(not_finite.matrix(), 8);
  EXPECT_ERROR(error, multi_normal_lpdf(y, y[0], good[0]), "y[4](2, 1) is inf");
  EXPECT_EQ(log_determinant(singular)(2), -infinity);
  EXPECT_EQ(log_determinant(with(MatrixXd::Zero(2, 2)))(2), -infinity);

  using wrong = std::invalid_argument;
  EXPECT_ERROR(wrong, batch_gpu<T>(items{eye(2), eye(3)}), "item 1 is 3 x 3");
  EXPECT_ERROR(wrong, good * batch_gpu<T>(3, 2, 2), "4 and 3 items");
  EXPECT_ERROR(wrong, good + batch_gpu<T>(4, 2, 3), "sizes must match");
  EXPECT_ERROR(wrong, inverse(y), "must be square");
  EXPECT_ERROR(wrong, good[4], "no item 4");
  EXPECT_ERROR(wrong, batch_gpu<T>(-1, 2, 2), "negative");
  EXPECT_ERROR(wrong, batch_gpu<T>(good.matrix(), 3),
               "8 columns do not make 3 items");
  EXPECT_ERROR(std::system_error, batch_gpu<T>(std::int64_t{1} << 62, 4, 4),
               "past the limit");
}

TYPED_TEST(batch, survives_an_elimination_that_overflows) {
  using T = TypeParam;
  const double big = std::numeric_limits<T>::max() / 1.5;
  const MatrixXd a = rows_of({{1, 1}, {-1, 1}});
  const batch_gpu<T> A(items{a, big * a});
  EXPECT_CLOSE(mdivide_left(A, A)[1], eye(2), 4);
  EXPECT_CLOSE(log_determinant(A),
               rows_of({{std::log(2)}, {std::log(2) + 2 * std::log(big)}}), 8);
}

TYPED_TEST(batch, adjoints_are_those_of_each_item) {
  using T = TypeParam;
  for (const int n : {4, 37}) {
    const double ulps = 200 * n;
    const batch_gpu<T> S(spd_items<T>(3, n)), G(random_items(3, n, n));
    const batch_gpu<T> X(random_items(3, n, 2)), X_adj(random_items(3, n, 2));
    const auto L = cholesky_decompose(S), A = L + S;
    const auto adj = up<T>(rows_of({{1}, {2}, {-3}}));
    const auto expect_item = [&](const auto& all, const auto& one) {
      EXPECT_CLOSE(all.first[2], down(one.first), ulps);
      EXPECT_CLOSE(all.second[2], down(one.second), ulps);
    };
    EXPECT_CLOSE(cholesky_decompose_adjoint(L, G)[2],
                 down(cholesky_decompose_adjoint(L[2], G[2])), ulps);
    expect_item(mdivide_left_adjoint(A, X, X_adj),
                mdivide_left_adjoint(A[2], X[2], X_adj[2]));
    expect_item(mdivide_left_spd_adjoint(S, X, X_adj),
                mdivide_left_spd_adjoint(S[2], X[2], X_adj[2]));
    expect_item(mdivide_left_spd_adjoint(math::batch_llt_gpu(S), X, X_adj),
                mdivide_left_spd_adjoint(S[2], X[2], X_adj[2]));
    expect_item(mdivide_left_tri_low_adjoint(L, X, X_adj),
                mdivide_left_tri_low_adjoint(L[2], X[2], X_adj[2]));
    EXPECT_CLOSE(log_determinant_adjoint(A, adj)[2],
                 down(log_determinant_adjoint(A[2], -3)), ulps);
    EXPECT_CLOSE(log_determinant_spd_adjoint(S, adj)[2],
                 down(log_determinant_spd_adjoint(S[2], -3)), ulps);
    EXPECT_CLOSE(log_determinant_spd_adjoint(S)[1], down(inverse_spd(S[1])),
                 ulps);
    const batch_gpu<T> copies = batch_gpu<T>(3, n, n) + A[0];
    EXPECT_CLOSE(mdivide_left_adjoint(A[0], X, X_adj).first,
                 down(sum_items(mdivide_left_adjoint(copies, X, X_adj).first)),
                 ulps);
  }
}

TYPED_TEST(batch, densities_are_those_of_each_item) {
  using T = TypeParam;
  for (const int n : {1, 4, 37}) {
    const double ulps = 200 * n;
    const batch_gpu<T> S(spd_items<T>(3, n)), y(random_items(3, n, 1)),
        mu(random_items(3, 1, n));
    const auto each = multi_normal_lpdf_gradient(y, mu, S);
    const auto shared = multi_normal_lpdf_gradient(y, mu[0], S[0]);
    EXPECT_SAME(multi_normal_lpdf(y, mu, S), down(each.value));
    MatrixXd d_mu = MatrixXd::Zero(n, 1), d_Sigma = MatrixXd::Zero(n, n);
    for (int i = 0; i < 3; ++i) {
      auto one = multi_normal_lpdf_gradient(y[i], mu[i], S[i]);
      EXPECT_NEAR(each.value(i), one.value, ulps * roundoff<T>);
      EXPECT_CLOSE(each.d_y[i], down(one.d_y), ulps);
      EXPECT_CLOSE(each.d_mu[i], down(one.d_mu), ulps);
      EXPECT_CLOSE(each.d_Sigma[i], down(one.d_Sigma), ulps);
      one = multi_normal_lpdf_gradient(y[i], mu[0], S[0]);
      EXPECT_NEAR(shared.value(i), one.value, ulps * roundoff<T>);
      d_mu += down(one.d_mu);
      d_Sigma += down(one.d_Sigma);
    }
    EXPECT_CLOSE(shared.d_mu, d_mu, ulps);
    EXPECT_CLOSE(shared.d_Sigma, d_Sigma, ulps);
  }
}

}  // namespace test

#endif  // STAN_OPENCL
