R"=====(
// A - S = L U without pivoting, in place, for a square A of order at most ORDER. The
// diagonal S holds minus the sign of each pivot as it is reached, so no pivot is below 1.
//
// One group keeps A in registers. Its items stand SIDE x SIDE, and each has every
// SIDE-th entry of every SIDE-th column.

#define SIDE (GROUP >= 256 ? 16 : GROUP >= 64 ? 8 : GROUP >= 16 ? 4 : 1)
#define SHARE ((ORDER + SIDE - 1) / SIDE)

// PoCL takes exponential time to compile a row of loops with barriers.
#if SHARE <= 8 && !IS_CPU
#define EACH _Pragma("unroll") for
#else
#define EACH for
#endif

KERNEL getrfnp(__global real* a_buffer, layout a_layout) {
  // Steps take turns with the two halves, so one barrier is enough for each.
  __local real pivot_row[2][SHARE * SIDE], pivot_col[2][SHARE * SIDE];
  const matrix A = view(a_buffer, a_layout);
  const int top = ITEM & (SIDE - 1), left = ITEM / SIDE & (SIDE - 1);
  const bool is_owner = ITEM < SIDE * SIDE;
  real a[SHARE][SHARE];
  EACH (int q = 0; q < SHARE; ++q)
    EACH (int p = 0; p < SHARE; ++p) a[q][p] = get(A, top + p * SIDE, left + q * SIDE);

  EACH (int block = 0; block < SHARE; ++block) {
    const int steps = min(SIDE, A.rows - block * SIDE);
    for (int step = 0; step < steps; ++step) {
      const int c = block * SIDE + step;
      __local real *row = pivot_row[c & 1], *col = pivot_col[c & 1];
      EACH (int p = block; p < SHARE; ++p) {
        if (is_owner && top == step) row[left + p * SIDE] = a[p][block];
        if (is_owner && left == step) col[top + p * SIDE] = a[block][p];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      const real pivot = row[c] + (row[c] < 0 ? -1 : 1), scale = 1 / pivot;
      real l[SHARE];
      EACH (int p = block; p < SHARE; ++p)
        l[p] = top + p * SIDE > c ? col[top + p * SIDE] * scale : 0;
      EACH (int q = block; q < SHARE; ++q) {
        const real u = left + q * SIDE > c ? row[left + q * SIDE] : 0;
        EACH (int p = block; p < SHARE; ++p) a[q][p] -= l[p] * u;
      }
      EACH (int p = block; p < SHARE; ++p) {
        const int i = top + p * SIDE;
        if (left == step && i >= c) a[block][p] = i == c ? pivot : l[p];
      }
    }
  }

  EACH (int q = 0; q < SHARE; ++q)
    EACH (int p = 0; p < SHARE; ++p)
      if (is_owner) put(A, top + p * SIDE, left + q * SIDE, a[q][p]);
}
)====="
