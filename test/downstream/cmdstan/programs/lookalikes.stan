// Text that looks like code, and names that the rewriter or OpenCL C also uses.
// Eigen::Matrix<local_scalar_t__,-1,-1> K = stan::math::cholesky_decompose(A); }
data { int N; matrix[N, N] D; vector[N] y; }
parameters { real<lower=0> host; real gpu, x0; }
model {
  /* for (i in 1:N) for (j in 1:N) { K[i, j] = 0; class log_prob_impl { */
  matrix[N, N] grid = exp(-D / host), kernel, call;
  print("stan::math::exp(grid); /* } // ", grid[1:2, 1:2], " current_statement__ = 3; 'x', line 9 \ ");
  for (at in 1:N) for (field in 1:N) kernel[at, field] = gpu * grid[at, field] + x0 * 1e-3 + .5;
  call = kernel;
  target += y' * call * y;
}
