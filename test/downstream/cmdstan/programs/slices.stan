// Stays on the device. Entries, rows, columns and blocks, read and written.
data { int N; matrix[N, N] D; vector[N] y; array[N] int order; }
parameters { real<lower=0> r; vector[N] v; }
model {
  matrix[N, N] A = diag_pre_multiply(v, exp(-D / r));
  matrix[2 * N, 2 * N] big = rep_matrix(0, 2 * N, 2 * N);
  for (n in 1:N) target += A[n, n] * y[n] + A[n, 3] + A[2][n];
  target += A[4] * y + A[5, 2:4] * y[2:4] + y' * A[:, 1] + sum(A[order, 2]) + A[1:2, 1:2][2, 1];
  target += row(A, 2) * col(A, 3) + sub_row(A, 2, 3, 4) * sub_col(A, 5, 1, 4);
  big[:N, :N] = A;
  big[N + 1:, N + 1:] = A' + D;
  big[1:N, N + 1:2 * N] = D;
  big[2] = append_row(v, y)';
  big[:, 3] = append_row(y, v);
  target += quad_form(big, append_row(v, y)) + y' * A[order, order] * v + sum(A[2:, order[1:N - 1]] .^ 2);
}
