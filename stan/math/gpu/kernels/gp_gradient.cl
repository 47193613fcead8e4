R"=====(
// The gradient of a Gaussian process's log likelihood, in one pass:
//
//   d/dp = tr((a a^T - W) dK/dp) / 2,   W = K^-1 (lower half), a = W y.
//
// k is generated as for covariance.cl. The groups take TILE_M x TILE_N tiles in
// turn, and each leaves its sums in a row of `sums`: one for each parameter,
// then one for the noise sigma, for which dK = 2 sigma I.

KERNEL gp_gradient(__global real* sums_buffer, layout sums_layout,
                   __global real* w_buffer, layout w_layout,
                   __global real* a_buffer, layout a_layout,
                   __global real* x_buffer, layout x_layout,
                   __global const real* parameters, real sigma) {
  __local real room[GROUP];
  const matrix W = view(w_buffer, w_layout), a = view(a_buffer, a_layout);
  const matrix X = view(x_buffer, x_layout);
  real p[PARAMETERS], d[PARAMETERS], sum[PARAMETERS + 1] = {0};
#pragma unroll
  for (int c = 0; c < PARAMETERS; ++c) p[c] = parameters[c];

  // Tiles are numbered row by row, up to the diagonal.
  int tile = get_group_id(0);
  for (int top = 0; top < W.rows; top += TILE_M) {
    const int bottom = min(top + TILE_M, W.rows);
    const int tiles = ceil_div(bottom, TILE_N);
    for (; tile < tiles; tile += get_num_groups(0)) {
      for (int i = top + ITEM; i < bottom; i += GROUP) {
        const int right = min((tile + 1) * TILE_N, i + 1);
        for (int j = tile * TILE_N; j < right; ++j) {
          const real both = *at(a, i, 0) * *at(a, j, 0) - *at(W, i, j);
          const real weight = i == j ? both / 2 : both;
          k(make_pair(X, X, i, j), p, d);
#pragma unroll
          for (int c = 0; c < PARAMETERS; ++c) sum[c] += weight * d[c];
          sum[PARAMETERS] += i == j ? sigma * both : 0;
        }
      }
    }
    tile -= tiles;
  }

  real totals[PARAMETERS + 1];  // a copy, so that `sum` can stay in registers
#pragma unroll
  for (int c = 0; c <= PARAMETERS; ++c) totals[c] = sum[c];
#pragma unroll 1
  for (int c = 0; c <= PARAMETERS; ++c) {
    const real total = group_sum(totals[c], room);
    if (ITEM == 0)
      put(view(sums_buffer, sums_layout), get_group_id(0), c, total);
  }
}
)====="
