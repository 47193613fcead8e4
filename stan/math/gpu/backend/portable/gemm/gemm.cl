R"=====(
// The portable gemm for GPUs; plan.cl states the operation.
//
// DEPTH columns of A and B at a time pass through local memory, column by
// column, while the next ones are on their way into registers. The items form
// an ITEMS_M x ITEMS_N grid. Each sums OWN_M x OWN_N entries of the tile, in
// runs of RUN neighbours, so that one 16-byte load fetches a run.
// TILE_N is at most TILE_M.

#define ITEMS_M (GROUP >= 128 ? 16 : GROUP >= 32 ? 8 : GROUP >= 4 ? 4 : GROUP)
#define ITEMS_N (GROUP / ITEMS_M)
#define OWN_M (TILE_M / ITEMS_M)
#define OWN_N (TILE_N / ITEMS_N)
#define RUN (OWN_M < 4 || OWN_N < 4 ? 2 : 16 / REAL_BYTES)
#define PITCH(tile) ((tile) + 16 / REAL_BYTES)
#define SHARE(tile) ((tile) * DEPTH / GROUP)  // entries that an item fetches

// The row and column of the item's p-th entry in a tile x DEPTH slab.
HELPER int2 slab_entry(int p, int tile, bool by_rows) {
  const int span = by_rows ? DEPTH : tile;
  const int along = ITEM % span + p * GROUP % span;
  const int beside = ITEM / span + p * GROUP / span;
  return by_rows ? (int2)(beside, along) : (int2)(along, beside);
}

HELPER void fetch(real* to, matrix A, int tile, bool by_rows) {
  if (A.rows >= tile && A.cols >= DEPTH && band_covers(A, tile, DEPTH)) {
#pragma unroll 16
    for (int p = 0; p < SHARE(TILE_M); ++p) {
      const int2 e = slab_entry(p, tile, by_rows);
      if (p < SHARE(tile)) to[p] = *at(A, e.x, e.y);
    }
  } else {
#pragma unroll 16
    for (int p = 0; p < SHARE(TILE_M); ++p) {
      const int2 e = slab_entry(p, tile, by_rows);
      if (p < SHARE(tile)) to[p] = get(A, e.x, e.y);
    }
  }
}

HELPER void share(__local real* to, const real* from, int tile, bool by_rows) {
#pragma unroll 16
  for (int p = 0; p < SHARE(TILE_M); ++p) {
    const int2 e = slab_entry(p, tile, by_rows);
    if (p < SHARE(tile)) to[e.x + e.y * PITCH(tile)] = from[p];
  }
}

// The p-th of the rows (or columns) owned by item `place` of `items`.
HELPER int owned(int p, int place, int items) {
  return (p / RUN * items + place) * RUN + p % RUN;
}

KERNEL gemm(__global real* c_buffer, layout c_layout, __global real* a_buffer,
            layout a_layout, __global real* b_buffer, layout b_layout,
            real alpha, real beta, plan p, __global real* workspace WEIGHT_PARAMETERS MASK_PARAMETERS) {
  __local real a_slab[DEPTH * PITCH(TILE_M)] __attribute__((aligned(16)));
  __local real b_slab[DEPTH * PITCH(TILE_N)] __attribute__((aligned(16)));
  const task t = take_task(dense(item_of(a_buffer, a_layout, p), A_BY_ROWS),
                           dense(item_of(b_buffer, b_layout, p), B_BY_ROWS),
                           item_of(c_buffer, c_layout, p), alpha, beta, p, workspace);
  RETURN_IF_FINISHED(t.C);
  // Neighbours that load the same run of A share one access to local memory.
  const int pair = ITEMS_N > 1 ? 2 : 1;
  const int x = ITEM / pair % ITEMS_M, y = ITEM % pair + ITEM / pair / ITEMS_M * pair;
  real sum[OWN_N][OWN_M] = {{0}};
#if CARRY
  real high[OWN_N][OWN_M] = {{0}};
#endif
  real a_next[SHARE(TILE_M)], b_next[SHARE(TILE_N)];

  fetch(a_next, corner(t.A, 0, t.first), TILE_M, A_BY_ROWS);
  fetch(b_next, corner(t.B, 0, t.first), TILE_N, B_BY_ROWS);
  // At least one step, so that no path skips the barriers: CPU drivers would
  // compile all that follows twice.
  int step = 0;
  do {
    ++step;
#pragma unroll 16
    for (int e = 0; e < (WEIGHTED ? SHARE(TILE_N) : 0); ++e)
      b_next[e] *= get(WEIGHTS, t.first + (step - 1) * DEPTH + slab_entry(e, TILE_N, B_BY_ROWS).y, 0);
    share(a_slab, a_next, TILE_M, A_BY_ROWS);
    share(b_slab, b_next, TILE_N, B_BY_ROWS);
    barrier(CLK_LOCAL_MEM_FENCE);
    fetch(a_next, corner(t.A, 0, t.first + step * DEPTH), TILE_M, A_BY_ROWS);
    fetch(b_next, corner(t.B, 0, t.first + step * DEPTH), TILE_N, B_BY_ROWS);
#pragma unroll
    for (int k = 0; k < DEPTH; ++k) {
      real a[OWN_M];
#pragma unroll 8
      for (int i = 0; i < OWN_M; ++i)
        a[i] = a_slab[k * PITCH(TILE_M) + owned(i, x, ITEMS_M)];
#pragma unroll 8
      for (int j = 0; j < OWN_N; ++j) {
        const real b = b_slab[k * PITCH(TILE_N) + owned(j, y, ITEMS_N)];
#pragma unroll 8
        for (int e = 0; e < OWN_M; ++e) {
          const int i = j % 2 == 0 ? e : OWN_M - 1 - e;  // so that a[i] is still at hand
          sum[j][i] = fma(a[i], b, sum[j][i]);
        }
      }
    }
#if CARRY
    if (step % (CARRY / DEPTH) == 0 || step >= t.steps) {
#pragma unroll 8
      for (int j = 0; j < OWN_N; ++j) {
#pragma unroll 8
        for (int i = 0; i < OWN_M; ++i) {
          carry(&high[j][i], &sum[j][i]);
          if (step >= t.steps) sum[j][i] += high[j][i];
        }
      }
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (step < t.steps);

  // A column of sums at a time, shifted to the front, which keeps the code
  // small and the sums in registers.
#pragma unroll 1
  for (int j = 0; j < OWN_N; ++j) {
    const int column = owned(j, y, ITEMS_N);
#pragma unroll 8
    for (int i = 0; i < OWN_M; ++i)
      sum[0][i] = scale_and_add(t, owned(i, x, ITEMS_M), column, sum[0][i]);
#pragma unroll 8
    for (int i = 0; i < OWN_M; ++i) {
      put(t.C, owned(i, x, ITEMS_M), column, sum[0][i]);
      put(t.mirror, owned(i, x, ITEMS_M), column, sum[0][i]);
#pragma unroll 8
      for (int later = 1; later < OWN_N; ++later)
        sum[later - 1][i] = sum[later][i];
    }
  }
}
)====="
