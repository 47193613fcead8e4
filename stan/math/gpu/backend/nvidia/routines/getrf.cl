R"=====(
// LU with partial pivoting of a tall panel of up to 32 columns, in one launch.
// Row c is to be exchanged with row c + swaps[c]; the rows are left in place,
// for laswp to move.
//
// Each item keeps one row in registers, shifted so that the current column comes
// first. For each column, every warp puts its best row to the group, and every
// group sends its best to all the others. So all groups must be resident at
// once, which cooperative_launch.hpp sees to.

#define WARPS (GROUP / 32)
#define PLACE 32  // a candidate is a row, then its place in the panel
#define CANDIDATE 34

// Orders candidates by size; 0 stands for no candidate.
HELPER bits pivot_key(real entry, real place) {
  return place < 0 ? 0 : as_bits(fabs(entry)) + 1;
}

HELPER int best_lane(bits key) {
  if (REAL_BYTES == 4) return first_lane(key == warp_max(key));
  const uint high = (ulong)key >> 32;
  const bool in_front = high == warp_max(high);
  const uint low = in_front ? (uint)key : 0;
  const uint best_low = warp_max(low);
  return first_lane(in_front && low == best_low);
}

// Warp 0 sends the group's candidate, and copies the best of all groups' to `best`.
// Two sets of packets take turns, as a group can be one column ahead at most.
HELPER void choose_among_groups(__local real* best,
                                const __local real* candidate,
                                __global packet* packets, uint flag) {
  const int groups = get_num_groups(0);
  __global packet* slots = packets + flag % 2 * groups * CANDIDATE;
  __global packet* own = slots + get_group_id(0) * CANDIDATE;
  send(own + LANE, candidate[LANE], flag);
  if (LANE < 2) {
    send(own + PLACE + LANE,
         LANE ? as_real(pivot_key(candidate[0], candidate[PLACE])) : candidate[PLACE], flag);
  }
  bits key = 0;
  int group = 0;
  for (int g = LANE; g < groups; g += 32) {
    const bits rival = as_bits(receive(slots + g * CANDIDATE + PLACE + 1, flag));
    group = rival > key ? g : group;
    key = max(key, rival);
  }
  const __global packet* winner =
      slots + int_from_lane(group, best_lane(key)) * CANDIDATE;
  const packet early = poll(winner + PLACE);  // overlaps the two reads
  best[LANE] = receive(winner + LANE, flag);
  best[PLACE] = await_packet(early, winner + PLACE, flag);
}

KERNEL NAME(__global real* a_buffer, layout a_layout,
            __global int* swaps, layout swaps_layout,
            int pivots_before, __global status* word,
            __global packet* packets, int first_packet,
            uint first_flag) {
  __local real candidates[2][WARPS + 1][CANDIDATE] __attribute__((aligned(16)));
  const matrix A = dense(view(a_buffer, a_layout), false);
  const int i = get_global_id(0);
  int place = i < A.rows ? i : -1;  // after the swaps so far; -1 once used
  real x[32];
#pragma unroll
  for (int j = 0; j < 32; ++j) x[j] = get(A, i, j);

#pragma unroll 1
  for (int c = 0; c < A.cols; ++c) {
    __local real(*candidate)[CANDIDATE] = candidates[c % 2];
    if (LANE == best_lane(pivot_key(x[0], place))) {
#pragma unroll
      for (int j = 0; j < 32; ++j) candidate[WARP][j] = x[j];
      candidate[WARP][PLACE] = place;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const __local real* rival = candidate[LANE % WARPS];
    const __local real* best = candidate[best_lane(pivot_key(rival[0], rival[PLACE]))];
    if (get_num_groups(0) > 1) {
      if (WARP == 0)
        choose_among_groups(candidate[WARPS], best, packets + first_packet, first_flag + c);
      barrier(CLK_LOCAL_MEM_FENCE);
      best = candidate[WARPS];
    }

    const real pivot = best[0];
    const int winner = (int)best[PLACE];
    // The warp that owns the pivot row writes it out, a lane for each column.
    const int owner = first_lane(place == winner);
    if (owner < 32) put(A, i - LANE + owner, c + LANE, best[LANE]);
    if (place == winner) {
      swaps[offset_of(swaps_layout, c, 0)] = winner - c;
      if (!usable_pivot(fabs(pivot)))
        report_pivot(word, pivots_before + c, pivot);
    }
    place = place == winner ? -1 : place == c ? winner : place;

    // A zero pivot has only zeros below it, and they stay.
    const real l = x[0] / (pivot == 0 ? 1 : pivot);
    if (place >= 0) *at(A, i, c) = l;
#pragma unroll
    for (int j = 1; j < 32; ++j) x[j - 1] = fma(-l, best[j], x[j]);
  }
}
)====="
