R"=====(
// inverse[p[i]] = i, an item for each i.

KERNEL invert_permutation(__global int* inverse, layout inverse_layout,
                          __global int* p, layout p_layout) {
  const int i = get_global_id(0);
  if (i < p_layout.rows)
    inverse[offset_of(inverse_layout, p[offset_of(p_layout, i, 0)], 0)] = i;
}
)====="
