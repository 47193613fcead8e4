// Uses the gpu_ functions of release 1.1.0 (commit 2aad617), beside work that
// STAN_MATH_GPU_AUTO moves. With every later release its outputs at init=0 must be
// those in release_1_1.stan.txt, but for rounding: never edit either.
functions {
  #include stan_math_gpu.stanfunctions
}
transformed data {
  int N = 9;
  array[N] real x = cumulative_sum(linspaced_array(N, 0.2, 0.7));
  array[N] vector[2] points;
  for (n in 1:N) points[n] = [x[n], cos(3 * x[n])]';
  vector[N] y = sin(to_vector(x));
}
parameters { real<lower=0> alpha, rho; }
model { y ~ gpu_gp_exp_quad(x, alpha, rho, 0.3); }
generated quantities {
  array[6] real exact = {
    gpu_gp_exp_quad_lpdf(y | x, alpha, rho, 0.3), gpu_gp_exponential_lpdf(y | x, alpha, rho, 0.3),
    gpu_gp_matern32_lpdf(y | points, alpha, rho, 0.3), gpu_gp_matern52_lpdf(y | points, alpha, {rho, 2}, 0.3),
    gpu_gp_periodic_lpdf(y | x, alpha, rho, 2.5, 0.3), gpu_gp_exp_quad_lpdf(y | points, alpha, {rho, 2}, 0.3)};
  array[5] real vecchia = {
    gpu_gp_vecchia_exp_quad_lpdf(y | x, alpha, rho, 0.3, 2), gpu_gp_vecchia_exponential_lpdf(y | x, alpha, rho, 0.3, 2),
    gpu_gp_vecchia_matern32_lpdf(y | points, alpha, rho, 0.3, 2),
    gpu_gp_vecchia_matern52_lpdf(y | points, alpha, {rho, 2}, 0.3, 2),
    gpu_gp_vecchia_periodic_lpdf(y | x, alpha, rho, 2.5, 0.3, 2)};
  array[4] real of_matrices;
  {
    matrix[N, N] K = gp_matern32_cov(x, alpha, rho);
    for (n in 1:N) K[n, n] += 0.1;
    of_matrices = {gpu_multi_normal_lpdf(y | y / 2, K), sum(gpu_multiply(gpu_cholesky_decompose(K), K) * y),
                   sum(gpu_inverse_spd(K) * y), sum(cholesky_decompose(K) * y)};
  }
}
