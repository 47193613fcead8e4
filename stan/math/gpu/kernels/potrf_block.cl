R"=====(
// Overwrites a lower triangle of order at most BLOCK with its Cholesky factor.
//
// One group works on it in local memory, a column at a time. Each item works out
// for itself the entries of the column that it needs, which saves a barrier.

#define PITCH (BLOCK + 1)
#define LANES (GROUP < BLOCK ? GROUP : BLOCK)  // items down a column

KERNEL potrf_block(__global real* a_buffer, layout a_layout, int pivots_before,
                   __global status* word) {
  __local real block[BLOCK * PITCH];
  const matrix A = view(a_buffer, a_layout);
  for (int e = ITEM; e < BLOCK * BLOCK; e += GROUP)
    block[e % BLOCK + e / BLOCK * PITCH] = get(A, e % BLOCK, e / BLOCK);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  for (int c = 0; c < A.cols; ++c) {
    const __local real* column = block + c * PITCH;
    const real pivot = column[c], r = rsqrt(pivot), root = square_root(pivot, r);
    if (ITEM == 0 && !usable_pivot(pivot))
      report_pivot(word, pivots_before + c, pivot);
    for (int i = ITEM % LANES; i < BLOCK; i += LANES) {
      const real entry = quotient(column[i], root, r);
      if (ITEM < LANES) put(A, i, c, i == c ? root : entry);
#pragma unroll 4
      for (int j = ITEM / LANES; j < BLOCK; j += GROUP / LANES) {
        const real other = quotient(column[j], root, r);
        if (c < j && j <= i) block[i + j * PITCH] -= entry * other;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
)====="
