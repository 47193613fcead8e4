// reduce_sum, an ODE and a profile, each given a matrix from the device.
functions {
  real part(array[] real y, int first, int last, matrix L, vector z) {
    return normal_lpdf(y | L[first:last] * z, 1);
  }
  vector decay(real t, vector state, matrix A) { return -A[1:2, 1:2] * state; }
}
data { int N; array[N] real x; vector[N] y; }
parameters { real<lower=0> r; vector[N] z; }
model {
  matrix[N, N] L;
  profile("factor") { L = cholesky_decompose(add_diag(gp_exp_quad_cov(x, 1, r), 0.2)); }
  target += reduce_sum(part, to_array_1d(y), 3, L, z) + part(to_array_1d(y), 1, N, L, z);
  target += sum(ode_rk45_tol(decay, z[1:2], 0, {1.0}, 1e-12, 1e-12, 10000, L)[1]);
}
