R"=====(
// Overwrites each lower triangle of a batch, of order at most BLOCK, with its Cholesky
// factor. A pivot that fails is left on the diagonal.
//
// `lanes` work-items share a triangle in local memory. They are at least its order, or
// else the whole group.

#define MOST_PER_LANE (BLOCK / 2 + 2)

KERNEL potrf_items(int first_group, __global real* a_buffer, layout a_layout, int count,
                   int lanes) {
  __local real memory[(GROUP < BLOCK ? BLOCK : GROUP) * MOST_PER_LANE];
  const int n = a_layout.rows, lane = ITEM & (lanes - 1), seat = ITEM / lanes;
  const int item = (first_group + get_group_id(0)) * (GROUP / lanes) + seat;
  const matrix A = view(a_buffer, batch_item(a_layout, min(item, count - 1)));
  __local real* roots = memory + seat * (n + row_start(n));
  __local real* packed = roots + n;

  for (int i = lane; i < n; i += lanes) {
    for (int j = 0; j <= i; ++j) packed[row_start(i) + j] = *at(A, i, j);
  }
  barrier(FENCE);
  factor_packed(packed, roots, n, lane, lanes);
  for (int i = lane; i < n && item < count; i += lanes) {
    for (int j = 0; j < i; ++j) *at(A, i, j) = packed[row_start(i) + j];
    *at(A, i, i) = roots[i];
  }
}
)====="
