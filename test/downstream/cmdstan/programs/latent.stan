// `part` picks one. All work in a part that is marked "device" must run there.
// Stan's default tolerance would leave its own gradient with fewer digits than the tests compare.
functions {
  matrix spatial(array[] vector x, real a, real r) {
    return add_diag(gp_matern32_cov(x, a, r), 1e-8);
  }
  matrix by_loop(matrix D, real r) {
    matrix[rows(D), rows(D)] K;
    for (i in 1:rows(D)) for (j in 1:rows(D)) K[i, j] = exp(-D[i, j] / r);
    return K;
  }
  real overdispersed(vector f, array[] int k, real level, real phi) {
    return neg_binomial_2_log_lpmf(k | level + f, phi);
  }
  real grouped(vector f, array[] int bits, array[] int g, matrix Z, vector b) {
    real total = 0;
    for (n in 1:size(g)) total += bernoulli_logit_lpmf(bits[n] | f[g[n]] + Z[n] * b);
    return total;
  }
  real robust(vector f, vector y, real sigma) {
    return student_t_lpdf(y | 4, f, sigma);
  }
  real coupled(vector f, vector y) {
    return normal_lpdf(y[2:] | f[2:] + 0.01 * f[:rows(f) - 1], 1);
  }
  matrix root(matrix A) {
    return cholesky_decompose(A);
  }
}
data {
  int part, N; array[N] vector[2] points; vector[N] y; array[3] vector[N] Y; matrix[N, N] D; matrix[N, 3] Z;
  array[N] int counts, bits, order;
}
transformed data {
  matrix[N, N] fixed = inverse_spd(add_diag(gp_exp_quad_cov(points, 1, 1), 0.5));
  matrix[N, N] L_fixed = root(fixed);
  real volume = log_determinant(L_fixed);
  vector[N] outliers = y;
  outliers[3] += 2;
  }
parameters {
  real<lower=0> a, r, s; real c; vector[3] b;
}
model {
  matrix[N, N] K = add_diag(gp_exponential_cov(points, a, r), s);
  if (part == 1) {  // device: Laplace's approximation, with the user's likelihoods
    tuple(array[N] int, array[N] int, matrix[N, 3], vector[3]) held = (bits, order, Z, b);
    target += laplace_marginal_tol(overdispersed, (counts, c, s), 1, spatial, (points, a, r),
      (zeros_vector(N), 1e-13, 500, 1, 100, 1));
    target += 0.5 * laplace_marginal_tol(grouped, held, 1, by_loop, (D, r), (y / 2, 1e-13, 100, 2, 100, 0));
    target += laplace_marginal_tol(robust, (outliers, 0.5 * s), 1, spatial, (points, 0.5, r),
                                   (zeros_vector(N), 1e-14, 500, 3, 100, 1));
  } else if (part == 2) {  // device: the same with Stan's likelihoods
    counts ~ laplace_marginal_tol_poisson_log(order, Z * b, 1, spatial, (points, a, r),
      (zeros_vector(N), 1e-13, 500, 1, 100, 1));
    bits ~ laplace_marginal_tol_bernoulli_logit(rep_array(3, N), c + y, 1, by_loop, (D, 2),
      (zeros_vector(N), 1e-13, 500, 1, 100, 1));
  } else if (part == 3) {  // what is left to Stan
    target += laplace_marginal(coupled, (y,), 1, spatial, (points, a, r));
    target += laplace_marginal(overdispersed, (counts, c, s), 2, spatial, (points, a, r));
  } else if (part == 4) {  // device: densities of vectors and matrices, with and without their constants
    matrix[N, N] L = cholesky_decompose(K);
    y ~ multi_student_t(3, Z * b, K);
    Y ~ multi_student_t(s, y, fixed);
    Y ~ multi_student_t_cholesky(s, Z * b, L);
    y' ~ multi_student_t_cholesky(4, c * y', L_fixed);
    Z' ~ multi_gp(K, [1, 2, 3]');
    Z' ~ multi_gp_cholesky(L_fixed, exp(b));
    K ~ wishart(N + 1, fixed);
    fixed ~ wishart(N + s, fixed);
    fixed ~ inv_wishart(N + 2, K);
    K ~ inv_wishart(N + s, fixed);
    target += multi_student_t_lpdf(y | s, Y, K) + multi_gp_lpdf(c * Z' | fixed, exp(b)) + multi_gp_cholesky_lpdf(Z' | L, exp(b))
              + wishart_lpdf(fixed | N, K) + inv_wishart_lpdf(K | N + s, fixed) + volume * c;
  } else if (part == 5) {  // device: eigenvectors in a tuple, and a product as a vector
    matrix[N, N] Q;
    vector[N] values;
    tuple(matrix[N, N], vector[N]) pairs = eigendecompose_sym(K);
    (Q, values) = eigendecompose_sym(K + fixed);
    target += dot_self((pairs.1' * y) ./ pairs.2) + quad_form(diag_post_multiply(Q, sqrt(values)) * Q', y);
    to_vector(Z) ~ normal(to_vector(K * Z), s);
    to_vector(D) ~ normal(to_vector(K * fixed), 10);
    to_vector(K) ~ normal(0, 5);
  } else if (part == 6) {  // device: loops with indices from data, and Bessel functions
    matrix[N, N] C;
    for (i in 1:N) for (j in 1:N)
      C[i, j] = K[order[i], order[j]] + a * min(i, j) + (i == j ? 1 : D[i, j] / r * modified_bessel_second_kind(1, D[i, j] / r));
    y ~ multi_normal(zeros_vector(N), C);
  }
}
generated quantities {
  vector[N] f = y, g = y;
  if (part == 1) f = laplace_latent_tol_rng(overdispersed, (counts, c, s), 1, spatial, (points, a, r),
      (zeros_vector(N), 1e-13, 500, 1, 100, 1));
  if (part == 2) {
    f = laplace_latent_tol_poisson_log_rng(counts, order, Z * b, 1, spatial, (points, a, r),
      (zeros_vector(N), 1e-13, 500, 1, 100, 1));
    g = laplace_latent_tol_bernoulli_logit_rng(bits, rep_array(3, N), y, 1, by_loop, (D, r),
      (zeros_vector(N), 1e-13, 500, 1, 100, 1));
  }
  real after = uniform_rng(0, 1);
}
