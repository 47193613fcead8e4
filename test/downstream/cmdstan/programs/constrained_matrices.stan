// Stays on the device. Transformed parameters, and their checks.
data { int N; array[N] real x; vector[N] y; }
parameters { real<lower=0> a, r; }
transformed parameters {
  corr_matrix[N] R = 0.5 * add_diag(gp_exponential_cov(x, 1, r), 1);
  cov_matrix[N] K = a * R;
  cholesky_factor_corr[N] L_R = cholesky_decompose(R);
  cholesky_factor_cov[N] L = sqrt(a) * L_R;
  matrix<lower=0, upper=1>[N, N] U = R .* R;
}
model { y ~ multi_normal_cholesky(zeros_vector(N), L); }
