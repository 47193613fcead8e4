R"=====(
// Solves X T^T = B in one launch, as dataflow.cl describes. With an
// upper triangle the tile columns are taken `backward`. B may be X.

KERNEL NAME(__global real* x_buffer, layout x_layout, __global real* b_buffer, layout b_layout,
            __global real* t_buffer, layout t_layout, int backward,
            int unit, __global progress* p) {
  __local real memory[SOLVE_MEMORY] FOR_COPIES;
  START_PIPELINE(r, memory);
  __local int message;
  const matrix X = dense(view(x_buffer, x_layout), A_BY_ROWS);
  const matrix T = dense(view(t_buffer, t_layout), B_BY_ROWS);
  const int tile_rows = ceil_div(X.rows, TILE);
  const int last = ceil_div(X.cols, TILE) - 1;
  const int ticket = take_ticket(p, &message);
  const int i = ticket % tile_rows, turn = ticket / tile_rows;
  const int j = backward ? last - turn : turn;
  const matrix rows = corner(X, i * TILE, 0);

  // The first tile columns stay zero if they are zero in these rows.
  int done = max(0, backward ? last - (rows.high + TILE - 1) / TILE
                             : rows.low / TILE);
  if (turn >= done) {
    block sum[BLOCKS_M][BLOCKS_N];
    const tile_solve s = start_solve(sum, memory, corner(rows, 0, j * TILE),
                                     corner(view(b_buffer, b_layout), i * TILE, j * TILE),
                                     corner(T, j * TILE, j * TILE), backward, unit);
    while (done < turn) {
      const int ready =
          await_progress(p->finished + i, p->finished + i, done, &message);
      accumulate(sum, &r, rows, corner(T, j * TILE, 0),
                 backward ? (last - done + 1) * TILE - DEPTH : done * TILE,
                 backward ? -DEPTH : DEPTH, (ready - done) * (TILE / DEPTH));
      done = ready;
    }
    end_sum(&s, sum);
    solve_tile(&s, sum);
    publish(&s, p->finished + i, turn + 1);
  }
  leave(p, tile_rows);
}
)====="
