// Stays on the device. A trend, a process and noise.
data { int N; array[N] real x; vector[N] y; }
parameters { real<lower=0> rho, alpha, sigma; real slope; }
model {
  matrix[N, N] K = gp_matern52_cov(x, alpha, rho);
  for (n in 1:N) K[n, n] += square(sigma);
  matrix[N, N] L = cholesky_decompose(K);
  y ~ multi_normal_cholesky(slope * to_vector(x), L);
  [rho, alpha, sigma] ~ lognormal(0, 0.5);
  slope ~ std_normal();
}
