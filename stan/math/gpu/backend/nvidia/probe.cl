R"=====(
// The known-answer check: one warp takes the 16 x 16 matrix A and the 16 x 8
// matrix B through each kind of instruction that its variant relies on, and
// leaves C = A B. They lie in `data` in that order, column by column, and zeros
// follow. The copy goes to the far end of as much local memory as any kernel takes.

KERNEL NAME(__global real* data) {
  __local real memory[LOCAL_ENTRIES] FOR_COPIES;
  __local real* copy = memory + LOCAL_ENTRIES - 384;
  const int g = LANE / 4, t = LANE % 4;
  real c[4] = {0};
#if TENSOR
  __local mbarrier copied;
  if (LANE == 0) mbarrier_init(&copied, 32 + 1);
  sync_warp();
  for (int e = 2 * LANE; e < 256; e += 64) copy_pair(copy + e, data + e, true);
  for (int e = 256 + LANE; e < 384; e += 32)
    copy_or_zero(copy + e, data + e, true);
  arrive_when_copied(&copied, true);
  arrive_as_warp(&copied);
  mbarrier_wait(&copied, 0);

  const __local double* a = copy + g + 16 * t;
  const __local double* b = copy + 256 + t + 16 * g;
  mma(c, (double8)(a[0], a[8], a[64], a[72], a[128], a[136], a[192], a[200]),
      (double4)(b[0], b[4], b[8], b[12]));
#else
  for (int e = LANE; e < 384; e += 32) copy[e] = load_or_zero(data + e, true);
  sync_warp();
#pragma unroll
  for (int e = 0; e < 64; ++e) {
    const int k = e / 4, row = g + e / 2 % 2 * 8, column = 2 * t + e % 2;
    c[e % 4] = fma(copy[row + 16 * k], copy[256 + k + 16 * column], c[e % 4]);
  }
#endif
  const int last = warp_max(LANE), other = last - LANE;

  // A factor of 1 that passes through a packet, a counter and a square root.
  __global packet* packets = (__global packet*)(data + 512);
  __global int* counters = (__global int*)(data + 768);
  send(packets + LANE, 4, 1);
  release(counters + LANE, 2);
  fence_device();
  sync_warp();
  real four = 0;
  for (int tries = 0; tries < 1000 && four == 0; ++tries) {
    const packet seen = poll(packets + other);
    if (has_flag(seen, 1)) four = value_of(seen);
  }
  const real one = rint(acquire(counters + other) * rough_reciprocal_root(four));
#pragma unroll
  for (int e = 0; e < 4; ++e) {
    const int row = other / 4 + e / 2 * 8, column = other % 4 * 2 + e % 2;
    data[384 + row + 16 * column] = one * from_lane(c[e], other);
  }
}
)====="
