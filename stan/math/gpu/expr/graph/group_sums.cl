R"=====(
// Adds up SUMS values over the items of a group.

#define AT_ONCE (SUMS < 1 ? 1 : SUMS < 8 ? SUMS : 8)  // sums in local memory

// Adds up each run of GROUP values, into its first.
HELPER void sum_runs(__local real* runs) {
  for (int reach = GROUP / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int shift = 31 - clz(reach);
    for (int pair = ITEM; pair < AT_ONCE * reach; pair += GROUP) {
      const int place = (pair >> shift) * GROUP + (pair & (reach - 1));
      runs[place] += runs[place + reach];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Sum k goes to to[k * stride], for k below `count`. `sums` has AT_ONCE more places than SUMS, and
// `runs` has AT_ONCE * GROUP.
HELPER void store_group_sums(__local real* runs, const real* sums, int count, __global real* to, long stride) {
#pragma unroll
  for (int done = 0; done < SUMS; done += AT_ONCE) {
#pragma unroll
    for (int k = 0; k < AT_ONCE; ++k) runs[k * GROUP + ITEM] = sums[done + k];
    sum_runs(runs);
    for (int k = ITEM; k < AT_ONCE && done + k < count; k += GROUP) to[(done + k) * stride] = runs[k * GROUP];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
)====="
