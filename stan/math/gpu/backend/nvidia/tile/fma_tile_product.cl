R"=====(
// A TILE_M x TILE_M tile of A B^T in plain multiply-adds, by one group. It has the
// interface of tensor/tile_product.cl, and needs nothing newer than capability 7.0.
//
// Slabs of DEPTH columns take turns in two stages of local memory, while the next
// is on its way into registers. A warp's lanes form an 8 x 4 grid, which each lane's
// blocks of RUN x RUN sums repeat over the warp's WARP_M x WARP_N.

#define BLOCKS_M (WARP_M / (8 * RUN))
#define BLOCKS_N (WARP_N / (4 * RUN))
#define FIRST_ROW (WARP_ROW + LANE % 8 * RUN)
#define FIRST_COLUMN (WARP_COLUMN + LANE / 8 * RUN)
#define SLAB (DEPTH * TILE_PITCH)
#define STAGE (2 * SLAB)
#define SHARE (TILE_M * DEPTH / RUN / GROUP)  // the runs of a slab that an item fetches

typedef struct {
  run column[RUN];
} block;

typedef __local real* pipeline;
#define START_PIPELINE(name, memory) pipeline name = memory

// The first row and column of the item's p-th run in a slab. Runs lie as A is stored.
HELPER int2 place_of_run(int p, bool by_rows) {
  const int runs = (by_rows ? DEPTH : TILE_M) / RUN, number = ITEM + p * GROUP;
  const int along = number % runs * RUN, line = number / runs;
  return by_rows ? (int2)(line, along) : (int2)(along, line);
}

// Where an item's runs lie in A, for the slabs that have no edge and are aligned.
typedef struct {
  const __global real* first;  // in the slab at column 0
  long stride;
  int first_whole, last_whole;  // the columns at which such slabs start
} whole_runs;

HELPER whole_runs runs_in(matrix A, bool by_rows) {
  const long line = by_rows ? A.row_stride : A.col_stride;
  const bool aligned = (size_t)A.data % 16 == 0 && line % RUN == 0 && A.rows >= TILE_M;
  const int2 e = place_of_run(0, by_rows);
  whole_runs w = {at(A, e.x, e.y), GROUP * RUN / (by_rows ? DEPTH : TILE_M) * line,
                  A.low + TILE_M - 1, aligned ? min(A.cols, A.high + 1) - DEPTH : -1};
  PIN_POINTER(w.first);
  PIN_INT(w.first_whole);
  PIN_INT(w.last_whole);
  return w;
}

// The item's share of A's slab at column k, with zeros where A holds nothing.
HELPER void fetch_runs(run to[SHARE], matrix A, whole_runs w, int k, bool by_rows) {
  if (w.first_whole <= k && k <= w.last_whole) {
    const __global real* from = w.first + k * A.col_stride;
#pragma unroll
    for (int p = 0; p < SHARE; ++p, from += w.stride) to[p].all = *(const __global reals*)from;
    return;
  }
  PIN_INT(k);
  A = corner(A, 0, k);
#pragma unroll
  for (int p = 0; p < SHARE; ++p) {
#pragma unroll
    for (int r = 0; r < RUN; ++r) {
      const int2 e = place_of_run(p, by_rows) + (by_rows ? (int2)(0, r) : (int2)(r, 0));
      to[p].entry[r] = load_or_zero(at(A, e.x, e.y), holds(A, e.x, e.y));
    }
  }
}

// In float, neighbouring rows of A change places in a slab. A sum and its entry of A then lie
// in different banks of registers, and their multiply-add takes one cycle instead of two.
#if REAL_BYTES == 4
HELPER reals crossed(reals x) { return x.yxwz; }
#else
HELPER reals crossed(reals x) { return x; }
#endif

// A slab in local memory is stored by columns, whatever its source.
HELPER void share_runs(__local real* slab, const run from[SHARE], bool by_rows, bool is_a) {
#pragma unroll
  for (int p = 0; p < SHARE; ++p) {
    const int2 e = place_of_run(p, by_rows);
    __local real* to = slab + (e.x ^ (by_rows && is_a && REAL_BYTES == 4)) + e.y * TILE_PITCH;
    if (!by_rows) store_run(to, is_a ? crossed(from[p].all) : from[p].all);
#pragma unroll
    for (int r = 0; by_rows && r < RUN; ++r) to[r * TILE_PITCH] = from[p].entry[r];
  }
}

