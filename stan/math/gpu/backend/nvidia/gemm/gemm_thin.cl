R"=====(
// A gemm of one column of tiles, which are all sliced; plan.cl states the operation. The groups
// of a tile wait for one another, and then each adds up a share of its entries. So all groups must
// be resident at once, which cooperative_launch.hpp sees to.

#define ENTRIES (TILE_M * TILE_N)
#define BATCH 4  // pairs of entries that an item adds up side by side

// A barrier for `count` groups, with a packet for each.
HELPER void await_groups(__global packet* packets, int own, int count, uint flag) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (ITEM == 0) {
    fence_device();
    send(packets + own, 0, flag);
  }
  for (int other = ITEM; other < count; other += GROUP) {
    receive(packets + other, flag);
    fence_device();
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
}

// The first row and column of a tile's pair number `e`. A warp's pairs make 16 x 4 entries, which
// suits a C that is stored either way.
HELPER int2 locate_pair(uint e) {
  return (int2)(e / 32 % (TILE_M / 16) * 16 + e % 8 * 2, e / (2 * TILE_M) * 4 + e / 8 % 4);
}

// Finishes every `count`-th run of GROUP pairs of the task's tile.
HELPER void add_slices(task t, const __global real* slices, int own, int count) {
  const int step = count * GROUP;
  for (int first = own * GROUP + ITEM; first < ENTRIES / 2; first += BATCH * step) {
    double2 sum[BATCH] = {0};
#pragma unroll 4
    for (int s = 0; s < count; ++s) {
#pragma unroll
      for (int b = 0; b < BATCH; ++b) {
        const int2 e = locate_pair(first + b * step);
        const int place = e.x + min(e.y, TILE_N - 1) * TILE_M;  // a load without a branch
        sum[b] += *(const __global double2*)(slices + s * ENTRIES + place);
      }
    }
#pragma unroll
    for (int b = 0; b < BATCH; ++b) {
      const int2 e = locate_pair(first + b * step);
      store_result(t, e.x, e.y, sum[b].x);
      store_result(t, e.x + 1, e.y, sum[b].y);
    }
  }
}

KERNEL NAME(__global real* c_buffer, layout c_layout, __global real* a_buffer, layout a_layout,
            __global real* b_buffer, layout b_layout, real alpha, real beta, plan p,
            __global real* workspace, __global packet* packets, int first_packet, uint flag) {
  __local real memory[STAGES * STAGE] FOR_COPIES;
  ANSWER_ANY_ROLL_CALL(packets, first_packet)
  const matrix C = view(c_buffer, c_layout);
  task t = take_task(dense(view(a_buffer, a_layout), A_BY_ROWS),
                     dense(view(b_buffer, b_layout), B_BY_ROWS), C, alpha, beta, p, workspace);
  block sum[BLOCKS_M][BLOCKS_N] = {0};
  START_PIPELINE(r, memory);
  accumulate(sum, &r, t.A, t.B, t.first, DEPTH, t.steps);
  write_sums(t.C, sum, 1, 0);

  const int tile = get_group_id(0) / p.slices, first = tile * p.slices, own = get_group_id(0) - first;
  await_groups(packets + first_packet + first, own, p.slices, flag);
  t.C = corner(C, tile * TILE_M, 0);
  t.alpha = alpha;
  t.beta = beta;
  add_slices(t, workspace + first * ENTRIES, own, p.slices);
}
)====="
