// Stays on the device. The same for vectors, with a scale for each dimension or for all.
data { int N, M; array[N] vector[2] points; array[M] vector[2] new_points; vector[N] y; }
parameters { real<lower=0> a, r; array[2] real<lower=0> each; array[M] vector[2] latent; }
model {
  target += quad_form(gp_exp_quad_cov(points, a, each) + gp_exponential_cov(points, a, each)
                      + gp_matern32_cov(points, a, each) + gp_matern52_cov(points, a, each), y);
  target += quad_form(gp_exp_quad_cov(points, a, r) .* gp_exponential_cov(points, a, r)
                      - gp_matern32_cov(points, a, r) .* gp_matern52_cov(points, a, r)
                      + gp_periodic_cov(points, a, r, 3) + gp_dot_prod_cov(points, a), y);
  target += sum(y' * (gp_exp_quad_cov(points, latent, a, each) + gp_exponential_cov(points, new_points, a, each)
                      + gp_matern32_cov(points, latent, a, r) + gp_matern52_cov(points, latent, a, each)
                      + gp_periodic_cov(points, latent, a, r, 3) + gp_dot_prod_cov(points, latent, a)));
  target += sum(gp_exp_quad_cov(latent, a, each));
}
