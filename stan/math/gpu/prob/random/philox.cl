R"=====(
// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011): 128 random bits for each value
// of a counter, under a key.
HELPER uint4 philox(uint4 counter, uint2 key) {
  const uint first = 0xD2511F53, second = 0xCD9E8D57;
#pragma unroll
  for (int turn = 0; turn < 10; ++turn) {
    counter = (uint4)(mul_hi(second, counter.z) ^ counter.y ^ key.x, second * counter.z,
                      mul_hi(first, counter.x) ^ counter.w ^ key.y, first * counter.x);
    key += (uint2)(0x9E3779B9, 0xBB67AE85);
  }
  return counter;
}
)====="
