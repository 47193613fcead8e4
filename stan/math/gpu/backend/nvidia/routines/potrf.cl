R"=====(
// Cholesky of a lower trapezoid in one launch: dataflow.cl with X = T = A, and
// a factorisation in place of the solve on the diagonal.

// Factors the leading `order` columns of a diagonal tile, 16 at a time, and
// solves for any rows below them. In each warp, lanes 0 to 15 factor the 16 x 16
// diagonal block, a row each, and lanes 16 to 31 carry the warp's own rows
// through the same steps.
HELPER void factor_tile(__local real* tile, int order, const __local real* scales,
                        int pivots_before, __global status* word) {
#pragma unroll 1
  for (int c = 0; c < order; c += 16) {
    const bool active = 16 * WARP >= c;
    const int i = LANE < 16 ? c + LANE : 16 * WARP + LANE - 16;
    __local real* row = tile + i + c * TILE_PITCH;
    if (c > 0) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (active) update_columns(tile, tile, c);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    real x[16], own_pivot = row[LANE % 16 * TILE_PITCH];
#pragma unroll
    for (int j = 0; j < 16; ++j) x[j] = row[j * TILE_PITCH];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!active) continue;

#pragma unroll
    for (int j = 0; j < 16; ++j) {
      // One Newton step gives r 43 bits in double; root and entry then correct themselves.
      const real pivot = from_lane(own_pivot, j);
      const real seed = rough_reciprocal_root(pivot);
      const real r = fma(fma(-pivot * seed, seed, (real)1), seed / 2, seed);
      const real root = square_root(pivot, r), entry = quotient(x[j], root, r);
      if (LANE > j) own_pivot = fma(-entry, entry, own_pivot);
#pragma unroll
      for (int k = j + 1; k < 16; ++k)
        x[k] = fma(-entry, from_lane(entry, k), x[k]);
      if (LANE >= 16) row[j * TILE_PITCH] = i == c + j ? root : entry;
    }
    const bool failed = LANE < 16 && i < order && !usable_pivot(own_pivot);
    if (first_lane(failed) == LANE && 16 * WARP == c)
      report_pivot(word, pivots_before + i, own_pivot * (scales[i] == 1 ? 1 : 1 / PIVOT_SCALE / PIVOT_SCALE));
  }
}

// The same for any tile. Tiny pivots are scaled up: the factor of D A D is D L.
HELPER void factor_scaled_tile(__local real* tile, int order, int pivots_before,
                               __global status* word) {
  __local real* scales = tile + TILE * TILE_PITCH;
  barrier(CLK_LOCAL_MEM_FENCE);
  const real pivot = ITEM < order ? tile[ITEM * (TILE_PITCH + 1)] : 1;
  const bool tiny = pivot > 0 && pivot < TINY_PIVOT;
  if (ITEM < TILE) scales[ITEM] = tiny ? PIVOT_SCALE : 1;
  const bool scaled = sync_any(tiny);
  if (scaled) {
#pragma unroll 1
    for (int e = ITEM; e < TILE * TILE; e += GROUP)
      tile[e % TILE + e / TILE * TILE_PITCH] *= scales[e % TILE] * scales[e / TILE];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  factor_tile(tile, order, scales, pivots_before, word);
  if (scaled) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (int e = ITEM; e < TILE * TILE; e += GROUP)
      tile[e % TILE + e / TILE * TILE_PITCH] /= scales[e % TILE];
  }
}

KERNEL NAME(__global real* a_buffer, layout a_layout,
            int pivots_before, __global status* word,
            __global progress* p) {
  __local real memory[MEMORY] FOR_COPIES;
  START_PIPELINE(r, memory);
  __local int message;
  const matrix A = dense(view(a_buffer, a_layout), false);
  const int tile_rows = ceil_div(A.rows, TILE);
  int i = take_ticket(p, &message), j = 0;
  for (; i >= tile_rows; ++j) i -= tile_rows - j - 1;
  const matrix X = corner(A, i * TILE, j * TILE);
  const int order = min(TILE, X.cols);

  block sum[BLOCKS_M][BLOCKS_N];
  start_sum(sum, memory, X);
  for (int done = 0; done < j;) {
    const int ready =
        min(j, await_progress(p->finished + i, p->finished + j, done, &message));
    accumulate(sum, &r, corner(A, i * TILE, 0), corner(A, j * TILE, 0),
               done * TILE, DEPTH, (ready - done) * (TILE / DEPTH));
    done = ready;
  }
  store_tile(memory, TILE_PITCH, sum, -1);

  if (i == j) {
    factor_scaled_tile(memory, order, pivots_before + j * TILE, word);
  } else {
    await_progress(p->finished + j, p->finished + j, j, &message);
    fetch_tile(memory + TILE * TILE_PITCH, corner(A, j * TILE, j * TILE), order);
    solve_tile(memory, 0, order);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  publish(X, memory, TILE_PITCH, p->finished + i, j + 1);
  leave(p, tile_rows);
}
)====="