// It goes down one column of sums and up the next, so that each product shares a factor with
// the one before, which saves reading a register.
HELPER void multiply_slab(block sum[BLOCKS_M][BLOCKS_N], const __local real* stage) {
  enum { rows = BLOCKS_M * RUN };
#pragma unroll
  for (int k = 0; k < DEPTH; ++k) {
    run a[BLOCKS_M], b[BLOCKS_N];
#pragma unroll
    for (int i = 0; i < BLOCKS_M; ++i)
      a[i].all = crossed(load_run(stage + k * TILE_PITCH + FIRST_ROW + 8 * RUN * i).all);
#pragma unroll
    for (int j = 0; j < BLOCKS_N; ++j)
      b[j] = load_run(stage + SLAB + k * TILE_PITCH + FIRST_COLUMN + 4 * RUN * j);
#pragma unroll
    for (int e = 0; e < rows * BLOCKS_N * RUN; ++e) {
      const int j = e / rows, i = j % 2 == 0 ? e % rows : rows - 1 - e % rows;
      real* to = &sum[i / RUN][j / RUN].column[j % RUN].entry[i % RUN];
      *to = fma(a[i / RUN].entry[i % RUN], b[j / RUN].entry[j % RUN], *to);
    }
  }
}

// sum += A B^T over `steps` slabs, the first at column k and each `advance`
// after the last. The pipeline's memory must be free, and is again on return.
HELPER void accumulate(block sum[BLOCKS_M][BLOCKS_N], pipeline* r, matrix A, matrix B,
                       int k, int advance, int steps) {
  const whole_runs of_a = runs_in(A, A_BY_ROWS), of_b = runs_in(B, B_BY_ROWS);
  run a[SHARE], b[SHARE];
#pragma unroll 1
  for (int step = 0; step <= steps; ++step, k += advance) {
    if (step < steps) {
      fetch_runs(a, A, of_a, k, A_BY_ROWS);
      fetch_runs(b, B, of_b, k, B_BY_ROWS);
    }
    if (step > 0) multiply_slab(sum, *r + (step - 1) % 2 * STAGE);
    if (step < steps) {
      share_runs(*r + step % 2 * STAGE, a, A_BY_ROWS, true);
      share_runs(*r + step % 2 * STAGE + SLAB, b, B_BY_ROWS, false);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// Where column c of the lane's block (i, j) lies in a tile.
HELPER int place_in_tile(int i, int j, int c, int pitch) {
  return FIRST_ROW + 8 * RUN * i + (FIRST_COLUMN + 4 * RUN * j + c) * pitch;
}

HELPER void load_tile(block sum[BLOCKS_M][BLOCKS_N], const __local real* from, real sign) {
#pragma unroll
  for (int e = 0; e < BLOCKS_M * BLOCKS_N * RUN; ++e) {
    const int i = e % BLOCKS_M, j = e / BLOCKS_M / RUN, c = e / BLOCKS_M % RUN;
    sum[i][j].column[c].all = sign * load_run(from + place_in_tile(i, j, c, TILE_PITCH)).all;
  }
}

HELPER void store_tile(__local real* to, int pitch, block sum[BLOCKS_M][BLOCKS_N], real sign) {
#pragma unroll
  for (int e = 0; e < BLOCKS_M * BLOCKS_N * RUN; ++e) {
    const int i = e % BLOCKS_M, j = e / BLOCKS_M / RUN, c = e / BLOCKS_M % RUN;
    store_run(to + place_in_tile(i, j, c, pitch), sign * sum[i][j].column[c].all);
  }
}

// Starts copying the tile at A's corner, of which `order` columns are there.
HELPER void fetch_tile(__local real* to, matrix A, int order) {
  fetch_entries(to, 1, TILE_PITCH, A, TILE_M, TILE_M, false);
}

// X(:, c..) -= X(:, ..c) L(c.., ..c)^T for 16 columns, in the warp's 16 rows of a
// tile X. A lane has two rows and four columns.
HELPER void update_columns(__local real* tile, const __local real* L, int c) {
  __local real2* rows = (__local real2*)(tile + 16 * WARP) + LANE % 8;
  const int left = c + LANE / 8 * 4;
  real2 x[4];
#pragma unroll
  for (int j = 0; j < 4; ++j) x[j] = rows[(left + j) * (TILE_PITCH / 2)];
#pragma unroll 8
  for (int k = 0; k < c; ++k) {
    const real2 a = -rows[k * (TILE_PITCH / 2)];
#pragma unroll
    for (int j = 0; j < 4; ++j)
      x[j] = fma(a, (real2)load_run(L + left + j / RUN * RUN + k * TILE_PITCH).entry[j % RUN], x[j]);
  }
#pragma unroll
  for (int j = 0; j < 4; ++j) rows[(left + j) * (TILE_PITCH / 2)] = x[j];
}
)====="
