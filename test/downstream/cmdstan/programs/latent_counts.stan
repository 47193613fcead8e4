// Stays on the device. A latent process, with jitter added in a loop.
data { int N; array[N] real x; array[N] int counts; }
parameters { real<lower=0> rho, alpha; real level; vector[N] z; }
model {
  matrix[N, N] K = gp_exp_quad_cov(x, alpha, rho);
  for (n in 1:N) K[n, n] = K[n, n] + 0.1;
  counts ~ poisson_log(level + cholesky_decompose(K) * z);
  z ~ std_normal();
  [rho, alpha] ~ lognormal(0, 0.5);
  level ~ std_normal();
}
