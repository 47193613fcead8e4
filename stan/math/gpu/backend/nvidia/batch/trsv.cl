R"=====(
// Solves X T^T = B in place, for each item of a batch of triangles T, where X has few rows. A
// team takes one of them, and each member every SIDE-th entry.

KERNEL NAME(int first_group, __global real* x_buffer, layout x_layout, __global real* t_buffer,
            layout t_layout, int count, int backward, int unit) {
  __local real memory[TEAMS * TEAM_MEMORY] FOR_COPIES;
  __local real* tile = memory + TEAM * TEAM_MEMORY;
  const long team = (long)(first_group + get_group_id(0)) * TEAMS + TEAM;
  const int item = team / x_layout.rows, i = team - (long)item * x_layout.rows;
  const matrix X = item_or_none(x_buffer, x_layout, item, count);
  const matrix T = item_or_none(t_buffer, t_layout, item, count);
  const int last = (t_layout.rows - 1) / SIDE * SIDE, flip = backward ? SIDE - 1 : 0;
  const int start = backward ? last : 0, step = backward ? -SIDE : SIDE;
  for (int top = start; 0 <= top && top <= last; top += step) {
    real x = get(X, i, top + (MEMBER ^ flip));
    for (int left = start; left != top; left += step) {
      const real known = get(X, i, left + (MEMBER ^ flip));
      fetch_tile(tile, corner(T, top, left), flip);
#pragma unroll
      for (int c = 0; c < SIDE; ++c) x = fma(-from_member(known, c), tile[MEMBER + c * PITCH], x);
    }
    fetch_triangle(tile, corner(T, top, top), unit, flip);
#pragma unroll 4
    for (int c = 0; c < SIDE; ++c) {
      const real known = from_member(x, c) / tile[c * (PITCH + 1)];
      x = MEMBER > c ? fma(-known, tile[MEMBER + c * PITCH], x) : MEMBER == c ? known : x;
    }
    put(X, i, top + (MEMBER ^ flip), x);
  }
}
)====="
