R"=====(
// Gives each row of the balanced A the exponent of its unit. The norm is summed in float,
// relative to the largest exponent so far, and in a fixed order.

// 2^exponent, for an exponent of at most 0, times 1 and the 23 bits of `fraction`.
HELPER float from_parts(int exponent, uint fraction) {
  return as_float(max(127 + exponent, 0) << 23 | fraction);
}

KERNEL int8_units(__global real* a_buffer, layout a_layout, __global const int2* largest, int side,
                  __global int* units) {
  __local int tops[SCAN][SCAN + 1];
  __local float sums[SCAN][SCAN + 1];
  const int first_row = get_group_id(0) * SCAN;
  const matrix A = corner(view(a_buffer, a_layout), first_row, 0);
  const int2 place = scan_place(A);
  const int end = min(A.cols, A.high + SCAN);
  int top = -2 * EXTREME;
  float sum = 0;
  for (int j = max(A.low, 0) + place.y; j < end; j += SCAN * SCAN_RUN) {
    ulong bits[SCAN_RUN];
    int exponents[SCAN_RUN];
    const int before = top;
#pragma unroll
    for (int e = 0; e < SCAN_RUN; ++e) {
      bits[e] = bits_of(A, place.x, j + SCAN * e);
      exponents[e] = balance_of(largest, side, min(j + SCAN * e, end - 1));
    }
#pragma unroll
    for (int e = 0; e < SCAN_RUN; ++e) {
      exponents[e] += exponent_of(bits[e]);
      top = max(top, exponents[e]);
    }
    sum *= from_parts(2 * (before - top), 0);
#pragma unroll
    for (int e = 0; e < SCAN_RUN; ++e) {
      const float x = from_parts(exponents[e] - top, (uint)(bits[e] >> 29) & 0x7fffff);
      sum = fma(x, x, sum);
    }
  }
  tops[place.x][place.y] = top;
  sums[place.x][place.y] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (place.y != 0 || place.x >= A.rows) return;
  for (int e = 0; e < SCAN; ++e) top = max(top, tops[place.x][e]);
  sum = 0;
  for (int e = 0; e < SCAN; ++e)
    sum = fma(sums[place.x][e], from_parts(2 * (tops[place.x][e] - top), 0), sum);
  const int sum_bits = (as_int(sum) >> 23) - 126;  // so that sum < 2^sum_bits
  units[first_row + place.x] = top - 1023 + ((sum_bits - SQUARED_NORM_BITS + 1) >> 1);
}
)====="
