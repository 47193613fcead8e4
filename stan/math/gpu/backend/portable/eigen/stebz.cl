R"=====(
// The eigenvalues of a symmetric tridiagonal matrix, which lie between -1 and 1, by counting
// the sign changes of its leading minors. Each of `rows` has a diagonal entry, and the square
// of the one to its left, which is not 0. Their number is a multiple of STEPS.
//
// LANES items share an eigenvalue, and each counts at POINTS points of its interval in a round.

#define LANES (GROUP < MOST_LANES ? GROUP : MOST_LANES)
#define POINTS 2
#define CHUNK 512  // rows in local memory

// The power of two that takes x to where STEPS steps can neither overflow nor underflow.
#if REAL_BYTES == 8
typedef double2 row;
HELPER real rescaling(real x) { return as_double((2046UL - (as_ulong(x) >> 52)) << 52); }
#else
typedef float2 row;
HELPER real rescaling(real x) { return as_float(min(314U - (as_uint(x) >> 23), 254U) << 23); }
#endif

// The last two minors of T - x I, and the number of eigenvalues below x.
typedef struct {
  real x, before, minor;
  int count;
} sturm_sequence;

HELPER void take_steps(sturm_sequence* s, const __local row* rows) {
  const real scale = rescaling(fabs(s->before) + fabs(s->minor));
  s->before *= scale;
  s->minor *= scale;
#pragma unroll
  for (int i = 0; i < STEPS; ++i) {
    const real next = fma(rows[i].x - s->x, s->minor, -rows[i].y * s->before);
    s->count += signbit(next) ^ signbit(s->minor);
    s->before = s->minor;
    s->minor = next;
  }
}

HELPER void count_below(sturm_sequence s[POINTS], __global const row* rows, int order,
                        __local row* chunk) {
  int top = 0;
  do {
    const int size = min(CHUNK, order - top);
    for (int i = ITEM; i < size; i += GROUP) chunk[i] = rows[top + i];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 2
    for (int first = 0; first < size; first += STEPS) {
#pragma unroll
      for (int p = 0; p < POINTS; ++p) take_steps(s + p, chunk + first);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    top += CHUNK;
  } while (top < order);
}

KERNEL stebz(int first_group, __global const row* rows, int order, __global real* values,
             int count, real scale) {
  __local row chunk[CHUNK];
  __local int points_below[GROUP];
  const int lane = ITEM & (LANES - 1), k = ((first_group + get_group_id(0)) * GROUP + ITEM) / LANES;
  // The matrix's norm is at least 1/8, so this is below its rounding.
  const real enough = ldexp((real)1, REAL_BYTES == 8 ? -57 : -28);
  real low = -1;
  for (real width = 2; width > enough;) {
    width /= LANES * POINTS + 1;
    sturm_sequence s[POINTS];
#pragma unroll
    for (int p = 0; p < POINTS; ++p)
      s[p] = (sturm_sequence){low + (lane * POINTS + p + 1) * width, 0, 1, 0};
    count_below(s, rows, order, chunk);
    points_below[ITEM] = 0;
#pragma unroll
    for (int p = 0; p < POINTS; ++p) points_below[ITEM] += s[p].count <= k;
    barrier(CLK_LOCAL_MEM_FENCE);
    int passed = 0;
    for (int other = 0; other < LANES; ++other) passed += points_below[ITEM - lane + other];
    low += passed * width;
  }
  if (lane == 0 && k < count) values[k] = scale * low;
}
)====="
