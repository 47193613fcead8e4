R"=====(
// The sum over (i, j) of a weight times dk(X(i, :), Y(j, :)) / dp, for each parameter
// in one pass; k is that of terms.cl. WEIGHTS names the weight.
//
// The groups take the TILE_M x TILE_N tiles of the rows from `top` to `end` in turn,
// and each leaves its sums in a row of `sums`: one for each parameter, then half
// the trace of the weights times 2 sigma, which is the derivative by the noise.

// W(i, j).
#define GENERAL 0
// The same for Y = X, where each pair of points is visited once.
#define SYMMETRIC 1
// (a a^T - W) / 2, from the lower half of W: for a Gaussian process's likelihood,
// W = K^-1 and a = W y.
#define LIKELIHOOD 2

// Sums `value` over the group in a fixed order.
HELPER real group_sum(real value, __local real* partial) {
  barrier(CLK_LOCAL_MEM_FENCE);
  partial[ITEM] = value;
  for (int reach = GROUP / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM < reach) partial[ITEM] += partial[ITEM + reach];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return partial[0];
}

KERNEL covariance_gradient(__global real* sums_buffer, layout sums_layout,
                           __global real* x_buffer, layout x_layout,
                           __global real* y_buffer, layout y_layout,
                           __global const real* reals, __global const int* integers,
                           __global real* w_buffer, layout w_layout,
                           __global real* a_buffer, layout a_layout, real sigma,
                           int top, int end) {
  __local real partial[GROUP];
  const matrix W = view(w_buffer, w_layout), a = view(a_buffer, a_layout);
  const matrix X = view(x_buffer, x_layout);
  const matrix Y = WEIGHTS == GENERAL ? view(y_buffer, y_layout) : X;
  const tables from = {reals, integers};
  real p[PARAMETERS], d[PARAMETERS], g[TERMS];
  real sum[PARAMETERS + 1] = {0}, error[PARAMETERS + 1] = {0};
#pragma unroll
  for (int c = 0; c < PARAMETERS; ++c) p[c] = reals[c];

  // Tiles are numbered row by row.
  int tile = get_group_id(0);
  for (; top < end; top += TILE_M) {
    const int bottom = min(top + TILE_M, end);
    const int tiles = ceil_div(WEIGHTS == GENERAL ? W.cols : bottom, TILE_N);
    for (; tile < tiles; tile += get_num_groups(0)) {
      for (int i = top + ITEM; i < bottom; i += GROUP) {
        const int right = min((tile + 1) * TILE_N, WEIGHTS == GENERAL ? W.cols : i + 1);
        for (int j = tile * TILE_N; j < right; ++j) {
          const real both = WEIGHTS == LIKELIHOOD  ? *at(a, i, 0) * *at(a, j, 0) - *at(W, i, j)
                            : WEIGHTS == SYMMETRIC ? get(W, i, j) + get(W, j, i)
                                                   : get(W, i, j);
          const real weight = WEIGHTS != GENERAL && i == j ? both / 2 : both;
          k(make_pair(X, Y, i, j), from, p, d, g);
#pragma unroll
          for (int c = 0; c < PARAMETERS; ++c) add_product(sum + c, error + c, weight, d[c]);
          if (WEIGHTS == LIKELIHOOD) sum[PARAMETERS] += i == j ? sigma * both : 0;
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
    const real total = group_sum(totals[c], partial);
    if (ITEM == 0) put(view(sums_buffer, sums_layout), get_group_id(0), c, total);
  }
}
)====="
