R"=====(
// Finds the largest exponent in each column of A and of B, which come transposed, for
// balance_of. `largest` starts as zeros, and exponents are kept far above that, so a column that
// meets only zeros is scaled away. A group takes SCAN columns, and SPAN of their entries.

#define ABOVE_ZERO 16384

KERNEL int8_balance(__global real* a_buffer, layout a_layout, __global real* b_buffer,
                    layout b_layout, __global int* largest) {
  const int strips = ceil_div(a_layout.rows, SCAN), a_spans = ceil_div(a_layout.cols, SPAN);
  const int strip = modulo(get_group_id(0), strips), span = get_group_id(0) / strips;
  const bool is_b = span >= a_spans;
  const matrix M = corner(is_b ? view(b_buffer, b_layout) : view(a_buffer, a_layout), strip * SCAN,
                          (is_b ? span - a_spans : span) * SPAN);
  if (band_misses(M, SCAN, SPAN)) return;
  const int2 place = scan_place(M);
  int top = -EXTREME;
  for (int j = place.y; j < min(M.cols, SPAN); j += SCAN * SCAN_RUN) {
    ulong bits[SCAN_RUN];
#pragma unroll
    for (int e = 0; e < SCAN_RUN; ++e) bits[e] = bits_of(M, place.x, j + SCAN * e);
#pragma unroll
    for (int e = 0; e < SCAN_RUN; ++e) {
      if (exponent_field(bits[e]) != 2047) top = max(top, exponent_of(bits[e]));
    }
  }
  if (top > 0) atomic_max(largest + 2 * (strip * SCAN + place.x) + is_b, top + ABOVE_ZERO);
}
)====="
