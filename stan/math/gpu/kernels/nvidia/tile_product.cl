R"=====(
// A TILE_M x TILE_N tile of A B^T on the tensor cores, by one group. Each warp
// sums WARP_M x WARP_N of it, as blocks, from the slabs in the ring.

#define BLOCKS_M (WARP_M / 16)
#define BLOCKS_N (WARP_N / 16)
#define WARP_ROW (WARP % (TILE_M / WARP_M) * WARP_M)
#define WARP_COLUMN (WARP / (TILE_M / WARP_M) * WARP_N)
#define TILE_PITCH (TILE_M + 4)  // of a whole tile in local memory

// A warp's fragments: where its first lie in the ring's first place, and those
// that are to be multiplied next.
typedef struct {
  const __local double *a_first, *b_first;
  double4 a, b[BLOCKS_N];
} fragments;

// That of the warp's i-th block row, or j-th block column, from column k.
HELPER double4 a_fragment(const fragments* f, cursor slab, int i, int k) {
  const int offset = entry_offset(16 * i, k, A_PITCH, A_BY_ROWS);
  return load_a(f->a_first + slab.place * STAGE + offset, A_PITCH, A_BY_ROWS);
}

HELPER double4 b_fragment(const fragments* f, cursor slab, int j, int k) {
  const int offset = entry_offset(16 * j, k, B_PITCH, B_BY_ROWS);
  return load_b(f->b_first + slab.place * STAGE + offset, B_PITCH, B_BY_ROWS);
}

HELPER fragments first_fragments(const ring* r) {
  fragments f = {r->memory + entry_offset(WARP_ROW, 0, A_PITCH, A_BY_ROWS) +
                     fragment_start(A_PITCH, A_BY_ROWS, !A_BY_ROWS),
                 r->memory + entry_offset(WARP_COLUMN, 0, B_PITCH, B_BY_ROWS) +
                     fragment_start(B_PITCH, B_BY_ROWS, false) + A_SLAB};
  PIN_POINTER(f.a_first);
  PIN_POINTER(f.b_first);
  await_slab(r, r->reading);
  f.a = a_fragment(&f, r->reading, 0, 0);
#pragma unroll
  for (int j = 0; j < BLOCKS_N; ++j) f.b[j] = b_fragment(&f, r->reading, j, 0);
  return f;
}

// Multiplies one slab, and fetches a later one.
//
// The work goes in short sections, each for one fragment of A. Beside its
// products a section loads the next fragment of A, and its share of B's next
// fragments and of the later slab. So memory is never asked for much at once.
HELPER void multiply_slab(block sum[BLOCKS_M][BLOCKS_N], ring* r, supply* s,
                          fragments* now, bool is_last) {
  // If the later slab is the next, it must be under way before it is awaited.
  enum { fetching = (DEPTH / 8 - (AHEAD == 1)) * BLOCKS_M };
  const cursor slab = r->reading;
  await_room(r, s->writing);
#pragma unroll
  for (int k = 0; k < DEPTH; k += 8) {
    const int next_k = (k + 8) % DEPTH;
    if (next_k == 0) {
      r->reading = after(slab);
      await_slab(r, is_last ? slab : r->reading);  // a branch would be slower
    }
    fragments next = *now;
#pragma unroll
    for (int i = 0; i < BLOCKS_M; ++i) {
      next.a = i + 1 < BLOCKS_M ? a_fragment(now, slab, i + 1, k)
                                : a_fragment(now, r->reading, 0, next_k);
#pragma unroll
      for (int j = 0; j < BLOCKS_N; ++j) {
        if (i == min(j + 1, BLOCKS_M - 1))
          next.b[j] = b_fragment(now, r->reading, j, next_k);
      }
      const int section = k / 8 * BLOCKS_M + i;
      if (section < fetching) fetch_slab(r, s, section, fetching);
#pragma unroll
      for (int j = 0; j < BLOCKS_N; ++j)
        multiply_add(&sum[i][j], now->a, now->b[j]);
      now->a = next.a;
    }
    *now = next;
  }
  arrive_as_warp(r->emptied + slab.place);
}

// sum += A B^T over `steps` slabs, the first at column k and each `advance`
// after the last. The ring's memory must be free, and is again on return.
HELPER void accumulate(block sum[BLOCKS_M][BLOCKS_N], ring* r, matrix A,
                       matrix B, int k, int advance, int steps) {
  if (steps == 0) return;
  supply s = start_supply(r, A, B, k, advance, steps);
#pragma unroll 1
  for (int slab = 0; slab < AHEAD; ++slab) fetch_slab(r, &s, 0, 1);
  fragments now = first_fragments(r);
#pragma unroll 1
  for (; steps > 0; --steps) multiply_slab(sum, r, &s, &now, steps == 1);
  barrier(CLK_LOCAL_MEM_FENCE);
}

HELPER void store_tile(__local double* to, int pitch,
                       block sum[BLOCKS_M][BLOCKS_N], double sign) {
#pragma unroll
  for (int i = 0; i < BLOCKS_M; ++i) {
#pragma unroll
    for (int j = 0; j < BLOCKS_N; ++j) {
      store_block(to + WARP_ROW + 16 * i + (WARP_COLUMN + 16 * j) * pitch,
                  pitch, !A_BY_ROWS, &sum[i][j], sign);
    }
  }
}
)====="
