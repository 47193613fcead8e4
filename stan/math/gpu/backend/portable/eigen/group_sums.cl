R"=====(
// Sums values[k] over the group, in a fixed order, into partial[k * GROUP], for each
// k < count. Every item may read the sums on return.
HELPER void group_sums(const real* values, int count, __local real* partial) {
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int k = 0; k < count; ++k) partial[k * GROUP + ITEM] = values[k];
  for (int width = GROUP; width > 1; width /= 16) {
    const int left = max(width / 16, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int task = ITEM; task < count * left; task += GROUP) {
      __local real* run = partial + task / left * GROUP + (task & (left - 1));
      real sum = 0;
      for (int e = 0; e < width; e += left) sum += run[e];
      *run = sum;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
)====="
