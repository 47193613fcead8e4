R"=====(
// Fills K, within its band, with what OUTPUT names; k is that of terms.cl.
//
// A group takes TILE_M x TILE_N entries, and an item a row of them at a time.

// k(X(i, :), Y(j, :)), plus noise + V(i) where i = j. V, and D, which gets a copy of
// the diagonal, may have no rows.
#define COVARIANCES 0
// k(X(i, :), Y(i, :)), for a column K.
#define VARIANCES 1
// V(i, j) times the slope of term number `chosen`.
#define WEIGHTED_SLOPES 2

KERNEL covariance(__global real* k_buffer, layout k_layout,
                  __global real* x_buffer, layout x_layout,
                  __global real* y_buffer, layout y_layout,
                  __global const real* reals, __global const int* integers,
                  __global real* v_buffer, layout v_layout,
                  __global real* d_buffer, layout d_layout, real noise, int chosen,
                  int first_group) {
  const matrix K = view(k_buffer, k_layout), V = view(v_buffer, v_layout);
  const matrix X = view(x_buffer, x_layout), Y = view(y_buffer, y_layout);
  const tables from = {reals, integers};
  const int tiles = ceil_div(K.rows, TILE_M), id = first_group + get_group_id(0);
  const int top = modulo(id, tiles) * TILE_M, left = id / tiles * TILE_N;
  real p[PARAMETERS], d[PARAMETERS], g[TERMS];
#pragma unroll
  for (int c = 0; c < PARAMETERS; ++c) p[c] = reals[c];

  for (int i = top + ITEM; i < min(top + TILE_M, K.rows); i += GROUP) {
    const int right = min(min(left + TILE_N, K.cols), i + K.high + 1);
    for (int j = left; j < right; ++j) {
      real value = k(make_pair(X, Y, i, OUTPUT == VARIANCES ? i : j), from, p, d, g);
      if (OUTPUT == WEIGHTED_SLOPES) {
#pragma unroll
        for (int t = 0; t < TERMS; ++t) value = t == chosen ? get(V, i, j) * g[t] : value;
      } else if (OUTPUT == COVARIANCES && i == j) {
        value += noise + get(V, i, 0);
        put(view(d_buffer, d_layout), i, 0, value);
      }
      *at(K, i, j) = value;
    }
  }
}
)====="
