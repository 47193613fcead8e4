R"=====(
// map.cl for a batch of small matrices: a group takes `per_group` of them whole, and
// its work-items take their entries in turn.

KERNEL map_items(int first_group, __global RESULT* c_buffer, layout c_layout, int count,
                 int per_group OPERAND_PARAMETERS) {
  const int size = c_layout.rows * c_layout.cols;
  const int first = (first_group + get_group_id(0)) * per_group;
  for (int place = ITEM; place < min(per_group, count - first) * size; place += GROUP) {
    const int item = first + place / size;
    const int i = modulo(modulo(place, size), c_layout.rows);
    const int j = modulo(place, size) / c_layout.rows;
    if (!is_stored(c_layout, i, j)) continue;
    const operands in = OPERAND_VALUES;
    const entries e = load_entries(in, i, j);
    NAME_OPERANDS
    c_buffer[offset_of(batch_item(c_layout, item), i, j)] = FORMULA;
  }
}
)====="
