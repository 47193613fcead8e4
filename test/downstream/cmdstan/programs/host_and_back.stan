// Functions with no device version, between some that have one.
data { int N; matrix[N, N] D; vector[N] y; array[N] int order; }
transformed data {
  array[2, 2] tuple(matrix[N, N], int) nested;
  complex_matrix[2, 2] unused;
  nested[1, 2] = (D, 1);
}
parameters { real<lower=0> r; matrix[N, N] free; cholesky_factor_corr[3] small; }
model {
  matrix[N, N] K = add_diag(exp(-D / r), 1);
  matrix[N, N] E = matrix_exp(-K / N);
  tuple(matrix[N, N], real) both = (K, r);
  complex_matrix[N, N] Z = K;
  target += sum(eigenvectors_sym(K) * y) + y' * (E * K + free) * y + max(K) + sum(both.1 * E * nested[1, 2].1);
  target += sum(get_real(Z * K)) + sum(to_vector(K')) + sum(K[3:2]) + sum(small * [[1, r], [2, 3], [4, 5]]);
  y ~ multi_student_t(4, zeros_vector(N), K);
  K[1, 2] = 0.1;
  K[order, 1] = y;
  for (entry in K) target += square(entry);
  for (n in 1:N) target += (E * K)[n] * y / N;
  target += sum(r > 1 ? K : D) + sum(cholesky_decompose(add_diag(tcrossprod(free) / N, 1)) * y);
}
