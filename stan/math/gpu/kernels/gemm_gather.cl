R"=====(
// Adds up, in order, the slices that a gemm kernel left in its workspace.
// A group takes PATCH_M x PATCH_N entries of one tile.

KERNEL gemm_gather(__global real* c_buffer, layout c_layout, real alpha,
                   real beta, plan p, __global const real* workspace) {
  const int down = TILE_M / PATCH_M, patches = down * (TILE_N / PATCH_N);
  const uint id = get_group_id(0) / patches, patch = get_group_id(0) % patches;
  const matrix C = view(c_buffer, c_layout);
  const int2 tile = locate_tile(C, p, p.whole + id);
  const task t = {C,     C,    corner(C, tile.x, tile.y), mirror_of(C, p, tile),
                  alpha, beta, 0,                         0};
  workspace += (long)id * p.slices * TILE_M * TILE_N;

  for (int e = ITEM; e < PATCH_M * PATCH_N; e += GROUP) {
    const int i = patch % down * PATCH_M + e % PATCH_M;
    const int j = patch / down * PATCH_N + e / PATCH_M;
    if (!holds(t.C, i, j)) continue;
    real sum = 0;
#pragma unroll 8
    for (int slice = 0; slice < p.slices; ++slice)
      sum += workspace[((long)slice * TILE_N + j) * TILE_M + i];
    deliver(t, i, j, sum);
  }
}
)====="
