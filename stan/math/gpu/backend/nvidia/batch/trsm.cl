R"=====(
// Solves X T^T = B in place, for each item of a batch of triangles T of order at most SIDE. A
// team takes SIDE rows of one X.

KERNEL NAME(__global real* x_buffer, layout x_layout, __global real* t_buffer, layout t_layout,
            int count, int backward, int unit) {
  __local real memory[TEAMS * TEAM_MEMORY] FOR_COPIES;
  __local real* tile = memory + TEAM * TEAM_MEMORY;
  const long team = (long)get_group_id(0) * TEAMS + TEAM;
  const int tiles = ceil_div(x_layout.rows, SIDE), item = team / tiles;
  const int top = (team - (long)item * tiles) * SIDE, flip = backward ? SIDE - 1 : 0;
  const matrix X = corner(item_or_none(x_buffer, x_layout, item, count), top, 0);
  real x[SIDE];
  fetch_tile(tile, X, flip);
#pragma unroll
  for (int j = 0; j < SIDE; ++j) x[j] = tile[MEMBER + j * PITCH];
  fetch_triangle(tile, item_or_none(t_buffer, t_layout, item, count), unit, flip);
  substitute(x, tile);
  sync_warp();
#pragma unroll
  for (int j = 0; j < SIDE; ++j) tile[MEMBER + j * PITCH] = x[j];
  write_tile(X, tile, flip);
}
)====="
