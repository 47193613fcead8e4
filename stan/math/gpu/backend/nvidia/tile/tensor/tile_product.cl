R"=====(
// A TILE_M x TILE_N tile of A B^T on the tensor cores, by one group. Each warp
// sums WARP_M x WARP_N of it, as blocks, from the slabs in the pipeline, whose DEPTH
// is the 16 of mma().

#define BLOCKS_M (WARP_M / 16)
#define BLOCKS_N (WARP_N / 16)

// A warp's fragments: where its first lie in the pipeline's first stage, and those
// that are to be multiplied next.
typedef struct {
  const __local double *a_first, *b_first;
  double8 a[BLOCKS_M];
  double4 b, weights;
} fragments;

// That of the warp's i-th 16 rows of A, or j-th 8 rows of B.
HELPER double8 a_fragment(const fragments* f, pipeline_state slab, int i) {
  const int offset = entry_offset(16 * i, 0, A_PITCH, A_BY_ROWS);
  return load_a(f->a_first + slab.stage * STAGE + offset, A_PITCH, A_BY_ROWS);
}

HELPER double4 b_fragment(const fragments* f, pipeline_state slab, int j) {
  const int offset = entry_offset(8 * j, 0, B_PITCH, B_BY_ROWS);
  return load_b(f->b_first + slab.stage * STAGE + offset, B_PITCH, B_BY_ROWS);
}

HELPER double4 weight_fragment(const pipeline* r, pipeline_state slab) {
  return WEIGHTED ? load_b(r->memory + slab.stage * STAGE + SLABS + LANE % 4, 0, true) : 1;
}

HELPER fragments first_fragments(const pipeline* r) {
  fragments f = {r->memory + entry_offset(WARP_ROW, 0, A_PITCH, A_BY_ROWS) +
                     fragment_start(A_PITCH, A_BY_ROWS, !A_BY_ROWS),
                 r->memory + entry_offset(WARP_COLUMN, 0, B_PITCH, B_BY_ROWS) +
                     fragment_start(B_PITCH, B_BY_ROWS, false) + A_SLAB};
  PIN_POINTER(f.a_first);
  PIN_POINTER(f.b_first);
  await_full(r, r->consumer_state);
#pragma unroll
  for (int i = 0; i < BLOCKS_M; ++i) f.a[i] = a_fragment(&f, r->consumer_state, i);
  f.b = b_fragment(&f, r->consumer_state, 0);
  f.weights = weight_fragment(r, r->consumer_state);
  return f;
}

// Multiplies one slab, and fetches a later one.
//
// The work goes in short sections, each for one fragment of B. Beside its
// products a section loads the next one, and starts its share of the later slab.
// So memory is never asked for much at once. The last turns to the next slab.
HELPER void multiply_slab(block sum[BLOCKS_M][BLOCKS_N], pipeline* r, producer* s,
                          fragments* now, bool is_last) {
  enum { sections = 2 * BLOCKS_N };
  // If the later slab is the next, it must be under way before it is awaited.
  enum { fetching = sections - (AHEAD == 1) };
  const pipeline_state slab = r->consumer_state, next = after(slab);
  await_empty(r, s->producer_state);
#pragma unroll
  for (int j = 0; j < sections; ++j) {
    const bool turning = j == sections - 1;
    const double4 b = WEIGHTED ? now->b * now->weights : now->b;
    if (turning) await_full(r, is_last ? slab : next);  // faster than a branch
    now->b = turning ? b_fragment(now, next, 0) : b_fragment(now, slab, j + 1);
    if (turning) now->weights = weight_fragment(r, next);
    if (j < fetching) fetch_slab(r, s, j, fetching);
#pragma unroll
    for (int i = 0; i < BLOCKS_M; ++i) {
      mma(sum[i][j / 2].side[j % 2], now->a[i], b);
      if (turning) now->a[i] = a_fragment(now, next, i);
    }
  }
  arrive_as_warp(r->empty + slab.stage);
  r->consumer_state = next;
}

// Carries each sum on; at the `end`, it takes in all that was carried instead.
HELPER void carry_blocks(double* high, block low[BLOCKS_M][BLOCKS_N], bool end) {
#pragma unroll
  for (int b = 0; b < BLOCKS_M * BLOCKS_N; ++b) {
#pragma unroll
    for (int e = 0; e < 8; ++e) {
      double* l = &low[b / BLOCKS_N][b % BLOCKS_N].side[e / 4][e % 4];
      if (end) {
        *l += high[8 * b + e];
      } else {
        carry(high + 8 * b + e, l);
      }
    }
  }
}

