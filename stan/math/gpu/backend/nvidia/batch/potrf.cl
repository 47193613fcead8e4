R"=====(
// L = the Cholesky factor of each item of A, zeros included. A pivot that fails stays on the
// diagonal, and an entry that symmetric_entry refuses makes its row's pivot NaN.
//
// `teams` share an item, and take the tiles of each tile column in turn.

// x = the member's row of the tile at (top, left), once its mirror image agrees.
HELPER void load_symmetric(real x[SIDE], __local real* tile, matrix A, int top, int left,
                           real floor, real most) {
  load_row(x, corner(A, top, left));
  fetch_tile(tile, corner(transposed(A), top, left), 0);
  bool is_plain = true;
#pragma unroll
  for (int j = 0; j < SIDE; ++j) is_plain &= agree(x[j], tile[MEMBER + j * PITCH]);
  const int i = top + MEMBER;
#pragma unroll 1
  for (int j = left; !is_plain && i < A.rows && j < min(i + 1, left + SIDE); ++j) {
    if (isnan(symmetric_entry(A, i, j, *at(A, i, j), *at(A, j, i), floor, most))) x[0] = NAN;
  }
}

// x -= L(top + MEMBER, ..left) L(left.., ..left)^T.
HELPER void subtract_earlier(real x[SIDE], __local real* tile, matrix L, int top, int left) {
  enum { ahead = 8 };
  walk w = along_row(corner(L, top, 0));
#pragma unroll 1
  for (int k = 0; k < left; k += ahead) {
    real own[ahead];
#pragma unroll
    for (int c = 0; c < ahead; ++c, w.next += w.stride) own[c] = load_or_zero(w.next, w.end > 0);
    if (k % SIDE == 0) fetch_tile(tile, corner(L, left, k), 0);
#pragma unroll
    for (int c = 0; c < ahead; ++c) subtract(x, own[c], tile + (k % SIDE + c) * PITCH, 0, SIDE);
  }
}

// Factors a diagonal tile, of which `order` rows are there.
HELPER void factor_rows(real x[SIDE], __local real* tile, int order) {
  sync_warp();
#pragma unroll
  for (int c = 0; c < SIDE; ++c) {
    const real found = from_member(x[c], c), pivot = c < order ? found : 1, root = sqrt(pivot);
    const real entry = (MEMBER > c ? x[c] : 1) / root;
    tile[MEMBER + c * PITCH] = entry;
    sync_warp();
    subtract(x, entry, tile + c * PITCH, c + 1, SIDE);
    x[c] = MEMBER > c ? entry : MEMBER < c ? 0 : usable_pivot(pivot) ? root : pivot;
  }
}

KERNEL NAME(int first_group, __global real* a_buffer, layout a_layout, __global real* l_buffer,
            layout l_layout, int count, int teams, real floor, real most) {
  __local real memory[TEAMS * TEAM_MEMORY] FOR_COPIES;
  __local real* tile = memory + TEAM * TEAM_MEMORY;
  const int n = a_layout.rows, item = ((first_group + get_group_id(0)) * TEAMS + TEAM) / teams;
  const matrix A = dense(item_or_none(a_buffer, a_layout, item, count), false);
  const matrix L = dense(item_or_none(l_buffer, l_layout, item, count), false);
  for (int left = 0; left < n; left += SIDE) {
    for (int first = left; first < n; first += teams * SIDE) {
      const int top = first + TEAM % teams * SIDE;
      real x[SIDE] = {0};
      if (top < n) {
        load_symmetric(x, tile, A, top, left, floor, most);
        subtract_earlier(x, tile, L, top, left);
      }
      if (top == left) {
        factor_rows(x, tile, L.rows - left);
        store_row(corner(L, top, left), x);
      }
      if (first == left && left + SIDE < n) barrier(CLK_GLOBAL_MEM_FENCE);
      if (left < top && top < n) {
        fetch_triangle(tile, corner(L, left, left), false, 0);
        substitute(x, tile);
        store_row(corner(L, top, left), x);
        const real zeros[SIDE] = {0};
        store_row(corner(L, left, top), zeros);
      }
    }
    if (left + SIDE < n) barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
)====="
