R"=====(
// Cholesky of a lower trapezoid in one launch: dataflow.cl with X = T = A, and
// a factorisation in place of the solve on the diagonal.
//
// Progress is counted in columns, and made known 16 at a time. So the factorisation of a tile, the
// solves below it and the sums that need those all overlap.

// Factors 16 columns in a warp's registers. Lanes 0 to 15 have the block on the diagonal, a row
// each, and lanes 16 to 31 carry other rows through the same steps, which they leave in `row`.
// `own_pivot` starts as a lane's entry on the diagonal.
HELPER void factor_columns(real x[16], real* own_pivot, __local real* row, int diagonal_column) {
  real pivot = from_lane(*own_pivot, 0);
#pragma unroll
  for (int j = 0; j < 16; ++j) {
    // Every lane works out the next pivot, which is sooner than hearing it.
    const real below = from_lane(x[j], j + 1), next = from_lane(*own_pivot, j + 1);
    // One Newton step gives r 43 bits in double; root and entry then correct themselves.
    const real seed = rough_reciprocal_root(pivot);
    const real r = fma(fma(-pivot * seed, seed, (real)1), seed / 2, seed);
    const real root = square_root(pivot, r), first = quotient(below, root, r);
    const real entry = quotient(x[j], root, r);
    if (LANE > j) *own_pivot = fma(-entry, entry, *own_pivot);
    pivot = fma(-first, first, next);
#pragma unroll
    for (int k = j + 1; k < 16; ++k)
      x[k] = fma(-entry, k == j + 1 ? first : from_lane(entry, k), x[k]);
    if (LANE >= 16) row[j * TILE_PITCH] = j == diagonal_column ? root : entry;
  }
}

// Tiny pivots are scaled up: the factor of D A D is D L. `unscale` gets the diagonal of D^-1.
HELPER void scale_tile(__local real* tile, __local real* unscale, int order) {
  barrier(CLK_LOCAL_MEM_FENCE);
  const real pivot = ITEM < order ? tile[ITEM * (TILE_PITCH + 1)] : 1;
  const bool tiny = pivot > 0 && pivot < TINY_PIVOT;
  if (ITEM < TILE) unscale[ITEM] = tiny ? 1 / PIVOT_SCALE : 1;
  if (!sync_any(tiny)) return;
#pragma unroll 1
  for (int e = ITEM; e < TILE * TILE; e += GROUP)
    tile[e % TILE + e / TILE * TILE_PITCH] /= unscale[e % TILE] * unscale[e / TILE];
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Writes `count` entries of the tile's row i, from the `first`, times `factor`.
HELPER void write_row(matrix X, const __local real* tile, int i, int first, int count, real factor) {
  const int end = i < X.rows ? min(X.cols, i + X.high + 1) : 0;
  __global real* to = at(X, i, first);
#pragma unroll
  for (int j = 0; j < count; ++j, to += X.col_stride)
    store_if(to, factor * tile[i + (first + j) * TILE_PITCH], first + j < end);
}

// Factors the diagonal tile X, which starts at column `left`, and solves for any rows below it.
// A warp has 16 rows. Once they are final, it publishes their columns while the others go on.
HELPER void factor_tile(matrix X, __local real* tile, int left, __global int* finished,
                        int pivots_before, __global status* word) {
  __local real* unscale = tile + TILE * TILE_PITCH;
  const int order = min(TILE, X.cols), top = 16 * WARP;
  scale_tile(tile, unscale, order);
#pragma unroll 1
  for (int c = 0; c < order + 16; c += 16) {
    const bool active = top >= c && c < order;
    const int i = LANE < 16 ? c + LANE : top + LANE - 16;
    __local real* row = tile + i + c * TILE_PITCH;
    if (c > 0) barrier(CLK_LOCAL_MEM_FENCE);
    real x[16], pivot;
    if (c < order) {
      if (c > 0) {
        if (active) update_columns(tile, tile, c);
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      pivot = row[LANE % 16 * TILE_PITCH];
#pragma unroll
      for (int j = 0; j < 16; ++j) x[j] = row[j * TILE_PITCH];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (active) {
      factor_columns(x, &pivot, row, i - c);
      // After scaling, a subnormal pivot is only what rounding left of a zero.
      const bool failed = LANE < 16 && i < order && !(pivot >= SMALLEST_NORMAL && is_finite(pivot));
      if (first_lane(failed) == LANE && top == c)
        report_pivot(word, pivots_before + left + i, pivot * unscale[i] * unscale[i]);
    } else if (top == c - 16) {
#pragma unroll 1
      for (int k = top + LANE; k < TILE; k += 32) write_row(X, tile, k, top, 16, unscale[k]);
      sync_warp();
      if (LANE == 0) release(finished, left + c);
    }
  }
}

// Solves the tile X with the diagonal tile L above it, as L's columns appear. Before each wait it
// publishes those that it has.
HELPER void solve_below(matrix X, matrix L, __local real* tile, int left, __global int* finished,
                        const __global int* of_l, __local int* message) {
  __local real* copy = triangle_of(tile);
  const int order = min(TILE, X.cols);
#pragma unroll 1
  for (int done = 0; done < order;) {
    const int ready = await_progress(of_l, of_l, left + done, message) - left;
#pragma unroll 1
    for (int c = done; c < ready; c += 16)
      fetch_columns(copy + c * TILE_PITCH, corner(L, 0, c), order < TILE);
    if (done > 0) update_columns(tile, copy, done);
    take_pivots(tile, done, min(ready, order));
#pragma unroll 1
    for (int c = done; c < ready; c += 16) {
      if (c > done) update_columns(tile, copy, c);
      substitute(tile, c);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (; done < ready; done += 16) write_row(X, tile, ITEM % TILE, done + ITEM / TILE * 8, 8, 1);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (ITEM == 32) release(finished, left + ready);  // while the first warp waits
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
  const int top = i * TILE, left = j * TILE;
  const matrix X = corner(A, top, left);

  block sum[BLOCKS_M][BLOCKS_N];
  start_sum(sum, memory, X);
  for (int done = 0; done < left;) {
    const int ready = min(left, await_progress(p->finished + i, p->finished + j, done, &message));
    accumulate(sum, &r, corner(A, top, 0), corner(A, left, 0), done, DEPTH, (ready - done) / DEPTH);
    done = ready;
  }
  store_tile(memory, TILE_PITCH, sum, -1);

  if (i == j) {
    factor_tile(X, memory, left, p->finished + i, pivots_before, word);
  } else {
    solve_below(X, corner(A, left, left), memory, left, p->finished + i, p->finished + j, &message);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  leave(p, tile_rows);
}
)====="
