R"=====(
// C = alpha A B^T on the tensor cores, for a large C and at most RANK columns of A and B.
//
// Writing C takes as long as the sums, so the two must overlap. A warp keeps WARP_M rows of A in
// registers and sweeps along C, writing 16 columns as it sums the next. The group fetches B a
// chunk of SPAN rows ahead. The chunks of all tile rows are shared out evenly.

#define SPAN 64
#define SLICES (RANK / DEPTH)
#define CHUNK_PITCH ((B_BY_ROWS ? RANK : SPAN) + 4)
#define CHUNK (CHUNK_PITCH * (B_BY_ROWS ? SPAN : RANK))

HELPER void fetch_chunk(__local double* to, matrix B) {
  fetch_entries(to, entry_offset(1, 0, CHUNK_PITCH, B_BY_ROWS),
                entry_offset(0, 1, CHUNK_PITCH, B_BY_ROWS), B, SPAN, RANK, B_BY_ROWS);
}

// The warp's fragments of the tile row at A's corner, paired as in blocks.cl.
HELPER void load_rows(double8 a[BLOCKS_M][SLICES], matrix A) {
  A = corner(A, WARP_ROW + LANE / 4 * 2, LANE % 4);
#pragma unroll
  for (int f = 0; f < BLOCKS_M * SLICES; ++f) {
    double x[8];
#pragma unroll
    for (int e = 0; e < 8; ++e) {
      const int i = f / SLICES * 16 + e % 2, k = f % SLICES * 16 + e / 2 * 4;
      x[e] = load_or_zero(at(A, i, k), i < A.rows && k < A.cols);
    }
    a[f / SLICES][f % SLICES] = (double8)(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]);
  }
}

// As write_sums, at an edge of C.
HELPER void write_ragged(matrix C, block sum[BLOCKS_M][BLOCKS_N], double alpha) {
#pragma unroll
  for (int e = 0; e < 8 * BLOCKS_M; ++e) {
    const int place = place_in_block(e % 8, 16, true);
    const int i = WARP_ROW + e / 8 * 16 + place % 16, j = place / 16;
    store_if(at(C, i, j), alpha * sum[e / 8][0].side[e % 8 / 4][e % 4], i < C.rows && j < C.cols);
  }
}

KERNEL NAME(__global double* c_buffer, layout c_layout, __global double* a_buffer, layout a_layout,
            __global double* b_buffer, layout b_layout, double alpha) {
  __local double chunks[2][CHUNK] FOR_COPIES;
  const matrix C = dense(view(c_buffer, c_layout), false), A = view(a_buffer, a_layout);
  const matrix B = dense(view(b_buffer, b_layout), B_BY_ROWS);
  const int per_row = ceil_div(C.cols, SPAN);
  const long all = (long)per_row * ceil_div(C.rows, TILE_M);
  const int first = all * get_group_id(0) / get_num_groups(0);
  const int end = all * (get_group_id(0) + 1) / get_num_groups(0);
  if (first == end) return;
  int top = first / per_row * TILE_M, left = modulo(first, per_row) * SPAN;

  double8 a[BLOCKS_M][SLICES];
  fetch_chunk(chunks[first % 2], corner(B, left, 0));
#pragma unroll 1
  for (int chunk = first; chunk < end; ++chunk) {
    if (chunk == first || left == 0) load_rows(a, corner(A, top, 0));
    const int next = left + SPAN < C.cols ? left + SPAN : 0;
    await_copies();
    barrier(CLK_LOCAL_MEM_FENCE);
    if (chunk + 1 < end) fetch_chunk(chunks[(chunk + 1) % 2], corner(B, next, 0));
    const __local double* b = chunks[chunk % 2] + fragment_start(CHUNK_PITCH, B_BY_ROWS, false);
#pragma unroll 1
    for (int j = 0; j < SPAN; j += 16) {
      block sum[BLOCKS_M][BLOCKS_N] = {0};
#pragma unroll
      for (int e = 0; e < 2 * SLICES; ++e) {
        const int offset = entry_offset(j + e % 2 * 8, e / 2 * 16, CHUNK_PITCH, B_BY_ROWS);
        const double4 fragment = load_b(b + offset, CHUNK_PITCH, B_BY_ROWS);
#pragma unroll
        for (int i = 0; i < BLOCKS_M; ++i) mma(sum[i][0].side[e % 2], a[i][e / 2], fragment);
      }
      const matrix part = corner(C, top, left + j);
      if (part.rows >= WARP_ROW + WARP_M && part.cols >= 16) {
        write_sums(part, sum, alpha, 0);
      } else {
        write_ragged(part, sum, alpha);
      }
    }
    left = next;
    if (left == 0) top += TILE_M;
  }
}
)====="
