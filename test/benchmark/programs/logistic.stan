// A logistic regression. It draws its own data, which would take long to read.
data {
  int<lower=1> N;
}
transformed data {
  matrix[N, 100] X;
  for (j in 1:100) {
    X[:, j] = to_vector(normal_rng(zeros_vector(N), 0.1));
  }
  array[N] int y = bernoulli_logit_rng(X * linspaced_vector(100, -1, 1));
}
parameters {
  real a;
  vector[100] b;
}
model {
  a ~ std_normal();
  b ~ std_normal();
  y ~ bernoulli_logit_glm(X, a, b);
}
