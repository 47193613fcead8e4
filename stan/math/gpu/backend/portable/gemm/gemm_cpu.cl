R"=====(
// The portable gemm for CPUs; plan.cl states the operation.
//
// A group is one item. It packs DEPTH columns of A and B at a time, then sweeps
// the tile with a block of 2 vectors x BLOCK_N sums held in registers.

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
typedef JOIN(real, WIDTH) vector;
#define load_vector JOIN(vload, WIDTH)
#define store_vector JOIN(vstore, WIDTH)
#define BLOCK_M (2 * WIDTH)

// Packs a tile x DEPTH slab of A in the order of A's own memory.
HELPER void pack(__local real* to, matrix A, int tile, bool by_rows) {
  if (by_rows) A = transposed(A);
  const int rows = by_rows ? DEPTH : tile, cols = by_rows ? tile : DEPTH;
  for (int j = 0; j < cols; ++j, to += rows) {
    for (int i = 0; i < rows; i += WIDTH) {
      if (holds(A, i, j) && holds(A, i + WIDTH - 1, j)) {
        store_vector(load_vector(0, at(A, i, j)), 0, to + i);
      } else {
        for (int e = i; e < i + WIDTH; ++e) to[e] = get(A, e, j);
      }
    }
  }
}

// Vectors run down the columns of A, so a slab stored by rows is turned over.
HELPER void pack_turned(__local real* to, matrix A) {
  const bool whole = A.cols >= DEPTH && band_covers(A, TILE_M, DEPTH);
  for (int i = 0; i < TILE_M; ++i) {
    if (whole && i < A.rows) {
      for (int k = 0; k < DEPTH; ++k) to[i + k * TILE_M] = *at(A, i, k);
    } else {
      for (int k = 0; k < DEPTH; ++k) to[i + k * TILE_M] = get(A, i, k);
    }
  }
}

HELPER void accumulate(real* tile, __local const real* a,
                       __local const real* b) {
  vector sum[BLOCK_N][2];
#pragma unroll
  for (int j = 0; j < BLOCK_N; ++j) {
    sum[j][0] = load_vector(0, tile + j * TILE_M);
    sum[j][1] = load_vector(1, tile + j * TILE_M);
  }
#pragma unroll 2
  for (int k = 0; k < DEPTH; ++k) {
    const vector upper = load_vector(0, a + k * TILE_M);
    const vector lower = load_vector(1, a + k * TILE_M);
#pragma unroll
    for (int j = 0; j < BLOCK_N; ++j) {
      const real factor = B_BY_ROWS ? b[j * DEPTH + k] : b[j + k * TILE_N];
      sum[j][0] += upper * factor;
      sum[j][1] += lower * factor;
    }
  }
#pragma unroll
  for (int j = 0; j < BLOCK_N; ++j) {
    store_vector(sum[j][0], 0, tile + j * TILE_M);
    store_vector(sum[j][1], 1, tile + j * TILE_M);
  }
}

// store_result() for WIDTH sums down a column.
HELPER void store_results(task t, int i, int j, const real* sums) {
  if (t.C.row_stride == 1 && t.mirror.rows <= 0 && holds(t.C, i, j) &&
      holds(t.C, i + WIDTH - 1, j)) {
    const vector alpha = t.alpha, sum = load_vector(0, sums);
    __global real* to = at(t.C, i, j);
    store_vector(
        t.beta == 0 ? alpha * sum : fma(alpha, sum, t.beta * load_vector(0, to)),
        0, to);
  } else if (!band_misses(corner(t.C, i, j), WIDTH, 1)) {
    for (int e = 0; e < WIDTH; ++e) store_result(t, i + e, j, sums[e]);
  }
}

KERNEL gemm_cpu(__global real* c_buffer, layout c_layout,
                __global real* a_buffer, layout a_layout,
                __global real* b_buffer, layout b_layout, real alpha, real beta,
                plan p, __global real* workspace WEIGHT_PARAMETERS MASK_PARAMETERS) {
  __local real a_slab[TILE_M * DEPTH] __attribute__((aligned(64)));
  __local real b_slab[TILE_N * DEPTH] __attribute__((aligned(64)));
  real tile[TILE_M * TILE_N] __attribute__((aligned(64)));
  real high[CARRY ? TILE_M * TILE_N : 1];
  const task t = take_task(dense(item_of(a_buffer, a_layout, p), A_BY_ROWS),
                           dense(item_of(b_buffer, b_layout, p), B_BY_ROWS),
                           item_of(c_buffer, c_layout, p), alpha, beta, p, workspace);
  RETURN_IF_FINISHED(t.C);
  const int rows = min(TILE_M, t.C.rows), cols = min(TILE_N, t.C.cols);
  for (int e = 0; e < TILE_M * TILE_N; ++e) tile[e] = 0;
  for (int e = 0; CARRY && e < TILE_M * cols; ++e) high[e] = 0;

  for (int step = 0; step < t.steps; ++step) {
    const int k = t.first + step * DEPTH;
    if (A_BY_ROWS) {
      pack_turned(a_slab, corner(t.A, 0, k));
    } else {
      pack(a_slab, corner(t.A, 0, k), TILE_M, false);
    }
    pack(b_slab, corner(t.B, 0, k), TILE_N, B_BY_ROWS);
    for (int c = 0; WEIGHTED && c < DEPTH; ++c) {
      const real weight = get(WEIGHTS, k + c, 0);
      for (int j = 0; j < cols; ++j) b_slab[B_BY_ROWS ? j * DEPTH + c : j + c * TILE_N] *= weight;
    }
    for (int j = 0; j < cols; j += BLOCK_N) {
      for (int i = 0; i < rows; i += BLOCK_M) {
        if (band_misses(corner(t.C, i, j), BLOCK_M, BLOCK_N)) continue;
        accumulate(tile + i + j * TILE_M, a_slab + i,
                   b_slab + (B_BY_ROWS ? j * DEPTH : j));
      }
    }
    if (CARRY && (step + 1) * DEPTH % max(CARRY, 1) == 0) {
      for (int e = 0; e < TILE_M * cols; ++e) carry(high + e, tile + e);
    }
  }
  for (int e = 0; CARRY && e < TILE_M * cols; ++e) tile[e] += high[e];
  for (int j = 0; j < cols; ++j) {
    for (int i = 0; i < rows; i += WIDTH)
      store_results(t, i, j, tile + i + j * TILE_M);
  }
}
)====="
