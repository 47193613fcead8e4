R"=====(
// C(i, j) = FORMULA, an expression in a = A(i, j), b = B(i, j), the scalar s,
// and i, j, A and B themselves. C may be A or B.
//
// A group takes a tile_rows x tile_cols tile. Its items stand `lanes` deep
// down the rows, and the rest of them side by side.

#define BATCH 4  // loads that an item keeps in flight

KERNEL map(__global real* c_buffer, layout c_layout, __global real* a_buffer,
           layout a_layout, __global real* b_buffer, layout b_layout, real s,
           int tile_rows, int tile_cols, int lanes) {
  const matrix C = view(c_buffer, c_layout);
  const matrix A = view(a_buffer, a_layout), B = view(b_buffer, b_layout);
  const uint tiles = ceil_div(C.rows, tile_rows), id = get_group_id(0);
  const int top = id % tiles * tile_rows, left = id / tiles * tile_cols;
  const int bottom = min(top + tile_rows, C.rows);
  const int right = min(left + tile_cols, C.cols);
  const int shift = 31 - clz(lanes), lane = ITEM & (lanes - 1);

  for (int j = left + (ITEM >> shift); j < right; j += GROUP >> shift) {
    for (int first = top + lane; first < bottom; first += BATCH * lanes) {
      real result[BATCH];
#pragma unroll
      for (int p = 0; p < BATCH; ++p) {
        const int i = first + p * lanes;
        const bool wanted = holds(C, i, j);
        const real a = wanted ? get(A, i, j) : 0, b = wanted ? get(B, i, j) : 0;
        result[p] = FORMULA;
      }
#pragma unroll
      for (int p = 0; p < BATCH; ++p) put(C, first + p * lanes, j, result[p]);
    }
  }
}
)====="
