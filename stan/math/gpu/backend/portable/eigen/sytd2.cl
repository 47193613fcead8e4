R"=====(
// One step of the reduction to tridiagonal form, in one launch, for a matrix that fits
// the cache. Both halves of the trailing matrix A are kept.
//
// `now` has two columns: x, which is the column to the left of A, and z = A (0; x(1:)).
// From them every group works out the reflector's v, and the w for which the step is
// A -= v w^T + w v^T. It updates COLUMNS columns, and leaves their part of the next z.
// Group 0 also leaves v, the next x, and this step's entries of the tridiagonal.

#define COLUMNS 4
#define ROWS 4  // that an item loads at once

KERNEL sytd2(__global real* a_buffer, layout a_layout, __global real* now_buffer,
             layout now_layout, __global real* next_buffer, layout next_layout,
             __global real* result_buffer, layout result_layout) {
  __local real partial[COLUMNS * GROUP];
  const matrix A = dense(view(a_buffer, a_layout), false);
  __global real* v_out = A.data - A.col_stride;
  __global const real *x = now_buffer + now_layout.offset, *z = x + now_layout.col_stride;
  const matrix next = dense(view(next_buffer, next_layout), false);
  const int m = A.rows, first = 1 + get_group_id(0) * COLUMNS;

  real dots[2] = {0, 0};
#pragma unroll 4
  for (int i = 1 + ITEM; i < m; i += GROUP) {
    dots[0] += x[i] * x[i];
    dots[1] += x[i] * z[i];
  }
  const real corner_entry = *at(A, 0, 0), alpha = x[0], z0 = z[0];
  real v_j[COLUMNS], w_j[COLUMNS], a_j[COLUMNS], sums[COLUMNS];
#pragma unroll
  for (int q = 0; q < COLUMNS; ++q) {
    const int j = min(first + q, m - 1);
    v_j[q] = x[j];
    w_j[q] = z[j];
    a_j[q] = *at(A, j, 0);
    sums[q] = 0;
  }
  group_sums(dots, 2, partial);

  // w = tau A v - shift v, where A v = A(:, 0) + scale z.
  const reflector h = larfg(alpha, partial[0]);
  const real shift = h.tau * h.tau / 2 * (corner_entry + h.scale * (2 * z0 + h.scale * partial[GROUP]));
  const real w0 = h.tau * (corner_entry + h.scale * z0) - shift;
#pragma unroll
  for (int q = 0; q < COLUMNS; ++q) {
    v_j[q] *= h.scale;
    w_j[q] = h.tau * (a_j[q] + h.scale * w_j[q]) - shift * v_j[q];
  }

  for (int top = 1 + ITEM; top < m; top += ROWS * GROUP) {
    real a[ROWS][COLUMNS], v[ROWS], w[ROWS], edge[ROWS];
#pragma unroll
    for (int p = 0; p < ROWS; ++p) {
      const int i = min(top + p * GROUP, m - 1);
      edge[p] = *at(A, i, 0);
      v[p] = h.scale * x[i];
      w[p] = h.tau * (edge[p] + h.scale * z[i]) - shift * v[p];
#pragma unroll
      for (int q = 0; q < COLUMNS; ++q)
        a[p][q] = top + p * GROUP < m && first + q < m ? *at(A, i, first + q) : 0;
    }
#pragma unroll
    for (int p = 0; p < ROWS; ++p) {
      const int i = top + p * GROUP;
      if (i >= m) continue;
      const real next_x = edge[p] - v[p] * w0 - w[p];
#pragma unroll
      for (int q = 0; q < COLUMNS; ++q) {
        const real updated = a[p][q] - (v[p] * w_j[q] + w[p] * v_j[q]);
        if (first + q < m) *at(A, i, first + q) = updated;
        sums[q] += i > 1 ? updated * next_x : 0;
      }
      if (first > 1) continue;
      v_out[i] = v[p];
      *at(next, i - 1, 0) = next_x;
    }
  }

  group_sums(sums, COLUMNS, partial);
  for (int q = ITEM; q < COLUMNS; q += GROUP) put(next, first + q - 1, 1, partial[q * GROUP]);
  if (first == 1 && ITEM == 0) {
    const matrix result = view(result_buffer, result_layout);
    *at(result, 0, 0) = corner_entry - 2 * w0;
    *at(result, 0, 1) = h.beta;
  }
}
)====="
