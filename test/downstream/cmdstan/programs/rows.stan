// `part` picks one. All work in a part that is marked "device" must run there.
functions {
  real rating_lpmf(int k, real mu, vector cuts) {
    if (k == 1) return log_inv_logit(cuts[1] - mu);
    if (k == rows(cuts) + 1) return log1m_inv_logit(cuts[k - 1] - mu);
    return log_inv_logit_diff(cuts[k] - mu, cuts[k - 1] - mu);
  }
  real inflated_lpmf(int k, real eta, real zeros) {
    real count = poisson_log_lupmf(k | eta);
    return k == 0 ? log_mix(zeros, 0, count) : log1m(zeros) + count;
  }
  real part_lpmf(array[] int k, int first, int last, matrix X, vector b, real zeros) {
    vector[last - first + 1] eta = X[first:last] * b;
    real total = 0;
    for (n in 1:size(k)) total += inflated_lupmf(k[n] | eta[n], zeros);
    return total;
  }
  real scaled(real x, int k) { return k * x; }
  real scaled(real x, real by) { return x / by; }
  real positive_jacobian(real x) { jacobian += x; return exp(x); }
}
data {
  int part, N; vector[N] y; array[N] real x; array[N] vector[2] points; matrix[N, 3] Z; matrix[N, 40] W;
  array[N] int counts, bits, classes, neighbours;
}
transformed data {
  vector[N] times = exp(y), shares = inv_logit(y);
  array[N] int trials = rep_array(9, N);
  array[3] int sizes = {N %/% 4, 0, N - N %/% 4};
}
parameters {
  real<lower=0> a, r; real<lower=0, upper=1> phi; vector[3] b, u; vector[40] wide; ordered[2] cuts; simplex[3] theta;
  cholesky_factor_corr[2] L;
}
transformed parameters {
  vector<lower=0>[part == 2 ? N : 0] scale;
  array[part == 3 ? N : 0] simplex[3] chances;
  array[part == 3 ? N : 0] ordered[2] rising;
  array[part == 3 ? N : 0] positive_ordered[2] ages;
  for (n in 1:size(rising)) {
    rising[n] = cuts + y[n];
    ages[n] = exp(rising[n]);
  }
  for (n in 1:rows(scale)) scale[n] = positive_jacobian(Z[n] * b + u[classes[n]]);
  for (n in 1:size(chances)) chances[n] = softmax(b * y[n]);
}
model {
  vector[N] mu = Z * b + u[classes], sigma = exp(0.2 * mu), p = inv_logit(mu);
  if (part == 1) {  // device: densities, with and without their constants
    y ~ normal(mu, a); y ~ student_t(r + 1, mu, sigma); y ~ cauchy(mu, 2); y ~ logistic(0, sigma); mu ~ std_normal();
    y ~ double_exponential(mu, a); y ~ gumbel(mu, r); y ~ skew_normal(mu, a, r); y ~ exp_mod_normal(mu, a, r);
    y ~ von_mises(mu, a); y ~ uniform(-2 - a, 2 + sigma); times ~ lognormal(mu, a); times ~ exponential(sigma);
    times ~ gamma(2, sigma); times ~ inv_gamma(a, sigma); times ~ chi_square(sigma); times ~ weibull(a, sigma);
    times ~ frechet(a, sigma); times ~ loglogistic(sigma, a); times ~ rayleigh(sigma); times ~ pareto(0.1 * phi, sigma);
    shares ~ beta(sigma, 2); shares ~ beta_proportion(p, a); bits ~ bernoulli(p); bits ~ bernoulli_logit(mu);
    counts ~ binomial(trials, p); counts ~ binomial_logit(9, mu); counts ~ beta_binomial(trials, sigma, a);
    counts ~ poisson(sigma); counts ~ poisson_log(mu); counts ~ neg_binomial(sigma, a); counts ~ neg_binomial_2(sigma, 3);
    counts ~ neg_binomial_2_log(mu, a); y ~ normal(0, 2);
    target += normal_lpdf(y | mu, 2) + poisson_log_lpmf(counts | mu) + gamma_lpdf(times | 2, 3);
  } else if (part == 2) {  // device: weights, censoring, truncation and a user's density
    for (n in 1:N) {
      if (bits[n]) target += weibull_lccdf(times[n] | a, scale[n]) + cauchy_lcdf(y[n] | mu[n], r);
      else times[n] ~ weibull(a, scale[n]) T[0.1, ];
      target += shares[n] * rating_lpmf(classes[n] | mu[n], cuts) + scaled(mu[n], 2) / scaled(1.0, a);
      counts[n] ~ poisson(sigma[n]) T[, 8];
    }
    y ~ logistic(mu, a) T[-3, 3];
    target += logistic_cdf(y | mu - 5, 1);
  } else if (part == 3) {  // device: a small vector for each row
    array[N] vector[2] centres;
    matrix[2, 2] S = quad_form_diag(L * L', [a, r]);
    for (n in 1:N) {
      vector[3] terms = log(theta);
      for (k in 1:3) terms[k] += normal_lpdf(y[n] | b[k] * x[n], a);
      target += log_sum_exp(terms) + log_mix(theta, terms) + max(terms) - min(terms) * prod(theta) + cumulative_sum(terms)[classes[n]];
      classes[n] ~ categorical(chances[n]);
      classes[n] ~ categorical_logit(log_softmax(terms) + u);
      {counts[n], bits[n], 2} ~ multinomial(chances[n]);
      target += multinomial_logit_lpmf({1, counts[n], 0} | u * y[n]);
      chances[n] ~ dirichlet(exp(u));
      centres[n] = cholesky_decompose(S) * [mu[n], a]';
      points[n] ~ multi_normal(centres[n], S);
    }
    points ~ multi_normal_cholesky(centres, L);
    target += multi_normal_prec_lpdf(points | cuts, S);
    classes ~ ordered_logistic(mu, cuts);
    target += log_mix(theta, chances);
  } else if (part == 4) {  // device: regressions, narrow and wide, and reduce_sum
    y ~ normal_id_glm(Z, mu, b, a); bits ~ bernoulli_logit_glm(W, mu, wide / 9); counts ~ poisson_log_glm(Z, a, b);
    counts ~ neg_binomial_2_log_glm(Z, mu, b, r); counts ~ neg_binomial_2_log_glm(Z, a, b, 2);
    counts ~ binomial_logit_glm(trials, Z, a, b); classes ~ ordered_logistic_glm(Z, b, cuts);
    classes ~ categorical_logit_glm(Z, u, b * u');
    y ~ normal(W * wide + (W * wide)[classes], 3);
    target += reduce_sum(part_lupmf, counts, 1, Z, b, phi);
  } else if (part == 5) {  // device: recursions, ragged data and missing values
    vector[N] filled = y;
    int place = 1, missing = 0;
    for (n in 1:N) {
      real alive = 1, dead = 0;
      int t = 0;
      for (k in neighbours[n]:4) {
        dead += alive * (1 - p[n]);
        alive *= p[n] * (k == classes[n] ? phi : 1 - phi);
      }
      while (t < classes[n]) { t += 1; alive *= 0.9; }
      target += log(alive + dead);
    }
    for (g in 1:3) {
      segment(y, place, sizes[g]) ~ normal(u[g], a);
      place += sizes[g];
    }
    for (n in 1:N) {
      if (bits[n]) continue;
      missing += 1;
      filled[n] = wide[missing % 40 + 1];
    }
    filled ~ normal(mean(mu), sd(mu) + variance(filled) + missing);
  } else if (part == 6) {  // device: the other functions of vectors
    vector[N] q = fdim(mu, y) + Phi_approx(mu) + beta(a, sigma) + std_normal_qf(p) + to_vector(to_array_1d(mu'));
    matrix[N, 2] P = append_col(mu, reverse(q));
    for (n in 1:N) q[n] += choose(counts[n] + 2, classes[n]) * int_step(y[n]) * to_int(x[n]) * a / N + pi() * e() / sqrt2() + log2() + log10();
    for (n in 1:N) q[n] = fmin(q[n], positive_infinity()) + fmax(not_a_number(), to_array_2d(P)[n, 1]) + machine_precision();
    target += norm1(q) + norm2(q) + distance(q, mu) + squared_distance(head(q, 5), tail(mu, 5)) + dot_self(sub_col(P, 2, 1, 4));
    target += sum(rows_dot_product(P, P)) + sum(columns_dot_self(P)) + sum(crossprod(P)) + sum(block(diag_pre_multiply(p, P), 2, 1, 3, 2));
    target += sum(to_matrix(to_row_vector(P), 2, N)[1]) + sum(append_array(x, to_array_1d(q))[2:]) + sum(rep_matrix(q, 2) .* P);
    target += sum(csr_matrix_times_vector(2, N, u, {1, N, 2}, {1, 3, 4}, q)) + sum(append_row(zeros_vector(2), ones_vector(N) .* q));
  } else if (part == 7) {  // one long chain, and a function that the device lacks
    vector[N] level = mu;
    for (n in 2:N) level[n] += phi * level[n - 1];
    for (n in 1:N) y[n] ~ skew_double_exponential(level[n], a, phi);
    y ~ normal(level, sigma);
  }
}
generated quantities {
  vector[part == 4 ? N : 0] log_lik, again;
  array[part == 4 ? N : 0] int more, most;
  real first = normal_rng(0, 1);
  for (n in 1:rows(log_lik)) {
    real eta = Z[n] * b + u[classes[n]];
    again[n] = normal_rng(eta, a);
    log_lik[n] = inflated_lpmf(counts[n] | eta, phi);
    more[n] = binomial_rng(trials[n], inv_logit(eta + first));
  }
  if (part == 4) {
    most = poisson_log_rng(Z * b + u[classes]);
    again[2:] = to_vector(normal_rng(again[2:] - Z[2:] * u, a));
  }
  real last = normal_rng(sum(b) * a, 1);
  // Stan's derivatives of these are approximate, so only their values are compared.
  real tails = ordered_probit_lpmf(classes | Z * b, cuts) + normal_lcdf(y | Z * b, a) + normal_lccdf(y | Z * u, r);
  real gap = sum(square(again)) + sum(most);
}
