// Stays on the device. Prediction and draws, among other draws from the same stream.
functions {
  vector predict_rng(array[] real x_new, vector y, array[] real x, real a, real r, real sigma) {
    matrix[size(x), size(x)] L = cholesky_decompose(add_diag(gp_exp_quad_cov(x, a, r), sigma));
    matrix[size(x), size(x_new)] cross = gp_exp_quad_cov(x, x_new, a, r);
    vector[size(x)] w = mdivide_right_tri_low(mdivide_left_tri_low(L, y)', L)';
    matrix[size(x), size(x_new)] V = mdivide_left_tri_low(L, cross);
    return multi_normal_rng(cross' * w, gp_exp_quad_cov(x_new, a, r) - V' * V
                                        + diag_matrix(rep_vector(0.01, size(x_new))));
  }
}
data { int N, M; array[N] real x; array[M] real x_new; vector[N] y; array[3] vector[N] Y; }
parameters { real<lower=0> a, r, sigma; }
model { y ~ multi_normal(zeros_vector(N), add_diag(gp_exp_quad_cov(x, a, r), sigma)); }
generated quantities {
  real before = normal_rng(0, 1);
  vector[M] f = predict_rng(x_new, y, x, a, r, sigma);
  array[3] vector[N] several;
  vector[N] by_factor;
  real log_lik;
  {
    matrix[N, N] K = add_diag(gp_exp_quad_cov(x, a, r), sigma);
    several = multi_normal_rng(Y, K);
    by_factor = multi_normal_cholesky_rng(y', cholesky_decompose(K));
    log_lik = multi_normal_lpdf(y | by_factor, K);
  }
  real after = uniform_rng(0, 1);
}
