R"=====(
// The eigenvalues of a symmetric tridiagonal matrix, by counting sign changes. Row i of T
// has its diagonal entry and the one to the left; all eigenvalues lie within `bound`.
//
// LANES items share an eigenvalue, and each round cuts its interval in LANES + 1.

#define LANES (GROUP < MOST_LANES ? GROUP : MOST_LANES)

HELPER int count_below(matrix T, real x) {
  const real least = REAL_BYTES == 8 ? ldexp((real)1, -900) : ldexp((real)1, -90);
  int count = 0;
  real pivot = 1;
#pragma unroll 4
  for (int i = 0; i < T.rows; ++i) {
    const real e = *at(T, i, 1);
    pivot = *at(T, i, 0) - x - e * e / pivot;
    pivot = fabs(pivot) < least ? least : pivot;
    count += pivot < 0;
  }
  return count;
}

KERNEL stebz(__global real* t_buffer, layout t_layout, __global real* values, real bound,
             int first_group) {
  __local int is_below[GROUP];
  const matrix T = view(t_buffer, t_layout);
  const int lane = ITEM & (LANES - 1), k = ((first_group + get_group_id(0)) * GROUP + ITEM) / LANES;
  // The matrix's norm is at least 1, so this is below its rounding.
  const real enough = ldexp((real)1, REAL_BYTES == 8 ? -54 : -25);
  real low = -bound;
  for (real width = 2 * bound; width > enough;) {
    width /= LANES + 1;
    is_below[ITEM] = count_below(T, low + (lane + 1) * width) <= k;
    barrier(CLK_LOCAL_MEM_FENCE);
    int passed = 0;
    for (int other = 0; other < LANES; ++other) passed += is_below[ITEM - lane + other];
    low += passed * width;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lane == 0 && k < T.rows) values[k] = low;
}
)====="
