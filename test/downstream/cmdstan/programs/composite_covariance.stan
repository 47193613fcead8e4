// Stays on the device. Sums, products and constants of covariances.
data { int N; array[N] real x; vector[N] y; }
transformed data { matrix[N, N] fixed = gp_matern32_cov(x, 0.5, 3); }
parameters { vector<lower=0>[3] a, r; real<lower=0> c, sigma; vector<lower=0>[N] own; }
model {
  matrix[N, N] K = gp_exp_quad_cov(x, a[1], r[1])
                   + gp_periodic_cov(x, a[2], r[2], 1.5) .* gp_exp_quad_cov(x, 1, r[3]);
  K += c;
  K += a[3] * fixed + rep_matrix(c, N, N) / 2 + sigma * identity_matrix(N);
  y ~ multi_normal(rep_vector(0, N), add_diag(add_diag(K, sigma), own) + diag_matrix(own));
}
