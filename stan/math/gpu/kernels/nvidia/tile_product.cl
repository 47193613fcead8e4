R"=====(
// A TILE_M x TILE_N tile of A B^T on the tensor cores, by one group.
//
// Each warp sums WARP_M x WARP_N of it, as blocks of 16 x 16. Slabs of DEPTH
// columns of A and B stream through a ring of STAGES places in local memory,
// each in the order of its own global memory. Every pitch is 4 more than a
// multiple of 16, which keeps a warp's loads free of bank conflicts.

#define BLOCKS_M (WARP_M / 16)
#define BLOCKS_N (WARP_N / 16)
#define WARP_ROW (WARP % (TILE_M / WARP_M) * WARP_M)
#define WARP_COLUMN (WARP / (TILE_M / WARP_M) * WARP_N)
#define PITCH(tile, by_rows) (((by_rows) ? DEPTH : (tile)) + 4)
#define SLAB(tile, by_rows) (PITCH(tile, by_rows) * ((by_rows) ? tile : DEPTH))
#define A_SLAB SLAB(TILE_M, A_BY_ROWS)
#define STAGE (A_SLAB + SLAB(TILE_N, B_BY_ROWS))
#define TILE_PITCH (TILE_M + 4)  // of a whole tile in local memory
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

// A lane's share of 16 x 16 sums: the left 8 columns, then the right, as mma()
// lays them out.
typedef struct {
  double side[2][4];
} block;

// A lane's share of 16 rows x 8 columns, as mma() wants its A.
HELPER double4 load_fragment(const __local double* from, int pitch,
                             bool by_rows) {
  const int down = by_rows ? pitch : 1, across = by_rows ? 1 : pitch;
  from += LANE / 4 * down + LANE % 4 * across;
  return (double4)(from[0], from[8 * down], from[4 * across],
                   from[8 * down + 4 * across]);
}

HELPER void multiply_add(block* sum, double4 a, double4 b) {
  mma(sum->side[0], a, b.xz);
  mma(sum->side[1], a, b.yw);
}

// Where the lane's e-th sum lies in a block stored by columns.
HELPER int place_in_block(int e, int pitch) {
  return LANE / 4 + e / 2 % 2 * 8 + (LANE % 4 * 2 + e % 2 + e / 4 * 8) * pitch;
}

HELPER block load_block(const __local double* from, int pitch, double sign) {
  block sum;
#pragma unroll
  for (int e = 0; e < 8; ++e)
    sum.side[e / 4][e % 4] = sign * from[place_in_block(e, pitch)];
  return sum;
}

