// A logistic regression with an intercept for each group.
data {
  int<lower=1> N, G;
  array[N] int<lower=1, upper=G> group;
  vector[N] x;
  array[N] int<lower=0, upper=1> y;
}
parameters {
  real slope;
  real<lower=0> spread;
  vector[G] z;
}
model {
  slope ~ std_normal();
  spread ~ exponential(1);
  z ~ std_normal();
  for (n in 1:N) {
    y[n] ~ bernoulli_logit(spread * z[group[n]] + slope * x[n]);
  }
}
