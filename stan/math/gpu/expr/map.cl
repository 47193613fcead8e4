R"=====(
// C(i, j) = FORMULA, as formula.cl describes, where C's entries are of type RESULT.
// An operand may be C itself.
//
// A group takes a tile_rows x tile_cols tile. Its items stand `lanes` deep
// down the rows, and the rest of them side by side. Each keeps UNROLL loads of
// each operand in flight.

HELPER RESULT evaluate(operands in, entries e, int i, int j) {
  NAME_OPERANDS
  return FORMULA;
}

KERNEL map(__global RESULT* c_buffer, layout c_layout, int first_group,
           int tile_rows, int tile_cols, int lanes OPERAND_PARAMETERS) {
  const int tiles = ceil_div(c_layout.rows, tile_rows);
  const int per_item = tiles * ceil_div(c_layout.cols, tile_cols);
  const int group = first_group + get_group_id(0);
  const int item = BATCHED ? group / per_item : 0, id = group - item * per_item;
  const layout C = batch_item(c_layout, item);
  const operands in = OPERAND_VALUES;
  const int top = modulo(id, tiles) * tile_rows, left = id / tiles * tile_cols;
  const int bottom = min(top + tile_rows, C.rows);
  const int right = min(left + tile_cols, C.cols);
  const int shift = 31 - clz(lanes), lane = ITEM & (lanes - 1);

  for (int j = left + (ITEM >> shift); j < right; j += GROUP >> shift) {
    for (int first = top + lane; first < bottom; first += UNROLL * lanes) {
      const int last = first + (UNROLL - 1) * lanes;
      if (is_stored(C, first, j) && is_stored(C, last, j) &&
          all_stored(in, first, last, j)) {
        entries e[UNROLL];
        RESULT value[UNROLL];
#pragma unroll
        for (int p = 0; p < UNROLL; ++p) e[p] = load_stored(in, first, j, p * lanes);
#pragma unroll
        for (int p = 0; p < UNROLL; ++p)
          value[p] = evaluate(in, e[p], first + p * lanes, j);
#pragma unroll
        for (int p = 0; p < UNROLL; ++p)
          (c_buffer + offset_of(C, first, j))[p * (lanes * C.row_stride)] = value[p];
      } else {
#pragma unroll 1
        for (int i = first; i <= last; i += lanes) {
          if (is_stored(C, i, j))
            c_buffer[offset_of(C, i, j)] = evaluate(in, load_entries(in, i, j), i, j);
        }
      }
    }
  }
}
)====="
