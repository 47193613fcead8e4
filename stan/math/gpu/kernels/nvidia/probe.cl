R"=====(
// The known-answer check: one warp takes the 16 x 16 matrix A and the 16 x 8
// matrix B through each kind of instruction that the tensor path relies on, and
// leaves C = A B. They lie in `data` in that order, column by column.

KERNEL probe(__global double* data) {
  __local double copy[384] FOR_COPIES;
  __local gate copied;
  if (LANE == 0) start_gate(&copied, 32 + 1);
  sync_warp();
  for (int e = 2 * LANE; e < 256; e += 64) copy_pair(copy + e, data + e, true);
  for (int e = 256 + LANE; e < 384; e += 32)
    copy_or_zero(copy + e, data + e, true);
  arrive_when_copied(&copied, true);
  arrive_as_warp(&copied);
  await_gate(&copied, 0);

  const int g = LANE / 4, t = LANE % 4;
  const __local double* a = copy + g + 16 * t;
  const __local double* b = copy + 256 + t + 16 * g;
  double c[4] = {0};
  mma(c, (double8)(a[0], a[8], a[64], a[72], a[128], a[136], a[192], a[200]),
      (double4)(b[0], b[4], b[8], b[12]));
  const int last = warp_max(LANE), other = last - LANE;
#pragma unroll
  for (int e = 0; e < 4; ++e) {
    const int row = other / 4 + e / 2 * 8, column = other % 4 * 2 + e % 2;
    data[384 + row + 16 * column] = from_lane(c[e], other);
  }
}
)====="
