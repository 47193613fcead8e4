R"=====(
// Fills C with uniform numbers, or if NORMAL with standard normal ones. Entry (i, j) has
// the counter position + i + j * rows to itself, and one item.

// The middle of one of 2^52 (or 2^23) equal parts of (0, 1). It is exact, and so the
// same on every device.
HELPER real uniform(uint high, uint low) {
#if REAL_BYTES == 8
  return ((upsample(high, low) >> 12) + 0.5) * 0x1p-52;
#else
  return ((high >> 9) + 0.5f) * 0x1p-23f;
#endif
}

KERNEL draw(__global real* c_buffer, layout c_layout, ulong seed, ulong position) {
  const matrix C = view(c_buffer, c_layout);
  const long e = get_global_id(0);
  const int j = e / C.rows, i = e - (long)j * C.rows;
  if (j >= C.cols) return;
  position += e;
  const uint4 bits = philox((uint4)((uint)position, (uint)(position >> 32), 0, 0),
                            (uint2)((uint)seed, (uint)(seed >> 32)));
  const real u = uniform(bits.x, bits.y);
  // Box and Muller's transform, from all 64 bits so that float has its tails too.
  const real radius2 = -2 * log(((real)upsample(bits.x, bits.y) + 0.5f) * 0x1p-64f);
  *at(C, i, j) = NORMAL ? sqrt(radius2) * cospi(2 * uniform(bits.z, bits.w)) : u;
}
)====="
