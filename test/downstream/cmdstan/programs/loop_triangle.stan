// Stays on the device. One triangle in a loop, mirrored, with its own diagonal.
functions {
  matrix kernel(matrix D, real a, real r, real jitter) {
    int N = dims(D)[1];
    matrix[N, N] K;
    for (i in 1:(N - 1)) {
      K[i, i] = a + jitter;
      for (j in (i + 1):N) {
        K[i, j] = a * exp(-r * square(D[i, j]));
        K[j, i] = K[i, j];
      }
    }
    K[N, N] = a + jitter;
    return K;
  }
}
data { int N; matrix[N, N] D; vector[N] y; }
parameters { real<lower=0> a, r; }
model { y ~ multi_normal(zeros_vector(N), kernel(D, a, r, 0.2)); }
