R"=====(
// Solves X T^T = B in place, for each item of a batch of triangles T of order at most
// BLOCK. A work-item keeps one row of one X in its registers.

#if GROUP > 16
#define IN_REGISTERS _Pragma("unroll")
#else
#define IN_REGISTERS
#endif

KERNEL trsm_items(int first_group, __global real* x_buffer, layout x_layout,
                  __global real* t_buffer, layout t_layout, int count, int backward,
                  int unit) {
  const long place = (long)(first_group + get_group_id(0)) * GROUP + ITEM;
  const int item = place / x_layout.rows, i = place - (long)item * x_layout.rows;
  if (item >= count) return;
  const matrix X = view(x_buffer, batch_item(x_layout, item));
  matrix T = view(t_buffer, batch_item(t_layout, item));
  if (backward) T = reverse_rows(reverse_columns(T));
  const int n = T.rows, origin = backward ? n - 1 : 0, way = backward ? -1 : 1;

  real x[BLOCK];
  IN_REGISTERS
  for (int c = 0; c < BLOCK; ++c) {
    if (c < n) {
      real rest = get(X, i, origin + way * c);
      IN_REGISTERS
      for (int k = 0; k < c; ++k) rest = fma(-x[k], *at(T, c, k), rest);
      x[c] = unit ? rest : rest / *at(T, c, c);
      put(X, i, origin + way * c, x[c]);
    }
  }
}
)====="
