R"=====(
// A TILE_M x TILE_N tile of A B^T in plain multiply-adds, by one group. It has the
// interface of tensor/tile_product.cl, and needs nothing newer than capability 7.0.
//
// Slabs of DEPTH columns take turns in two stages of local memory, while the next
// is on its way into registers. A warp's lanes form an 8 x 4 grid, which each lane's
// blocks of RUN x RUN sums repeat over the warp's WARP_M x WARP_N. Lanes side by side share
// their rows, and lanes two apart their columns, which halves the time of a load.

#define BLOCKS_M (WARP_M / (8 * RUN))
#define BLOCKS_N (WARP_N / (4 * RUN))
#define FIRST_ROW (WARP_ROW + LANE / 2 % 8 * RUN)
#define FIRST_COLUMN (WARP_COLUMN + (LANE % 2 + LANE / 16 * 2) * RUN)
#define SLAB(rows) (DEPTH * ((rows) + 4))
#define STAGE (SLAB(TILE_M) + SLAB(TILE_N))
#define SHARE(rows) ((rows) * DEPTH / RUN / GROUP)  // the runs of a slab that an item fetches
#define MOST_RUNS SHARE(LARGER(TILE_M, TILE_N))

typedef struct {
  run column[RUN];
} block;

typedef __local real* pipeline;
#define START_PIPELINE(name, memory) pipeline name = memory

// The first row and column of the item's p-th run in a slab. Runs lie as A is stored.
HELPER int2 place_of_run(int p, int rows, bool by_rows) {
  const uint runs = (by_rows ? DEPTH : rows) / RUN, number = ITEM + p * GROUP;
  const int along = number % runs * RUN, line = number / runs;
  return by_rows ? (int2)(line, along) : (int2)(along, line);
}

// Where an item's runs lie in A, for the slabs that have all their columns and are aligned. The
// last run of a column may take in more entries, which only the library's own padding allows.
typedef struct {
  const __global real* first;  // in the slab at column 0
  long stride;
  int rows_left;                // later rows are not fetched; they reach only unused sums
  int first_whole, last_whole;  // the columns at which such slabs start
} whole_runs;

HELPER whole_runs runs_in(matrix A, int rows, bool by_rows) {
  const long line = by_rows ? A.row_stride : A.col_stride;
  const bool aligned = (size_t)A.data % 16 == 0 && line % RUN == 0 &&
                       (!EXACT_EDGES || by_rows || A.rows >= rows || A.rows % RUN == 0);
  const int2 e = place_of_run(0, rows, by_rows);
  whole_runs w = {at(A, e.x, e.y), GROUP * RUN / (by_rows ? DEPTH : rows) * line, A.rows - e.x,
                  A.low + rows - 1, aligned ? min(A.cols, A.high + 1) - DEPTH : -1};
  PIN_POINTER(w.first);
  PIN_INT(w.rows_left);
  PIN_INT(w.first_whole);
  PIN_INT(w.last_whole);
  return w;
}

