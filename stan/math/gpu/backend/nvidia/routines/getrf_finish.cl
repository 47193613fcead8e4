R"=====(
// Makes the row exchanges of getrf.cl in the columns of A beside the panel, which has `width`
// columns from `first`. To its right and before `end`, it then solves for the panel's rows of U.
//
// A warp takes COLUMNS columns, and a lane one of the panel's rows.

KERNEL NAME(__global real* a_buffer, layout a_layout, __global const int2* moves, int first,
            int width, int end, int count) {
  const int warps = ceil_div(a_layout.cols - width, COLUMNS);
  const long warp = (long)get_group_id(0) * (GROUP / 32) + WARP;
  const int item = warp / warps, number = (warp - (long)item * warps) * COLUMNS;
  if (item >= count) return;
  const matrix A = dense(view(a_buffer, batch_item(a_layout, item)), false);
  const matrix part = corner(A, 0, number < first ? number : number + width);
  const bool has_row = LANE < width, is_right = number >= first && number + width < end;
  const int2 move = has_row ? moves[32L * item + LANE] : 0;

  real x[COLUMNS], held[COLUMNS], l[32];
#pragma unroll
  for (int j = 0; j < COLUMNS; ++j) {
    x[j] = load_or_zero(at(part, move.x, j), has_row && j < part.cols);
    held[j] = load_or_zero(at(part, LANE, j), move.y >= width && j < part.cols);
  }
#pragma unroll
  for (int c = 0; c < 31; ++c)
    l[c] = load_or_zero(at(A, LANE, first + c), is_right && has_row && c < LANE);
  sync_warp();
  if (is_right) {
#pragma unroll
    for (int c = 0; c < 31; ++c) {
#pragma unroll
      for (int j = 0; j < COLUMNS; ++j) {
        const real known = from_lane(x[j], c);
        if (c < LANE) x[j] = fma(-l[c], known, x[j]);
      }
    }
  }
#pragma unroll
  for (int j = 0; j < COLUMNS; ++j) {
    store_if(at(part, LANE, j), x[j], has_row && j < part.cols);
    store_if(at(part, move.y, j), held[j], move.y >= width && j < part.cols);
  }
}
)====="
