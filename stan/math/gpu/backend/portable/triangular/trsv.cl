R"=====(
// Solves T x = b by substitution, for one vector and a triangle of order at most
// ORDER; x may be b. One group keeps x in local memory. It solves with one
// BLOCK x BLOCK diagonal block after another, and updates the rows below each.

#define PITCH (BLOCK + 1)

KERNEL trsv_block(__global real* x_buffer, layout x_layout,
                  __global real* b_buffer, layout b_layout,
                  __global real* t_buffer, layout t_layout, int backward,
                  int unit) {
  __local real rest[ORDER];
  __local real solved[BLOCK];
  __local real block[BLOCK * PITCH];
  matrix X = view(x_buffer, x_layout), B = view(b_buffer, b_layout);
  matrix T = view(t_buffer, t_layout);
  if (backward) {
    X = reverse_rows(X);
    B = reverse_rows(B);
    T = reverse_rows(reverse_columns(T));
  }
  const int n = T.rows;
  for (int i = ITEM; i < n; i += GROUP) rest[i] = *at(B, i, 0);

  for (int first = 0; first < n; first += BLOCK) {
    const int width = min(BLOCK, n - first);
    for (int e = ITEM; e < BLOCK * BLOCK; e += GROUP) {
      const int i = e % BLOCK, j = e / BLOCK;
      block[i + j * PITCH] = triangle_entry(T, first + i, first + j, unit);
    }
    for (int c = 0; c < width; ++c) {
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int i = c + ITEM; i < width; i += GROUP) {
        const real x = rest[first + c] / block[c + c * PITCH];
        if (i == c) {
          solved[c] = x;
        } else {
          rest[first + i] -= x * block[i + c * PITCH];
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int c = ITEM; c < width; c += GROUP) *at(X, first + c, 0) = solved[c];
    for (int i = first + BLOCK + ITEM; i < n; i += GROUP) {
      real sum = 0;
#pragma unroll 8
      for (int c = 0; c < BLOCK; ++c) sum += *at(T, i, first + c) * solved[c];
      rest[i] -= sum;
    }
  }
}
)====="
