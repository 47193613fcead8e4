R"=====(
// A regression's log density and gradient, as families.cl describes, with X read once.
//
// The groups take tiles of LANES rows in turn. An item holds COLUMNS entries of one row
// in registers, SLICES columns apart, from the product with beta until the derivative by
// eta is known. Meanwhile the next tile is on its way.

#define LANES (GROUP > SLICES ? GROUP / SLICES : 1)  // a smaller group is not launched

HELPER void fetch_row(real* to, matrix X, int i, int slice) {
#pragma unroll
  for (int c = 0; c < COLUMNS; ++c)
    to[c] = i < X.rows && slice + c * SLICES < X.cols ? *at(X, i, slice + c * SLICES) : 0;
}

KERNEL glm_in_registers(GLM_PARAMETERS) {
  __local real partial[GROUP], d_eta[LANES], beta[COLUMNS * SLICES];
  const matrix sums = view(sums_buffer, sums_layout), X = view(x_buffer, x_layout);
  const model m = GLM_MODEL;
  const int lane = ITEM % LANES, slice = ITEM / LANES, stride = get_num_groups(0) * LANES;
  for (int c = ITEM; c < COLUMNS * SLICES; c += GROUP) beta[c] = get(view(beta_buffer, beta_layout), c, 0);
  observation total = {0, 0, 0, 0};
  real x[COLUMNS], next[COLUMNS], d_beta[COLUMNS] = {0};
  int top = get_group_id(0) * LANES;
  fetch_row(next, X, top + lane, slice);
  real next_y = slice == 0 ? get(m.y, top + lane, 0) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  do {
    const int i = top + lane;
    const real y = next_y;
    real product = 0;
#pragma unroll
    for (int c = 0; c < COLUMNS; ++c) {
      x[c] = next[c];
      product = fma(x[c], beta[slice + c * SLICES], product);
    }
    partial[ITEM] = product;
    top += stride;
    fetch_row(next, X, top + lane, slice);
    next_y = slice == 0 ? get(m.y, top + lane, 0) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (slice == 0) {
#pragma unroll 8
      for (int s = 1; s < SLICES; ++s) product += partial[lane + s * LANES];
      d_eta[lane] = i < X.rows ? add_observation(&total, m, i, product, y) : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int c = 0; c < COLUMNS; ++c) d_beta[c] = fma(x[c], d_eta[lane], d_beta[c]);
  } while (top < X.rows);

  // One sum at a time, shifted to the front, which keeps them all in registers.
#pragma unroll 1
  for (int c = 0; c < (GRADIENT ? COLUMNS : 0); ++c) {
    sum_runs(d_beta[0], LANES, partial);
    if (lane == 0 && slice + c * SLICES < X.cols) *at(sums, slice + c * SLICES, get_group_id(0)) = partial[ITEM];
#pragma unroll
    for (int later = 1; later < COLUMNS; ++later) d_beta[later - 1] = d_beta[later];
  }
  store_totals(sums, total, partial);
}
)====="
