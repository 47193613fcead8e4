R"=====(
// Solves X T^T = B in place by substitution, for a triangle T of order at most
// BLOCK. A group keeps T and ROWS rows of X in local memory. Each item solves
// OWN of those rows side by side, which on a CPU makes vectors.

#define OWN (ROWS / GROUP)

KERNEL trsm_block(__global real* x_buffer, layout x_layout,
                  __global real* t_buffer, layout t_layout, int backward,
                  int unit) {
  __local real block[BLOCK * BLOCK];
  __local real rows[BLOCK * ROWS];
  const matrix X =
      corner(view(x_buffer, x_layout), get_group_id(0) * ROWS + ITEM * OWN, 0);
  matrix T = view(t_buffer, t_layout);
  if (backward) T = reverse_rows(reverse_columns(T));
  const int n = T.rows, origin = backward ? n - 1 : 0, way = backward ? -1 : 1;
  __local real* x = rows + ITEM * OWN;

  // Without a check for each, the loads can all be in flight at once.
  const bool whole = X.rows >= OWN && band_covers(X, OWN, n);
  if (whole) {
#pragma unroll 16
    for (int c = 0; c < n; ++c) {
      for (int i = 0; i < OWN; ++i) x[i + c * ROWS] = *at(X, i, origin + way * c);
    }
  } else {
    for (int c = 0; c < n; ++c) {
      for (int i = 0; i < OWN; ++i) x[i + c * ROWS] = get(X, i, origin + way * c);
    }
  }
#pragma unroll 16
  for (int e = ITEM; e < BLOCK * BLOCK; e += GROUP) {
    const int i = min(e % BLOCK, n - 1);
    block[e] = *at(T, i, min(e / BLOCK, i));
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int c = 0; c < n; ++c) {
    real rest[OWN];
    for (int i = 0; i < OWN; ++i) rest[i] = x[i + c * ROWS];
#pragma unroll 4
    for (int k = 0; k < c; ++k) {
      for (int i = 0; i < OWN; ++i) rest[i] -= x[i + k * ROWS] * block[c + k * BLOCK];
    }
    const real pivot = unit ? 1 : block[c + c * BLOCK];
    for (int i = 0; i < OWN; ++i) x[i + c * ROWS] = rest[i] / pivot;
    if (whole) {
      for (int i = 0; i < OWN; ++i) *at(X, i, origin + way * c) = x[i + c * ROWS];
    } else {
      for (int i = 0; i < OWN; ++i) put(X, i, origin + way * c, x[i + c * ROWS]);
    }
  }
}
)====="
