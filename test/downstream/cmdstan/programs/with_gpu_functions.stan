// The gpu_ functions, beside matrices that stay on the device by themselves.
functions {
  #include stan_math_gpu.stanfunctions
}
data { int N; array[N] real x; vector[N] y; }
parameters { real<lower=0> a, r, sigma; }
model {
  matrix[N, N] K = add_diag(gp_matern32_cov(x, a, r), sigma);
  y ~ gpu_gp_exp_quad(x, a, r, sigma);
  y ~ gpu_multi_normal(K * y, K);
  target += sum(gpu_multiply(gpu_cholesky_decompose(K), K) * y) + trace(gpu_inverse_spd(K) * K);
}
