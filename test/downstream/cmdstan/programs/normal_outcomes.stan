// Stays on the device. The three normal densities, for vectors, rows and arrays of them.
data { int N; array[N] real x; vector[N] y; array[3] vector[N] Y; }
transformed data {
  matrix[N, N] fixed = add_diag(gp_matern32_cov(x, 1, 1), 0.5);
  matrix[N, N] L_fixed = cholesky_decompose(fixed);
}
parameters { real<lower=0> a, r; vector[N] mu; array[3] row_vector[N] rows_of; }
model {
  matrix[N, N] K = add_diag(gp_exp_quad_cov(x, a, r), 0.3);
  matrix[N, N] L = cholesky_decompose(K);
  Y ~ multi_normal(mu, K);
  Y ~ multi_normal_cholesky(rows_of, L);
  rows_of ~ multi_normal_cholesky(y, a * L);
  y' ~ multi_normal_cholesky(mu', diag_pre_multiply(exp(mu / 4), L));
  Y ~ multi_normal_prec(mu, K);
  mu ~ multi_normal(y, fixed);
  mu ~ multi_normal_cholesky(Y, L_fixed);
  mu ~ multi_normal_prec(y, fixed);
  y ~ multi_normal(y, fixed);
  target += multi_normal_lpdf(Y | y, fixed) + multi_normal_cholesky_lpdf(mu | y, L_fixed)
            + multi_normal_prec_lpdf(y | mu, K) + multi_normal_prec_lpdf(rows_of | Y, fixed);
}
