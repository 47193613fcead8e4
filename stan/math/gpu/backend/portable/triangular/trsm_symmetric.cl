R"=====(
// Solves for the symmetric X for which X L has the lower triangle of B, in place, in one group.
// The order is at most BLOCK. Entry (i, j) needs only entries with a larger i + j, so those of
// one antidiagonal are solved side by side.

KERNEL trsm_symmetric_block(__global real* x_buffer, layout x_layout, __global real* l_buffer,
                            layout l_layout) {
  __local real x[BLOCK][BLOCK], l[BLOCK][BLOCK];  // by columns
  const matrix X = view(x_buffer, x_layout), L = view(l_buffer, l_layout);
  const int n = X.rows;
  for (int i = ITEM; i < n; i += GROUP) {
#pragma unroll 8
    for (int j = 0; j <= i; ++j) {
      x[j][i] = *at(X, i, j);
      l[j][i] = *at(L, i, j);
    }
  }
  for (int sum = 2 * n - 2; sum >= 0; --sum) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = ITEM; i < n; i += GROUP) {
      const int j = sum - i;
      if (j < 0 || j > i) continue;
      real rest = x[j][i];
      for (int k = n - 1; k > j; --k) rest -= x[k][i] * l[j][k];
      *at(X, i, j) = *at(X, j, i) = x[j][i] = x[i][j] = rest / l[j][j];
    }
  }
}
)====="
