R"=====(
// Runs the statements FORMULA for each entry of a rows x cols matrix, as formula.cl describes. They
// may store values, and add to sums[0] to sums[SUMS - 1].
//
// A group takes `turns` runs of GROUP entries, column by column, and leaves its sums in its row of
// `partials`. What is the same for all entries is worked out once by each item.

HELPER void take_turns(operands in, long first, int rows, int cols, int turns, real* sums) {
  NAME_SHARED
  int j = cols == 1 ? first >= rows : (int)(first / rows), i = first - (long)j * rows;
  const int columns_a_turn = GROUP / rows, rows_a_turn = modulo(GROUP, rows);
#pragma unroll 1
  for (int turn = 0; turn < turns && j < cols; ++turn) {
    const entries e = load_entries(in, i, j);
    NAME_ENTRIES
    FORMULA
    i += rows_a_turn;
    j += columns_a_turn + (i >= rows);
    if (i >= rows) i -= rows;
  }
}

KERNEL evaluate(int first_group, __global real* partials_buffer, layout partials_layout, int rows, int cols,
                int turns OPERAND_PARAMETERS) {
  __local real runs[AT_ONCE * GROUP];
  const int group = first_group + get_group_id(0), item = 0;
  const operands in = OPERAND_VALUES;
  real sums[SUMS + AT_ONCE] = {0};
  take_turns(in, (long)group * turns * GROUP + ITEM, rows, cols, turns, sums);
  const matrix partials = view(partials_buffer, partials_layout);
  store_group_sums(runs, sums, SUMS, at(partials, group, 0), partials.col_stride);
}
)====="
