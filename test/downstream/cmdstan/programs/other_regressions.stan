// Stays on the device. GLMs whose predictor alone is made there.
data { int N, P; matrix[N, P] X; vector[N] y; array[N] int counts, bits, classes; }
parameters { real a; vector[P] b; matrix[P, 3] B; vector[3] levels; ordered[2] cuts; vector[N] missing; }
model {
  bits ~ binomial_logit_glm(rep_array(3, N), X, a, b);
  classes ~ categorical_logit_glm(X, levels, B);
  classes ~ ordered_logistic_glm(X, b / P, cuts);
  missing ~ normal_id_glm(X, a, b, 2);
  counts ~ poisson_log_glm(diag_pre_multiply(missing, X), a, b / P);
  1 ~ bernoulli_logit_glm(X, a, b);
  bits ~ bernoulli_logit_glm(X[1], a, b);
}
generated quantities { array[N] int again = bernoulli_logit_glm_rng(X, rep_vector(a, N), b); }
