// `fault` picks an error, which must be Stan's own, in its words and at its line.
// With none, the checks of constraints and the gpu_ functions run on the device.
functions {
  #include stan_math_gpu.stanfunctions
}
data { int N, P, fault; matrix[N, N] D; matrix[N, P] X; array[N] real x; vector[N] y; array[N] int counts; }
parameters { real<lower=0> r; vector[P] b; }
transformed parameters {
  cov_matrix[N] S = add_diag(exp(-D / r), fault == 1 ? -2 : 1);
  matrix<lower=0, upper=3>[N, N] U = S * (fault == 2 ? 2 : 1);
  corr_matrix[N] R = 0.5 * S;
  cholesky_factor_corr[N] L_R = cholesky_decompose(R);
  cholesky_factor_cov[N] L = sqrt(r) * L_R;
}
model {
  matrix[N, N] K = S;
  if (fault == 3) K = cholesky_decompose(-S);
  if (fault == 4) K = cholesky_decompose(diag_pre_multiply(y, S));
  if (fault == 5) K = gp_exp_quad_cov(x, -r, 1);
  if (fault == 6) K = S + X;
  if (fault == 7) K = S[2:];
  if (fault == 8) K[N + 1, N + 1] = 1;
  if (fault == 9) target += K[0, 1];
  if (fault == 10) target += sum(K[2:N + 1, 1:2]);
  if (fault == 11) y ~ multi_normal(y / 0.0, S);
  if (fault == 12) y[2:] ~ multi_normal_cholesky(y, S);
  if (fault == 13) counts ~ bernoulli_logit_glm(X, r, b);
  if (fault == 14) y ~ normal_id_glm(X, 0, b, -r);
  if (fault == 15) for (i in 1:N) for (j in 1:N + 1) K[i, j] += D[i, j];
  if (fault == 16) K = log1m(S);
  if (fault == 17) reject("K is ", K[1:2, 1:2]);
  if (fault == 18) target += sum(X * S);
  if (fault == 19) y ~ multi_normal_prec(y, S - 5);
  if (fault == 20) K = chol2inv(S);
  if (fault == 21) K = cholesky_decompose(1e6 * S + 1e-4 * diag_pre_multiply(y, S));
  if (fault == 22) for (i in 1:N) for (j in 1:N) K[i, j] = log1p(-S[i, j]);
  if (fault == 23) target += log_determinant(0 * S);
  if (fault == 24) K = S[{1, N + 1}];
  if (fault == 25) target += sum(block(D, 2, 2, N, N) * r);
  if (fault == 26) K = quad_form_sym(sqrt(-S), S);
  if (fault == 99) K = cholesky_decompose(b[1] * S);
  if (fault == 99) append_row(b, log(r)) ~ std_normal();
  // At init=0 these are ties, and NaN.
  if (fault == -1) target += sum(fmax(b[1] * D, 0)) + sum(fmin(b[2] * D, 0)) + sum(fmax(0, b[3] * D));
  if (fault == -1) for (i in 1:N) for (j in 1:N) K[i, j] = fmax(b[4] * D[i, j], 0) + step(sqrt(-1 - D[i, j]));
  if (fault == 0) y ~ gpu_multi_normal(K * y, K);
  if (fault == 0) target += sum(gpu_multiply(gpu_cholesky_decompose(K), L) * y);
  target += 1e-3 * y' * K * y;
}
