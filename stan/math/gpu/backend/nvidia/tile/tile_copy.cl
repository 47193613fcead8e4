R"=====(
// Moves tiles between global and local memory, with all items of a group.

#define LARGER(a, b) ((a) > (b) ? (a) : (b))

// An item's path through a tile of A: along one row, or if A is stored by rows
// down one column, taking every `step`-th entry from `start`.
typedef struct {
  __global double* next;
  long stride;
  int line;  // which row, or column
  int start, step;
  int first, end;  // of the entries that A holds
} path;

HELPER path path_through(matrix A, int rows, int cols, bool by_rows) {
  if (by_rows) A = transposed(A);
  uint item = ITEM;
  PIN_INT(item);  // so that no part of a path stays in registers between uses
  const int span = by_rows ? cols : rows, i = item % span, j = item / span;
  const path p = {at(A, i, j), GROUP / span * A.col_stride, i, j,
                  GROUP / span, i + A.low,
                  i < A.rows ? min(A.cols, i + A.high + 1) : 0};
  return p;
}

HELPER bool on_path(path p, int j) { return p.first <= j && j < p.end; }

// Starts copying the leading rows x cols of A, with zeros where it holds
// nothing. Entry (i, j) goes to to[i * row_stride + j * col_stride].
HELPER void fetch_entries(__local double* to, int row_stride, int col_stride,
                          matrix A, int rows, int cols, bool by_rows) {
  path p = path_through(A, rows, cols, by_rows);
  to += p.line * (by_rows ? col_stride : row_stride);
#pragma unroll 2
  for (int j = p.start; j < (by_rows ? rows : cols); j += p.step) {
    copy_or_zero(to + j * (by_rows ? row_stride : col_stride), p.next, on_path(p, j));
    p.next += p.stride;
  }
}

// C = alpha tile + beta C, for a tile in local memory. Loads and stores go in
// batches, so that each waits for memory once.
HELPER void write_tile(matrix C, const __local double* tile, int pitch,
                       bool by_rows, double alpha, double beta) {
  enum { batch = TILE_M * TILE_N / GROUP < 16 ? 8 : 16 };
  path p = path_through(C, TILE_M, TILE_N, by_rows);
  tile += p.line * (by_rows ? pitch : 1);
#pragma unroll 1
  for (int first = p.start; first < (by_rows ? TILE_M : TILE_N);
       first += batch * p.step, p.next += batch * p.stride) {
    double value[batch];
#pragma unroll
    for (int e = 0; e < batch; ++e)
      value[e] = alpha * tile[(first + e * p.step) * (by_rows ? 1 : pitch)];
    if (beta != 0) {
#pragma unroll
      for (int e = 0; e < batch; ++e) {
        value[e] += beta * load_or_zero(p.next + e * p.stride,
                                        on_path(p, first + e * p.step));
      }
    }
#pragma unroll
    for (int e = 0; e < batch; ++e)
      store_if(p.next + e * p.stride, value[e], on_path(p, first + e * p.step));
  }
}

#define MOST_PAIRS (LARGER(TILE_M, TILE_N) * DEPTH / 2 / GROUP)

// An item's share of a slab of DEPTH columns that is whole and aligned, and so
// can be copied 16 bytes at once. It takes `along` pairs from each of `lines`
// columns, or rows if that is how A is stored. A copy holds on to the registers
// with its addresses for long, so each line keeps its own, and the pairs on it
// are at constant offsets.
typedef struct {
  const __global double* from[MOST_PAIRS];
  int to;         // the first pair's offset in the copy
  int rows_left;  // later rows are not copied; they reach only unused sums
  int lines, along;
  int sharers;  // items on one line
  int pitch;
  bool by_rows;
} pairs;

HELPER pairs pairs_of(matrix A, int rows, int pitch, bool by_rows) {
  if (by_rows) A = transposed(A);
  const int count = by_rows ? rows : DEPTH, length = by_rows ? DEPTH : rows;
  const int sharers = LARGER(GROUP / count, 8);
  const int line = ITEM / sharers, first = ITEM % sharers * 2;
  pairs p = {{0},
             first + line * pitch,
             by_rows ? A.cols - line : A.rows - first,
             count * sharers / GROUP,
             length / 2 / sharers,
             sharers,
             pitch,
             by_rows};
#pragma unroll
  for (int l = 0; l < MOST_PAIRS; ++l)
    p.from[l] = at(A, first, line) + l * GROUP / sharers * A.col_stride;
  PIN_INT(p.to);
  PIN_INT(p.rows_left);
  return p;
}

HELPER void move_pairs(pairs* p, long offset) {
#pragma unroll
  for (int l = 0; l < MOST_PAIRS; ++l) {
    if (l >= p->lines) continue;
    p->from[l] += offset;
    PIN_POINTER(p->from[l]);
  }
}

// Starts share number `part` of `parts`, if the slab is wanted.
HELPER void fetch_pairs(__local double* to, const pairs* p, bool wanted,
                        int part, int parts) {
  const int count = p->lines * p->along, rows_left = wanted ? p->rows_left : 0;
#pragma unroll
  for (int c = 0; c < MOST_PAIRS; ++c) {
    if (c >= count || c * parts / count != part) continue;
    const int l = c / p->along, line = l * GROUP / p->sharers;
    const int first = c % p->along * 2 * p->sharers;
    copy_pair(to + p->to + (first + line * p->pitch), p->from[l] + first,
              (p->by_rows ? line : first) < rows_left);
  }
}

// Whether a slab of `rows` rows can be copied in pairs. The last pair of an odd
// column takes in one entry more, which only the library's own padding allows.
HELPER bool comes_in_pairs(matrix A, int rows, bool by_rows) {
  if (EXACT_EDGES && !by_rows && A.rows < rows && A.rows % 2 != 0) return false;
  return (size_t)A.data % 16 == 0 && (by_rows ? A.row_stride : A.col_stride) % 2 == 0;
}
)====="
