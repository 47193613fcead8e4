// Stays on the device. Loops over squares, rectangles and bands, with branches and locals.
functions {
  real matern(real d, real r) {
    if (d == 0) return 1;
    real s = sqrt(3) * d / r;
    if (s > 9) return 0;
    else return (1 + s) * exp(-s);
  }
}
data {
  int N, M; matrix[N, N] D; array[N, N] real D_array; array[N] real x; array[M] real x_new;
  array[N] vector[2] points; vector[N] y;
}
parameters { real<lower=0> a, r; real<lower=0, upper=1> phi; vector<lower=0>[N] scale; }
model {
  matrix[N, N] A, B, C = rep_matrix(0, N, N);
  matrix[N, M] R;
  for (j in 1:N) {
    for (i in 1:N) {
      A[i, j] = a * matern(D[i, j], r) + (i == j ? 0.3 : 0) + phi^abs(i - j) + (i + j) %/% 7;
    }
  }
  for (i in 1:N) {
    real s = scale[i] * 2;
    for (j in 1:i) {
      real d = D_array[i][j];
      if (d > 1 && j > 2) d = d / 2;
      if (i == j) {
        B[i, i] = s;
      } else {
        B[i, j] = s * scale[j] * log(d) / d + distance(points[i], points[j]);
        B[j, i] = -B[i, j];
      }
    }
    B[i, i] += a;
  }
  for (i in 2:N) for (j in max(1, i - 3):min(N, i + 2)) C[i, j] += A[j, i] * r;
  for (i in 1:rows(R)) for (j in 1:cols(R)) R[i, j] = exp(-(x[i] - x_new[j])^2 / r) / rows(R);
  target += y' * (A + B + C) * scale + sum(y' * R);
}
