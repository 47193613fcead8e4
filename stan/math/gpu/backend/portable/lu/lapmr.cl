R"=====(
// Row i of A, which is stored by rows, becomes row sources[i]. `top` is a copy of its first
// rows. A row below them changes only by going up there, and then one of `top` takes its place.
//
// A group takes SPAN entries of one row of `top`.

KERNEL lapmr(__global real* a_buffer, layout a_layout, __global real* top_buffer,
             layout top_layout, __global const int* sources) {
  const matrix A = dense(view(a_buffer, a_layout), true);
  const matrix top = dense(view(top_buffer, top_layout), true);
  const int spans = ceil_div(A.cols, SPAN), i = get_group_id(0) / spans, source = sources[i];
  const int first = modulo(get_group_id(0), spans) * SPAN, end = min(first + SPAN, A.cols);
  for (int j = first + ITEM; j < end; j += GROUP) {
    if (source < top.rows) {
      *at(A, i, j) = *at(top, source, j);
    } else {
      const real rising = *at(A, source, j), sinking = *at(top, sources[source], j);
      *at(A, i, j) = rising;
      *at(A, source, j) = sinking;
    }
  }
}
)====="
