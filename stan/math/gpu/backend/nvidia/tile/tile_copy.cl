R"=====(
// Moves tiles between global and local memory, with all items of a group.

typedef char a_group_spans_each_side_of_its_tile[GROUP >= TILE_M && GROUP >= TILE_N ? 1 : -1];

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define TILE_PITCH (TILE_M + 4)  // of a whole tile in local memory
#define WARP_ROW (WARP % (TILE_M / WARP_M) * WARP_M)
#define WARP_COLUMN (WARP / (TILE_M / WARP_M) * WARP_N)

// An item's path through a tile of A: along one row, or if A is stored by rows
// down one column, taking every `step`-th entry from `start`.
typedef struct {
  __global real* next;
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
HELPER void fetch_entries(__local real* to, int row_stride, int col_stride,
                          matrix A, int rows, int cols, bool by_rows) {
  path p = path_through(A, rows, cols, by_rows);
  to += p.line * (by_rows ? col_stride : row_stride);
#if CAPABILITY >= 80
#pragma unroll 2
  for (int j = p.start; j < (by_rows ? rows : cols); j += p.step) {
    copy_or_zero(to + j * (by_rows ? row_stride : col_stride), p.next, on_path(p, j));
    p.next += p.stride;
  }
#else  // through registers, in batches that each wait for memory once
  const int batch = rows * cols / GROUP < 16 ? 8 : 16;
#pragma unroll 1
  for (int first = p.start; first < (by_rows ? rows : cols);
       first += batch * p.step, p.next += batch * p.stride) {
    real value[16];
#pragma unroll
    for (int e = 0; e < batch; ++e)
      value[e] = load_or_zero(p.next + e * p.stride, on_path(p, first + e * p.step));
#pragma unroll
    for (int e = 0; e < batch; ++e)
      to[(first + e * p.step) * (by_rows ? row_stride : col_stride)] = value[e];
  }
#endif
}

// C = alpha tile + beta C, for a tile in local memory. Loads and stores go in
// batches, so that each waits for memory once.
HELPER void write_tile(matrix C, const __local real* tile, int pitch,
                       bool by_rows, real alpha, real beta) {
  enum { batch = TILE_M * TILE_N / GROUP < 16 ? 8 : 16 };
  path p = path_through(C, TILE_M, TILE_N, by_rows);
  tile += p.line * (by_rows ? pitch : 1);
#pragma unroll 1
  for (int first = p.start; first < (by_rows ? TILE_M : TILE_N);
       first += batch * p.step, p.next += batch * p.stride) {
    real value[batch];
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
)====="
