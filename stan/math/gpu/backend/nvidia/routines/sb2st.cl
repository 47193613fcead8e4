R"=====(
// Bulge chasing in one launch. A group takes a sweep of chase.cl by ticket, and stays two
// steps behind the sweep before.
//
// `counters` starts as zeros. It has the ticket, and then each sweep's finished steps.

KERNEL NAME(__global real* a_buffer, layout a_layout, __global real* reflector_buffer,
            layout reflector_layout, __global int* counters) {
  __local chase_memory memory;
  __local int ticket;
  const matrix A = dense(view(a_buffer, a_layout), false);
  const matrix reflectors = dense(view(reflector_buffer, reflector_layout), false);
  if (ITEM == 0) ticket = atomic_inc(counters);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int sweep = ticket, steps = (A.rows - sweep - 2) / BAND + 1;
  __global int* finished = counters + 1 + sweep;

  for (int step = 0; step < steps; ++step) {
    while (ITEM == 0 && sweep > 0 && acquire(finished - 1) < step + 2) {}
    barrier(CLK_GLOBAL_MEM_FENCE);
    chase(A, reflectors, sweep, step, &memory);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (ITEM == 0) release(finished, step + 1 < steps ? step + 1 : INT_MAX);
  }
}
)====="
