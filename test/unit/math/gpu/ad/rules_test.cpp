// Every matrix function of variables: its value, and its derivatives.
#ifdef STAN_OPENCL

#include <vector>

#include "test/support/device.hpp"
#include "test/support/gradients.hpp"

namespace test {

TEST(var_gpu, arithmetic) {
  const MatrixXd A = random(5, 3), B = random(5, 3).array() + 2;
  const matrix_gpu C = up(random(5, 3));
  EXPECT_SLOPES(
      A, B, add(a, 1) - subtract(C, elt_multiply(a, elt_divide(-a, b))) / 3);
  EXPECT_SLOPES(
      A, B,
      select(a.array() > 0, log(b.array()) * C.array(), -pow(b, a).array()));
  EXPECT_SLOPES(A, B, a(1, 2) * b + C / b(0, 0) - exp(a(0, 0)));
  EXPECT_SLOPES(number(0.7), B, log_mix(a, b, C) * a - a);
  EXPECT_TRUE(has_right_slopes(
      [&](var a, var b) {
        var_gpu x = a;
        for (int turn = 0; turn < (slow_tests() ? 200 : 40); ++turn)
          (x += tanh(elt_multiply(x, b))) *= 0.2;
        return x;
      },
      A, B));
}

TEST(var_gpu, reductions) {
  const MatrixXd A = random(5, 3), B = random(5, 3);
  EXPECT_SLOPES(A, B, mean(a) * dot_self(b) + norm1(a) * norm2(b) + trace(a));
  EXPECT_SLOPES(A, B,
                max(a) * min(b) + log_sum_exp(a.array() * 3) +
                    dot_product(a.col(0), b.col(1).transpose()));
  EXPECT_SLOPES(A, B,
                rowwise_mean(a) + rowwise_min(b) + rows_dot_product(a, b) +
                    rows_dot_self(a));
  EXPECT_SLOPES(A, B,
                colwise_sum(a) + colwise_max(b) + colwise_log_sum_exp(a) +
                    columns_dot_product(a, b));
  const var_gpu x = up(A);
  EXPECT_SAME(rowwise_min(x).value(), A.rowwise().minCoeff());
  EXPECT_CLOSE(colwise_mean(x).value(), A.colwise().mean(), 8);
  EXPECT_NEAR(log_sum_exp(x).value()(0, 0), log_sum_exp(up(A)), 1e-14);
}

TEST(var_gpu, structure) {
  const MatrixXd A = random(4, 4), v = random(4, 1);
  const math::index_gpu group{3, 0, 3, 1, 3};
  EXPECT_SLOPES(
      A, v,
      append_col(append_row(a.block(1, 0, 2, 4), transpose(b)), b.tail(3)));
  EXPECT_SLOPES(A, v,
                a.triangular<Upper>() +
                    math::copy_triangular<Lower>(a.transpose()) +
                    diag_matrix(b) + rep_matrix(a.diagonal(), 4));
  EXPECT_SLOPES(A, v,
                rep_matrix(b.transpose(), 4, 4) + rep_matrix(b(1), 4, 4) +
                    add_diag(a, b) + add_diag(a, b(0)) +
                    diagonal_multiply(a, b(2)));
  EXPECT_SLOPES(A, v,
                scatter_add_rows(square(gather_rows(a, group)), group, 6));
  EXPECT_SLOPES(A, v, gather_rows(b, std::vector<int>{1, 1}));
}

TEST(var_gpu, products) {
  const MatrixXd A = random(5, 5), B = random(5, 2), v = random(5, 1);
  const matrix_gpu narrow = up(random(9, 5));
  EXPECT_SLOPES(A, B, a * b + tcrossprod(b) * b * crossprod(b));
  EXPECT_SLOPES(A, B, quad_form(a, b) * trace_quad_form(a, b));
  EXPECT_SLOPES(A, v,
                diag_pre_multiply(b, a) + diag_post_multiply(a, b) +
                    quad_form_diag(a, b) + weighted_crossprod(a, b));
  EXPECT_SLOPES(A, v, exp(narrow * b) + narrow * a.col(1));
  const var_gpu a = up(A), w = up(v);
  EXPECT_CLOSE((narrow * w).value(), times(down(narrow), v), 8);
  EXPECT_CLOSE(quad_form_diag(a, w).value(), down(quad_form_diag(up(A), up(v))),
               8);
  EXPECT_CLOSE(weighted_crossprod(a, w).value(),
               down(weighted_crossprod(up(A), up(v))), 8);
}

TEST(var_gpu, factors_and_solves) {
  const MatrixXd S = random_spd(9), A = random(9, 9) + 3 * eye(9),
                 B = random(9, 2);
  EXPECT_SLOPES(S, B, cholesky_decompose(a) * b);
  EXPECT_SLOPES(
      S, B, cholesky_decompose(a) + inverse_spd(a) * log_determinant_spd(a));
  EXPECT_SLOPES(S, B, mdivide_left_spd(a, b));
  EXPECT_SLOPES(A, B,
                inverse(a) * log_determinant(a) + chol2inv(a) +
                    lower_triangular_inverse(a) * determinant(a / 3));
  EXPECT_SLOPES(A, B,
                mdivide_left(a, b) + mdivide_left_tri_low(a, b) +
                    math::mdivide_left_tri<Upper>(a, b));
  EXPECT_SLOPES(A, B,
                mdivide_right(b.transpose(), a) +
                    mdivide_right_tri_low(b.transpose(), a));
  const auto [value, d_S] = math::value_and_gradient(
      [](var s) { return weighted(cholesky_decompose(s)); }, S);
  EXPECT_EQ(d_S, d_S.transpose());
  EXPECT_ERROR(std::domain_error, cholesky_decompose(var_gpu(up(A))),
               "cholesky_decompose: A is not symmetric");
}

TEST(var_gpu, decompositions) {
  const MatrixXd S = random_spd(5), A = random(6, 3), B = random(6, 2);
  EXPECT_SLOPES(A, B, append_row(qr_thin_Q(a), qr_thin_R(a)));
  EXPECT_SLOPES(A, B, least_squares(a, b));
  EXPECT_SLOPES(A, B, append_row(svd_U(a), svd_V(a)) * singular_values(a));
  EXPECT_SLOPES(A, B,
                generalized_inverse(a) +
                    generalized_inverse(a.transpose()).transpose() * 2);
  EXPECT_SLOPES(S, B, append_col(eigenvectors_sym(a), eigenvalues_sym(a)));
}

TEST(var_gpu, normal_densities) {
  const MatrixXd S = random_spd(6), y = random(6, 1), L = eigen_cholesky(S);
  const matrix_gpu mu = up(random(1, 6));
  EXPECT_SLOPES(S, y, multi_normal_lpdf(b, mu, a));
  EXPECT_SLOPES(S, y, multi_normal_cholesky_lpdf(mu, b, cholesky_decompose(a)));
  EXPECT_SLOPES(L, y, multi_normal_cholesky_lpdf(b, mu, a));
  EXPECT_NEAR(multi_normal_lpdf(var_gpu(up(y)), mu, up(S)).value()(0, 0),
              multi_normal_lpdf(up(y), mu, up(S)), 1e-12);
  EXPECT_ERROR(std::domain_error,
               multi_normal_lpdf(up(y), var_gpu(mu / 0), up(S)),
               "multi_normal_lpdf: mu(1) is");
}

TEST(var_gpu, gaussian_processes) {
  const MatrixXd X = random(8, 2), p = random(4, 1).array() + 2;
  const matrix_gpu x = up(X), others = up(random(3, 2)), y = up(random(8, 1));
  const math::vecchia_gpu near(X, 3);
  EXPECT_SLOPES(X, p,
                gp_exp_quad_cov(a, b(0), b.tail(2)) +
                    gp_periodic_cov(x, 1.0, b(1), b(2)));
  EXPECT_SLOPES(X, p, gp_matern32_cov(x, a, b(0), 0.7));
  EXPECT_SLOPES(
      X, p,
      gp_log_marginal(cov::exp_quad(b(0), b.tail(2)) + cov::constant(2), x,
                      a.col(0), b(1)));
  EXPECT_SLOPES(X, p, gp_log_marginal(cov::matern32(b(0), 0.7), a, y, b(1)));
  EXPECT_SLOPES(
      X, p, gp_log_marginal(cov::matern32(1.0, b(0)), near, a.col(1), b(1)));
  EXPECT_SAME(gp_matern32_cov(x, others, 2.0, 0.7),
              down(covariance(cov::matern32(2, 0.7), x, others)));
  EXPECT_NEAR(
      gp_log_marginal(cov::matern32(2, 0.7), var_gpu(x), y, 0.3).value()(0, 0),
      gp_log_marginal(cov::matern32(2, 0.7), x, y, 0.3), 1e-12);
}

TEST(var_gpu, regressions) {
  const MatrixXd X = random(12, 3), p = random(5, 1);
  const matrix_gpu x = up(X), y = up((3 * random(12, 1).array().abs()).floor());
  EXPECT_SLOPES(
      X, p, neg_binomial_2_log_glm_lpmf(y, x, a.col(0), b.head(3), exp(b(4))));
  EXPECT_SLOPES(X, p, normal_id_glm_lpdf(y, a, b(3), b.head(3), exp(b(4))));
  EXPECT_SLOPES(X, p, poisson_log_glm_lpmf(y, x, b(3), up(p.topRows(3))));
}

}  // namespace test

#endif  // STAN_OPENCL
