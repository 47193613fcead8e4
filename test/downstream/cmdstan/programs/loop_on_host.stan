// Loops that cannot be lifted.
data { int N; matrix[N, N] D; vector[N] y; }
parameters { real<lower=0> a, r; }
model {
  matrix[N, N] A, B, C = a * D;
  real total = 0;
  for (i in 1:N) for (j in 1:N) A[i, j] = i == j ? 2 : 0.1 * bessel_first_kind(0, D[i, j] * r) / N;
  for (i in 1:N) {
    for (j in 1:N) {
      B[i, j] = a * i + j;
      B[j, i] = B[i, j];
    }
  }
  for (i in 2:N) for (j in 2:N) C[i, j] += 0.3 * C[i - 1, j - 1];
  for (i in 1:N) {
    for (j in 1:N) {
      total += C[i, j];
      C[i, j] = sin(total);
    }
  }
  // What a condition guards must not fail.
  for (i in 1:N) for (j in 1:N) if (i > j) C[i, j] += N %/% (i - 1);
  for (i in 1:N) for (j in 1:N) if (j < i) C[i, j] += y[j + 1] * log(a * (i - 1));
  y ~ multi_normal(zeros_vector(N), A);
  target += quad_form(B + C, y);
}
