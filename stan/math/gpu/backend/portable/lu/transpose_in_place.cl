R"=====(
// A = A^T, for a square A. A group exchanges a TILE x TILE tile with its mirror image. Its items
// stand 8 deep, so that both are moved in whole memory sectors.

#define LANES (GROUP < 8 ? GROUP : 8)
#define BATCH 4  // exchanges in flight

KERNEL transpose_in_place(__global real* a_buffer, layout a_layout) {
  const matrix A = view(a_buffer, a_layout);
  const int tiles = ceil_div(A.rows, TILE), id = get_group_id(0);
  const int top = modulo(id, tiles) * TILE, left = id / tiles * TILE;
  if (top < left) return;
  for (int j = left + ITEM / LANES; j < left + TILE; j += GROUP / LANES) {
    for (int first = top + ITEM % LANES; first < top + TILE; first += BATCH * LANES) {
      real entry[BATCH], mirror[BATCH];
#pragma unroll
      for (int p = 0; p < BATCH; ++p) {
        const int i = first + p * LANES;
        entry[p] = j < i && i < A.rows ? *at(A, i, j) : 0;
        mirror[p] = j < i && i < A.rows ? *at(A, j, i) : 0;
      }
#pragma unroll
      for (int p = 0; p < BATCH; ++p) {
        const int i = first + p * LANES;
        if (j >= i || i >= A.rows) continue;
        *at(A, i, j) = mirror[p];
        *at(A, j, i) = entry[p];
      }
    }
  }
}
)====="
