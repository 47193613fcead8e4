R"=====(
// The steps of a solve for one tile of X, before and after its sum. With an upper triangle the
// tile's columns are reversed in local memory, which makes the triangle a lower one.
//
// If EARLY_TRIANGLE, the tile of T on the diagonal has local memory of its own, and is fetched
// while the group waits for others.

#define TILE_OFFSET (EARLY_TRIANGLE ? STAGES * STAGE - TILE * TILE_PITCH : 0)
#define SOLVE_MEMORY LARGER(MEMORY, TILE_OFFSET + SOLVE_ENTRIES)

typedef struct {
  matrix X, T;                        // from the tile's corner, and its triangle's
  __local real *tile, *first_column;  // the latter is X's
  int sign;                           // -1 if the columns are reversed
  int first_pivot, end_pivot;         // of those that are stored
} tile_solve;

HELPER void fetch_triangle(const tile_solve* s) {
  fetch_entries(triangle_of(s->first_column) + (s->sign < 0 ? TILE - 1 : 0), s->sign,
                s->sign * TILE_PITCH, s->T, TILE, TILE, B_BY_ROWS);
}

// It leaves sum = -B.
HELPER tile_solve start_solve(block sum[BLOCKS_M][BLOCKS_N], __local real* memory, matrix X,
                              matrix B, matrix T, bool backward, bool unit) {
  const int order = unit ? 0 : min(TILE, X.cols), first_pivot = backward ? TILE - order : 0;
  __local real* tile = memory + TILE_OFFSET;
  const tile_solve s = {X, T, tile, tile + (backward ? TILE - 1 : 0) * TILE_PITCH,
                        backward ? -1 : 1, first_pivot, first_pivot + order};
  if (EARLY_TRIANGLE) fetch_triangle(&s);
  start_sum(sum, memory, B);
  if (EARLY_TRIANGLE) take_pivots(tile, s.first_pivot, s.end_pivot);
  return s;
}

// tile = -sum. Columns past the edge must be zero, as they come first when reversed.
HELPER void place_tile(const tile_solve* s, block sum[BLOCKS_M][BLOCKS_N]) {
  const int pitch = s->sign * TILE_PITCH;
  store_tile(s->first_column, pitch, sum, -1);
  if (s->X.cols >= TILE) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int e = s->X.cols * TILE + ITEM; e < TILE * TILE; e += GROUP)
    s->first_column[e % TILE + e / TILE * pitch] = 0;
}

// Puts the finished sum, the triangle and its pivots in local memory.
HELPER void end_sum(const tile_solve* s, block sum[BLOCKS_M][BLOCKS_N]) {
  if (!EARLY_TRIANGLE) fetch_triangle(s);
  place_tile(s, sum);
  if (EARLY_TRIANGLE) {
    barrier(CLK_LOCAL_MEM_FENCE);
  } else {
    take_pivots(s->tile, s->first_pivot, s->end_pivot);
  }
}

// substitute() multiplies by the pivots' reciprocals, which can overflow where this does not.
HELPER void solve_by_division(__local real* tile) {
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
  for (int j = 0; j < TILE && ITEM < TILE; ++j) {
    real x = tile[ITEM + j * TILE_PITCH];
#pragma unroll 1
    for (int k = 0; k < j; ++k)
      x = fma(-tile[ITEM + k * TILE_PITCH], triangle_of(tile)[j + k * TILE_PITCH], x);
    tile[ITEM + j * TILE_PITCH] = x / pivots_of(tile)[j].x;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// tile = -sum T^-T, after end_sum().
HELPER void solve_tile(const tile_solve* s, block sum[BLOCKS_M][BLOCKS_N]) {
#pragma unroll 1
  for (int c = 0; c < TILE; c += 16) {
    if (c > 0) update_columns(s->tile, triangle_of(s->tile), c);
    substitute(s->tile, c);
  }
  // An overflow spoils all later entries of its row, and so the last.
  const int row = 16 * WARP + LANE % 16;
  if (sync_any(row < s->X.rows && !is_finite(s->tile[row + (TILE - 1) * TILE_PITCH]))) {
    place_tile(s, sum);
    solve_by_division(s->tile);
  }
}

// Writes the solved tile to X, and tells the groups that wait for it.
HELPER void publish(const tile_solve* s, __global int* finished, int count) {
  write_tile(s->X, s->first_column, s->sign * TILE_PITCH, A_BY_ROWS, 1, 0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (ITEM == 0) release(finished, count);
}
)====="
