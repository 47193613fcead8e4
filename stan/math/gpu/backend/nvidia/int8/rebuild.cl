R"=====(
// C = alpha A B^T + beta C from the residues of the product, in the tiles that passed the guard,
// if there is one. A warp takes a fragment, and a group 8 of them, one below the other.

// The integer with the residues in byte e of `words`, in units of 2^48. It is the sum of residue
// times W, less the nearest multiple of P. Bits below 2^32 are left out, and cost under 2^45.
HELPER long from_residues(const uint* words, int e) {
  ulong high = 0;
  uint low = 1 << 15, multiple = 1 << 19;  // halves, to round with
#pragma unroll
  for (int plane = 0; plane < MODULI; ++plane) {
    const uint residue = words[plane] >> 8 * e & 255;
    high += residue * weights[plane].high;
    low += residue * weights[plane].low;
    multiple += residue * weights[plane].fraction;
  }
  multiple >>= 20;
  return (long)(high - multiple * P_HIGH) + ((int)(low - multiple * P_LOW) >> 16);
}

// ldexp takes several instructions in fp64, where most exponents need none.
HELPER double scaled(long integer, int exponent) {
  const double x = (double)integer;
  if (integer == 0) return x;
  if (abs(exponent) > 900) return ldexp(x, exponent);
  return as_double(as_long(x) + ((long)exponent << 52));
}

KERNEL int8_rebuild(__global real* c_buffer, layout c_layout, real alpha, real beta,
                    __global const int* a_units, int first_row, __global const int* b_units,
                    int first_column, __global const int* finished, layout f_layout,
                    __global const uchar* workspace, long offset) {
  const int strips = fragment_rows(c_layout) / 8;
  const int top = modulo(get_group_id(0), strips) * 128, left = (int)get_group_id(0) / strips * 8;
  const matrix C = view(c_buffer, c_layout);
  if (band_misses(corner(C, top, left), 128, 8)) return;
  if (f_layout.rows > 0 && !finished[offset_of(f_layout, top / MASK_TILE, left / MASK_TILE)]) return;

  const __global uint* residues = (const __global uint*)(workspace + offset) + get_global_id(0);
  uint words[MODULI];
#pragma unroll
  for (int plane = 0; plane < MODULI; ++plane) words[plane] = residues[plane * plane_words(c_layout)];
  int2 places[4], units[4];
  real old[4];
#pragma unroll
  for (int e = 0; e < 4; ++e) {
    const int i = top + ITEM / 32 * 16 + ITEM % 32 / 4 + e / 2 * 8, j = left + ITEM % 4 * 2 + e % 2;
    places[e] = (int2)(i, j);
    units[e] = (int2)(a_units[first_row + min(i, C.rows - 1)],
                      b_units[first_column + min(j, C.cols - 1)]);
    old[e] = beta == 0 ? 0 : get(C, i, j);
  }
#pragma unroll
  for (int e = 0; e < 4; ++e) {
    const real sum = is_not_finite(max(units[e].x, units[e].y))
                         ? NAN
                         : scaled(from_residues(words, e), 48 + units[e].x + units[e].y);
    put(C, places[e].x, places[e].y, fma(alpha, sum, beta * old[e]));
  }
}
)====="
