R"=====(
// The known-answer check: one warp takes the 16 x 8 matrix A and the 8 x 8
// matrix B through each kind of instruction that the tensor path relies on, and
// leaves C = A B. They lie in `data` in that order, column by column.

KERNEL probe(__global double* data) {
  __local double copy[192] FOR_COPIES;
  __local gate copied;
  if (LANE == 0) start_gate(&copied, 32 + 1);
  sync_warp();
  for (int e = 2 * LANE; e < 128; e += 64) copy_pair(copy + e, data + e, true);
  for (int e = 128 + LANE; e < 192; e += 32)
    copy_or_zero(copy + e, data + e, true);
  arrive_when_copied(&copied, true);
  arrive_as_warp(&copied);
  await_gate(&copied, 0);

  const int g = LANE / 4, t = LANE % 4;
  const __local double* a = copy + g + 16 * t;
  const __local double* b = copy + 128 + t + 8 * g;
  double c[4] = {0};
  mma(c, (double4)(a[0], a[8], a[64], a[72]), (double2)(b[0], b[4]));
  const int last = warp_max(LANE), other = last - LANE;
#pragma unroll
  for (int e = 0; e < 4; ++e) {
    const int row = other / 4 + e / 2 * 8, column = other % 4 * 2 + e % 2;
    data[192 + row + 16 * column] = from_lane(c[e], other);
  }
}
)====="
