#ifdef STAN_OPENCL

#include <cmath>
#include <stdexcept>

#include "test/support/gradients.hpp"

namespace test {

PRECISION_SUITE(matrix_densities);

double log_det(const MatrixXd& A) { return std::log(eigen_determinant(A)); }

double normal(const MatrixXd& x, const MatrixXd& Sigma) {
  return -(times(x.transpose(), times(eigen_inverse(Sigma), x))(0) +
           log_det(2 * M_PI * Sigma)) /
         2;
}

double wishart(const MatrixXd& W, double nu, const MatrixXd& S) {
  const auto k = static_cast<double>(W.rows());
  double value = ((nu - k - 1) * log_det(W) -
                  times(eigen_inverse(S), W).trace() - nu * log_det(2 * S)) /
                     2 -
                 k * (k - 1) / 4 * std::log(M_PI);
  for (int j = 0; j < k; ++j) value -= std::lgamma((nu - j) / 2);
  return value;
}

TYPED_TEST(matrix_densities, are_their_textbook_formulas) {
  using T = TypeParam;
  const auto expect = [](double found, double wanted) {
    EXPECT_NEAR(found, wanted, 2000 * roundoff<T> * (1 + std::abs(wanted)));
  };
  for (const int n : {1, 7}) {
    const MatrixXd s = rounded<T>(random_spd(n)), w = rounded<T>(random_spd(n)),
                   d = S3();
    const MatrixXd y = random(n, 3), mu = random(n, 3), r = (y - mu).col(0),
                   weights = rows_of({{0.5, 2, 3}});
    const auto S = inset<T>(s), L = inset<T>(poisoned(eigen_cholesky(s))),
               Y = inset<T>(y), Mu = by_rows<T>(mu);

    const double t =
        std::lgamma((3.5 + n) / 2) - std::lgamma(3.5 / 2) -
        log_det(3.5 * M_PI * s) / 2 -
        (3.5 + n) / 2 *
            std::log1p(times(r.transpose(), times(eigen_inverse(s), r))(0) /
                       3.5);
    expect(multi_student_t_lpdf(Y.col(0), 3.5, Mu.col(0).transpose(), S), t);
    expect(multi_student_t_cholesky_lpdf(Y.col(0), 3.5, Mu.col(0), L), t);
    expect(multi_student_t_lpdf(Y.col(0), 1e18, Mu.col(0), S), normal(r, s));

    double rows = 0;
    for (int j = 0; j < 3; ++j) rows += normal(y.col(j), s / weights(j));
    expect(multi_gp_lpdf(Y.transpose(), S, up<T>(weights)), rows);
    expect(multi_gp_cholesky_lpdf(Y.transpose(), L, up<T>(weights)), rows);

    MatrixXd kronecker(3 * n, 3 * n);
    for (int k = 0; k < 9; ++k)
      kronecker.block(k % 3 * n, k / 3 * n, n, n) = d(k) * s;
    expect(matrix_normal_prec_lpdf(Y, Mu, S, up<T>(d)),
           normal(MatrixXd(y - mu).reshaped(), eigen_inverse(kronecker)));

    expect(wishart_lpdf(up<T>(w), 9.5, S), wishart(w, 9.5, s));
    expect(inv_wishart_lpdf(up<T>(w), 9.5, S),
           wishart(eigen_inverse(w), 9.5, eigen_inverse(s)) -
               (n + 1) * log_det(w));
  }
}

TEST(matrix_density, has_the_slopes_of_its_values) {
  const MatrixXd s = random_spd(5), w = random_spd(5), l = random_lower(5),
                 y = random(5, 1), Y = random(3, 5),
                 v = rows_of({{0.5}, {2}, {3}});
  EXPECT_SLOPES(y, s, multi_student_t_lpdf(a, 4, up(y / 3), b));
  EXPECT_SLOPES(number(2.5), y, multi_student_t_lpdf(up(y / 3), a, b, up(s)));
  EXPECT_SLOPES(number(2.5), l,
                multi_student_t_cholesky_lpdf(up(y), a, up(y / 3), b));
  EXPECT_SLOPES(Y, s, multi_gp_lpdf(a, b, up(v)));
  EXPECT_SLOPES(l, v, multi_gp_cholesky_lpdf(up(Y), a, b));
  EXPECT_SLOPES(Y, S3(), matrix_normal_prec_lpdf(a, up(Y / 3), b, up(s)));
  EXPECT_SLOPES(Y, s, matrix_normal_prec_lpdf(up(Y / 3), a, up(S3()), b));
  EXPECT_SLOPES(w, s, wishart_lpdf(a, 6, b) + 2 * inv_wishart_lpdf(a, 7, b));
  EXPECT_SLOPES(
      number(5.5), number(6.5),
      wishart_lpdf(up(w), a, up(s)) + inv_wishart_lpdf(up(w), b, up(s)));
}

TEST(matrix_density, refuses_bad_arguments_and_takes_empty_ones) {
  const auto S = up(S3()), v = up(rows_of({{1}, {-2}, {3}}));
  EXPECT_ERROR(std::domain_error, multi_student_t_lpdf(v, -1, v, S),
               "nu is -1");
  EXPECT_ERROR(std::domain_error, multi_student_t_lpdf(v, 1, v, -S),
               "not positive definite");
  EXPECT_ERROR(std::domain_error, multi_gp_lpdf(S, S, v),
               "is -2, but must be positive");
  EXPECT_ERROR(std::domain_error, wishart_lpdf(S, 2, S), "nu is 2");
  EXPECT_ERROR(std::domain_error, inv_wishart_lpdf(up(L3()), 5, S),
               "not symmetric");
  EXPECT_ERROR(std::invalid_argument, wishart_lpdf(S, 5, up(eye(2))), "2 x 2");
  EXPECT_ERROR(std::invalid_argument, matrix_normal_prec_lpdf(v, v, S, S),
               "D is 3 x 3");
  const matrix_gpu none, no_rows(0, 3), no_entries(0, 1);
  EXPECT_EQ(multi_student_t_lpdf(no_entries, 3, no_entries, none), 0);
  EXPECT_EQ(multi_gp_lpdf(no_rows, S, no_entries), 0);
  EXPECT_EQ(matrix_normal_prec_lpdf(no_rows, no_rows, none, S), 0);
  EXPECT_EQ(wishart_lpdf(none, 3, none), 0);
}

}  // namespace test

#endif
