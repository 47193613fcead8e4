R"=====(
// K(i, j) = k(X(i, :), Y(j, :)), plus `noise` where i = j, within K's band.
// If `paired`, K is a column, and row i of X meets row i of Y.
// The host generates k from covariance_terms.cl, with PARAMETERS parameters.
//
// A group takes TILE_M x TILE_N entries, and an item a row of them at a time.

KERNEL covariance(__global real* k_buffer, layout k_layout,
                  __global real* x_buffer, layout x_layout,
                  __global real* y_buffer, layout y_layout,
                  __global const real* parameters, real noise, int paired) {
  const matrix K = view(k_buffer, k_layout);
  const matrix X = view(x_buffer, x_layout), Y = view(y_buffer, y_layout);
  const int tiles = ceil_div(K.rows, TILE_M), id = get_group_id(0);
  const int top = modulo(id, tiles) * TILE_M, left = id / tiles * TILE_N;
  real p[PARAMETERS], d[PARAMETERS];
#pragma unroll
  for (int c = 0; c < PARAMETERS; ++c) p[c] = parameters[c];

  for (int i = top + ITEM; i < min(top + TILE_M, K.rows); i += GROUP) {
    const int right = min(min(left + TILE_N, K.cols), i + K.high + 1);
    for (int j = left; j < right; ++j) {
      const real value = k(make_pair(X, Y, i, paired ? i : j), p, d);
      *at(K, i, j) = i == j ? value + noise : value;
    }
  }
}
)====="