// The item's share of A's slab at column k, with zeros where A holds nothing.
HELPER void fetch_runs(run to[MOST_RUNS], matrix A, whole_runs w, int k, int rows, bool by_rows) {
  if (w.first_whole <= k && k <= w.last_whole) {
    const __global real* from = w.first + k * A.col_stride;
#pragma unroll
    for (int p = 0; p < SHARE(rows); ++p, from += w.stride) {
      const int rows_on = by_rows ? p * GROUP * RUN / DEPTH : 0;
      if (rows_on < w.rows_left) to[p].all = *(const __global reals*)from;
    }
    return;
  }
  PIN_INT(k);
  A = corner(A, 0, k);
#pragma unroll
  for (int p = 0; p < SHARE(rows); ++p) {
#pragma unroll
    for (int r = 0; r < RUN; ++r) {
      const int2 e = place_of_run(p, rows, by_rows) + (by_rows ? (int2)(0, r) : (int2)(r, 0));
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
HELPER void share_runs(__local real* slab, const run from[MOST_RUNS], int rows, bool by_rows,
                       bool is_a) {
#pragma unroll
  for (int p = 0; p < SHARE(rows); ++p) {
    const int2 e = place_of_run(p, rows, by_rows);
    __local real* to = slab + (e.x ^ (by_rows && is_a && REAL_BYTES == 4)) + e.y * (rows + 4);
    if (!by_rows) store_run(to, is_a ? crossed(from[p].all) : from[p].all);
#pragma unroll
    for (int r = 0; by_rows && r < RUN; ++r) to[r * (rows + 4)] = from[p].entry[r];
  }
}

HELPER void share_slabs(__local real* stage, const run a[MOST_RUNS], const run b[MOST_RUNS]) {
  share_runs(stage, a, TILE_M, A_BY_ROWS, true);
  share_runs(stage + SLAB(TILE_M), b, TILE_N, B_BY_ROWS, false);
}

// A lane's entries of one column of A and of B.
typedef struct {
  run a[BLOCKS_M], b[BLOCKS_N];
} fragments;

HELPER fragments load_fragments(const __local real* stage, int k) {
  fragments f;
#pragma unroll
  for (int i = 0; i < BLOCKS_M; ++i)
    f.a[i].all = crossed(load_run(stage + k * (TILE_M + 4) + FIRST_ROW + 8 * RUN * i).all);
#pragma unroll
  for (int j = 0; j < BLOCKS_N; ++j)
    f.b[j] = load_run(stage + SLAB(TILE_M) + k * (TILE_N + 4) + FIRST_COLUMN + 4 * RUN * j);
  return f;
}

// Multiplies the fragments, and replaces them with those of column `next`. It goes down one column
// of sums and up the next, so that each product shares a factor with the one before, which
// saves reading a register.
HELPER void multiply_column(block sum[BLOCKS_M][BLOCKS_N], fragments* now,
                            const __local real* stage, int next) {
  enum { rows = BLOCKS_M * RUN };
  const fragments f = *now;
  *now = load_fragments(stage, next);
#pragma unroll
  for (int e = 0; e < rows * BLOCKS_N * RUN; ++e) {
    const int j = e / rows, i = j % 2 == 0 ? e % rows : rows - 1 - e % rows;
    real* to = &sum[i / RUN][j / RUN].column[j % RUN].entry[i % RUN];
    *to = fma(f.a[i / RUN].entry[i % RUN], f.b[j / RUN].entry[j % RUN], *to);
  }
}

// sum += A B^T over `steps` slabs, the first at column k and each `advance`
// after the last. The pipeline's memory must be free, and is again on return.
HELPER void accumulate(block sum[BLOCKS_M][BLOCKS_N], pipeline* r, matrix A, matrix B,
                       int k, int advance, int steps) {
  if (steps == 0) return;
  const whole_runs of_a = runs_in(A, TILE_M, A_BY_ROWS), of_b = runs_in(B, TILE_N, B_BY_ROWS);
  run a[MOST_RUNS] = {0}, b[MOST_RUNS] = {0};
  fetch_runs(a, A, of_a, k, TILE_M, A_BY_ROWS);
  fetch_runs(b, B, of_b, k, TILE_N, B_BY_ROWS);
  share_slabs(*r, a, b);
  barrier(CLK_LOCAL_MEM_FENCE);
  fragments now = load_fragments(*r, 0);
#pragma unroll 1
  for (int step = 1; step <= steps; ++step) {
    __local real *stage = *r + (~step & 1) * STAGE, *other = *r + (step & 1) * STAGE;
    if (step < steps) {
      fetch_runs(a, A, of_a, k + step * advance, TILE_M, A_BY_ROWS);
      fetch_runs(b, B, of_b, k + step * advance, TILE_N, B_BY_ROWS);
    }
#pragma unroll 2  // the whole loop would not fit the instruction cache
    for (int c = 1; c < DEPTH - 1; ++c) multiply_column(sum, &now, stage, c);
    share_slabs(other, a, b);
    multiply_column(sum, &now, stage, DEPTH - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    multiply_column(sum, &now, other, 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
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

// C = alpha sum + beta C, for a whole tile with its columns aligned to 16 bytes.
HELPER void write_sums(matrix C, block sum[BLOCKS_M][BLOCKS_N], real alpha, real beta) {
#pragma unroll
  for (int j = 0; j < BLOCKS_N; ++j) {
    __global real* first = at(C, FIRST_ROW, FIRST_COLUMN + 4 * RUN * j);
    reals old[RUN][BLOCKS_M] = {0};
#pragma unroll
    for (int e = 0; e < RUN * BLOCKS_M && beta != 0; ++e) {
      const int c = e / BLOCKS_M, i = e % BLOCKS_M;
      old[c][i] = ((const __global reals*)(first + c * C.col_stride))[8 * i];
    }
#pragma unroll
    for (int e = 0; e < RUN * BLOCKS_M; ++e) {
      const int c = e / BLOCKS_M, i = e % BLOCKS_M;
      reals value = alpha * sum[i][j].column[c].all;
      if (beta != 0) value = fma((reals)beta, old[c][i], value);
      ((__global reals*)(first + c * C.col_stride))[8 * i] = value;
    }
  }
}

// Starts copying 16 columns of the tile at A's corner, which may be `ragged`.
HELPER void fetch_columns(__local real* to, matrix A, bool ragged) {
  fetch_entries(to, 1, TILE_PITCH, A, TILE_M, 16, false);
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
