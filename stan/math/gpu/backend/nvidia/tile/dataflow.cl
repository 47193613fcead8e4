R"=====(
// What the one-launch Cholesky and triangular solves share. Each group makes one
// TILE x TILE tile of X,
//
//   X(i, j) = (B(i, j) - sum over k < j of X(i, k) T(j, k)^T) T(j, j)^-T,
//
// and takes the terms of the sum as other groups finish them. Tiles are handed
// out by ticket, column by column, so a group waits only for groups that have
// already started. No value, NaN included, keeps a group from finishing.

#define TILE TILE_M
#define SOLVE_ENTRIES (2 * TILE * TILE_PITCH + 2 * TILE)  // a tile, a triangle and its pivots
#define MEMORY LARGER(STAGES * STAGE, SOLVE_ENTRIES)

// All zero between launches.
typedef struct {
  int tickets, groups_done;
  int finished[1]; // for each tile row, how many tile columns, or in potrf.cl columns, are final
} progress;

HELPER int take_ticket(__global progress* p, __local int* message) {
  if (ITEM == 0) *message = atomic_inc(&p->tickets);
  barrier(CLK_LOCAL_MEM_FENCE);
  return *message;
}

// Waits until both counters pass `done`, and gives the smaller.
HELPER int await_progress(const __global int* first, const __global int* second,
                          int done, __local int* message) {
  barrier(CLK_LOCAL_MEM_FENCE);
  if (WARP == 0) {
    const __global int* counter = LANE == 0 ? first : second;
    int ready = 0;
    if (LANE < 2) {
      do ready = acquire(counter);
      while (ready <= done);
    }
    ready = min(ready, int_from_lane(ready, 1));
    if (LANE == 0) *message = ready;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return *message;
}

// The last group to leave zeroes the counters for the next launch.
HELPER void leave(__global progress* p, int tile_rows) {
  if (ITEM != 0) return;
  fence_device();
  if (atomic_inc(&p->groups_done) != get_num_groups(0) - 1) return;
  fence_device();
  p->tickets = p->groups_done = 0;
  for (int i = 0; i < tile_rows; ++i) p->finished[i] = 0;
}

// sum = -B, for the tile at B's corner.
HELPER void start_sum(block sum[BLOCKS_M][BLOCKS_N], __local real* tile,
                      matrix B) {
  fetch_entries(tile, 1, TILE_PITCH, B, TILE, TILE, A_BY_ROWS);
  await_copies();
  barrier(CLK_LOCAL_MEM_FENCE);
  load_tile(sum, tile, -1);
  barrier(CLK_LOCAL_MEM_FENCE);
}

// A tile is solved with the lower triangle that follows it in local memory. After that come the
// pivots, each beside its reciprocal.
HELPER __local real* triangle_of(__local real* tile) { return tile + TILE * TILE_PITCH; }

HELPER __local real2* pivots_of(__local real* tile) {
  return (__local real2*)(tile + 2 * TILE * TILE_PITCH);
}

// Waits for the copy of the triangle, and takes its pivots: 1 outside first_stored to end_stored.
HELPER void take_pivots(__local real* tile, int first_stored, int end_stored) {
  await_copies();
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ITEM < TILE) {
    const bool stored = first_stored <= ITEM && ITEM < end_stored;
    const real d = stored ? triangle_of(tile)[ITEM * (TILE_PITCH + 1)] : 1;
    pivots_of(tile)[ITEM] = (real2)(d, 1 / d);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Solves for the 16 columns from c, after update_columns(), in the warp's 16 rows.
HELPER void substitute(__local real* tile, int c) {
  sync_warp();
  if (LANE < 16) {  // a row each
    __local real* row = tile + 16 * WARP + LANE + c * TILE_PITCH;
    const __local real* corner = triangle_of(tile) + c * (TILE_PITCH + 1);
    real x[16];
#pragma unroll
    for (int j = 0; j < 16; ++j) x[j] = row[j * TILE_PITCH];
#pragma unroll
    for (int j = 0; j < 16; ++j) {
      const real2 d = pivots_of(tile)[c + j];
      x[j] = quotient(x[j], d.x, d.y);
#pragma unroll
      for (int k = (j + 1) / 2 * 2; k < 16; k += 2) {
        const real2 l = *(const __local real2*)(corner + k + j * TILE_PITCH);
        if (k > j) x[k] = fma(-x[j], l.x, x[k]);
        x[k + 1] = fma(-x[j], l.y, x[k + 1]);
      }
    }
#pragma unroll
    for (int j = 0; j < 16; ++j) row[j * TILE_PITCH] = x[j];
  }
  sync_warp();
}
)====="
