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
  const int lane = ITEM % LANES;
  for (int e = ITEM; e < BLOCK * BLOCK; e += GROUP)
    block[e % BLOCK + e / BLOCK * PITCH] = get(A, e % BLOCK, e / BLOCK);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  for (int c = 0; c < A.cols; ++c) {
    const __local real* column = block + c * PITCH;
    const real pivot = column[c];
    const real scale = pivot < TINY_PIVOT ? PIVOT_SCALE : 1;
    const real r = rsqrt(pivot * scale * scale);
    const real root = square_root(pivot * scale * scale, r);
    if (ITEM == 0 && !usable_pivot(pivot))
      report_pivot(word, pivots_before + c, pivot);
    real entry[BLOCK / LANES];
    for (int p = 0; p < BLOCK / LANES; ++p)
      entry[p] = quotient(column[lane + p * LANES] * scale, root, r);
    for (int p = 0; p < BLOCK / LANES && ITEM < LANES; ++p)
      put(A, lane + p * LANES, c, lane + p * LANES == c ? root / scale : entry[p]);
    // Whole columns, for vectors; what lands above the diagonal is never used.
    for (int j = c + 1 + ITEM / LANES; j < A.cols; j += GROUP / LANES) {
      const real other = quotient(column[j] * scale, root, r);
      for (int p = 0; p < BLOCK / LANES; ++p)
        block[lane + p * LANES + j * PITCH] -= entry[p] * other;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
)====="
