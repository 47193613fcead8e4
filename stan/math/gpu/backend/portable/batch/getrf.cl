R"=====(
// A step of the LU factorisation of each item of a batch: Crout's method, with partial
// pivoting, on `width` columns of A from column `first`. It exchanges whole rows of A
// and of the permutation. A zero pivot divides nothing.
//
// `lanes` work-items share an item, which stays in global memory.

#define FENCE (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// P(i, j) less the products of the first `done` columns and rows.
HELPER real eliminated(matrix P, int i, int j, int done) {
  real rest = *at(P, i, j);
  for (int k = 0; k < done; ++k) rest = fma(-*at(P, i, k), *at(P, k, j), rest);
  return rest;
}

// A NaN is the best pivot, so that it shows on the diagonal.
HELPER bool is_better(real candidate, real best) {
  return fabs(candidate) > fabs(best) || isnan(candidate);
}

KERNEL getrf_items(int first_group, __global real* a_buffer, layout a_layout,
                   __global int* permutation, layout p_layout, __global int* swaps,
                   layout swaps_layout, int count, int first, int width, int lanes) {
  __local real candidates[GROUP];
  __local int candidate_rows[GROUP];
  const int lane = ITEM & (lanes - 1);
  const int item = (first_group + get_group_id(0)) * (GROUP / lanes) + ITEM / lanes;
  matrix A = view(a_buffer, batch_item(a_layout, min(item, count - 1)));
  if (item >= count) A.rows = A.cols = 0;
  const matrix P = corner(A, 0, first);

  for (int c = 0; c < width; ++c) {
    real pivot = 0;
    int row = c;
    for (int i = c + lane; i < P.rows; i += lanes) {
      const real entry = eliminated(P, i, c, c);
      *at(P, i, c) = entry;
      if (is_better(entry, pivot)) pivot = entry, row = i;
    }
    candidates[ITEM] = pivot;
    candidate_rows[ITEM] = row;
    barrier(FENCE);

    pivot = 0;
    row = c;
    for (int other = ITEM - lane; other < ITEM - lane + lanes; ++other) {
      if (is_better(candidates[other], pivot))
        pivot = candidates[other], row = candidate_rows[other];
    }
    for (int j = lane; j < A.cols && row != c; j += lanes) {
      const real held = *at(A, c, j);
      *at(A, c, j) = *at(A, row, j);
      *at(A, row, j) = held;
    }
    if (lane == 0 && item < count) {
      swaps[offset_of(batch_item(swaps_layout, item), c, 0)] = row - c;
      __global int* sources = permutation + offset_of(batch_item(p_layout, item), 0, 0);
      const int held = sources[c];
      sources[c] = sources[row];
      sources[row] = held;
    }
    barrier(FENCE);

    for (int i = c + 1 + lane; i < P.rows && pivot != 0; i += lanes) *at(P, i, c) /= pivot;
    for (int j = c + 1 + lane; j < min(width, P.cols); j += lanes)
      *at(P, c, j) = eliminated(P, c, j, c);
    barrier(FENCE);
  }
}
)====="
