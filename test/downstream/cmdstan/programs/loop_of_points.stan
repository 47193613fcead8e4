// Stays on the device. Loops over pairs of points, with a scale for each dimension.
functions {
  matrix factor(array[] vector x, real alpha, vector rho, real jitter) {
    int N = size(x);
    matrix[N, N] K;
    for (i in 1:N) {
      for (j in 1:(i - 1)) {
        K[i, j] = square(alpha) * exp(-0.5 * dot_self((x[i] - x[j]) ./ rho));
        K[j, i] = K[i, j];
      }
      K[i, i] = square(alpha) + jitter;
    }
    return cholesky_decompose(K);
  }
}
data { int N; array[N] vector[2] points; vector[N] y; }
parameters { real<lower=0> alpha; vector<lower=0>[2] rho; matrix[N, 2] latent; }
model {
  matrix[N, N] A;
  y ~ multi_normal_cholesky(zeros_vector(N), factor(points, alpha, rho, 0.1));
  for (i in 1:N) {
    for (j in 1:N) {
      A[i, j] = dot_product(latent[i], points[j]) - squared_distance(points[j], points[i])
                + sum(abs(alpha * (latent[i] - latent[j])));
    }
  }
  target += quad_form(A, y);
}
