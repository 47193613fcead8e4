// A Kronecker GP, a polar factor and pseudo-inverses: none depends on a vector's sign.
data { int N, P; matrix[N, N] D; matrix[N, P] X; vector[N] y; }
parameters { real<lower=0> r; vector[P] b; }
model {
  matrix[N, N] K = exp(-D / r);
  matrix[N, N] Q = eigenvectors_sym(K);
  vector[N] e = eigenvalues_sym(K);
  matrix[N, N] variances = e * e' + 0.1;
  matrix[N, P] A = K * X + X;
  matrix[P, N] At = A';
  target += -sum(square(Q' * D * Q) ./ variances + log(variances)) / 2;
  y ~ normal(svd_U(A) * svd_V(A)' * b, 1);
  b ~ normal(generalized_inverse(A) * y, 1);
  y ~ normal(generalized_inverse(At) * b + generalized_inverse(K) * y, 1);
}
