// Stays on the device. The four fused GLMs, with each kind of intercept and scale.
data { int N, P; matrix[N, P] X; vector[N] y; array[N] int counts, bits; }
transformed data { vector[N] known = 1 + square(y); }
parameters { real a; vector[N] each; vector[P] b; real<lower=0> s; }
model {
  y ~ normal_id_glm(X, a, b, s);
  y ~ normal_id_glm(X, each, b, exp(each));
  y ~ normal_id_glm(X, 0, b, known);
  y ~ normal_id_glm(X, a, b, 2);
  bits ~ bernoulli_logit_glm(X, a, b);
  bits ~ bernoulli_logit_glm(X, y, ones_vector(P));
  counts ~ poisson_log_glm(X, each, b / P);
  counts ~ neg_binomial_2_log_glm(X, a, b / P, s);
  counts ~ neg_binomial_2_log_glm(X, a, b / P, 3);
  target += 0.5 * normal_id_glm_lpdf(y | X, a, b, 2) + bernoulli_logit_glm_lpmf(bits | X, each, b)
            + poisson_log_glm_lpmf(counts | X, a, b / P) + neg_binomial_2_log_glm_lpmf(counts | X, a, b / P, s);
}
