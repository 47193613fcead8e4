R"=====(
// Adds up, in a fixed order, the slices that a gemm kernel left in its workspace.
// A group takes PATCH x PATCH entries of one tile. If it has more items than that,
// each takes a share of an entry's slices.

#define RUN 24  // loads that an item keeps in flight
#define ENTRIES (PATCH * PATCH)
#define SHARES (GROUP > ENTRIES ? GROUP / ENTRIES : 1)

HELPER real sum_slices(const __global real* terms, int slice, int end) {
  real high = 0, sum = 0;
  for (; slice + RUN <= end; slice += RUN) {
    real term[RUN];
#pragma unroll
    for (int s = 0; s < RUN; ++s) term[s] = terms[(long)(slice + s) * TILE_M * TILE_N];
#pragma unroll
    for (int s = 0; s < RUN; ++s) sum += term[s];
    if (CARRY) carry(&high, &sum);
  }
#pragma unroll 8
  for (; slice < end; ++slice) sum += terms[(long)slice * TILE_M * TILE_N];
  return CARRY ? high + sum : sum;
}

KERNEL reduce_slices(__global real* c_buffer, layout c_layout, real alpha,
                     real beta, plan p, __global const real* workspace MASK_PARAMETERS) {
  __local real partial[GROUP];
  const int patch_rows = TILE_M / PATCH, patches = patch_rows * (TILE_N / PATCH);
  const uint id = get_group_id(0) / patches, patch = get_group_id(0) % patches;
  const matrix C = view(c_buffer, c_layout);
  const int2 tile = locate_tile(C, p, p.whole + id);
  const task t = {C,     C,    corner(C, tile.x, tile.y), mirror_of(C, p, tile),
                  alpha, beta, 0,                         0};
  RETURN_IF_FINISHED(t.C);
  workspace += (long)id * p.slices * TILE_M * TILE_N;
  const int share = ITEM / ENTRIES, length = ceil_div(p.slices, SHARES);
  const int first = share * length, end = min(first + length, p.slices);

  for (int done = 0; done < ENTRIES; done += GROUP) {
    const int e = done + ITEM % ENTRIES;
    const int i = patch % patch_rows * PATCH + e % PATCH;
    const int j = patch / patch_rows * PATCH + e / PATCH;
    const bool wanted = holds(t.C, i, j);
    real sum = wanted ? sum_slices(workspace + j * TILE_M + i, first, end) : 0;
    if (SHARES > 1) {
      partial[ITEM] = sum;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int s = 1; share == 0 && s < SHARES; ++s) sum += partial[e + s * ENTRIES];
    }
    if (wanted && share == 0) store_result(t, i, j, sum);
  }
}
)====="
