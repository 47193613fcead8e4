// A logistic regression. It draws its design matrix, which would take long to read.
data {
  int<lower=1> N;
  array[N] int<lower=0, upper=1> outcome;
}
transformed data {
  matrix[N, 100] X;
  for (j in 1:100) {
    X[:, j] = to_vector(normal_rng(zeros_vector(N), 0.1));
  }
}
parameters {
  real a;
  vector[100] b;
}
model {
  a ~ std_normal();
  b ~ std_normal();
  outcome ~ bernoulli_logit_glm(X, a, b);
}
