R"=====(
// The reduction to tridiagonal form in one launch, by the steps of portable/eigen/sytd2.cl.
//
// Each group keeps COLUMNS whole columns of A in local memory, and each item has ROWS of
// their rows. In step k a group sends two numbers for each column: its entry in row k,
// and z, its product with the part of x below row k. From those of all groups it works
// out v, w and the next x. So all groups must be resident at once; one leaves when its
// last column has been sent. The last group writes the tridiagonal.

#define WARPS (GROUP / 32)
#define SUMS 16  // one for each column, and the last for x's squares

// Sums each of the values over the warp. Lane l gets sum l % SUMS.
HELPER real warp_sums(real values[SUMS]) {
#pragma unroll
  for (int level = 1; level <= 4; ++level) {
    const int d = SUMS >> level;
#pragma unroll
    for (int c = 0; c < SUMS / 2; ++c) {
      if (c >= d) continue;
      const real low = values[c], high = values[c + d];
      values[c] = (LANE & d ? high : low) + from_lane(LANE & d ? low : high, LANE ^ d);
    }
  }
  return values[0] + from_lane(values[0], LANE ^ SUMS);
}

// What a step knows of one row.
typedef struct {
  real x, z, edge;
} row;

// Receives z and edge for this item's rows from `top` to `end`.
HELPER void receive_rows(row rows[ROWS], const __global packet* slots, int top, int end,
                         uint flag) {
  const __global packet* from[2 * ROWS];
  bool is_wanted[2 * ROWS];
  real values[2 * ROWS];
#pragma unroll
  for (int e = 0; e < 2 * ROWS; ++e) {
    const int i = ITEM + e / 2 * GROUP;
    from[e] = slots + e % 2 * end + i;
    is_wanted[e] = top <= i && i < end;
  }
  RECEIVE_EACH(values, from, is_wanted, 2 * ROWS, flag);
#pragma unroll
  for (int p = 0; p < ROWS; ++p) rows[p].z = values[2 * p], rows[p].edge = values[2 * p + 1];
}

KERNEL NAME(__global real* a_buffer, layout a_layout, __global real* x_buffer,
            layout x_layout, __global real* result_buffer, layout result_layout,
            __global packet* packets, int first_packet, uint first_flag) {
  __local real tile[COLUMNS][ROWS * GROUP], z_parts[WARPS][SUMS], xz_parts[WARPS], x_k;
  __local real2 own_vw[WARPS][SUMS];
  __local row own[COLUMNS], head;  // the rows of the group's columns, and row k
  ANSWER_ANY_ROLL_CALL(packets, first_packet)
  const matrix A = dense(view(a_buffer, a_layout), false);
  const matrix result = view(result_buffer, result_layout);
  const int m = A.rows, first = get_group_id(0) * COLUMNS;
  const bool is_last = first + COLUMNS >= m;

  row rows[ROWS];
  real v[ROWS] = {0}, w[ROWS] = {0}, v_j[COLUMNS] = {0}, w_j[COLUMNS] = {0};
#pragma unroll
  for (int p = 0; p < ROWS; ++p) {
    const int i = ITEM + p * GROUP;
    rows[p] = (row){get(view(x_buffer, x_layout), i, 0), 0, 0};
    for (int c = 0; c < COLUMNS; ++c) tile[c][i] = get(A, max(i, first + c), min(i, first + c));
  }

#pragma unroll 1
  for (int k = 0; k < m; ++k) {
    real sums[SUMS] = {0};
#pragma unroll
    for (int p = 0; p < ROWS; ++p) {
      const int i = ITEM + p * GROUP;
      if (i < k || i >= m) continue;
      if (i == k) x_k = rows[p].x;
      const real x = i > k ? rows[p].x : 0;
#pragma unroll
      for (int c = 0; c < COLUMNS; ++c) {
        tile[c][i] = fma(-v[p], w_j[c], fma(-w[p], v_j[c], tile[c][i]));
        sums[c] += tile[c][i] * x;
      }
      sums[SUMS - 1] += x * x;
    }
    const real z_part = warp_sums(sums);
    if (LANE < SUMS) z_parts[WARP][LANE] = z_part;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Two sets of packets take turns, as a group can be one step ahead at most.
    const uint flag = first_flag + k;
    __global packet* slots = packets + first_packet + flag % 2 * 2 * m;
    real z = 0;
#pragma unroll
    for (int other = 0; other < WARPS; ++other) z += z_parts[other][LANE % SUMS];
    if (ITEM < COLUMNS && first + ITEM < m) {
      send(slots + first + ITEM, z, flag);
      send(slots + m + first + ITEM, tile[ITEM][k], flag);
    }
    if (k == first + COLUMNS - 1 && !is_last) return;
    const reflector h = larfg(x_k, from_lane(z, SUMS - 1));
    receive_rows(rows, slots, k, m, flag);

    real xz = 0;
#pragma unroll
    for (int p = 0; p < ROWS; ++p) {
      const int i = ITEM + p * GROUP;
      if (i == k) head = rows[p];
      if (first <= i && i < first + COLUMNS) own[i - first] = rows[p];
      xz += i > k ? rows[p].x * rows[p].z : 0;
    }
#pragma unroll
    for (int d = 16; d > 0; d /= 2) xz += from_lane(xz, LANE ^ d);
    if (LANE == 0) xz_parts[WARP] = xz;
    barrier(CLK_LOCAL_MEM_FENCE);

    xz = 0;
#pragma unroll
    for (int other = 0; other < WARPS; ++other) xz += xz_parts[other];
    // w = tau A v - shift v, where A v = edge + scale z.
    const real shift = h.tau * h.tau / 2 * (head.edge + h.scale * (2 * head.z + h.scale * xz));
    const real w0 = h.tau * (head.edge + h.scale * head.z) - shift;
    const row r = own[LANE % COLUMNS];
    const bool is_live = first + LANE > k;
    const real v_own = is_live ? h.scale * r.x : 0;
    const real w_own = is_live ? h.tau * (r.edge + h.scale * r.z) - shift * v_own : 0;
    if (LANE < COLUMNS) own_vw[WARP][LANE] = (real2)(v_own, w_own);
    if (ITEM < COLUMNS && is_live && first + ITEM < m) *at(A, first + ITEM, k - 1) = v_own;
    sync_warp();
#pragma unroll
    for (int c = 0; c < COLUMNS; ++c) v_j[c] = own_vw[WARP][c].x, w_j[c] = own_vw[WARP][c].y;
#pragma unroll
    for (int p = 0; p < ROWS; ++p) {
      const int i = ITEM + p * GROUP;
      if (i <= k || i >= m) continue;
      v[p] = h.scale * rows[p].x;
      w[p] = h.tau * (rows[p].edge + h.scale * rows[p].z) - shift * v[p];
      rows[p].x = rows[p].edge - v[p] * w0 - w[p];
    }
    if (is_last && ITEM == 0) {
      *at(result, k, 0) = head.edge - 2 * w0;
      *at(result, k, 1) = h.beta;
    }
  }
}
)====="
