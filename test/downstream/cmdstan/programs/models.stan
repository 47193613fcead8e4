// `part` picks one. All work in a part that is marked "device" must run there.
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
data {
  int part, N, M, P; array[N] real x; array[M] real x_new; array[N] vector[2] points;
  array[M] vector[2] new_points; vector[N] y; array[3] vector[N] Y; matrix[N, P] X;
  array[2] matrix[N, N] DD; array[N] int counts, bits, classes, order;
}
transformed data {
  matrix[N, N] fixed = add_diag(gp_matern32_cov(x, 1, 1), 0.5);
  matrix[N, N] L_fixed = cholesky_decompose(fixed);
  vector[N] known = 1 + square(y);
  vector[P] slopes = linspaced_vector(P, -1, 1) / P;
}
parameters {
  real<lower=0> a, r, s; real c; array[2] real<lower=0> each; vector[N] v; vector[P] b;
  array[part == 2 ? M : 0] vector[2] latent; array[part == 4 ? 3 : 0] row_vector[N] rows_of;
  matrix[part == 7 ? P : 0, 3] B;
}
model {
  if (part == 1) {  // device: every gp_*_cov of one and of two arrays of reals
    array[N] real u = to_array_1d(to_vector(x) * (1 + 0.1 * c));
    target += y' * (gp_exp_quad_cov(x, a, r) + gp_exponential_cov(x, a, r) + gp_matern32_cov(x, a, 2)
                    + gp_matern52_cov(x, 1, r) + gp_periodic_cov(x, a, r, s) + gp_dot_prod_cov(x, a)) * y;
    target += y' * (gp_exp_quad_cov(x, x_new, a, r) + gp_exponential_cov(x, x_new, a, r)
                    + gp_matern32_cov(u, x_new, a, r) + gp_matern52_cov(x, x_new, a, r)
                    + gp_periodic_cov(x, x_new, a, r, s) + gp_dot_prod_cov(u, x_new, a)) * v[:M];
    target += sum(gp_exp_quad_cov(u, a, r)) + sum(gp_periodic_cov(x_new, u, 1, 1, 7.0));
  } else if (part == 2) {  // device: the same for vectors, with a scale for each dimension or for all
    target += quad_form(gp_exp_quad_cov(points, a, each) + gp_exponential_cov(points, a, each)
                        + gp_matern32_cov(points, a, each) + gp_matern52_cov(points, a, each), y);
    target += quad_form(gp_exp_quad_cov(points, a, r) .* gp_exponential_cov(points, a, r)
                        - gp_matern32_cov(points, a, r) .* gp_matern52_cov(points, a, r)
                        + gp_periodic_cov(points, a, r, 3) + gp_dot_prod_cov(points, a), y);
    target += sum(y' * (gp_exp_quad_cov(points, latent, a, each) + gp_exponential_cov(points, new_points, a, each)
                        + gp_matern32_cov(points, latent, a, r) + gp_matern52_cov(points, latent, a, each)
                        + gp_periodic_cov(points, latent, a, r, 3) + gp_dot_prod_cov(points, latent, a)));
    target += sum(gp_exp_quad_cov(latent, a, each));
  } else if (part == 3) {  // device: a composite covariance, and a latent process
    matrix[N, N] K = gp_exp_quad_cov(x, a, r);
    matrix[N, N] C = K + gp_periodic_cov(x, a, r, s) .* K;
    C += s;
    C += a * fixed + rep_matrix(s, N, N) / 2 + r * identity_matrix(N);
    y ~ multi_normal(rep_vector(0, N), add_diag(add_diag(C, s), exp(v)));
    for (n in 1:N) K[n, n] = K[n, n] + 0.1;
    counts ~ poisson_log(c + cholesky_decompose(K) * v);
  } else if (part == 4) {  // device: the three normal densities, for vectors, rows and arrays of them
    matrix[N, N] K = add_diag(gp_exp_quad_cov(x, a, r), 0.3);
    matrix[N, N] L = cholesky_decompose(K);
    Y ~ multi_normal(v, K);
    Y ~ multi_normal_cholesky(rows_of, L);
    rows_of ~ multi_normal_cholesky(y, a * L);
    y' ~ multi_normal_cholesky(v', diag_pre_multiply(exp(v / 4), L));
    Y ~ multi_normal_prec(v, K);
    v ~ multi_normal(y, fixed);
    v ~ multi_normal_cholesky(Y, L_fixed);
    v ~ multi_normal_prec(y, fixed);
    target += multi_normal_lpdf(Y | y, fixed) + multi_normal_cholesky_lpdf(v | y, L_fixed)
              + multi_normal_prec_lpdf(y | v, K) + multi_normal_prec_lpdf(rows_of | Y, fixed);
  } else if (part == 5) {  // device: the four fused GLMs, with each kind of intercept and scale
    y ~ normal_id_glm(X, c, b, s);
    y ~ normal_id_glm(X, v, b, exp(v));
    y ~ normal_id_glm(X, 0, b, known);
    y ~ normal_id_glm(X, c, b, 2);
    y ~ normal_id_glm(X, 1, slopes, s);
    bits ~ bernoulli_logit_glm(X, c, b);
    counts ~ poisson_log_glm(X, v, b / P);
    counts ~ neg_binomial_2_log_glm(X, c, b / P, s);
    counts ~ neg_binomial_2_log_glm(X, c, b / P, 3);
    counts ~ neg_binomial_2_log_glm(X, y, slopes, s);
    target += 0.5 * normal_id_glm_lpdf(y | X, c, b, 2) + bernoulli_logit_glm_lpmf(bits | X, v, b)
              + poisson_log_glm_lpmf(counts | X, c, b / P) + neg_binomial_2_log_glm_lpmf(counts | X, c, b / P, s);
  } else if (part == 6) {  // device: data matrices times parameters, whole, sliced and transposed
    y ~ student_t(4, X * b + DD[2] * v / N, s);
    y[2:] ~ normal(X[2:, 2:P] * b[2:], s);
    b ~ normal(X' * v, 3);
    y ~ normal(X[order] * b, 5);
    for (n in 1:N) y[n] ~ normal(X[n] * b + X[n, 1], 2);
  } else if (part == 7) {  // GLMs whose predictor alone is made there, and terms that are constant
    bits ~ binomial_logit_glm(rep_array(3, N), X, c, b);
    classes ~ categorical_logit_glm(X, v[:3], B);
    classes ~ ordered_logistic_glm(X, b / P, [c, c + s]');
    v ~ normal_id_glm(X, c, b, 2);
    counts ~ poisson_log_glm(diag_pre_multiply(v, X), c, b / P);
    1 ~ bernoulli_logit_glm(X, c, b);
    bits ~ bernoulli_logit_glm(X[1], c, b);
    bits ~ bernoulli_logit_glm(X, y, slopes);
    y ~ multi_normal(y, fixed);
  } else if (part == 8) {  // device: prediction and draws, among other draws from the same stream
    y ~ multi_normal(zeros_vector(N), add_diag(gp_exp_quad_cov(x, a, r), s));
  } else if (part == 9) {  // device: an offset
    counts ~ poisson_log_glm(X, v, slopes);
  }
}
generated quantities {
  real before = normal_rng(0, 1);
  vector[M] f = zeros_vector(M);
  array[3] vector[N] several = Y;
  vector[N] by_factor = y;
  real log_lik = 0;
  array[N] int again = bits;
  if (part == 7) again = bernoulli_logit_glm_rng(X, rep_vector(c, N), b);
  if (part == 8) {
    matrix[N, N] K = add_diag(gp_exp_quad_cov(x, a, r), s);
    f = predict_rng(x_new, y, x, a, r, s);
    several = multi_normal_rng(Y, K);
    by_factor = multi_normal_cholesky_rng(y', cholesky_decompose(K));
    log_lik = multi_normal_lpdf(y | by_factor, K);
  }
  real after = uniform_rng(0, 1);
}
