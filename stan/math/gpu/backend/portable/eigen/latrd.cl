R"=====(
// One step of the blocked reduction to tridiagonal form, in two launches. The lower half
// of the trailing matrix A lacks the panel's earlier steps: the true one is
// A - V W^T - W V^T. P is (V W V), in three blocks of PANEL columns, of which `done` are
// filled. x is the true column to the left of A, and x' is x with its first entry as 0.

#define LANES (GROUP < 32 ? GROUP : 32)
#define BANKS (GROUP / LANES)
#define SIDE (ROWS * LANES)         // of a tile
#define COLUMNS (ROWS < 8 ? 8 : 4)  // that an item takes at once

// Column q of (V W), counting only those that are done, and its partner in (W V).
HELPER int filled(int q, int done) { return q < done ? q : q - done + PANEL; }
HELPER int partner(int q, int done) { return q < done ? q + done : q - done; }

// A x' for one tile of the lower half, and for its mirror image. Tile (I, J) leaves its
// rows' sums in column J of Y, and its columns' in column I + 1. Gives its part of x'^T A x'.
// A tile that `is_inner` is off the diagonal and whole.
HELPER real tile_products(matrix A, __global const real* x, matrix Y, int I, int J, bool is_inner,
                          __local real* partial) {
  const int lane = ITEM & (LANES - 1), bank = ITEM / LANES;
  const int top = I * SIDE, bottom = min(top + SIDE, A.rows), right = min((J + 1) * SIDE, A.rows);
  real x_i[ROWS], row_sums[ROWS], form = 0;
#pragma unroll
  for (int p = 0; p < ROWS; ++p) {
    const int i = top + lane + p * LANES;
    x_i[p] = i > 0 && i < bottom ? x[i] : 0;
    row_sums[p] = 0;
  }
  for (int left = J * SIDE; left < right; left += BANKS * COLUMNS) {
    real a[COLUMNS][ROWS], x_j[COLUMNS];
#pragma unroll
    for (int q = 0; q < COLUMNS; ++q) {
      const int j = left + bank * COLUMNS + q;
      x_j[q] = j > 0 && j < right ? x[j] : 0;
#pragma unroll
      for (int p = 0; p < ROWS; ++p) {
        const int i = top + lane + p * LANES;
        a[q][p] = is_inner || (i < bottom && j < right && i >= j) ? *at(A, i, j) : 0;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int q = 0; q < COLUMNS; ++q) {
      const int column = bank * COLUMNS + q;
      real sum = 0;
#pragma unroll
      for (int p = 0; p < ROWS; ++p) {
        row_sums[p] += a[q][p] * x_j[q];
        sum += is_inner || top + lane + p * LANES > left + column ? a[q][p] * x_i[p] : 0;
      }
      form += sum * x_j[q];
      partial[column * (LANES + 1) + lane] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int column = ITEM; column < min(BANKS * COLUMNS, right - left); column += GROUP) {
      real sum = 0;
      for (int k = 0; k < LANES; ++k) sum += partial[column * (LANES + 1) + k];
      *at(Y, left + column, I + 1) = sum;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int p = 0; p < ROWS; ++p) {
    form += row_sums[p] * x_i[p];
    partial[(bank * ROWS + p) * LANES + lane] = row_sums[p];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = ITEM; i < bottom - top; i += GROUP) {
    real sum = 0;
    for (int k = 0; k < BANKS; ++k) sum += partial[k * ROWS * LANES + i];
    *at(Y, top + i, J) = sum;
  }
  return form;
}

// Each group leaves one of `dots`: the product of x' with each filled column of (V W), with
// itself and with A(:, 0), and then the tiles' parts of x'^T A x'.
KERNEL latrd_products(__global real* a_buffer, layout a_layout, __global real* p_buffer,
                      layout p_layout, __global real* x_buffer, layout x_layout,
                      __global real* y_buffer, layout y_layout, __global real* dots,
                      int done) {
  __local real partial[8 * (GROUP + BANKS)];
  const matrix A = dense(view(a_buffer, a_layout), false);
  __global const real* x = x_buffer + x_layout.offset;
  const int id = get_group_id(0), tile = id - 2 * done - 2;
  real sum = 0;
  if (tile >= 0) {
    // Every other step goes backward, and so starts on what is still in the cache.
    const int t = done & 1 ? get_num_groups(0) - 1 - id : tile;
    int I = (int)((sqrt(8.0f * t + 1) - 1) / 2);
    I += ((I + 1) * (I + 2) / 2 <= t) - (I * (I + 1) / 2 > t);
    const int J = t - I * (I + 1) / 2;
    const matrix Y = view(y_buffer, y_layout);
    if (J < I && (I + 1) * SIDE <= A.rows && SIDE % (BANKS * COLUMNS) == 0) {
      sum = tile_products(A, x, Y, I, J, true, partial);
    } else {
      sum = tile_products(A, x, Y, I, J, false, partial);
    }
  } else {
    __global const real* other =
        tile == -1 ? A.data : tile == -2 ? x : at(view(p_buffer, p_layout), 0, filled(id, done));
#pragma unroll 8
    for (int i = 1 + ITEM; i < A.rows; i += GROUP) sum += other[i] * x[i];
  }
  group_sums(&sum, 1, partial);
  if (ITEM == 0) dots[id] = partial[0];
}

// Adds v and w to the panel, and leaves v to the left of A, the next x, and this step's
// entries of the tridiagonal. A group takes LANES rows, and its banks share each row's sums.
KERNEL latrd_finish(__global real* a_buffer, layout a_layout, __global real* p_buffer,
                    layout p_layout, __global real* x_buffer, layout x_layout,
                    __global real* y_buffer, layout y_layout, __global const real* dots,
                    int done, int tiles, __global real* next_buffer, layout next_layout,
                    __global real* result_buffer, layout result_layout) {
  __local real partial[3 * GROUP], first_row[2 * PANEL], with_x[2 * PANEL], with_v[2 * PANEL];
  const matrix A = view(a_buffer, a_layout), P = view(p_buffer, p_layout), Y = view(y_buffer, y_layout);
  __global const real* x = x_buffer + x_layout.offset;
  const int lane = ITEM & (LANES - 1), bank = ITEM / LANES, i = get_group_id(0) * LANES + lane;
  const int row = min(i, A.rows - 1);

  // Loads go in batches, as the step is mostly waits for memory.
  enum { share = 2 * PANEL / BANKS, own = (2 * PANEL - 1) / GROUP + 1, at_once = 5 };
  const real x0 = x[0], x_i = x[row], squares = dots[2 * done], z0 = dots[2 * done + 1];
  const real corner_entry = *at(A, 0, 0), edge = *at(A, row, 0);
  real panel_row[share], own_first[own], own_dot[own], z = 0, totals[3] = {0, 0, 0};
#pragma unroll 8
  for (int e = 0; e < share; ++e) {
    const int q = bank + e * BANKS;
    panel_row[e] = q < 2 * done ? *at(P, row, filled(q, done)) : 0;
  }
  for (int e = 0; e < own; ++e) {
    const int q = ITEM + e * GROUP;
    own_first[e] = q < 2 * done ? *at(P, 0, filled(partner(q, done), done)) : 0;
    own_dot[e] = q < 2 * done ? dots[partner(q, done)] : 0;
  }
  for (int first = 0; first * BANKS < Y.cols || first * GROUP < tiles; first += at_once) {
    real y[at_once], form[at_once];
#pragma unroll
    for (int e = 0; e < at_once; ++e) {
      const int k = bank + (first + e) * BANKS, t = ITEM + (first + e) * GROUP;
      y[e] = k < Y.cols ? *at(Y, row, k) : 0;
      form[e] = t < tiles ? dots[2 * done + 2 + t] : 0;
    }
#pragma unroll
    for (int e = 0; e < at_once; ++e) z += y[e], totals[0] += form[e];
  }
  for (int e = 0; e < own; ++e) {
    const int q = ITEM + e * GROUP;
    if (q < 2 * done) first_row[q] = own_first[e], with_x[q] = own_dot[e];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const reflector h = larfg(x0, squares);
  const real v = i == 0 ? 1 : h.scale * x_i;
#pragma unroll 1
  for (int q = ITEM; q < 2 * done; q += GROUP) {
    const int other = partner(q, done);
    const real mine = first_row[other];
    with_v[q] = first_row[q] + h.scale * with_x[q];
    totals[1] += mine * with_v[q];
    totals[2] += (mine + h.scale * with_x[other]) * with_v[q];
  }
  group_sums(totals, 3, partial);
  const real form = corner_entry + h.scale * (2 * z0 + h.scale * partial[0]) - partial[2 * GROUP];
  const real shift = h.tau * h.tau / 2 * form;
  const real w0 = h.tau * (corner_entry + h.scale * z0 - partial[GROUP]) - shift;

  // Row i of the true matrix times v, and its entry in column 0, both less A(i, 0).
  real times_v = h.scale * z, entry = 0;
#pragma unroll 8
  for (int e = 0; e < share; ++e) {
    const int q = bank + e * BANKS;
    if (q >= 2 * done) continue;
    times_v -= panel_row[e] * with_v[q];
    entry -= panel_row[e] * first_row[q];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  partial[ITEM] = times_v;
  partial[GROUP + ITEM] = entry;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (bank > 0 || i >= A.rows) return;
  for (int k = 1; k < BANKS; ++k) {
    times_v += partial[k * LANES + lane];
    entry += partial[GROUP + k * LANES + lane];
  }
  const real w = i == 0 ? w0 : h.tau * (edge + times_v) - shift * v;
  const real next_x = edge + entry - v * w0 - w;
  *at(P, i, done) = *at(P, i, 2 * PANEL + done) = *at(A, i, -1) = v;
  *at(P, i, PANEL + done) = w;
  if (i > 0) {
    next_buffer[next_layout.offset + i - 1] = next_x;
  } else {
    const matrix result = view(result_buffer, result_layout);
    *at(result, 0, 0) = next_x;
    *at(result, 0, 1) = h.beta;
  }
}
)====="
