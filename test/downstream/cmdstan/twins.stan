// Each function beside its twin in plain Stan. `part` picks a pair, and
// `ours` one of the two.
functions {
  #include stan_math_gpu.stanfunctions

  real plain_lpdf(vector y, matrix K, real sigma) {
    return multi_normal_lupdf(y | rep_vector(0, rows(y)), add_diag(K, square(sigma)));
  }
}
data {
  int part, ours, N;
  real shift;  // added to a diagonal, to spoil it
  array[N] real t;
  array[N] vector[2] x;
  vector[N] y;
}
transformed data {
  matrix[N, N] fixed = add_diag(gp_exp_quad_cov(t, 1.0, 0.5), 1);
}
parameters {
  real<lower=0> alpha, sigma;
  array[2] real<lower=0> rho;
  real mu;
}
model {
  matrix[N, N] S = add_diag(alpha * fixed, sigma + shift);
  alpha ~ lognormal(0, 0.5);
  sigma ~ lognormal(-1, 0.5);
  rho ~ lognormal(0, 0.5);
  mu ~ std_normal();
  if (ours) {
    if (part == 1) y ~ gpu_gp_exp_quad(t, alpha, rho[1], sigma);
    if (part == 2) y - mu ~ gpu_gp_exponential(x, alpha, rho, sigma);
    if (part == 3) target += gpu_gp_matern32_lpdf(y | x, alpha, rho[1], 0.5);
    if (part == 4) y ~ gpu_gp_matern52(x, 2.0, rho, sigma);
    if (part == 5) y ~ gpu_gp_periodic(t, alpha, rho[1], rho[2], sigma);
    if (part == 6) y ~ gpu_multi_normal(rep_vector(mu, N), S);
    if (part == 7) y * alpha ~ gpu_multi_normal(rep_vector(mu, N), fixed);
    if (part == 8) target += sum(gpu_multiply(gpu_cholesky_decompose(S), fixed));
    if (part == 9) target += sum(gpu_multiply(S', gpu_inverse_spd(S + fixed)));
    if (part == 10) y ~ gpu_gp_exp_quad(t, alpha, rho[1], -sigma);
    if (part == 12) y - mu ~ gpu_gp_vecchia_matern32(x, alpha, rho, sigma, N - 1);
    if (part == 13) y * alpha ~ gpu_gp_vecchia_periodic(t, 1.0, 2.0, 3.0, 0.5, N);
    if (part == 14) target += gpu_gp_vecchia_exponential_lpdf(y | t, alpha, rho[1], sigma, 0);
    if (part == 11) {
      y[1:0] ~ gpu_gp_exp_quad(t[1:0], alpha, rho[1], sigma);
      target += sum(gpu_multiply(S[:, 1:0], gpu_inverse_spd(S[1:0, 1:0]) * S[1:0]));
    }
  } else {
    if (part == 1) y ~ plain(gp_exp_quad_cov(t, alpha, rho[1]), sigma);
    if (part == 2) y - mu ~ plain(gp_exponential_cov(x, alpha, rho), sigma);
    if (part == 3) target += plain_lpdf(y | gp_matern32_cov(x, alpha, rho[1]), 0.5);
    if (part == 4) y ~ plain(gp_matern52_cov(x, 2.0, rho), sigma);
    if (part == 5) y ~ plain(gp_periodic_cov(t, alpha, rho[1], rho[2]), sigma);
    if (part == 6) y ~ multi_normal(rep_vector(mu, N), S);
    if (part == 7) y * alpha ~ multi_normal(rep_vector(mu, N), fixed);
    if (part == 8) target += sum(cholesky_decompose(S) * fixed);
    if (part == 9) target += sum(S' * inverse_spd(S + fixed));
    if (part == 10) y ~ plain(gp_exp_quad_cov(t, alpha, rho[1]), -sigma);
    if (part == 12) y - mu ~ plain(gp_matern32_cov(x, alpha, rho), sigma);
    if (part == 13) y * alpha ~ multi_normal(zeros_vector(N), add_diag(gp_periodic_cov(t, 1.0, 2.0, 3.0), 0.25));
    if (part == 14) target += normal_lpdf(y | 0, hypot(alpha, sigma));
  }
}
