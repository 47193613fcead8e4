R"=====(
// One pass of a plan. SECTIONS has a block for each shape of loop, which runs in some of the groups:
//
//   if (group < its last) { what is the same for all points; FOR_EACH_POINT(...) { the rest } }
//
// A block stores values for each point, and may add to `sums`. Then it says where in `terms` the
// group's totals go. A table's entries are summed from there by lists, in a fixed order.

// A group takes `length` neighbouring points.
#define FOR_EACH_POINT(part, length, points) \
  _Pragma("unroll 1") for (int point = (part) * (length) + ITEM; point < min((part) * (length) + (length), points); point += GROUP)

KERNEL pass(int first_group, __global real* restrict terms BUFFERS) {
  __local real runs[AT_ONCE * GROUP];
  const int group = first_group + get_group_id(0);
  real sums[SUMS + AT_ONCE] = {0};
  int sum_count = 0, first_term = 0, term_stride = 0;
  SECTIONS
  store_group_sums(runs, sums, sum_count, terms + first_term, term_stride);
}
)====="
