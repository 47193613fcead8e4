R"=====(
// C(slice, j) = alpha * (sum of FORMULA over a slice of the rows of column j)
//             + beta * C(slice, j),
// with FORMULA as in map.cl. Only rows inside A's band are summed, and B must
// hold all of those.
//
// A group takes one slice of tile_cols columns, and `lanes` items share a
// column. Neighbouring items read neighbouring memory: down a column, or along
// a row if `by_rows`. The order of the sum depends on the launch shape alone.

#define BATCH 8  // loads that an item keeps in flight

KERNEL reduce(__global real* c_buffer, layout c_layout, __global real* a_buffer,
              layout a_layout, __global real* b_buffer, layout b_layout, real s,
              real alpha, real beta, int slice_rows, int tile_cols, int lanes,
              int by_rows) {
  __local real sums[GROUP];
  const matrix C = view(c_buffer, c_layout);
  const matrix A = view(a_buffer, a_layout), B = view(b_buffer, b_layout);
  const int tiles = ceil_div(A.cols, tile_cols), id = get_group_id(0);
  const int slice = id / tiles, left = modulo(id, tiles) * tile_cols;
  const int right = min(left + tile_cols, A.cols), abreast = GROUP / lanes;
  const int lane = by_rows ? ITEM / abreast : ITEM & (lanes - 1);
  const int place = by_rows ? ITEM & (abreast - 1) : ITEM / lanes;
  const int next_lane = by_rows ? abreast : 1;

  for (int column = left; column < right; column += abreast) {
    const int j = column + place;
    const int top = max(slice * slice_rows, j - A.high);
    const int bottom =
        j < right ? min(min((slice + 1) * slice_rows, A.rows), j - A.low + 1)
                  : 0;
    real sum = 0;
    int first = top + lane;
    for (; first + (BATCH - 1) * lanes < bottom; first += BATCH * lanes) {
      real batch = 0;
#pragma unroll
      for (int p = 0; p < BATCH; ++p) {
        const int i = first + p * lanes;
        const real a = at(A, first, j)[p * (lanes * A.down)];
        const real b = B.rows > 0 ? at(B, first, j)[p * (lanes * B.down)] : 0;
        batch += (FORMULA);
      }
      sum += batch;
    }
    for (int i = first; i < bottom; i += lanes) {
      const real a = *at(A, i, j), b = get(B, i, j);
      sum += (FORMULA);
    }
    sums[ITEM] = sum;
    for (int reach = lanes / 2; reach > 0; reach /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lane < reach) sums[ITEM] += sums[ITEM + reach * next_lane];
    }
    if (lane == 0 && j < right) {
      const real old = beta == 0 ? 0 : beta * get(C, slice, j);
      put(C, slice, j, alpha * sums[ITEM] + old);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
)====="
