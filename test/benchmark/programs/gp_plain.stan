// doc/examples/cmdstan/gp.stan in plain Stan.
data {
  int<lower=1> N;
  array[N] real x;
  vector[N] y;
}
parameters {
  real<lower=0> alpha, rho, sigma;
}
model {
  alpha ~ std_normal();
  rho ~ inv_gamma(5, 5);
  sigma ~ std_normal();
  y ~ multi_normal_cholesky(rep_vector(0, N),
        cholesky_decompose(add_diag(gp_exp_quad_cov(x, alpha, rho), square(sigma))));
}
