R"=====(
// C = alpha A B^T + beta C on the tensor cores, where A and B have only RANK columns. That
// takes no longer than writing C, so nothing passes through local memory: a warp keeps 16 rows
// of A in registers, and walks along `span` columns of C. Entries come in aligned pairs.
//
// Lane 4g + t has rows 2g and 2g + 1 of every 16 of A and B, and their columns 4t to 4t + 3.

#define SLABS (RANK / 16)

HELPER double2 pair_at(matrix A, int i, int j) { return *(const __global double2*)at(A, i, j); }

// The lane's two rows from `top`, a column after another. Past the edge, the last are repeated.
HELPER double8 load_slab(matrix A, int top, int slab, bool by_rows) {
  const int i = min(top + (int)LANE / 4 * 2, (A.rows - 1) & ~1), k = 16 * slab + LANE % 4 * 4;
  if (!by_rows)
    return (double8)(pair_at(A, i, k), pair_at(A, i, k + 1), pair_at(A, i, k + 2), pair_at(A, i, k + 3));
  const int next = min(i + 1, A.rows - 1);
  return (double8)(pair_at(A, i, k), pair_at(A, i, k + 2), pair_at(A, next, k),
                   pair_at(A, next, k + 2)).s04152637;
}

KERNEL tensor_low_rank(__global double* c_buffer, layout c_layout, __global double* a_buffer,
                       layout a_layout, __global double* b_buffer, layout b_layout, double alpha,
                       double beta, int span) {
  const matrix A = dense(view(a_buffer, a_layout), false), C = dense(view(c_buffer, c_layout), false);
  const matrix B = dense(view(b_buffer, b_layout), B_BY_ROWS);
  const int across = ceil_div(C.rows, GROUP / 2), group = get_group_id(0);
  const int top = group % across * (GROUP / 2) + 16 * WARP, first = group / across * span;
  const int end = min(min(first + span, C.cols), top + 16 + C.high);
  if (top >= C.rows || first >= end) return;
  double8 a[SLABS];
#pragma unroll
  for (int s = 0; s < SLABS; ++s) a[s] = load_slab(A, top, s, false);

#pragma unroll 1
  for (int left = first; left < end; left += 16) {
    const matrix own = corner(C, top + LANE / 4 * 2, left + LANE % 4 * 4);
    const bool is_whole = own.rows >= 2 && own.cols >= 4 && band_covers(own, 2, 4);
    double2 old[4] = {0};
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      if (beta != 0 && is_whole) old[j] = pair_at(own, 0, j);
    }
    double sum[2][4] = {{0}};
#pragma unroll
    for (int s = 0; s < SLABS; ++s) {
      const double8 b = load_slab(B, left, s, B_BY_ROWS);
      mma(sum[0], a[s], b.even);
      mma(sum[1], a[s], b.odd);
    }
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      const double2 x = alpha * (double2)(sum[j % 2][j / 2], sum[j % 2][j / 2 + 2]);
      if (is_whole) {
        *(__global double2*)at(own, 0, j) = x + beta * old[j];
      } else {
        put(own, 0, j, beta == 0 ? x.x : x.x + beta * get(own, 0, j));
        put(own, 1, j, beta == 0 ? x.y : x.y + beta * get(own, 1, j));
      }
    }
  }
}
)====="
