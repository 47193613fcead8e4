R"=====(
// C = alpha A B^T + beta C, for full matrices. A group takes 16 x 8 entries of C. Its warps share
// out the columns of A and B, load them straight into registers, and then add up their sums.

#define WARPS (GROUP / 32)
#define BATCH 4  // fragments that a warp loads at once

HELPER double entry(matrix A, int i, int k) {
  return load_or_zero(at(A, i, k), i < A.rows && k < A.cols);
}

// Entries k, k + 4, k + 8 and k + 12 of row i.
HELPER double4 quarter(matrix A, int i, int k) {
  return (double4)(entry(A, i, k), entry(A, i, k + 4), entry(A, i, k + 8), entry(A, i, k + 12));
}

KERNEL NAME(__global real* c_buffer, layout c_layout, __global real* a_buffer, layout a_layout,
            __global real* b_buffer, layout b_layout, real alpha, real beta) {
  __local double partial[WARPS][8][16];
  const int tile_rows = ceil_div(c_layout.rows, 16), id = get_group_id(0);
  const int top = modulo(id, tile_rows) * 16, left = id / tile_rows * 8;
  const matrix A = corner(view(a_buffer, a_layout), top + LANE / 4, LANE % 4);
  const matrix B = corner(view(b_buffer, b_layout), left + LANE / 4, LANE % 4);
  double sum[4] = {0};
  for (int k = 16 * BATCH * WARP; k < a_layout.cols; k += 16 * BATCH * WARPS) {
    double8 a[BATCH];
    double4 b[BATCH];
#pragma unroll
    for (int s = 0; s < BATCH; ++s) {
      a[s].even = quarter(A, 0, k + 16 * s);
      a[s].odd = quarter(A, 8, k + 16 * s);
      b[s] = quarter(B, 0, k + 16 * s);
    }
#pragma unroll
    for (int s = 0; s < BATCH; ++s) mma(sum, a[s], b[s]);
  }
#pragma unroll
  for (int e = 0; e < 4; ++e) partial[WARP][LANE % 4 * 2 + e % 2][LANE / 4 + e / 2 * 8] = sum[e];
  barrier(CLK_LOCAL_MEM_FENCE);

  if (ITEM >= 16 * 8) return;
  const matrix C = corner(view(c_buffer, c_layout), top, left);
  const int i = ITEM % 16, j = ITEM / 16;
  double total = 0;
#pragma unroll
  for (int w = 0; w < WARPS; ++w) total += partial[w][j][i];
  put(C, i, j, beta == 0 ? alpha * total : fma(alpha, total, beta * get(C, i, j)));
}
)====="
