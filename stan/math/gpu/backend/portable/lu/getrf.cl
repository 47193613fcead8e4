R"=====(
// LU with partial pivoting of a tall panel, in place, by one group.
// Row c is exchanged with row c + swaps[c].

KERNEL getrf_panel(__global real* a_buffer, layout a_layout,
                   __global int* swaps, layout swaps_layout,
                   int pivots_before, __global status* word) {
  __local real sizes[GROUP];
  __local int places[GROUP];
  __local real pivot_row[WIDTH];
  const matrix A = dense(view(a_buffer, a_layout), false);

  for (int c = 0; c < A.cols; ++c) {
    // Find the first of the largest entries on or below the diagonal.
    real size = -1;
    int place = c;
    for (int i = c + ITEM; i < A.rows; i += GROUP) {
      const real candidate = fabs(*at(A, i, c));
      place = candidate > size ? i : place;
      size = candidate > size ? candidate : size;
    }
    sizes[ITEM] = size;
    places[ITEM] = place;
    for (int reach = GROUP / 2; reach > 0; reach /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      const int rival = ITEM + reach;
      if (ITEM < reach &&
          (sizes[rival] > sizes[ITEM] ||
           (sizes[rival] == sizes[ITEM] && places[rival] < places[ITEM]))) {
        sizes[ITEM] = sizes[rival];
        places[ITEM] = places[rival];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    const int winner = places[0];
    for (int j = ITEM; j < A.cols; j += GROUP) {
      pivot_row[j] = *at(A, winner, j);
      *at(A, winner, j) = *at(A, c, j);
      *at(A, c, j) = pivot_row[j];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    const real pivot = pivot_row[c];
    if (ITEM == 0) {
      swaps[offset_of(swaps_layout, c, 0)] = winner - c;
      if (!usable_pivot(fabs(pivot)))
        report_pivot(word, pivots_before + c, pivot);
    }
    // A zero pivot has only zeros below it, and they stay.
    const real divisor = pivot == 0 ? 1 : pivot;
    for (int i = c + 1 + ITEM; i < A.rows; i += GROUP) *at(A, i, c) /= divisor;
    for (int j = c + 1; j < A.cols; ++j) {
      const real u = pivot_row[j];
      for (int i = c + 1 + ITEM; i < A.rows; i += GROUP)
        *at(A, i, j) -= *at(A, i, c) * u;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
)====="
