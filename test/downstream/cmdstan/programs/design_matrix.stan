// Stays on the device. Data matrices times parameters, whole, sliced and transposed.
data { int N, P; matrix[N, P] X; array[2] matrix[N, N] DD; vector[N] y; array[N] int order; }
parameters { vector[P] b; vector[N] u; real<lower=0> s; }
transformed parameters { vector[N] mu = X * b + DD[2] * u / N; }
model {
  y ~ student_t(4, mu, s);
  y[2:] ~ normal(X[2:, 2:P] * b[2:], s);
  b ~ normal(X' * u, 3);
  y ~ normal(X[order] * b, 5);
  for (n in 1:N) y[n] ~ normal(X[n] * b + X[n, 1], 2);
}
