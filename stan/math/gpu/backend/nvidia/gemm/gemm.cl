R"=====(
// The gemm on either tile product; plan.cl states the operation. A plain tile
// may be written from registers. Others leave through local memory, so that C and its mirror
// image are both written in whole cache lines.

HELPER bool is_plain(task t) {
  return t.C.rows >= TILE_M && t.C.cols >= TILE_N && band_covers(t.C, TILE_M, TILE_N) &&
         t.mirror.rows <= 0 && t.C.row_stride == 1 && t.C.col_stride % RUN == 0 &&
         (size_t)t.C.data % 16 == 0;
}

KERNEL NAME(__global real* c_buffer, layout c_layout, __global real* a_buffer, layout a_layout,
            __global real* b_buffer, layout b_layout, real alpha, real beta, plan p,
            __global real* workspace WEIGHT_PARAMETERS MASK_PARAMETERS) {
  __local real memory[LARGER(STAGES * STAGE, TILE_N * TILE_PITCH)] FOR_COPIES;
  const task t = take_task(dense(item_of(a_buffer, a_layout, p), A_BY_ROWS),
                           dense(item_of(b_buffer, b_layout, p), B_BY_ROWS),
                           item_of(c_buffer, c_layout, p), alpha, beta, p, workspace);
  RETURN_IF_FINISHED(t.C);
  if (band_misses(t.C, TILE_M, TILE_N)) return;

  block sum[BLOCKS_M][BLOCKS_N] = {0};
  START_PIPELINE(r, memory);
#if WEIGHTED
  r.weights = WEIGHTS;
#endif
  accumulate(sum, &r, t.A, t.B, t.first, DEPTH, t.steps);
  // On the tensor cores, this costs a deep product more in its loop than it saves.
  if ((SHALLOW || !TENSOR) && is_plain(t)) {
    write_sums(dense(t.C, false), sum, t.alpha, t.beta);
    return;
  }
  store_tile(memory, TILE_PITCH, sum, 1);
  barrier(CLK_LOCAL_MEM_FENCE);

  write_tile(t.C, memory, TILE_PITCH, false, t.alpha, t.beta);
  if (t.mirror.rows > 0)
    write_tile(t.mirror, memory, TILE_PITCH, true, t.alpha, 0);
}
)====="
