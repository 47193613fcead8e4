R"=====(
// Marks a batch of columns as suspect if FORMULA, as formula.cl describes, is not 0 in some row.

HELPER bool offends(operands in, int item, int i, int j) {
  const entries e = load_entries(in, i, j);
  NAME_OPERANDS
  return (FORMULA) != 0;
}

KERNEL find_offence(int first_group, __global status* word, int rows,
                    int count OPERAND_PARAMETERS) {
  const long place = (long)(first_group + get_group_id(0)) * GROUP + ITEM;
  const int item = place / rows, i = place - (long)item * rows;
  if (item >= count) return;
  const operands in = OPERAND_VALUES;
  if (offends(in, item, i, 0)) report_suspect(word);
}
)====="
