R"=====(
// Writes the planes of A. An item takes 16 entries of a row, and a group 128 rows of 32 entries.

// An entry times 2^scale, rounded to even, without its sign.
HELPER ulong to_integer(ulong bits, int scale) {
  const int field = exponent_field(bits);
  const ulong digits = ((bits & 0xfffffffffffffUL) | (ulong)(field != 0) << 52) << 3;
  const int shift = clamp(1078 - max(field, 1) - scale, 1, 63);
  return (digits + (1UL << (shift - 1)) - 1 + (digits >> shift & 1)) >> shift;
}

// The integer comes in three digits of 19 bits, of which the last has the sign.
HELPER uint residue_of(int3 digits, uint modulus) {
  const uint base = (1 << 19) % modulus;
  return (digits.x + digits.y * base + digits.z * (base * base % modulus) + (modulus << 17)) %
         modulus;
}

HELPER uint pack(const uint* bytes) {
  return as_uint((uchar4)(bytes[0], bytes[1], bytes[2], bytes[3]));
}

HELPER void store_bytes(__global uchar* to, const uint* bytes) {
  *(__global uint4*)to = (uint4)(pack(bytes), pack(bytes + 4), pack(bytes + 8), pack(bytes + 12));
}

// `units` has A's from `first_row` on. The guard's magnitudes count in 2^guard_shift units; with
// a guard_shift of 0 there are none.
KERNEL int8_residues(__global real* a_buffer, layout a_layout, __global const int2* largest,
                     int side, __global const int* units, int first_row, int guard_shift,
                     __global uchar* workspace, planes to) {
  const int strips = to.rows / 128;
  const int i = modulo(get_group_id(0), strips) * 128 + ITEM % 128;
  const int j = (int)get_group_id(0) / strips * 32 + ITEM / 128 * 16;
  const matrix A = view(a_buffer, a_layout);
  if (band_misses(shape_from(a_layout, i / TILE_N * TILE_N, j / DEPTH * DEPTH), TILE_N, DEPTH))
    return;  // no tile reads it
  const int unit = i < A.rows ? units[first_row + i] : -EXTREME;
  ulong bits[16];
#pragma unroll
  for (int e = 0; e < 16; ++e) bits[e] = bits_of(A, i, j + e);

  int3 digits[16];
  uint bytes[16];
#pragma unroll
  for (int e = 0; e < 16; ++e) {
    const ulong size = to_integer(bits[e], balance_of(largest, side, min(j + e, A.cols - 1)) - unit);
    const long x = (long)bits[e] < 0 ? -size : size;
    digits[e] = (int3)((int)x & 0x7ffff, (int)(x >> 19) & 0x7ffff, (int)(x >> 38));
    // A row of zeros is exact, so it is made to pass the guard.
    bytes[e] = is_of_zeros(unit) ? 255 : min((uint)(size >> guard_shift), 255U);
  }
  workspace += place_in_slab(i, j % DEPTH);
  if (guard_shift > 0) store_bytes(workspace + slab_offset(to, GUARD_PLANE, j / DEPTH), bytes);
#pragma unroll
  for (int plane = 0; plane < MODULI; ++plane) {
#pragma unroll
    for (int e = 0; e < 16; ++e) bytes[e] = residue_of(digits[e], weights[plane].modulus);
    store_bytes(workspace + slab_offset(to, plane, j / DEPTH), bytes);
  }
}
)====="
