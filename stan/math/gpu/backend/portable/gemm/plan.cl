R"=====(
// C = alpha A B^T + beta C: how the work is shared out, for every gemm kernel.
//
// C is cut into TILE_M x TILE_N tiles. Each of the first `whole` tiles goes to
// one group. Each later tile goes to `slices` groups, which take a part of the
// inner dimension each and leave their sums in a workspace for reduce_slices.
// That fills the device when tiles are few, or the last round of them is.
//
// If BATCHED, each item of a batch has `whole` tiles, and none is sliced.
// If WEIGHTED, column k of B counts times W(k).
// If MASK_TILE is not 0, squares of that order are left alone where `finished` says so.
// If CARRY is not 0, each sum is carried on (carry.cl) after that many columns.

#if WEIGHTED
#define WEIGHT_PARAMETERS , __global real* w_buffer, layout w_layout
#define WEIGHTS view(w_buffer, w_layout)
#else
#define WEIGHT_PARAMETERS
#define WEIGHTS view(b_buffer, b_layout)  // never read
#endif

#if MASK_TILE
#define MASK_PARAMETERS , __global const int* finished, layout f_layout
#define RETURN_IF_FINISHED(tile)                                            \
  if (band_misses(tile, TILE_M, TILE_N) ||                                  \
      finished[offset_of(f_layout, (c_layout.rows - tile.rows) / MASK_TILE, \
                         (c_layout.cols - tile.cols) / MASK_TILE)])         \
  return
#else
#define MASK_PARAMETERS
#define RETURN_IF_FINISHED(tile)
#endif

#define STRIP 8  // tile columns walked together, for reuse in the cache

// The twin of detail::gemm_plan.
typedef struct {
  int first;  // the number of this launch's first group
  int whole, slices;
  int lower;   // number only the tiles on and below the diagonal
  int mirror;  // also write each entry to its mirror image
} plan;

// The matrix that this group works on.
HELPER matrix item_of(__global real* buffer, layout l, plan p) {
  return view(buffer, BATCHED ? batch_item(l, (p.first + (int)get_group_id(0)) / p.whole) : l);
}

// The first row and column of tile number `id`. In a lower C, the tiles are numbered by the
// squares that they make up side by side; the last squares may reach past C.
HELPER int2 locate_tile(matrix C, plan p, int id) {
  const int parts = p.lower ? TILE_M / TILE_N : 1, part = id & (parts - 1), span = parts * TILE_N;
  const int tile_rows = ceil_div(C.rows, TILE_M), tile_cols = ceil_div(C.cols, span);
  id /= parts;
  int left = p.lower ? 0 : id / (STRIP * tile_rows) * STRIP, top = 0;
  int width = min(STRIP, tile_cols - left);
  id -= left * tile_rows;
  if (p.lower) {
    for (;; left += STRIP, width = min(STRIP, tile_cols - left)) {
      const int count = (tile_rows - left) * width - width * (width - 1) / 2;
      if (id < count) break;
      id -= count;
    }
    // The strip starts with a staircase: rows of 1, 2, ... tiles.
    int stair = 1;
    for (top = left; stair < width && id >= stair; ++top) id -= stair++;
  }
  return (int2)((top + id / width) * TILE_M, (left + modulo(id, width)) * span + part * TILE_N);
}

// One group's work: C = alpha A B^T + beta C over `steps` * DEPTH columns of A
// and B from column `first`. All three views start at the group's tile.
typedef struct {
  matrix A, B, C;
  matrix mirror;  // has no rows unless it is wanted
  real alpha, beta;
  int first, steps;
} task;

HELPER matrix mirror_of(matrix C, plan p, int2 tile) {
  matrix M = transposed(C);
  M.low = C.low;
  M.high = -1;
  if (!p.mirror) M.rows = 0;
  return corner(M, tile.x, tile.y);
}

HELPER task take_task(matrix A, matrix B, matrix C, real alpha, real beta,
                      plan p, __global real* workspace) {
  const int group = p.first + get_group_id(0);
  const int id = BATCHED ? modulo(group, p.whole) : group, part = id - p.whole;
  const int2 tile =
      locate_tile(C, p, part < 0 ? id : p.whole + part / p.slices);
  task t = {corner(A, tile.x, 0),
            corner(B, tile.y, 0),
            corner(C, tile.x, tile.y),
            mirror_of(C, p, tile),
            alpha,
            beta,
            0,
            0};
  // Skip the columns in which either operand is zero.
  t.first = max(0, max(t.A.low, t.B.low)) / DEPTH * DEPTH;
  const int end = min(A.cols, min(t.A.high + TILE_M, t.B.high + TILE_N));
  if (end > t.first && t.C.cols > 0 && !band_misses(t.C, TILE_M, TILE_N))
    t.steps = ceil_div(end - t.first, DEPTH);
  if (part >= 0) {
    const int share = ceil_div(t.steps, p.slices);
    const int skipped = min(modulo(part, p.slices) * share, t.steps);
    t.first += skipped * DEPTH;
    t.steps = min(share, t.steps - skipped);
    t.C.data = workspace + (long)part * TILE_M * TILE_N;
    t.C.row_stride = 1;
    t.C.col_stride = TILE_M;
    t.mirror.rows = 0;
    t.alpha = 1;
    t.beta = 0;
  }
  if (t.steps == 0) t.A.cols = t.B.cols = 0;
  return t;
}

// With beta = 0, C may hold anything and is not read.
HELPER real scale_and_add(task t, int i, int j, real sum) {
  return t.beta == 0 ? t.alpha * sum
                     : fma(t.alpha, sum, t.beta * get(t.C, i, j));
}

HELPER void store_result(task t, int i, int j, real sum) {
  const real value = scale_and_add(t, i, j, sum);
  put(t.C, i, j, value);
  put(t.mirror, i, j, value);
}
)====="
