R"=====(
// Writes the planes of A. An item takes 16 entries of a row, and a group 128 rows of 32 entries.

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

// `units` has A's from `first_row` on. With a `shift` above 0 it writes the guard's magnitudes,
// in steps of 2^shift units, and else the residues.
KERNEL int8_residues(__global real* a_buffer, layout a_layout, __global const int2* largest,
                     int side, __global const int* units, int first_row, int shift,
                     int is_guarded, __global uchar* workspace, planes to) {
  if (is_guarded && shift == 0 && !*(__global int*)workspace) return;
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
