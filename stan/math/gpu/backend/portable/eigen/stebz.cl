R"=====(
// The eigenvalues of a symmetric tridiagonal matrix, which lie between -1 and 1, by counting
// the sign changes of its leading minors. Each of `rows` has a diagonal entry, and the square
// of the one to its left, which is not 0. Their number is a multiple of STEPS.
//
// LANES items share an eigenvalue, and each round cuts its interval in LANES + 1.

#define LANES (GROUP < MOST_LANES ? GROUP : MOST_LANES)
#define CHUNK 512

// The power of two that takes x to where STEPS steps can neither overflow nor underflow.
#if REAL_BYTES == 8
typedef double2 row;
HELPER real rescaling(real x) { return as_double((2046UL - (as_ulong(x) >> 52)) << 52); }
#else
typedef float2 row;
HELPER real rescaling(real x) { return as_float(min(314U - (as_uint(x) >> 23), 254U) << 23); }
#endif

// The rows pass through local memory, from which all items can read one at once.
HELPER int count_below(__global const row* rows, int order, real x, __local row* chunk) {
  int count = 0;
  real before = 0, minor = 1;
  int top = 0;
  do {
    const int size = min(CHUNK, order - top);
    for (int i = ITEM; i < size; i += GROUP) chunk[i] = rows[top + i];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 2
    for (int first = 0; first < size; first += STEPS) {
      const real scale = rescaling(fabs(before) + fabs(minor));
      before *= scale;
      minor *= scale;
#pragma unroll
      for (int i = 0; i < STEPS; ++i) {
        const row r = chunk[first + i];
        const real next = fma(r.x - x, minor, -r.y * before);
        count += signbit(next) ^ signbit(minor);
        before = minor;
        minor = next;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    top += CHUNK;
  } while (top < order);
  return count;
}

KERNEL stebz(int first_group, __global const row* rows, int order, __global real* values,
             int count, real scale) {
  __local row chunk[CHUNK];
  __local int is_below[GROUP];
  const int lane = ITEM & (LANES - 1), k = ((first_group + get_group_id(0)) * GROUP + ITEM) / LANES;
  // The matrix's norm is at least 1/8, so this is below its rounding.
  const real enough = ldexp((real)1, REAL_BYTES == 8 ? -57 : -28);
  real low = -1;
  for (real width = 2; width > enough;) {
    width /= LANES + 1;
    is_below[ITEM] = count_below(rows, order, low + (lane + 1) * width, chunk) <= k;
    barrier(CLK_LOCAL_MEM_FENCE);
    int passed = 0;
    for (int other = 0; other < LANES; ++other) passed += is_below[ITEM - lane + other];
    low += passed * width;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lane == 0 && k < count) values[k] = scale * low;
}
)====="
