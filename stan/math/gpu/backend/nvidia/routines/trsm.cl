R"=====(
// Solves X T^T = B in place in one launch, as dataflow.cl describes. With an
// upper triangle the tile columns are taken `backward`, and each tile is
// reversed in local memory, which makes its triangle a lower one.

// tile = -sum. Columns past the edge must be zero, as they come first when reversed.
HELPER void place_tile(__local real* tile, int pitch, block sum[BLOCKS_M][BLOCKS_N],
                       int cols) {
  store_tile(tile, pitch, sum, -1);
  if (cols >= TILE) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int e = cols * TILE + ITEM; e < TILE * TILE; e += GROUP)
    tile[e % TILE + e / TILE * pitch] = 0;
}

KERNEL NAME(__global real* x_buffer, layout x_layout,
            __global real* t_buffer, layout t_layout, int backward,
            int unit, __global progress* p) {
  __local real memory[MEMORY] FOR_COPIES;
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
    block sum[BLOCKS_M][BLOCKS_N];
    start_sum(sum, memory, X);
    while (done < turn) {
      const int ready =
          await_progress(p->finished + i, p->finished + i, done, &message);
      accumulate(sum, &r, rows, corner(T, j * TILE, 0),
                 backward ? (last - done + 1) * TILE - DEPTH : done * TILE,
                 backward ? -DEPTH : DEPTH, (ready - done) * (TILE / DEPTH));
      done = ready;
    }

    const int sign = backward ? -1 : 1, origin = backward ? TILE - 1 : 0;
    const int order = unit ? 0 : min(TILE, X.cols);
    __local real* tile = memory + origin * TILE_PITCH;
    fetch_entries(tile + TILE * TILE_PITCH + origin, sign, sign * TILE_PITCH,
                  corner(T, j * TILE, j * TILE), TILE, TILE, B_BY_ROWS);
    place_tile(tile, sign * TILE_PITCH, sum, X.cols);
    solve_tile(memory, backward ? TILE - order : 0, backward ? TILE : order);
    // An overflow spoils all later entries of its row, and so the last.
    const int row = 16 * WARP + LANE % 16;
    if (sync_any(row < X.rows && !is_finite(memory[row + (TILE - 1) * TILE_PITCH]))) {
      place_tile(tile, sign * TILE_PITCH, sum, X.cols);
      solve_tile_by_division(memory);
    }
    publish(X, tile, sign * TILE_PITCH, p->finished + i, turn + 1);
  }
  leave(p, tile_rows);
}
)====="
