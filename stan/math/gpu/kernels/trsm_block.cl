R"=====(
// Solves X T^T = B in place by substitution, for a triangle T of order at most
// BLOCK. A group keeps T in local memory and takes ROWS rows of X; an item
// solves one row at a time in registers.

KERNEL trsm_block(__global real* x_buffer, layout x_layout,
                  __global real* t_buffer, layout t_layout, int backward,
                  int unit) {
  __local real block[BLOCK * BLOCK];
  const matrix X = view(x_buffer, x_layout);
  matrix T = view(t_buffer, t_layout);
  if (backward) T = reverse_rows(reverse_columns(T));
  for (int e = ITEM; e < BLOCK * BLOCK; e += GROUP)
    block[e] = triangle_entry(T, e % BLOCK, e / BLOCK, unit);
  barrier(CLK_LOCAL_MEM_FENCE);

  const int top = get_group_id(0) * ROWS, bottom = min(top + ROWS, X.rows);
  for (int i = top + ITEM; i < bottom; i += GROUP) {
    real x[BLOCK];
#pragma unroll
    for (int c = 0; c < BLOCK; ++c)
      x[c] = c < X.cols ? get(X, i, backward ? X.cols - 1 - c : c) : 0;
#pragma unroll
    for (int c = 0; c < BLOCK; ++c) {
      x[c] /= block[c + c * BLOCK];
#pragma unroll
      for (int k = c + 1; k < BLOCK; ++k) x[k] -= x[c] * block[k + c * BLOCK];
    }
#pragma unroll
    for (int c = 0; c < BLOCK; ++c)
      if (c < X.cols) put(X, i, backward ? X.cols - 1 - c : c, x[c]);
  }
}
)====="
