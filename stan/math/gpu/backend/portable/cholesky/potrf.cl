R"=====(
// One step of a left-looking Cholesky. A is [L10 A11; L20 A21], where A11 has the order of
// L11, at most BLOCK:
//
//   L11 L11^T = A11 - L10 L10^T,   A21 = (A21 - L20 L10^T) L11^-T.
//
// A group's tile has HEIGHT rows: the BLOCK of A11, which each group factors for itself, and
// then its own rows of A21. The items form an ITEMS_M x ITEMS_N grid, and each keeps
// OWN_M x OWN_N entries in registers.

#define ITEMS_M (GROUP < 32 ? GROUP : 32)
#define ITEMS_N (GROUP / ITEMS_M)
#define OWN_M (HEIGHT / ITEMS_M)
#define OWN_N ((BLOCK + ITEMS_N - 1) / ITEMS_N)
#define ROW(p) (ITEM % ITEMS_M + (p) * ITEMS_M)
#define COLUMN(q) (ITEM / ITEMS_M * OWN_N + (q))
#define WIDTH (OWN_N * ITEMS_N)

typedef real entries[OWN_N][OWN_M];

// One item needs no barrier, and PoCL can fail on one in a loop that is partly unrolled.
HELPER void sync_group(void) {
  if (GROUP > 1) barrier(CLK_LOCAL_MEM_FENCE);
}

// Which of A's rows is row i of the tile; past A's last if none is.
HELPER int row_of(matrix A, int order, int i) {
  if (i < BLOCK) return i < order ? i : A.rows;
  return order + get_group_id(0) * (HEIGHT - BLOCK) + i - BLOCK;
}

HELPER void fetch(entries to, matrix A, int order, int first) {
#pragma unroll 4
  for (int q = 0; q < OWN_N; ++q) {
    for (int p = 0; p < OWN_M; ++p)
      to[q][p] = COLUMN(q) < BLOCK ? get(A, row_of(A, order, ROW(p)), first + COLUMN(q)) : 0;
  }
}

// x -= [L10; L20] L10^T, BLOCK columns at a time; the next are on their way meanwhile. `next`
// ends as the columns of A11 and A21.
HELPER void gather_tile(entries x, __local real* slab, matrix A, int order) {
  entries next;
  fetch(next, A, order, 0);
  for (int first = 0; first < A.cols - order; first += BLOCK) {
#pragma unroll 4
    for (int q = 0; q < OWN_N; ++q) {
      for (int p = 0; p < OWN_M; ++p) slab[ROW(p) + COLUMN(q) * HEIGHT] = next[q][p];
    }
    sync_group();
    fetch(next, A, order, first + BLOCK);
#pragma unroll 8
    for (int k = 0; k < BLOCK; ++k) {
#pragma unroll 4
      for (int q = 0; q < OWN_N; ++q) {
        for (int p = 0; p < OWN_M; ++p)
          x[q][p] = fma(-slab[ROW(p) + k * HEIGHT], slab[COLUMN(q) + k * HEIGHT], x[q][p]);
      }
    }
    sync_group();
  }
#pragma unroll 4
  for (int q = 0; q < OWN_N; ++q) {
    for (int p = 0; p < OWN_M; ++p) x[q][p] += next[q][p];
  }
}

// Finishes column c from its entries x, and leaves a copy in `column`.
HELPER void finish_column(real x[OWN_M], real pivot, int c, __local real* column) {
  const bool tiny = pivot < TINY_PIVOT;
  const real scale = tiny ? PIVOT_SCALE : 1, scaled = pivot * scale * scale;
  const real r = rsqrt(scaled), root = square_root(scaled, r);
  for (int p = 0; p < OWN_M; ++p) {
    x[p] = ROW(p) == c ? root * (tiny ? 1 / PIVOT_SCALE : 1) : quotient(x[p] * scale, root, r);
    column[ROW(p)] = x[p];
  }
}

// Takes a finished column off the item's columns from number first_q on.
HELPER void eliminate(entries x, real pivots[OWN_N], const __local real* column, int first_q) {
  real entry[OWN_M];
  for (int p = 0; p < OWN_M; ++p) entry[p] = column[ROW(p)];
#pragma unroll 4
  for (int q = 0; q < OWN_N; ++q) {
    if (q < first_q) continue;
    const real l = column[COLUMN(q)];
    pivots[q] = fma(-l, l, pivots[q]);
    for (int p = 0; p < OWN_M; ++p) x[q][p] = fma(-entry[p], l, x[q][p]);
  }
}

KERNEL potrf_block(__global real* a_buffer, layout a_layout, __global real* l_buffer,
                   layout l_layout, int pivots_before, __global status* word) {
  __local real tile[WIDTH * HEIGHT] __attribute__((aligned(16)));
  __local real diagonal[WIDTH];
  const matrix A = dense(view(a_buffer, a_layout), false), L11 = view(l_buffer, l_layout);
  const int order = L11.rows;
  entries x = {{0}};
  gather_tile(x, tile, A, order);

  // Each item follows the pivots of its columns for itself, which saves a barrier a column.
  real pivots[OWN_N];
#pragma unroll 4
  for (int q = 0; q < OWN_N; ++q) {
    for (int p = 0; p < OWN_M; ++p) {
      if (ROW(p) == COLUMN(q)) diagonal[COLUMN(q)] = x[q][p];
    }
  }
  sync_group();
#pragma unroll 4
  for (int q = 0; q < OWN_N; ++q) pivots[q] = diagonal[COLUMN(q)];

  for (int first = 0; first < order; first += OWN_N) {
#pragma unroll 4
    for (int own = 0; own < (GROUP == 1 ? order : OWN_N); ++own) {
      __local real* column = tile + (first + own) * HEIGHT;
      if (COLUMN(0) == first) finish_column(x[own], pivots[own], first + own, column);
      sync_group();
      if (COLUMN(0) == first) eliminate(x, pivots, column, own + 1);
      if (COLUMN(0) > first) eliminate(x, pivots, column, 0);
    }
  }
#pragma unroll 4
  for (int q = 0; q < OWN_N && ROW(0) == 0; ++q) diagonal[COLUMN(q)] = pivots[q];
  sync_group();
  // A failed pivot spoils all that follow.
  if (get_global_id(0) == 0 && !usable_pivot(diagonal[order - 1])) {
    int c = 0;
    while (usable_pivot(diagonal[c])) ++c;
    report_pivot(word, pivots_before + c, diagonal[c]);
  }

#pragma unroll 4
  for (int q = 0; q < OWN_N; ++q) {
    for (int p = 0; p < OWN_M && COLUMN(q) < order; ++p) {
      if (ROW(p) >= BLOCK) put(A, row_of(A, order, ROW(p)), A.cols - order + COLUMN(q), x[q][p]);
      if (ROW(p) < BLOCK && get_group_id(0) == 0) put(L11, ROW(p), COLUMN(q), x[q][p]);
    }
  }
}
)====="
