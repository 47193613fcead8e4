R"=====(
// The gemm of the tensor path; gemm_plan.cl states the operation. The sums
// leave through local memory, so that C and its mirror image are both written
// in whole cache lines.

#define BATCH 16  // loads of C that an item keeps in flight

KERNEL tensor_gemm(__global double* c_buffer, layout c_layout,
                   __global double* a_buffer, layout a_layout,
                   __global double* b_buffer, layout b_layout, double alpha,
                   double beta, plan p, __global double* workspace) {
  __local double memory[LARGER(STAGES * STAGE, TILE_N * TILE_PITCH)]
      __attribute__((aligned(16)));
  const task t = take_task(dense(view(a_buffer, a_layout), A_BY_ROWS),
                           dense(view(b_buffer, b_layout), B_BY_ROWS),
                           view(c_buffer, c_layout), alpha, beta, p, workspace);
  if (band_misses(t.C, TILE_M, TILE_N)) return;

  block sum[BLOCKS_M][BLOCKS_N] = {{{{{0}}}}};
  accumulate(sum, memory, t.A, t.B, t.first, DEPTH, t.steps);
  store_tile(memory, TILE_PITCH, sum, 1);
  barrier(CLK_LOCAL_MEM_FENCE);

  const int i = ITEM % TILE_M, abreast = GROUP / TILE_M;
#pragma unroll 1
  for (int first = ITEM / TILE_M; first < TILE_N; first += BATCH * abreast) {
    double value[BATCH];
#pragma unroll
    for (int e = 0; e < BATCH; ++e) {
      const int j = first + e * abreast;
      value[e] = blend(t, i, j, memory[i + j * TILE_PITCH]);
    }
#pragma unroll
    for (int e = 0; e < BATCH; ++e) put(t.C, i, first + e * abreast, value[e]);
  }
  if (t.mirror.rows <= 0) return;
#pragma unroll 4
  for (int row = ITEM / TILE_N; row < TILE_M; row += GROUP / TILE_N) {
    const int j = ITEM % TILE_N;
    put(t.mirror, row, j, t.alpha * memory[row + j * TILE_PITCH]);
  }
}
)====="
