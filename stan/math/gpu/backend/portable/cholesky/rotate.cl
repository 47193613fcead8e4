R"=====(
// One block step of N N^T = L L^T + sign V V^T, by plane or hyperbolic rotations. L and N
// are a block of at most BLOCK columns, from the diagonal down, and V has the same rows and
// at most RANK columns. The rows of V below the diagonal block are changed in place.
//
// A group takes ROWS of those rows. It also carries the diagonal block's rows of V through
// the rotations, to find them for itself; the first group stores that block of N.

#define HEIGHT (BLOCK + ROWS)

KERNEL apply_rotations(__global real* n_buffer, layout n_layout, __global real* l_buffer,
              layout l_layout, __global real* v_buffer, layout v_layout, int downdate,
              int pivots_before, __global status* word) {
  __local real rest[RANK * HEIGHT];
  const matrix N = view(n_buffer, n_layout), L = view(l_buffer, l_layout);
  const matrix V = view(v_buffer, v_layout);
  const int group = get_group_id(0), skipped = group * ROWS;
  for (int e = ITEM; e < RANK * HEIGHT; e += GROUP) {
    const int r = e % HEIGHT;
    rest[e] = get(V, r < BLOCK ? r : r + skipped, e / HEIGHT);
  }

  for (int c = 0; c < L.cols; ++c) {
    barrier(CLK_LOCAL_MEM_FENCE);
    real pivot = *at(L, c, c), cosine[RANK], sine[RANK];
#pragma unroll
    for (int k = 0; k < RANK; ++k) {
      const real v = rest[c + k * HEIGHT], gap = fabs(pivot) - fabs(v), reach = fabs(pivot) + fabs(v);
      const real next = v == 0 ? fabs(pivot) : downdate ? sqrt(gap) * sqrt(reach) : hypot(pivot, v);
      if (!usable_pivot(next) && ITEM == 0 && group == 0) report_pivot(word, pivots_before + c, gap * reach);
      cosine[k] = downdate ? next / pivot : pivot / next;
      sine[k] = v / (downdate ? pivot : next);
      pivot = next;
    }
    if (ITEM == 0 && group == 0) *at(N, c, c) = pivot;
    for (int r = c + 1 + ITEM; r < HEIGHT; r += GROUP) {
      const int i = r < BLOCK ? r : r + skipped;
      real l = get(L, i, c);
#pragma unroll
      for (int k = 0; k < RANK; ++k) {
        // A downdate is stable only if it uses the new entry of the factor.
        const real v = rest[r + k * HEIGHT];
        const real next = downdate ? (l - sine[k] * v) / cosine[k] : cosine[k] * l + sine[k] * v;
        rest[r + k * HEIGHT] = cosine[k] * v - sine[k] * (downdate ? next : l);
        l = next;
      }
      if (r >= BLOCK || group == 0) put(N, i, c, l);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (int e = ITEM; e < RANK * ROWS; e += GROUP)
    put(V, BLOCK + skipped + e % ROWS, e / ROWS, rest[BLOCK + e % ROWS + e / ROWS * HEIGHT]);
}
)====="
