// Stays on the device. Every gp_*_cov of one and of two arrays of reals.
data { int N, M; array[N] real x; array[M] real x_new; vector[N] y; }
parameters { real<lower=0> a, r, p; vector[M] w; real shift; }
model {
  array[N] real u = to_array_1d(to_vector(x) * (1 + 0.1 * shift));
  target += y' * (gp_exp_quad_cov(x, a, r) + gp_exponential_cov(x, a, r) + gp_matern32_cov(x, a, 2)
                  + gp_matern52_cov(x, 1, r) + gp_periodic_cov(x, a, r, p) + gp_dot_prod_cov(x, a)) * y;
  target += y' * (gp_exp_quad_cov(x, x_new, a, r) + gp_exponential_cov(x, x_new, a, r)
                  + gp_matern32_cov(u, x_new, a, r) + gp_matern52_cov(x, x_new, a, r)
                  + gp_periodic_cov(x, x_new, a, r, p) + gp_dot_prod_cov(u, x_new, a)) * w;
  target += sum(gp_exp_quad_cov(u, a, r)) + sum(gp_periodic_cov(x_new, u, 1, 1, 7.0));
}
