// Where a function reads one half of a matrix, the gradient goes where Stan sends it.
data { int N; matrix[N, N] D; vector[N] y; }
parameters { matrix[N, N] free; }
model {
  // Symmetric in value, but not as a function.
  matrix[N, N] A = add_diag(exp(-D), 1) + 1e-10 * free;
  target += 1e8 * (sum(cholesky_decompose(A) * y) + y' * mdivide_left_spd(A, y + 1) + log_determinant_spd(A)
                   + y' * inverse_spd(A) * (y + 1) + multi_normal_lpdf(y | y / 2, A)
                   + multi_normal_cholesky_lpdf(y | y / 2, cholesky_decompose(A))
                   + multi_normal_cholesky_lpdf(y | y / 2, A) + multi_normal_prec_lpdf(y | y / 2, A));
}
