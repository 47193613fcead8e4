R"=====(
// C(i, j) = FORMULA, an expression in a = A(i, j), b = B(i, j), the scalar s,
// and i, j, A and B themselves. C may be A or B. An unused operand has no rows.
//
// A group takes a tile_rows x tile_cols tile. Its items stand `lanes` deep
// down the rows, and the rest of them side by side.

#define BATCH 4  // loads that an item keeps in flight

// Whether the batch from row i to row `last` of column j needs no checks.
HELPER bool is_plain(matrix A, int i, int last, int j) {
  return A.rows == 0 || (holds(A, i, j) && holds(A, last, j));
}

KERNEL map(__global real* c_buffer, layout c_layout, __global real* a_buffer,
           layout a_layout, __global real* b_buffer, layout b_layout, real s,
           int tile_rows, int tile_cols, int lanes) {
  const matrix C = view(c_buffer, c_layout);
  const matrix A = view(a_buffer, a_layout), B = view(b_buffer, b_layout);
  const int tiles = ceil_div(C.rows, tile_rows), id = get_group_id(0);
  const int top = modulo(id, tiles) * tile_rows, left = id / tiles * tile_cols;
  const int bottom = min(top + tile_rows, C.rows);
  const int right = min(left + tile_cols, C.cols);
  const int shift = 31 - clz(lanes), lane = ITEM & (lanes - 1);

  for (int j = left + (ITEM >> shift); j < right; j += GROUP >> shift) {
    for (int first = top + lane; first < bottom; first += BATCH * lanes) {
      const int last = first + (BATCH - 1) * lanes;
      real from_a[BATCH], from_b[BATCH];
      if (is_plain(C, first, last, j) && is_plain(A, first, last, j) &&
          is_plain(B, first, last, j)) {
#pragma unroll
        for (int p = 0; p < BATCH; ++p) {
          from_a[p] = A.rows > 0 ? at(A, first, j)[p * (lanes * A.down)] : 0;
          from_b[p] = B.rows > 0 ? at(B, first, j)[p * (lanes * B.down)] : 0;
        }
#pragma unroll
        for (int p = 0; p < BATCH; ++p) {
          const int i = first + p * lanes;
          const real a = from_a[p], b = from_b[p];
          from_a[p] = FORMULA;
        }
#pragma unroll
        for (int p = 0; p < BATCH; ++p)
          at(C, first, j)[p * (lanes * C.down)] = from_a[p];
      } else {
#pragma unroll 1
        for (int i = first; i <= last; i += lanes) {
          if (!holds(C, i, j)) continue;
          const real a = get(A, i, j), b = get(B, i, j);
          *at(C, i, j) = FORMULA;
        }
      }
    }
  }
}
)====="
