R"=====(
// inverse[p[i]] = i for each column p of a batch, with a work-item for each i.

KERNEL invert_permutation(__global int* inverse, layout inverse_layout,
                          __global int* p, layout p_layout, int count) {
  const int place = get_global_id(0);
  const int item = place / p_layout.rows, i = modulo(place, p_layout.rows);
  if (item >= count) return;
  const int source = p[offset_of(batch_item(p_layout, item), i, 0)];
  inverse[offset_of(batch_item(inverse_layout, item), source, 0)] = i;
}
)====="
