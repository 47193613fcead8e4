R"=====(
// A group multiplies one plane of A and B for one tile of C, with the multiply_tile before this.
//
// With a `guard` above 0 that is the plane of magnitudes, and the tile is marked as finished if no
// sum is less. Otherwise there is a group for each tile and modulus, which leaves C's residues.

#define STRIP (2048 / TILE_M)  // tile rows walked together, for reuse in the cache

// The first row and column of tile number `id`.
HELPER int2 locate_tile(int id, int tile_rows, int tile_cols) {
  const int top = id / (STRIP * tile_cols) * STRIP, height = min(STRIP, tile_rows - top);
  id -= top * tile_cols;
  return (int2)((top + modulo(id, height)) * TILE_M, id / height * TILE_N);
}

// `inverse` is 2^39 / modulus, rounded up, which is exact for sums below 2^31.
HELPER uint reduce_fragment(const uint* sums, uint modulus, uint inverse) {
  uint rest[4];
#pragma unroll
  for (int e = 0; e < 4; ++e) rest[e] = sums[e] - (mul_hi(sums[e], inverse) >> 7) * modulus;
  return rest[0] + 256 * (rest[1] + 256 * (rest[2] + 256 * rest[3]));
}

KERNEL NAME(layout c_layout, layout a_layout, layout b_layout, __global uchar* workspace,
            planes a_planes, planes b_planes, long c_offset, __global int* finished,
            layout f_layout, int guard) {
  __local uchar stages[STAGES * STAGE] FOR_COPIES;
  const int tile_rows = ceil_div(c_layout.rows, TILE_M), tile_cols = ceil_div(c_layout.cols, TILE_N);
  const int id = get_group_id(0), tiles = tile_rows * tile_cols;
  const int plane = id / tiles;
  const int2 tile = locate_tile(modulo(id, tiles), tile_rows, tile_cols);
  const long mark = offset_of(f_layout, tile.x / MASK_TILE, tile.y / MASK_TILE);
  if (band_misses(shape_from(c_layout, tile.x, tile.y), TILE_M, TILE_N)) return;
  if (guard == 0 && f_layout.rows > 0 && !finished[mark]) return;

  // Skip the columns in which either operand is zero.
  const matrix A = shape_from(a_layout, tile.x, 0), B = shape_from(b_layout, tile.y, 0);
  const int begin = max(0, max(A.low, B.low));
  const int end = min(A.cols, min(A.high + TILE_M, B.high + TILE_N));
  const int first = begin / DEPTH;
  const tile_source source = {workspace + slab_offset(a_planes, plane, first) + tile.x * (long)DEPTH,
                              workspace + slab_offset(b_planes, plane, first) + tile.y * (long)DEPTH,
                              a_planes.rows * (long)DEPTH, b_planes.rows * (long)DEPTH,
                              end > begin ? ceil_div(end, DEPTH) - first : 0};
  uint sums[FRAGMENTS_M][FRAGMENTS_N][4] = {0};
  DECLARE_BARRIERS(arrived);
  multiply_tile(sums, source, stages, arrived);

  if (guard > 0) {
    uint least = guard;
#pragma unroll
    for (int f = 0; f < FRAGMENTS_M * FRAGMENTS_N * 4; ++f)
      least = min(least, sums[f / 4 / FRAGMENTS_N][f / 4 % FRAGMENTS_N][f % 4]);
    const bool fails = sync_any(least < guard);
    if (ITEM < TILE_N / MASK_TILE) finished[mark + ITEM * f_layout.col_stride] = !fails;
    if (ITEM == 0 && !fails) *(__global int*)workspace = 1;
    return;
  }
  const uint modulus = weights[plane].modulus, inverse = ((1UL << 39) + modulus - 1) / modulus;
  const int pitch = 32 * fragment_rows(c_layout);
  __global uint* residues = (__global uint*)(workspace + c_offset) + plane * plane_words(c_layout) +
                            (tile.y + WARP_COLUMN) / 8 * pitch + (tile.x + WARP_ROW) / 16 * 32 + LANE;
#pragma unroll
  for (int f = 0; f < FRAGMENTS_M * FRAGMENTS_N; ++f) {
    const int m = f % FRAGMENTS_M, n = f / FRAGMENTS_M;
    residues[n * pitch + m * 32] = reduce_fragment(sums[m][n], modulus, inverse);
  }
}
)====="
