// Stays on the device. QR factors, eigenvalues and singular values.
data { int N, P; matrix[N, N] D; matrix[N, P] X; vector[N] y; }
parameters { real<lower=0> r; vector[P] b; }
model {
  matrix[N, N] K = exp(-D / r);
  matrix[N, P] A = K * X + X;
  y ~ normal(qr_thin_Q(A) * b, 1);
  target += sum(qr_thin_R(A) * b) + sum(qr_thin_R(A') * y) + dot_product(eigenvalues_sym(K), y)
            + dot_product(singular_values(A), b) + sum(eigenvalues_sym(D) .^ 2) / N;
}
