R"=====(
// A team is SIDE lanes of a warp, which work on one SIDE x SIDE tile of a batch's item. Each
// has a row of it in registers, and they share a tile in local memory, stored by columns.

#define TEAMS (GROUP / SIDE)
#define TEAM (ITEM / SIDE)
#define MEMBER (ITEM % SIDE)
#define PITCH (SIDE + RUN)
#define TEAM_MEMORY (SIDE * PITCH + RUN)  // a warp's teams start in different banks

// An item of a batch; past the last, one with no entries.
HELPER matrix item_or_none(__global real* buffer, layout l, int item, int count) {
  matrix A = view(buffer, batch_item(l, min(item, count - 1)));
  if (item >= count) A.rows = A.cols = 0;
  return A;
}

HELPER real from_member(real value, int member) { return from_lane(value, LANE - MEMBER + member); }

// The member's way along its row of the tile at A's corner.
typedef struct {
  __global real* next;
  long stride;
  int first, end;  // of the entries that A holds
} walk;

HELPER walk along_row(matrix A) {
  int i = MEMBER;
  PIN_INT(i);
  const walk w = {at(A, i, 0), A.col_stride, i + A.low,
                  i < A.rows ? min(A.cols, i + A.high + 1) : 0};
  return w;
}

HELPER bool meets(walk w, int j) { return w.first <= j && j < w.end; }

HELPER void load_row(real x[SIDE], matrix A) {
  walk w = along_row(A);
#pragma unroll
  for (int j = 0; j < SIDE; ++j, w.next += w.stride) x[j] = load_or_zero(w.next, meets(w, j));
}

HELPER void store_row(matrix A, const real x[SIDE]) {
  walk w = along_row(A);
#pragma unroll
  for (int j = 0; j < SIDE; ++j, w.next += w.stride) store_if(w.next, x[j], meets(w, j));
}

// Where the member's entry j lies in the tile, as it follows A's storage order. A `flip` of
// SIDE - 1 reverses rows and columns, which makes an upper triangle a lower one.
HELPER int place_in_tile(int j, bool by_rows, int flip) {
  return (MEMBER ^ flip) * (by_rows ? PITCH : 1) + (j ^ flip) * (by_rows ? 1 : PITCH);
}

// tile = the corner of A, with zeros where that holds nothing.
HELPER void fetch_tile(__local real* tile, matrix A, int flip) {
  const bool by_rows = A.col_stride < A.row_stride;
  walk w = along_row(by_rows ? transposed(A) : A);
  sync_warp();
#pragma unroll 8
  for (int j = 0; j < SIDE; ++j, w.next += w.stride) {
#if CAPABILITY >= 80
    copy_or_zero(tile + place_in_tile(j, by_rows, flip), w.next, meets(w, j));
#else
    tile[place_in_tile(j, by_rows, flip)] = meets(w, j) ? *w.next : 0;
#endif
  }
  await_copies();
  sync_warp();
}

// The corner of A = tile.
HELPER void write_tile(matrix A, const __local real* tile, int flip) {
  const bool by_rows = A.col_stride < A.row_stride;
  walk w = along_row(by_rows ? transposed(A) : A);
  sync_warp();
#pragma unroll 8
  for (int j = 0; j < SIDE; ++j, w.next += w.stride)
    store_if(w.next, tile[place_in_tile(j, by_rows, flip)], meets(w, j));
}

// The same as fetch_tile for a triangle, whose diagonal is 1 if `unit`, and past its edge.
HELPER void fetch_triangle(__local real* tile, matrix T, bool unit, int flip) {
  fetch_tile(tile, T, flip);
  if (unit || (MEMBER ^ flip) >= T.rows) tile[MEMBER * (PITCH + 1)] = 1;
  sync_warp();
}

// x[j] -= factor line[j], for j from `first` up to `end`.
HELPER void subtract(real x[SIDE], real factor, const __local real* line, int first, int end) {
#pragma unroll
  for (int j = 0; j < SIDE; j += RUN) {
    if (j + RUN <= first || j >= end) continue;
    const run entries = load_run(line + j);
#pragma unroll
    for (int r = 0; r < RUN; ++r) {
      if (first <= j + r && j + r < end) x[j + r] = fma(-factor, entries.entry[r], x[j + r]);
    }
  }
}

// x = L^-1 x, for the tile's lower triangle L.
HELPER void substitute(real x[SIDE], const __local real* tile) {
#pragma unroll
  for (int c = 0; c < SIDE; ++c) {
    x[c] /= tile[c * (PITCH + 1)];
    subtract(x, x[c], tile + c * PITCH, c + 1, SIDE);
  }
}
)====="
