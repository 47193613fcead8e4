R"=====(
// Solves for the symmetric X for which X T^T has the lower triangle of B, in place and in one
// launch. T is upper, so this is trsm.cl going backward, for the tiles on and below the diagonal.
// Each is written to its mirror image too, where the rows above find their first terms.

// Waits for term number `done` of tile row i, and gives how many are ready. A lane looks at one.
HELPER int await_terms(const __global int* finished, int i, int last, int done,
                       __local int* message) {
  barrier(CLK_LOCAL_MEM_FENCE);
  if (WARP == 0) {
    const int k = max(last - done - LANE, 0);
    int count;
    do count = first_lane(acquire(finished + max(i, k)) <= last - min(i, k));
    while (count == 0);
    if (LANE == 0) *message = done + count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return *message;
}

// An entry of a tile on the diagonal, with its rows numbered backward like its columns.
HELPER __local real* entry(__local real* tile, int i, int j) {
  return tile + TILE - 1 - i + j * TILE_PITCH;
}

// Solves for entry (i, c + j), which has the terms of the columns before c already.
HELPER void solve_entry(__local real* tile, int i, int c, int j) {
  real x = *entry(tile, i, c + j);
#pragma unroll
  for (int k = 0; k < j; ++k)
    x = fma(-*entry(tile, i, c + k), triangle_of(tile)[c + j + (c + k) * TILE_PITCH], x);
  const real2 d = pivots_of(tile)[c + j];
  *entry(tile, i, c + j) = *entry(tile, c + j, i) = quotient(x, d.x, d.y);
}

// The same scheme within a tile, for blocks of 16 and then for entries.
HELPER void solve_diagonal_tile(__local real* tile) {
  const int first = TILE - 16 - 16 * WARP, i = first + LANE % 16;
#pragma unroll 1
  for (int c = 0; c < TILE; c += 16) {
    if (first < c) {
      update_columns(tile, triangle_of(tile), c);
      substitute(tile, c);
#pragma unroll
      for (int j = 0; j < 16; j += 2)
        *entry(tile, c + j + LANE / 16, i) = *entry(tile, i, c + j + LANE / 16);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first != c) continue;
    if (c > 0) update_columns(tile, triangle_of(tile), c);
#pragma unroll
    for (int j = 0; j < 16; ++j) {
      sync_warp();
      if (LANE < j) solve_entry(tile, i, c, j);
      sync_warp();
      if (LANE == j) solve_entry(tile, i, c, j);
    }
    sync_warp();
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

KERNEL NAME(__global real* x_buffer, layout x_layout, __global real* t_buffer, layout t_layout,
            __global progress* p) {
  __local real memory[SOLVE_MEMORY] FOR_COPIES;
  START_PIPELINE(r, memory);
  __local int message;
  const matrix X = dense(view(x_buffer, x_layout), false);
  const matrix T = dense(view(t_buffer, t_layout), B_BY_ROWS);
  const int last = ceil_div(X.cols, TILE) - 1;
  int place = take_ticket(p, &message), turn = 0;
  while (place > turn) place -= ++turn;
  const int i = last - place, j = last - turn;

  block sum[BLOCKS_M][BLOCKS_N];
  const matrix B = corner(X, i * TILE, j * TILE);
  const tile_solve s = start_solve(sum, memory, B, B, corner(T, j * TILE, j * TILE), true, false);
  for (int done = 0; done < turn;) {
    const int ready = min(turn, await_terms(p->finished, i, last, done, &message));
    accumulate(sum, &r, corner(X, i * TILE, 0), corner(T, j * TILE, 0),
               (last - done + 1) * TILE - DEPTH, -DEPTH, (ready - done) * (TILE / DEPTH));
    done = ready;
  }
  end_sum(&s, sum);
  if (i == j) {
    solve_diagonal_tile(s.tile);
  } else {
    solve_tile(&s, sum);
    write_tile(corner(transposed(X), i * TILE, j * TILE), s.first_column, -TILE_PITCH, true, 1, 0);
  }
  publish(&s, p->finished + i, turn + 1);
  leave(p, last + 1);
}
)====="
