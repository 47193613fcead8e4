R"=====(
// Solves X T^T = B in place in one launch, as dataflow.cl describes. With an
// upper triangle the tile columns are taken `backward`, and each tile is
// reversed in local memory, which makes its triangle a lower one.
//
// If EARLY_TRIANGLE, the tile of T on the diagonal has local memory of its own, and is fetched
// while the group waits for others.

#define TILE_OFFSET (EARLY_TRIANGLE ? STAGES * STAGE - TILE * TILE_PITCH : 0)

// tile = -sum. Columns past the edge must be zero, as they come first when reversed.
HELPER void place_tile(__local real* tile, int pitch, block sum[BLOCKS_M][BLOCKS_N],
                       int cols) {
  store_tile(tile, pitch, sum, -1);
  if (cols >= TILE) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int e = cols * TILE + ITEM; e < TILE * TILE; e += GROUP)
    tile[e % TILE + e / TILE * pitch] = 0;
}

// Starts copying T's tile to the memory after the tile whose first entry is at `origin`.
HELPER void fetch_triangle(__local real* origin, int sign, matrix T) {
  fetch_entries(origin + TILE * TILE_PITCH, sign, sign * TILE_PITCH, T, TILE, TILE, B_BY_ROWS);
}

// Solves a fresh tile after substitute() has failed: that multiplies by the
// pivots' reciprocals, which can overflow where this does not.
HELPER void solve_tile_by_division(__local real* tile) {
  const __local real* L = tile + TILE * TILE_PITCH;
  const __local real2* diagonal = (__local real2*)(L + TILE * TILE_PITCH);
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
  for (int j = 0; j < TILE && ITEM < TILE; ++j) {
    real x = tile[ITEM + j * TILE_PITCH];
#pragma unroll 1
    for (int k = 0; k < j; ++k)
      x = fma(-tile[ITEM + k * TILE_PITCH], L[j + k * TILE_PITCH], x);
    tile[ITEM + j * TILE_PITCH] = x / diagonal[j].x;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Writes a finished tile to X's corner, and tells the groups that wait for it. A
// barrier must come before.
HELPER void publish(matrix X, const __local real* tile, int pitch,
                    __global int* finished, int count) {
  write_tile(X, tile, pitch, A_BY_ROWS, 1, 0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (ITEM == 0) release(finished, count);
}

KERNEL NAME(__global real* x_buffer, layout x_layout,
            __global real* t_buffer, layout t_layout, int backward,
            int unit, __global progress* p) {
  __local real memory[LARGER(MEMORY, TILE_OFFSET + SOLVE_ENTRIES)] FOR_COPIES;
  START_PIPELINE(r, memory);
  __local int message;
  const matrix all = dense(view(x_buffer, x_layout), A_BY_ROWS);
  const matrix T = dense(view(t_buffer, t_layout), B_BY_ROWS);
  const int tile_rows = ceil_div(all.rows, TILE);
  const int last = ceil_div(all.cols, TILE) - 1;
  const int ticket = take_ticket(p, &message);
  const int i = ticket % tile_rows, turn = ticket / tile_rows;
  const int j = backward ? last - turn : turn;
  const matrix rows = corner(all, i * TILE, 0), X = corner(rows, 0, j * TILE);

  // The first tile columns stay zero if they are zero in these rows.
  int done = max(0, backward ? last - (rows.high + TILE - 1) / TILE
                             : rows.low / TILE);
  if (turn >= done) {
    const int sign = backward ? -1 : 1, origin = backward ? TILE - 1 : 0;
    const int order = unit ? 0 : min(TILE, X.cols), first_pivot = backward ? TILE - order : 0;
    const matrix triangle = corner(T, j * TILE, j * TILE);
    __local real *tile = memory + TILE_OFFSET, *first_column = tile + origin * TILE_PITCH;
    block sum[BLOCKS_M][BLOCKS_N];
    if (EARLY_TRIANGLE) fetch_triangle(first_column + origin, sign, triangle);
    start_sum(sum, memory, X);
    if (EARLY_TRIANGLE) take_pivots(tile, first_pivot, first_pivot + order);
    while (done < turn) {
      const int ready =
          await_progress(p->finished + i, p->finished + i, done, &message);
      accumulate(sum, &r, rows, corner(T, j * TILE, 0),
                 backward ? (last - done + 1) * TILE - DEPTH : done * TILE,
                 backward ? -DEPTH : DEPTH, (ready - done) * (TILE / DEPTH));
      done = ready;
    }

    if (!EARLY_TRIANGLE) fetch_triangle(first_column + origin, sign, triangle);
    place_tile(first_column, sign * TILE_PITCH, sum, X.cols);
    if (EARLY_TRIANGLE) {
      barrier(CLK_LOCAL_MEM_FENCE);
    } else {
      take_pivots(tile, first_pivot, first_pivot + order);
    }
#pragma unroll 1
    for (int c = 0; c < TILE; c += 16) {
      if (c > 0) update_columns(tile, tile + TILE * TILE_PITCH, c);
      substitute(tile, c);
    }
    // An overflow spoils all later entries of its row, and so the last.
    const int row = 16 * WARP + LANE % 16;
    if (sync_any(row < X.rows && !is_finite(tile[row + (TILE - 1) * TILE_PITCH]))) {
      place_tile(first_column, sign * TILE_PITCH, sum, X.cols);
      solve_tile_by_division(tile);
    }
    publish(X, first_column, sign * TILE_PITCH, p->finished + i, turn + 1);
  }
  leave(p, tile_rows);
}
)====="