HELPER void store_block(__local double* to, int pitch, const block* sum,
                        double sign) {
#pragma unroll
  for (int e = 0; e < 8; ++e)
    to[place_in_block(e, pitch)] = sign * sum->side[e / 4][e % 4];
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

// An item's path through a tile of A: along one row, or if A is stored by rows
// down one column, taking every `abreast`-th entry from `start`.
typedef struct {
  __global double* next;
  long stride;
  int across;      // which row, or column
  int start, abreast;
  int first, end;  // of the entries that A holds
} path;

HELPER path path_through(matrix A, int rows, int cols, bool by_rows) {
  if (by_rows) A = transposed(A);
  const int span = by_rows ? cols : rows, i = ITEM % span;
  const path p = {at(A, i, ITEM / span), GROUP / span * A.across, i, ITEM / span,
                  GROUP / span, i + A.low,
                  i < A.rows ? min(A.cols, i + A.high + 1) : 0};
  return p;
}

HELPER bool on_path(path p, int j) { return p.first <= j && j < p.end; }

// Starts copying the leading rows x cols of A, with zeros where it holds
// nothing. Entry (i, j) goes to to[i * down + j * across].
HELPER void fetch_entries(__local double* to, int down, int across, matrix A,
                          int rows, int cols, bool by_rows) {
  path p = path_through(A, rows, cols, by_rows);
  to += p.across * (by_rows ? across : down);
#pragma unroll 4
  for (int j = p.start; j < (by_rows ? rows : cols); j += p.abreast) {
    copy_or_zero(to + j * (by_rows ? down : across), p.next, on_path(p, j));
    p.next += p.stride;
  }
}

// C = alpha tile + beta C, for a tile in local memory. Loads and stores go in
// batches, so that each waits for memory once.
HELPER void write_tile(matrix C, const __local double* tile, int pitch,
                       bool by_rows, double alpha, double beta) {
  enum { batch = TILE_M * TILE_N / GROUP < 16 ? 8 : 16 };
  path p = path_through(C, TILE_M, TILE_N, by_rows);
  tile += p.across * (by_rows ? pitch : 1);
#pragma unroll 1
  for (int first = p.start; first < (by_rows ? TILE_M : TILE_N);
       first += batch * p.abreast, p.next += batch * p.stride) {
    double value[batch];
#pragma unroll
    for (int e = 0; e < batch; ++e)
      value[e] = alpha * tile[(first + e * p.abreast) * (by_rows ? 1 : pitch)];
    if (beta != 0) {
#pragma unroll
      for (int e = 0; e < batch; ++e) {
        value[e] += beta * load_or_zero(p.next + e * p.stride,
                                        on_path(p, first + e * p.abreast));
      }
    }
#pragma unroll
    for (int e = 0; e < batch; ++e)
      store_if(p.next + e * p.stride, value[e], on_path(p, first + e * p.abreast));
  }
}

// fetch_entries for a slab that is known to be whole and aligned, 16 bytes at
// once. It starts share number `part` of `parts`. Rows past A's last are left as
// they are; they reach only unused sums.
HELPER void fetch_pairs(__local double* to, int pitch, matrix A, int rows,
                        int cols, bool by_rows, int part, int parts) {
  const int pairs = (by_rows ? cols : rows) / 2, lines = GROUP / pairs;
  const int along = ITEM % pairs * 2, line = ITEM / pairs;
  const int copies = rows * cols / 2 / GROUP;
  const long stride = by_rows ? A.down : A.across;
  const __global double* from = A.data + along + line * stride;
#pragma unroll
  for (int c = 0; c < 16; ++c) {
    if (c >= copies || c * parts / copies != part) continue;
    copy_pair(to + along + (line + c * lines) * pitch, from + c * lines * stride,
              (by_rows ? line + c * lines : along) < A.rows);
  }
}

HELPER bool is_aligned(matrix A, bool by_rows) {
  return (size_t)A.data % 16 == 0 && (by_rows ? A.down : A.across) % 2 == 0;
}

// The first and last column at which slabs of both can be fetched in pairs.
HELPER int2 whole_slabs(matrix A, matrix B) {
  const int end = min(A.cols, min(A.high, B.high) + 1);
  const bool aligned = is_aligned(A, A_BY_ROWS) && is_aligned(B, B_BY_ROWS);
  return (int2)(max(A.low + TILE_M, B.low + TILE_N) - 1,
                aligned ? end - DEPTH : -1);
}

typedef enum { no_slab, ragged_slab, whole_slab } slab_kind;

HELPER void fetch_slab(__local double* to, matrix A, int tile, bool by_rows,
                       slab_kind kind, int part, int parts) {
  const int pitch = PITCH(tile, by_rows);
  if (kind == whole_slab)
    fetch_pairs(to, pitch, A, tile, DEPTH, by_rows, part, parts);
  if (kind == ragged_slab && part == 0) {
    fetch_entries(to, by_rows ? pitch : 1, by_rows ? 1 : pitch, A, tile, DEPTH,
                  by_rows);
  }
}

// A product under way.
typedef struct {
  __local double* ring;
  matrix A, B;           // from the next column to be fetched
  int advance;           // from one slab to the next: DEPTH or -DEPTH
  int reading, writing;  // places in the ring
  double4 a[BLOCKS_M], b[BLOCKS_N];  // the 8 columns to be multiplied next
} stream;

HELPER void fetch_stage(stream* s, slab_kind kind, int part, int parts) {
  __local double* to = s->ring + s->writing;
  fetch_slab(to, s->A, TILE_M, A_BY_ROWS, kind, part, parts);
  fetch_slab(to + A_SLAB, s->B, TILE_N, B_BY_ROWS, kind, part, parts);
  if (part == parts - 1) {
    commit_copies();
    s->A = corner(s->A, 0, s->advance);
    s->B = corner(s->B, 0, s->advance);
    s->writing = s->writing == (STAGES - 1) * STAGE ? 0 : s->writing + STAGE;
  }
}

HELPER double4 fragment_at(const __local double* slab, int i, int k, int tile,
                           bool by_rows) {
  const int pitch = PITCH(tile, by_rows);
  return load_fragment(slab + (by_rows ? i * pitch + k : i + k * pitch), pitch,
                       by_rows);
}

HELPER double4 a_fragment(const stream* s, int i, int k) {
  return fragment_at(s->ring + s->reading, WARP_ROW + 16 * i, k, TILE_M, A_BY_ROWS);
}

HELPER double4 b_fragment(const stream* s, int j, int k) {
  return fragment_at(s->ring + s->reading + A_SLAB, WARP_COLUMN + 16 * j, k,
                     TILE_N, B_BY_ROWS);
}

// Multiplies one slab, and fetches the one STAGES - 1 ahead.
//
// The work goes in short sections, each for one fragment of A. Beside its
// products a section loads the fragment of A that the last one freed, and its
// share of B's next fragments and of the slab ahead. So memory is never asked
// for much at once, and what is asked for is not needed soon.
HELPER void multiply_slab(block sum[BLOCKS_M][BLOCKS_N], stream* s,
                          slab_kind ahead) {
  enum { fetching = (DEPTH / 8 - 1) * BLOCKS_M };  // sections that fetch
#pragma unroll
  for (int k = 0; k < DEPTH; k += 8) {
    const int next = (k + 8) % DEPTH;
    double4 b[BLOCKS_N];
#pragma unroll
    for (int i = 0; i < BLOCKS_M; ++i) {
      if (i == 0) {
        s->a[BLOCKS_M - 1] = a_fragment(s, BLOCKS_M - 1, k);
      } else {
        s->a[i - 1] = a_fragment(s, i - 1, next);
      }
#pragma unroll
      for (int j = 0; j < BLOCKS_N; ++j) {
        if (i == min(j + 1, BLOCKS_M - 1)) b[j] = b_fragment(s, j, next);
      }
      if (next > 0) fetch_stage(s, ahead, k / 8 * BLOCKS_M + i, fetching);
#pragma unroll
      for (int j = 0; j < BLOCKS_N; ++j) multiply_add(&sum[i][j], s->a[i], s->b[j]);
      if (next == 0 && i == 0) {  // this slab has been read
        AWAIT_COPIES(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        s->reading = s->reading == (STAGES - 1) * STAGE ? 0 : s->reading + STAGE;
      }
    }
#pragma unroll
    for (int j = 0; j < BLOCKS_N; ++j) s->b[j] = b[j];
  }
}

// sum += A B^T over `steps` slabs, the first at column k and each `advance`
// after the last. The ring must be free, and is again on return.
HELPER void accumulate(block sum[BLOCKS_M][BLOCKS_N], __local double* ring,
                       matrix A, matrix B, int k, int advance, int steps) {
  const int2 whole = whole_slabs(A, B);
  stream s = {ring, corner(A, 0, k), corner(B, 0, k), advance, 0, 0};
#pragma unroll 1
  for (int place = 0; place < STAGES - 1; ++place, k += advance) {
    const bool is_whole = whole.x <= k && k <= whole.y;
    fetch_stage(&s, place >= steps ? no_slab : is_whole ? whole_slab : ragged_slab, 0, 1);
  }
  AWAIT_COPIES(STAGES - 2);
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < BLOCKS_M - 1; ++i) s.a[i] = a_fragment(&s, i, 0);
#pragma unroll
  for (int j = 0; j < BLOCKS_N; ++j) s.b[j] = b_fragment(&s, j, 0);

  while (steps > 0) {
    // A run of whole slabs gets a loop without branches, for the scheduler.
    int run = 0;
    if (whole.x <= k && k <= whole.y) {
      const int room = advance > 0 ? whole.y - k : k - whole.x;
      run = max(0, min(steps - (STAGES - 1), room / DEPTH + 1));
    }
#pragma unroll 1
    for (int r = 0; r < run; ++r) multiply_slab(sum, &s, whole_slab);
    steps -= run;
    multiply_slab(sum, &s, steps >= STAGES ? ragged_slab : no_slab);
    steps -= 1;
    k += (run + 1) * advance;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
)====="
