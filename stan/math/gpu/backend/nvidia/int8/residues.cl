R"=====(
// Writes the planes of A. An item takes 16 entries of a row, and a group GROUP rows.

// An entry times 2^scale, rounded to even, without its sign.
HELPER ulong to_integer(ulong bits, int scale) {
  const int field = exponent_field(bits);
  const ulong digits = ((bits & 0xfffffffffffffUL) | (ulong)(field != 0) << 52) << 3;
  const int shift = clamp(1078 - max(field, 1) - scale, 1, 63);
  return (digits + (1UL << (shift - 1)) - 1 + (digits >> shift & 1)) >> shift;
}

// The fractional part of x / modulus, to 32 bits.
HELPER uint fraction_of(ulong x, uint modulus) { return (x % modulus << 32) / modulus; }

// The integer comes in three digits of 19 bits, of which the last has the sign. Its fraction is
// then right to 2^20, and half a step more keeps that above the residue's own.
HELPER uint residue_of(int3 digits, uint modulus) {
  const uint one = fraction_of(1, modulus);
  return mul_hi(one / 2 + digits.x * one + digits.y * fraction_of(1 << 19, modulus) +
                    digits.z * fraction_of(1UL << 38, modulus),
                modulus);
}

HELPER uint pack(const uint* bytes) {
  return as_uint((uchar4)(bytes[0], bytes[1], bytes[2], bytes[3]));
}

HELPER void store_bytes(__global uchar* to, const uint* bytes) {
  *(__global uint4*)to = (uint4)(pack(bytes), pack(bytes + 4), pack(bytes + 8), pack(bytes + 12));
}

// The 16 entries of this item's row. Items read side by side in either storage order, and exchange.
HELPER void read_row(ulong* bits, matrix A, __local ulong (*patch)[17]) {
  const bool by_rows = A.row_stride != 1;
  const int2 first = by_rows ? (int2)(ITEM / 16, ITEM % 16) : (int2)(ITEM, 0);
  const int2 step = by_rows ? (int2)(GROUP / 16, 0) : (int2)(0, 1);
#pragma unroll
  for (int e = 0; e < 16; ++e) bits[e] = bits_of(A, first.x + e * step.x, first.y + e * step.y);
#pragma unroll
  for (int e = 0; e < 16; ++e) patch[first.x + e * step.x][first.y + e * step.y] = bits[e];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int e = 0; e < 16; ++e) bits[e] = patch[ITEM][e];
}

// `units` has A's from `first_row` on. With a `shift` above 0 it writes the guard's magnitudes,
// in steps of 2^shift units, and else the residues.
KERNEL int8_residues(__global real* a_buffer, layout a_layout, __global const int2* largest,
                     int side, __global const int* units, int first_row, int shift,
                     int is_guarded, __global uchar* workspace, planes to) {
  __local ulong patch[GROUP][17];
  if (is_guarded && shift == 0 && !*(__global int*)workspace) return;
  const int strips = to.rows / GROUP, top = modulo(get_group_id(0), strips) * GROUP;
  const int i = top + ITEM, j = (int)get_group_id(0) / strips * 16;
  const matrix A = view(a_buffer, a_layout);
  if (band_misses(shape_from(a_layout, top / TILE_N * TILE_N, j / DEPTH * DEPTH), TILE_N, DEPTH))
    return;  // no tile reads it
  const int unit = i < A.rows ? units[first_row + i] : -EXTREME;
  ulong bits[16];
  read_row(bits, corner(A, top, j), patch);

  ulong sizes[16];
#pragma unroll
  for (int e = 0; e < 16; ++e)
    sizes[e] = to_integer(bits[e], balance_of(largest, side, min(j + e, A.cols - 1)) - unit);
  workspace += place_in_slab(i, j % DEPTH);
  uint bytes[16];
  if (shift > 0) {
    // A row of zeros is exact, so it is made to pass.
#pragma unroll
    for (int e = 0; e < 16; ++e)
      bytes[e] = is_of_zeros(unit) ? 255 : min((uint)(sizes[e] >> 32) >> (shift - 32), 255U);
    store_bytes(workspace + slab_offset(to, 0, j / DEPTH), bytes);
    return;
  }
  int3 digits[16];
#pragma unroll
  for (int e = 0; e < 16; ++e) {
    const long x = (long)bits[e] < 0 ? -sizes[e] : sizes[e];
    digits[e] = (int3)((int)x & 0x7ffff, (int)(x >> 19) & 0x7ffff, (int)(x >> 38));
  }
#pragma unroll
  for (int plane = 0; plane < MODULI; ++plane) {
#pragma unroll
    for (int e = 0; e < 16; ++e) bytes[e] = residue_of(digits[e], weights[plane].modulus);
    store_bytes(workspace + slab_offset(to, plane, j / DEPTH), bytes);
  }
}
)====="
