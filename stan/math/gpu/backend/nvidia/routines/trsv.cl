R"=====(
// Solves T x = b for one vector, in one launch. x may be b.
//
// A group takes 32 rows, a lane each, by ticket. Its warps take the 32 x 32
// blocks to the left of the diagonal in turn: each loads its block, then waits
// for the part of x to multiply it by. Warp 0 then substitutes, and sends its
// part of x. `packets` is the ticket, then a packet for each row. It starts as zeros,
// and the last group leaves it so.

#define WARPS (GROUP / 32)

// Plain substitution in the diagonal block, for the lanes whose x is not finite.
__attribute__((noinline)) real substitute(const __global real* row, long stride, int before,
                                            real rest, real pivot, real x) {
#pragma unroll 1
  for (int c = 0; c < 32; ++c) {
    if (LANE == c && !is_finite(x)) x = rest / pivot;
    const real earlier = from_lane(x, c);
    if (c < before) rest = fma(-row[c * stride], earlier, rest);
  }
  return x;
}

KERNEL NAME(__global real* x_buffer, layout x_layout,
            __global real* b_buffer, layout b_layout,
            __global real* t_buffer, layout t_layout, int backward,
            int unit, __global packet* packets) {
  __local real sums[WARPS][32], known[WARPS][32], scaled[32][32];
  __local int ticket;
  matrix X = view(x_buffer, x_layout), B = view(b_buffer, b_layout);
  matrix T = view(t_buffer, t_layout);
  if (backward) {
    X = reverse_rows(X);
    B = reverse_rows(B);
    T = reverse_rows(reverse_columns(T));
  }
  if (ITEM == 0) ticket = atomic_inc((__global int*)packets);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int top = 32 * ticket, i = min(top + LANE, T.rows - 1);
  __global packet* solved = packets + 1;

  // Dividing the diagonal block's rows by their pivots now leaves one
  // multiply-add a column on the critical path. A quotient that underflows becomes
  // NaN, which like any overflow sends the block to plain substitution.
  const real pivot = triangle_entry(T, i, i, unit), r = 1 / pivot;
  for (int c = WARP; c < 32; c += WARPS) {
    const real t = top + c < i ? *at(T, i, top + c) : 0, q = t / pivot;
    scaled[c][LANE] = fabs(q) < SMALLEST_NORMAL && fabs(q) < fabs(t) ? NAN : q;
  }

  real sum[4] = {WARP == 0 ? -*at(B, i, 0) : 0, 0, 0, 0}, row[32];
  for (int left = 32 * WARP; left < top; left += GROUP) {
#pragma unroll
    for (int c = 0; c < 32; ++c) row[c] = *at(T, i, left + c);
    known[WARP][LANE] = receive(solved + left + LANE, 1);
    sync_warp();
#pragma unroll
    for (int c = 0; c < 32; ++c)
      sum[c % 4] = fma(row[c], known[WARP][c], sum[c % 4]);
    sync_warp();
  }
  sums[WARP][LANE] = (sum[0] + sum[1]) + (sum[2] + sum[3]);
  barrier(CLK_LOCAL_MEM_FENCE);
  const bool is_last = ticket == get_num_groups(0) - 1;
  if (WARP > 0) {
    // Once the last group has all packets, so has every other.
    for (int e = ITEM - 32; is_last && e <= top; e += GROUP - 32) packets[e] = 0;
    return;
  }

  real rest = 0;
#pragma unroll
  for (int w = 0; w < WARPS; ++w) rest -= sums[w][LANE];
  real x = quotient(rest, pivot, r);
#pragma unroll
  for (int c = 0; c < 31; ++c) {
    const real earlier = from_lane(x, c);
    if (LANE > c) x = fma(-scaled[c][LANE], earlier, x);
  }
  // Receivers pass over the flag 2. An entry that is finite came from finite ones.
  const bool is_right = is_finite(x);
  if (!is_last) send(solved + i, x, is_right ? 1 : 2);
  if (first_lane(!is_right) < 32) {
    x = substitute(at(T, i, top), T.col_stride, i - top, rest, pivot, x);
    if (!is_last && !is_right) send(solved + i, x, 1);
  }
  if (top + LANE < T.rows) *at(X, i, 0) = x;
}
)====="
