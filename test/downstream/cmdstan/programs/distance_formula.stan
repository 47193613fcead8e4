// Stays on the device. Covariances as formulas of a distance matrix.
data { int N; matrix[N, N] D; vector[N] y; }
parameters { real<lower=0> a, r, shape, sigma; real mu; }
model {
  matrix[N, N] S = sqrt(3) * D / r;
  matrix[N, N] K = a^2 * (1 + S) .* exp(-S) + a * pow(1 + square(D) / (2 * shape * r), -shape)
                   + exp(-(D ./ r) .^ 1.5);
  target += multi_normal_lpdf(y | rep_vector(mu, N), add_diag(K, sigma));
}
