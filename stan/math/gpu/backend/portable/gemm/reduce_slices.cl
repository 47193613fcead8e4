R"=====(
// Adds up, in order, the slices that a gemm kernel left in its workspace.
// A group takes PATCH x PATCH entries of one tile.

#define RUN 24  // loads that an item keeps in flight

KERNEL reduce_slices(__global real* c_buffer, layout c_layout, real alpha,
                   real beta, plan p, __global const real* workspace) {
  const int patch_rows = TILE_M / PATCH, patches = patch_rows * (TILE_N / PATCH);
  const uint id = get_group_id(0) / patches, patch = get_group_id(0) % patches;
  const matrix C = view(c_buffer, c_layout);
  const int2 tile = locate_tile(C, p, p.whole + id);
  const task t = {C,     C,    corner(C, tile.x, tile.y), mirror_of(C, p, tile),
                  alpha, beta, 0,                         0};
  workspace += (long)id * p.slices * TILE_M * TILE_N;

  for (int e = ITEM; e < PATCH * PATCH; e += GROUP) {
    const int i = patch % patch_rows * PATCH + e % PATCH;
    const int j = patch / patch_rows * PATCH + e / PATCH;
    if (!holds(t.C, i, j)) continue;
    real high = 0, sum = 0;
    const __global real* terms = workspace + j * TILE_M + i;
    int slice = 0;
    for (; slice + RUN <= p.slices; slice += RUN) {
      real term[RUN];
#pragma unroll
      for (int s = 0; s < RUN; ++s) term[s] = terms[(long)(slice + s) * TILE_M * TILE_N];
#pragma unroll
      for (int s = 0; s < RUN; ++s) sum += term[s];
      if (CARRY) carry(&high, &sum);
    }
#pragma unroll 8
    for (; slice < p.slices; ++slice) sum += terms[(long)slice * TILE_M * TILE_N];
    store_result(t, i, j, CARRY ? high + sum : sum);
  }
}
)====="
