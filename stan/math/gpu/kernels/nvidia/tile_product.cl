R"=====(
// A TILE_M x TILE_N tile of A B^T on the tensor cores, by one group.
//
// Each warp sums WARP_M x WARP_N of it, as blocks of 16 x 16. In a block, lane
// 4g + t holds rows 2g and 2g + 1 of columns 4t to 4t + 3. Slabs of DEPTH
// columns of A and B stream through a ring of STAGES places in local memory,
// each in the order of its own global memory. The pitches keep the 16-byte
// loads of a warp free of bank conflicts.

#define BLOCKS_M (WARP_M / 16)
#define BLOCKS_N (WARP_N / 16)
#define WARP_ROW (WARP % (TILE_M / WARP_M) * WARP_M)
#define WARP_COLUMN (WARP / (TILE_M / WARP_M) * WARP_N)
#define PITCH(tile, by_rows) ((by_rows) ? DEPTH + 4 : (tile) + 2)
#define SLAB(tile, by_rows) (PITCH(tile, by_rows) * ((by_rows) ? tile : DEPTH))
#define A_SLAB SLAB(TILE_M, A_BY_ROWS)
#define STAGE (A_SLAB + SLAB(TILE_N, B_BY_ROWS))
#define TILE_PITCH (TILE_M + 2)  // of a whole tile in local memory
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

typedef struct {
  double half_block[2][4];  // the even columns, then the odd ones
} block;

// A lane's share of 16 rows x 8 columns: rows 2g, 2g + 1 of columns 2t, 2t + 1.
HELPER double4 load_fragment(const __local double* from, int pitch,
                             bool by_rows) {
  const int g = LANE / 4, t = LANE % 4;
  from += by_rows ? 2 * g * pitch + 2 * t : 2 * t * pitch + 2 * g;
  const double4 f = (double4)(*(const __local double2*)from,
                              *(const __local double2*)(from + pitch));
  return by_rows ? f.xzyw : f;
}

HELPER void multiply_add(block* sum, double4 a, double4 b) {
  mma(sum->half_block[0], a, b.xz);
  mma(sum->half_block[1], a, b.yw);
}

HELPER block load_block(const __local double* from, int pitch, double sign) {
  block sum;
#pragma unroll
  for (int c = 0; c < 4; ++c) {
    const double2 pair = *(const __local double2*)(
        from + LANE / 4 * 2 + (LANE % 4 * 4 + c) * pitch);
    sum.half_block[c % 2][c / 2] = sign * pair.x;
    sum.half_block[c % 2][c / 2 + 2] = sign * pair.y;
  }
  return sum;
}

HELPER void store_block(__local double* to, int pitch, const block* sum,
                        double sign) {
#pragma unroll
  for (int c = 0; c < 4; ++c) {
    *(__local double2*)(to + LANE / 4 * 2 + (LANE % 4 * 4 + c) * pitch) =
        sign * (double2)(sum->half_block[c % 2][c / 2],
                         sum->half_block[c % 2][c / 2 + 2]);
  }
}

HELPER void store_tile(__local double* to, int pitch,
                       block sum[BLOCKS_M][BLOCKS_N], double sign) {
#pragma unroll
  for (int i = 0; i < BLOCKS_M; ++i) {
#pragma unroll
    for (int j = 0; j < BLOCKS_N; ++j) {
      store_block(to + WARP_ROW + 16 * i + (WARP_COLUMN + 16 * j) * pitch,
                  pitch, &sum[i][j], sign);
    }
  }
}

// Starts copying the leading rows x cols of A, with zeros where it holds
// nothing. Entry (i, j) goes to to[i * down + j * across].
HELPER void fetch_entries(__local double* to, int down, int across, matrix A,
                          int rows, int cols, bool by_rows) {
  const int span = by_rows ? cols : rows;
#pragma unroll 2
  for (int e = ITEM / span; e < rows * cols / span; e += GROUP / span) {
    const int i = by_rows ? e : ITEM % span, j = by_rows ? ITEM % span : e;
    const bool held = holds(A, i, j);
    copy_or_zero(to + i * down + j * across, held ? at(A, i, j) : A.data, held);
  }
}

// The same for a slab that is known to be whole and aligned, 16 bytes at once.
// Rows past A's last are left as they are; they reach only unused sums.
HELPER void fetch_pairs(__local double* to, int pitch, matrix A, int rows,
                        int cols, bool by_rows) {
  const int pairs = (by_rows ? cols : rows) / 2, lines = GROUP / pairs;
  const int along = ITEM % pairs * 2, line = ITEM / pairs;
  const long stride = by_rows ? A.down : A.across;
  const __global double* from = A.data + along + line * stride;
#pragma unroll
  for (int l = 0; l < (by_rows ? rows : cols); l += lines) {
    if ((by_rows ? line + l : along) < A.rows)
      copy_pair(to + along + (line + l) * pitch, from);
    from += lines * stride;
  }
}

