R"=====(
// What a warp's lanes, and groups, tell one another.

HELPER real from_lane(real value, int lane) {
  const uint2 words = words_of(value);
  return from_words((uint2)(int_from_lane(words.x, lane),
                            REAL_BYTES == 8 ? int_from_lane(words.y, lane) : 0));
}

HELPER uint warp_max(uint value) {
#if CAPABILITY >= 80
  return reduce_max(value);
#else
#pragma unroll
  for (int d = 16; d > 0; d /= 2) value = max(value, (uint)int_from_lane(value, LANE ^ d));
  return value;
#endif
}

// The first lane for which `test` holds, or 32.
HELPER int first_lane(bool test) {
#if CAPABILITY >= 80
  return 32 - warp_max(test ? 32 - LANE : 0);
#else
  const uint lanes = ballot(test);
  return popcount(~lanes & (lanes - 1));
#endif
}

// A packet passes one real between groups without a fence: each of its two
// halves carries a word of it beside a flag, for which the reader waits.
typedef ulong2 packet;

HELPER void send(__global packet* slot, real value, uint flag) {
  const uint2 words = words_of(value);
  post(slot, upsample(flag, words.x), upsample(flag, words.y));
}

HELPER bool has_flag(packet seen, uint flag) {
  return seen.x >> 32 == flag && seen.y >> 32 == flag;
}

HELPER real value_of(packet seen) { return from_words((uint2)((uint)seen.x, (uint)seen.y)); }

// The value in `seen`, or if that is not the packet wanted, the one to come.
HELPER real await_packet(packet seen, const __global packet* slot, uint flag) {
  while (!has_flag(seen, flag)) seen = poll(slot);
  return value_of(seen);
}

HELPER real receive(const __global packet* slot, uint flag) {
  return await_packet(poll(slot), slot, flag);
}
)====="
