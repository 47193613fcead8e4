R"=====(
// Copies slabs to local memory two entries at a time.

#ifndef STREAMS_A
#define STREAMS_A 0  // whether no other group reads this one's part of A
#endif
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
  const bool too_few = count * length / 2 < GROUP;  // pairs, for each item to have one
  const int sharers = too_few ? length / 2 : LARGER(GROUP / count, 8);
  const int line = ITEM / sharers, first = ITEM % sharers * 2;
  pairs p = {{0},
             first + line * pitch,
             too_few && line >= count ? 0 : by_rows ? A.cols - line : A.rows - first,
             too_few ? 1 : count * sharers / GROUP,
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
                        int part, int parts, bool is_a) {
  const int count = p->lines * p->along, rows_left = wanted ? p->rows_left : 0;
#pragma unroll
  for (int c = 0; c < MOST_PAIRS; ++c) {
    if (c >= count || c * parts / count != part) continue;
    const int l = c / p->along, line = l * GROUP / p->sharers;
    const int first = c % p->along * 2 * p->sharers;
    __local double* place = to + p->to + (first + line * p->pitch);
    const __global double* from = p->from[l] + first;
    const bool copy = (p->by_rows ? line : first) < rows_left;
    if (STREAMS_A && is_a) {
      copy_pair_streaming(place, from, copy);
    } else {
      copy_pair(place, from, copy);
    }
  }
}

// Whether a slab of `rows` rows can be copied in pairs. The last pair of an odd
// column takes in one entry more, which only the library's own padding allows.
HELPER bool comes_in_pairs(matrix A, int rows, bool by_rows) {
  if (EXACT_EDGES && !by_rows && A.rows < rows && A.rows % 2 != 0) return false;
  return (size_t)A.data % 16 == 0 && (by_rows ? A.row_stride : A.col_stride) % 2 == 0;
}
)====="
