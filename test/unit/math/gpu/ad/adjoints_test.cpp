#ifdef STAN_OPENCL

#include <functional>
#include <stdexcept>
#include <tuple>
#include <type_traits>

#include "test/support/device.hpp"

namespace test {

using unary = std::function<matrix_gpu(const matrix_gpu&)>;

/** That `adjoint` is the gradient of sum(weights .* f(A)). */
void expect_gradient(const matrix_gpu& adjoint, const unary& f,
                     const MatrixXd& a, const MatrixXd& weights,
                     bool symmetric = false) {
  const auto objective = [&](const MatrixXd& x) {
    return down(f(up(x))).cwiseProduct(weights).sum();
  };
  EXPECT_LT(distance(down(adjoint), finite_difference(objective, a, symmetric)),
            1e-7);
  if (symmetric) {
    EXPECT_SAME(adjoint, down(adjoint).transpose());
  }
}

class adjoint : public ::testing::Test {
 protected:
  const MatrixXd s = random_spd(5);
  const MatrixXd a = s + random(5, 5);
  const MatrixXd b = random(5, 3);
  const MatrixXd w = random(5, 5);
  const MatrixXd v = random(5, 3);
  const matrix_gpu S{s};
  const matrix_gpu A{a};
  const matrix_gpu B{b};
  const matrix_gpu W{w};
  const matrix_gpu V{v};
};

#define OF(expression) \
  [&](const matrix_gpu& X) { return matrix_gpu(expression); }

TEST_F(adjoint, of_products) {
  const auto [A_adj, B_adj] = multiply_adjoint(A, B, V);
  expect_gradient(A_adj, OF(X * B), a, v);
  expect_gradient(B_adj, OF(A * X), b, v);
  expect_gradient(multiply_transpose_adjoint(B, W), OF(multiply_transpose(X)),
                  b, w);
  EXPECT_ERROR(std::invalid_argument, multiply_adjoint(A, B, W),
               "multiply_adjoint: C_adj is 5 x 5, but A B is 5 x 3");
}

TEST_F(adjoint, of_factors_and_inverses) {
  const matrix_gpu L = cholesky_decompose(S);
  expect_gradient(
      cholesky_decompose_adjoint(up(poisoned(down(L))), up(poisoned(w))),
      OF(cholesky_decompose(X)), s, w, true);
  expect_gradient(inverse_adjoint(inverse(A), W), OF(inverse(X)), a, w);
  expect_gradient(inverse_spd_adjoint(inverse_spd(S), W), OF(inverse_spd(X)), s,
                  w, true);
  expect_gradient(
      lower_triangular_inverse_adjoint(lower_triangular_inverse(A), W),
      OF(lower_triangular_inverse(X)), a, w);
  expect_gradient(chol2inv_adjoint(A, chol2inv(A), W), OF(chol2inv(X)), a, w);
}

TEST_F(adjoint, of_left_solves) {
  const auto check = [&](auto solve, auto adjoints, const MatrixXd& m,
                         bool symmetric) {
    const matrix_gpu M(m);
    const auto both = adjoints(M, solve(M, B), V);
    expect_gradient(both.first, OF(solve(X, B)), m, v, symmetric);
    expect_gradient(both.second, OF(solve(M, X)), b, v);
  };
#define CALL(...) [](const auto&... x) { return __VA_ARGS__(x...); }
  check(CALL(mdivide_left), CALL(mdivide_left_adjoint), a, false);
  check(CALL(mdivide_left_spd), CALL(mdivide_left_spd_adjoint), s, true);
  check(CALL(mdivide_left_tri_low), CALL(mdivide_left_tri_low_adjoint), a,
        false);
  check(CALL(math::mdivide_left_tri<Upper>),
        CALL(math::mdivide_left_tri_adjoint<Upper>), a, false);
}

TEST_F(adjoint, of_right_solves) {
  const auto check = [&](auto solve, auto adjoints) {
    const auto both = adjoints(A, solve(B.transpose(), A), V.transpose());
    expect_gradient(both.first, OF(solve(X, A)), b.transpose(), v.transpose());
    expect_gradient(both.second, OF(solve(B.transpose(), X)), a, v.transpose());
  };
  check(CALL(mdivide_right), CALL(mdivide_right_adjoint));
  check(CALL(mdivide_right_tri_low), CALL(mdivide_right_tri_low_adjoint));
  check(CALL(math::mdivide_right_tri<Upper>),
        CALL(math::mdivide_right_tri_adjoint<Upper>));
}

TEST_F(adjoint, of_log_determinants) {
  const MatrixXd three = 3 * eye(1);
  expect_gradient(log_determinant_adjoint(A, 3),
                  OF(eye(1) * log_determinant(X)), a, three);
  expect_gradient(log_determinant_adjoint(math::lu_gpu(A), 3),
                  OF(eye(1) * log_determinant(X)), a, three);
  expect_gradient(log_determinant_spd_adjoint(S, 3),
                  OF(eye(1) * log_determinant_spd(X)), s, three, true);
  expect_gradient(log_determinant_spd_adjoint(math::llt_gpu(S), 3),
                  OF(eye(1) * log_determinant_spd(X)), s, three, true);
}

TEST_F(adjoint, adds_up_for_a_matrix_used_twice) {
  const auto [first, second] =
      mdivide_left_adjoint(A, mdivide_left(A, A.transpose()), W);
  expect_gradient(first + second.transpose(),
                  OF(mdivide_left(X, X.transpose())), a, w);
}

PRECISION_SUITE(adjoints);

TYPED_TEST(adjoints, match_closed_forms) {
  const auto X = up<TypeParam>(rows_of({{1, 2}, {3, 4}}));
  const auto [left, right] =
      multiply_adjoint(X, X, up<TypeParam>(MatrixXd::Ones(2, 2)));
  EXPECT_SAME(left + right, rows_of({{7, 11}, {9, 13}}));
  EXPECT_CLOSE(
      log_determinant_spd_adjoint(up<TypeParam>(rows_of({{4, 2}, {2, 10}})), 1),
      rows_of({{5, -1}, {-1, 2}}) / 18, 8);

  // Through the factor, log det A = 2 sum log L(i, i) has the gradient A^-1.
  for (const int n : {0, 1, 150}) {
    const MatrixXd a = random_spd(n);
    const auto L = cholesky_decompose(up<TypeParam>(a));
    EXPECT_CLOSE(
        cholesky_decompose_adjoint(L, diag_matrix(elt_divide(2, L.diagonal()))),
        eigen_inverse(a), 100);
  }
}

/** That `adjoint` adds into destinations what it returns without them. */
template <typename Adjoint>
void expect_to_add(Adjoint adjoint) {
  const auto start = [](const matrix_gpu& like) {
    return random_integers(like.rows(), like.cols());
  };
  const auto returned = adjoint();
  if constexpr (std::is_same_v<decltype(returned), const matrix_gpu>) {
    const MatrixXd c = start(returned);
    auto C = by_rows(c);
    adjoint(C);
    adjoint(nullptr);
    EXPECT_CLOSE(C, c + down(returned), 20);
  } else {
    const MatrixXd c = start(returned.first);
    const MatrixXd d = start(returned.second);
    auto C = inset(c);
    matrix_gpu D(d);
    adjoint(C, D);
    adjoint(nullptr, D.block(0, 0, D.rows(), D.cols()));
    EXPECT_CLOSE(C, c + down(returned.first), 20);
    EXPECT_CLOSE(D, d + 2 * down(returned.second), 20);
  }
}

#define EXPECT_TO_ADD(adjoint, ...) \
  expect_to_add([&](auto&&... into) { return adjoint(__VA_ARGS__, into...); })

TEST_F(adjoint, adds_into_destinations) {
  EXPECT_TO_ADD(multiply_adjoint, A, B, V);
  EXPECT_TO_ADD(multiply_adjoint, A.triangular<Lower>(), B.col(0), V.col(0));
  EXPECT_TO_ADD(multiply_transpose_adjoint, B, W);
  EXPECT_TO_ADD(cholesky_decompose_adjoint, S, W);
  EXPECT_TO_ADD(inverse_adjoint, A, W);
  EXPECT_TO_ADD(inverse_spd_adjoint, S, W);
  EXPECT_TO_ADD(lower_triangular_inverse_adjoint, A, W);
  EXPECT_TO_ADD(chol2inv_adjoint, A, S, W);
  EXPECT_TO_ADD(mdivide_left_adjoint, A, B, V);
  EXPECT_TO_ADD(mdivide_left_spd_adjoint, S, B, V);
  EXPECT_TO_ADD(mdivide_left_tri_low_adjoint, A, B, V);
  EXPECT_TO_ADD(mdivide_right_adjoint, A, B.transpose(), V.transpose());
  EXPECT_TO_ADD(mdivide_right_tri_low_adjoint, A, B.transpose(), V.transpose());
  EXPECT_TO_ADD(log_determinant_adjoint, A, 3);
  EXPECT_TO_ADD(log_determinant_spd_adjoint, S, 3);
}

TEST_F(adjoint, destinations_may_be_its_own_arguments) {
  matrix_gpu G = W;
  multiply_adjoint(A, S, G, G, G);
  EXPECT_CLOSE(G, w + times(w, s) + times(a.transpose(), w), 20);
  G = W;
  matrix_gpu wrong = B;
  EXPECT_ERROR(
      std::invalid_argument, multiply_adjoint(A, S, W, G, wrong),
      "multiply_adjoint: destination 2 is 5 x 3, but its adjoint is 5 x 5");
  EXPECT_SAME(G, w);
  EXPECT_EQ(launches_of([&] { multiply_adjoint(A, S, W, G, nullptr); }), 1);
}

constexpr int substituted_order = detail::adjoint_by_substitution + 29;

double inner(const MatrixXd& A, const MatrixXd& B) {
  return static_cast<double>(
      A.cast<long double>().cwiseProduct(B.cast<long double>()).sum());
}

/** The adjoint of log det A = 2 sum log L(j, j) is the inverse. */
TEST(cholesky_decompose_adjoint, of_a_large_matrix) {
  for (const int n : {2077, substituted_order}) {
    const matrix_gpu R = up(random(n, n));
    const matrix_gpu L = cholesky_decompose(add_diag(R + R.transpose(), 100));
    EXPECT_CLOSE(
        cholesky_decompose_adjoint(L, diag_matrix(2 * inv(L.diagonal()))),
        down(chol2inv(L)), 100);
  }
}

TEST(cholesky_decompose_adjoint, keeps_its_digits_on_smooth_covariances) {
  using wide = Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic>;
  const int n = 150;
  for (const double jitter : {1.0, 1e-6, 1e-11}) {
    const MatrixXd l = eigen_cholesky(nearly_singular_covariance(n, jitter)),
                   adj = random(n, n);
    const wide U = l.transpose().cast<long double>();
    wide S = wide(U.lazyProduct(lower(adj).cast<long double>()) / 2)
                 .selfadjointView<Eigen::Lower>();
    for (int side = 0; side < 2; ++side) {
      U.triangularView<Eigen::Upper>().solveInPlace(S);
      S.transposeInPlace();
    }
    EXPECT_CLOSE(cholesky_decompose_adjoint(up(poisoned(l)),
                                            by_rows<double>(poisoned(adj))),
                 S.cast<double>(), 50 / std::sqrt(jitter));
  }
}

/**
 * The factor of t A is sqrt(t) L, so the derivative by t at 1 is known. Its
 * terms cancel, and should lose no more than their own rounding explains.
 */
TEST(cholesky_decompose_adjoint, gives_the_derivative_by_an_amplitude) {
  for (const int n : {150, 2077, substituted_order}) {
    const MatrixXd a = nearly_singular_covariance(n, 1e-11), adj = random(n, n);
    const matrix_gpu L = cholesky_decompose(up(a));
    const MatrixXd a_adj = down(cholesky_decompose_adjoint(L, up(adj)));
    const double rounding = roundoff<double> * a_adj.cwiseProduct(a).norm();
    EXPECT_NEAR(inner(a_adj, a), inner(adj, down(L)) / 2,
                3 * std::sqrt(n) * rounding)
        << "order " << n;
  }
}

/** A latent Gaussian process, for which doc/accuracy.md has Stan's figure too.
 */
TEST(cholesky_decompose_adjoint, gives_the_derivative_by_a_length_scale) {
  const int n = 1500;
  const Eigen::ArrayXd i = Eigen::ArrayXd::LinSpaced(n, 1, n);
  const VectorXd x = 10 * (i + 0.4 * i.square().sin()) / n,
                 z = (3 * i.square()).sin(), w = i.square().cos();
  const Eigen::ArrayXXd squares =
      (x.replicate(1, n).rowwise() - x.transpose()).array().square();
  const double rho = 0.2;
  const MatrixXd K = (-squares / (2 * rho * rho)).exp(), A = K + 1e-9 * eye(n),
                 by_scale = K.array() * squares / std::pow(rho, 3);
  const MatrixXd A_adj = down(cholesky_decompose_adjoint(
      cholesky_decompose(up(A)), up(w * z.transpose())));
  const double wanted = cholesky_derivative(A, by_scale, w, z);
  EXPECT_NEAR(inner(A_adj, by_scale) / wanted, 1, 1e-4);
  const auto latent = [&](const math::var_gpu& S) {
    return dot_product(cholesky_decompose(S) * up(z), up(w));
  };
  EXPECT_NEAR(
      inner(std::get<1>(math::value_and_gradient(latent, A)), by_scale) /
          wanted,
      1, 1e-4);
}

/** The two differ by less than rounding A's entries once more would cause. */
TEST(cholesky_decompose_adjoint, by_substitution_agrees_with_the_closed_form) {
  const int n = substituted_order;
  const double u = roundoff<double>;
  const MatrixXd a = nearly_singular_covariance(n, 1e-11);
  const MatrixXd by_length_scale = -2 * a.array() * a.array().log();
  const matrix_gpu adj = up(poisoned(random(n, n)));
  const auto closed_form = [&](const matrix_gpu& L) {
    const matrix_gpu S = detail::adopt(cholesky_adjoint(
        detail::current_stream(), lower_triangle(detail::view_of(L)),
        detail::view_of(adj)));
    return down((S + S.transpose()) / 2);
  };
  const matrix_gpu L = cholesky_decompose(up(a));
  const MatrixXd closed = closed_form(L);
  const MatrixXd moved =
      closed_form(cholesky_decompose(up(a + u * a.cwiseProduct(random(n, n)))));
  const MatrixXd found = down(cholesky_decompose_adjoint(L, adj));
  EXPECT_EQ(found, found.transpose());
  EXPECT_LT(distance(found, closed), distance(moved, closed) / 4);
  EXPECT_NEAR(
      inner(found, by_length_scale), inner(closed, by_length_scale),
      3 * std::sqrt(n) * u * closed.cwiseProduct(by_length_scale).norm());
}

TEST(cholesky_decompose_adjoint, by_substitution_refuses_a_bad_factor) {
  const int n = substituted_order;
  const matrix_gpu adj = up(random(n, n));
  for (const auto& [i, j, value] : {std::tuple{n - 1, n - 1, 0.0},
                                    {70, 70, infinity},
                                    {n - 1, n - 2, not_a_number}}) {
    MatrixXd l = eye(n);
    l(i, j) = value;
    EXPECT_THROW(cholesky_decompose_adjoint(up(l), adj), std::domain_error);
  }
}

}  // namespace test

#endif  // STAN_OPENCL