// sum += A B^T over `steps` slabs, the first at column k and each `advance`
// after the last. The pipeline's memory must be free, and is again on return.
HELPER void accumulate(block sum[BLOCKS_M][BLOCKS_N], pipeline* r, matrix A,
                       matrix B, int k, int advance, int steps) {
  if (steps == 0) return;
  producer s = start_producer(r, A, B, k, advance, steps);
#pragma unroll 1
  for (int slab = 0; slab < AHEAD; ++slab) fetch_slab(r, &s, 0, 1);
  fragments now = first_fragments(r);
  double high[BLOCKS_M * BLOCKS_N * 8] = {0};
#pragma unroll 1
  do {
    const int stop = CARRY ? max(s.left - CARRY / DEPTH, -AHEAD) : -AHEAD;
#pragma unroll 1
    while (s.left > stop) multiply_slab(sum, r, &s, &now, s.left == 1 - AHEAD);
    if (CARRY) carry_blocks(high, sum, false);
  } while (CARRY && s.left > -AHEAD);
  if (CARRY) carry_blocks(high, sum, true);
  barrier(CLK_LOCAL_MEM_FENCE);
}

HELPER void load_tile(block sum[BLOCKS_M][BLOCKS_N], const __local double* from, double sign) {
#pragma unroll
  for (int i = 0; i < BLOCKS_M; ++i) {
#pragma unroll
    for (int j = 0; j < BLOCKS_N; ++j) {
      sum[i][j] = load_block(
          from + WARP_ROW + 16 * i + (WARP_COLUMN + 16 * j) * TILE_PITCH,
          TILE_PITCH, !A_BY_ROWS, sign);
    }
  }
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

// C = alpha sum + beta C, for a whole tile with its columns aligned to 16 bytes.
HELPER void write_sums(matrix C, block sum[BLOCKS_M][BLOCKS_N], double alpha, double beta) {
  __global double* first = at(C, WARP_ROW + LANE / 4 * (A_BY_ROWS ? 1 : 2), WARP_COLUMN);
  first += LANE % 4 * 2 * C.col_stride;
#pragma unroll
  for (int j = 0; j < BLOCKS_N; ++j) {
    double2 old[4][BLOCKS_M] = {0};
#pragma unroll
    for (int e = 0; e < 4 * BLOCKS_M && beta != 0; ++e) {
      const int c = e / BLOCKS_M, i = e % BLOCKS_M;
      const __global double* from = first + 16 * i + (16 * j + c / 2 * 8 + c % 2) * C.col_stride;
      old[c][i] = A_BY_ROWS ? (double2)(from[0], from[8]) : *(const __global double2*)from;
    }
#pragma unroll
    for (int e = 0; e < 4 * BLOCKS_M; ++e) {
      const int c = e / BLOCKS_M, i = e % BLOCKS_M;
      __global double* to = first + 16 * i + (16 * j + c / 2 * 8 + c % 2) * C.col_stride;
      const double* side = sum[i][j].side[c / 2];
      double2 value = alpha * (double2)(side[c % 2], side[c % 2 + 2]);
      if (beta != 0) value = fma((double2)beta, old[c][i], value);
      if (A_BY_ROWS) {
        to[0] = value.x;
        to[8] = value.y;
      } else if (SHALLOW && beta == 0) {
        store_streaming(to, value);
      } else {
        *(__global double2*)to = value;
      }
    }
  }
}

// Starts copying 16 columns of the tile at A's corner, which may be `ragged`.
HELPER void fetch_columns(__local double* to, matrix A, bool ragged) {
  if (!ragged && comes_in_pairs(A, TILE_M, false)) {
    const pairs slab = pairs_of(A, TILE_M, TILE_PITCH, false);
    fetch_pairs(to, &slab, true, 0, 1, false);
  } else {
    fetch_entries(to, 1, TILE_PITCH, A, TILE_M, 16, false);
  }
}

// Takes what columns 0 to c - 1 contribute off the 16 columns from c, in the
// warp's 16 rows of a tile: X(:, c..) -= X(:, ..c) L(c.., ..c)^T.
HELPER void update_columns(__local double* tile, const __local double* L,
                           int c) {
  __local double* rows = tile + 16 * WARP;
  const __local double* a = rows + fragment_start(TILE_PITCH, false, true);
  const __local double* b = L + c + fragment_start(TILE_PITCH, false, false);
  block sum = load_block(rows + c * TILE_PITCH, TILE_PITCH, true, -1);
#pragma unroll 1
  for (int k = 0; k < c; k += 16, a += 16 * TILE_PITCH, b += 16 * TILE_PITCH) {
    const double8 x = load_a(a, TILE_PITCH, false);
    mma(sum.side[0], x, load_b(b, TILE_PITCH, false));
    mma(sum.side[1], x, load_b(b + 8, TILE_PITCH, false));
  }
  store_block(rows + c * TILE_PITCH, TILE_PITCH, true, &sum, -1);
}
)====="
