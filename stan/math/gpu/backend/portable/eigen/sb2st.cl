R"=====(
// The steps of chase.cl for which 2 sweep + step = time, a group each. They share no row.
KERNEL sb2st(__global real* a_buffer, layout a_layout, __global real* reflector_buffer,
             layout reflector_layout, int time, int first_sweep) {
  __local chase_memory memory;
  const int sweep = first_sweep + get_group_id(0);
  chase(dense(view(a_buffer, a_layout), false),
        dense(view(reflector_buffer, reflector_layout), false), sweep, time - 2 * sweep, &memory);
}
)====="
