functions {
  #include stan_math_gpu.stanfunctions
}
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
  y ~ gpu_gp_exp_quad(x, alpha, rho, sigma);
}
