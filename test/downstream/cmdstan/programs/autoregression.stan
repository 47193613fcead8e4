// Stays on the device. A spatial precision matrix, and a spatial lag's determinant.
data { int N; matrix[N, N] D; vector[N] y; }
transformed data {
  matrix[N, N] W = add_diag(exp(-D), -1);
  matrix[N, N] degrees = diag_matrix(W * ones_vector(N));
}
parameters { real<lower=0> tau; real<lower=0, upper=1> alpha; vector[N] phi; }
model {
  matrix[N, N] A = identity_matrix(N) - alpha / N * W;
  phi ~ multi_normal_prec(zeros_vector(N), tau * (degrees - alpha * W));
  target += log_determinant(A) + normal_lpdf(A * y | phi, 1);
}
