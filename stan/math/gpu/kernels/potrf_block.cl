R"=====(
// Overwrites a lower triangle of order at most BLOCK with its Cholesky factor.
// One group works on it in local memory, a column at a time.

#define PITCH (BLOCK + 1)

KERNEL potrf_block(__global real* a_buffer, layout a_layout, int pivots_before,
                   __global status* word) {
  __local real block[BLOCK * PITCH];
  __local real column[BLOCK];
  const matrix A = view(a_buffer, a_layout);
  for (int e = ITEM; e < BLOCK * BLOCK; e += GROUP)
    block[e % BLOCK + e / BLOCK * PITCH] = get(A, e % BLOCK, e / BLOCK);

  for (int c = 0; c < A.cols; ++c) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int i = c + ITEM; i < BLOCK; i += GROUP) {
      const real pivot = block[c + c * PITCH], root = sqrt(pivot);
      if (i == c && !usable_pivot(pivot))
        report_pivot(word, pivots_before + c, pivot);
      column[i] = i == c ? root : block[i + c * PITCH] / root;
      put(A, i, c, column[i]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int e = (c + 1) * BLOCK + ITEM; e < BLOCK * BLOCK; e += GROUP) {
      const int i = e % BLOCK, j = e / BLOCK;
      if (i >= j) block[i + j * PITCH] -= column[i] * column[j];
    }
  }
}
)====="
