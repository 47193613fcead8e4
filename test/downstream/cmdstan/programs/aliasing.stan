// Stays on the device. Matrices that read themselves, and that change after use.
data { int N; matrix[N, N] D; vector[N] y; }
parameters { real<lower=0> r; vector[N] v; }
model {
  matrix[N, N] A = add_diag(exp(-D / r), 1);
  matrix[N, N] B = A;
  matrix[N, N] L = cholesky_decompose(A);
  matrix[N, N] C = D;
  target += y' * A * v;
  for (n in 1:N) A[n, n] *= exp(v[n]);
  target += y' * A * v + y' * B * v;
  A = A * A' / N;
  A = diag_pre_multiply(v, A)';
  A -= A';
  A[1:N - 1, :] = A[2:N, :];
  B .*= B;
  B = B;
  L[1, 1] += 1;
  C[2, 2] = r;
  y ~ multi_normal_cholesky(v, L);
  target += y' * (A + B + C) * v + sum(D * v);
}
