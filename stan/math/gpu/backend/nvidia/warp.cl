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

// The place of the lowest 1, or 32.
HELPER int lowest_bit(uint word) { return popcount(~word & (word - 1)); }

// The first lane for which `test` holds, or 32.
HELPER int first_lane(bool test) { return lowest_bit(ballot(test)); }

// A packet passes one real between groups without a fence: each of its two
// halves carries a word of it beside a flag, for which the reader waits.
typedef ulong2 packet;

HELPER void send(__global packet* slot, real value, uint flag) {
  const uint2 words = words_of(value);
  post(slot, upsample(flag, words.x), upsample(flag, words.y));
}

HELPER packet poll(const __global packet* slot) { return poll_if(slot, 0, true); }

HELPER bool has_flag(packet seen, uint flag) {
  const uint4 words = as_uint4(seen);
  return ((words.y ^ flag) | (words.w ^ flag)) == 0;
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

// A whole warp receives values[e] from slots[e] where is_wanted[e], and else 0, for e below a
// constant `count`. The reads overlap. Without the ballot, the compiler would merge the loops.
#define RECEIVE_EACH(values, slots, is_wanted, count, flag)             \
  {                                                                     \
    packet seen[count];                                                 \
    _Pragma("unroll") for (int e = 0; e < count; ++e)                   \
      seen[e] = upsample(is_wanted[e] ? ~flag : flag, 0U);              \
    bool is_missing;                                                    \
    do {                                                                \
      _Pragma("unroll") for (int e = 0; e < count; ++e)                 \
        seen[e] = poll_if(slots[e], seen[e], !has_flag(seen[e], flag)); \
      is_missing = false;                                               \
      _Pragma("unroll") for (int e = 0; e < count; ++e)                 \
        is_missing |= !has_flag(seen[e], flag);                         \
    } while (ballot(is_missing) != 0);                                  \
    _Pragma("unroll") for (int e = 0; e < count; ++e)                   \
      values[e] = value_of(seen[e]);                                    \
  }
)====="
