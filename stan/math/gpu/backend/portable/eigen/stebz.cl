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

// The reals in rising order, as integers.
#if REAL_BYTES == 8
typedef long place;
HELPER real real_at(place p) { return copysign(as_double(abs(p)), (real)p); }
#define PLACE_OF_INFINITY as_long((double)INFINITY)
#else
typedef int place;
HELPER real real_at(place p) { return copysign(as_float(abs(p)), (real)p); }
#define PLACE_OF_INFINITY as_int(INFINITY)
#endif

// The number of eigenvalues of T that are at most x, from the pivots of T - x I. Row i of T
// has its diagonal entry and the one to the left.
HELPER int count_up_to(matrix T, real x) {
  int count = 0;
  real pivot = 1;
  for (int i = 0; i < T.rows; ++i) {
    const real left = *at(T, i, 1);
    pivot = (*at(T, i, 0) - x) - (left == 0 ? 0 : left * (left / (pivot == 0 ? -(real)0 : pivot)));
    count += pivot <= 0;
  }
  return count;
}

// Finds each eigenvalue to its own last bit, however small it is. An item takes one.
KERNEL stebz_relative(int first_group, __global real* t_buffer, layout t_layout, __global real* values) {
  const matrix T = view(t_buffer, t_layout);
  const int k = (first_group + get_group_id(0)) * GROUP + ITEM;
  if (k >= T.rows) return;
  place low = -PLACE_OF_INFINITY, high = PLACE_OF_INFINITY;
  while (low + 1 < high) {
    const place middle = hadd(low, high);
    if (count_up_to(T, real_at(middle)) > k) {
      high = middle;
    } else {
      low = middle;
    }
  }
  // A device may take the subnormal numbers for zero.
  values[k] = count_up_to(T, 0) > k && !isnormal(real_at(high)) ? 0 : real_at(high);
}
)====="
