R"=====(
// Sums pieces of a list of the rows of `terms`. The list is `order` if `is_permuted`, and else the
// rows as they lie. Piece p runs from place pieces[2p] to pieces[2p + 2]. With t = pieces[2p + 1],
// its sum goes to row t of C, or if t is negative to row -t - 1 of `partials`.
//
// `lanes` neighbouring items share a piece, and `groups` groups share a column.

KERNEL scatter_add(__global real* c_buffer, layout c_layout, __global real* partials_buffer, layout partials_layout,
                   __global real* terms_buffer, layout terms_layout, __global const int* order, int is_permuted,
                   __global const int* pieces, int count, int groups, int lanes) {
  __local real sums[GROUP];
  const matrix terms = view(terms_buffer, terms_layout);
  const int j = (int)get_group_id(0) / groups, lane = ITEM & (lanes - 1);
  const int piece = ((int)get_group_id(0) - j * groups) * (GROUP / lanes) + ITEM / lanes;
  const int end = piece < count ? pieces[2 * piece + 2] : 0;

  real sum = 0;
#pragma unroll 4
  for (int place = piece < count ? pieces[2 * piece] + lane : 0; place < end; place += lanes)
    sum += get(terms, is_permuted ? order[place] : place, j);
  sums[ITEM] = sum;
  for (int reach = lanes / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < reach) sums[ITEM] += sums[ITEM + reach];
  }
  if (lane != 0 || piece >= count) return;
  const int target = pieces[2 * piece + 1];
  if (target >= 0) {
    put(view(c_buffer, c_layout), target, j, sums[ITEM]);
  } else {
    put(view(partials_buffer, partials_layout), -target - 1, j, sums[ITEM]);
  }
}
)====="