HELPER bool is_aligned(matrix A, bool by_rows) {
  return (size_t)A.data % 16 == 0 && (by_rows ? A.down : A.across) % 2 == 0;
}

// The first and last column at which a slab of A can be fetched in pairs.
HELPER int2 whole_slabs(matrix A, int tile, bool by_rows) {
  return (int2)(A.low + tile - 1, is_aligned(A, by_rows)
                                      ? min(A.cols, A.high + 1) - DEPTH : -1);
}

HELPER void fetch_slab(__local double* to, matrix A, int tile, bool by_rows,
                       bool whole) {
  const int pitch = PITCH(tile, by_rows);
  if (whole) {
    fetch_pairs(to, pitch, A, tile, DEPTH, by_rows);
  } else {
    fetch_entries(to, by_rows ? pitch : 1, by_rows ? 1 : pitch, A, tile, DEPTH,
                  by_rows);
  }
}

HELPER void fetch_stage(__local double* to, matrix A, matrix B, int k,
                        int2 whole) {
  if (whole.x <= k && k <= whole.y) {
    fetch_slab(to, corner(A, 0, k), TILE_M, A_BY_ROWS, true);
    fetch_slab(to + A_SLAB, corner(B, 0, k), TILE_N, B_BY_ROWS, true);
  } else {
    fetch_slab(to, corner(A, 0, k), TILE_M, A_BY_ROWS, false);
    fetch_slab(to + A_SLAB, corner(B, 0, k), TILE_N, B_BY_ROWS, false);
  }
}

// Loads the fragments of `count` blocks from row `row`, column k of a slab.
HELPER void load_fragments(double4* to, int count, const __local double* slab,
                           int row, int k, int tile, bool by_rows) {
  const int pitch = PITCH(tile, by_rows);
#pragma unroll
  for (int b = 0; b < LARGER(BLOCKS_M, BLOCKS_N); ++b) {
    if (b >= count) continue;
    const int i = row + 16 * b;
    to[b] = load_fragment(slab + (by_rows ? i * pitch + k : i + k * pitch),
                          pitch, by_rows);
  }
}

// sum += A B^T over `steps` slabs, the first at column k and each `advance`
// (DEPTH or -DEPTH) after the last. The ring must be free, and is on return.
HELPER void accumulate(block sum[BLOCKS_M][BLOCKS_N], __local double* ring,
                       matrix A, matrix B, int k, int advance, int steps) {
  const int2 a_whole = whole_slabs(A, TILE_M, A_BY_ROWS);
  const int2 b_whole = whole_slabs(B, TILE_N, B_BY_ROWS);
  const int2 whole = (int2)(max(a_whole.x, b_whole.x), min(a_whole.y, b_whole.y));
#pragma unroll 1
  for (int s = 0; s < STAGES - 1; ++s, k += advance) {
    if (s < steps) fetch_stage(ring + s * STAGE, A, B, k, whole);
    commit_copies();
  }
  AWAIT_COPIES(STAGES - 2);
  barrier(CLK_LOCAL_MEM_FENCE);

  double4 a[BLOCKS_M], b[BLOCKS_N];
  int reading = 0, writing = (STAGES - 1) * STAGE;
  load_fragments(a, BLOCKS_M, ring, WARP_ROW, 0, TILE_M, A_BY_ROWS);
  load_fragments(b, BLOCKS_N, ring + A_SLAB, WARP_COLUMN, 0, TILE_N, B_BY_ROWS);
#pragma unroll 1
  for (; steps > 0; --steps, k += advance) {
#pragma unroll
    for (int next = 8; next <= DEPTH; next += 8) {
      // The barrier comes while the tensor cores still have a fragment to do.
      if (next == DEPTH) {
        AWAIT_COPIES(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        writing = reading;
        reading = reading == (STAGES - 1) * STAGE ? 0 : reading + STAGE;
      }
#pragma unroll
      for (int i = 0; i < BLOCKS_M; ++i) {
#pragma unroll
        for (int j = 0; j < BLOCKS_N; ++j) multiply_add(&sum[i][j], a[i], b[j]);
      }
      load_fragments(b, BLOCKS_N, ring + reading + A_SLAB, WARP_COLUMN,
                     next % DEPTH, TILE_N, B_BY_ROWS);
      load_fragments(a, BLOCKS_M, ring + reading, WARP_ROW, next % DEPTH,
                     TILE_M, A_BY_ROWS);
      if (next == 8) {
        if (steps >= STAGES) fetch_stage(ring + writing, A, B, k, whole);
        commit_copies();
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
)====="
