R"=====(
// LU with partial pivoting of a tall panel of up to 32 columns, in one launch. It exchanges
// the rows of the panel and of the permutation. For getrf_finish.cl, row c of `moves` gets
// where the panel's row c came from, and where the row that was there went.
//
// Each item keeps one row in registers, rotated so that the current column comes
// first. For each column, every warp puts its best row to the group, and every
// group sends its best to all the others. So all groups must be resident at
// once, which cooperative_launch.hpp sees to. If BATCHED, each group has an item of a
// batch to itself instead, and a failed pivot is not reported.

#define WARPS (GROUP / 32)
#define PLACE 32  // a candidate is a row, then its place in the panel
#define CANDIDATE 34
#define AT_ONCE (GROUP > 256 ? 2 : 4)  // the candidates that a warp waits for

typedef real candidate[CANDIDATE];

// Orders candidates by size; 0 stands for no candidate.
HELPER bits pivot_key(real entry, bool is_free) { return is_free ? as_bits(fabs(entry)) + 1 : 0; }

HELPER int best_lane(bits key) {
  if (REAL_BYTES == 4) return first_lane(key == warp_max(key));
  const uint high = (ulong)key >> 32;
  const bool in_front = high == warp_max(high);
  const uint low = in_front ? (uint)key : 0;
  const uint best_low = warp_max(low);
  return first_lane(in_front && low == best_low);
}

HELPER const __local real* best_of_warps(const __local candidate* all) {
  barrier(CLK_LOCAL_MEM_FENCE);
  const __local real* rival = all[LANE % WARPS];
  return all[best_lane(pivot_key(rival[0], rival[PLACE] >= 0))];
}

// Sends the group's candidate. Each warp copies the best of its share of all groups' to `best`.
// Two sets of packets take turns, as a group can be one column ahead at most.
HELPER void exchange(__local real* best, const __local real* own, __global packet* packets,
                     uint flag) {
  const int groups = get_num_groups(0), share = ceil_div(groups, WARPS);
  const int end = min((int)(WARP + 1) * share, groups);
  __global packet* slots = packets + flag % 2 * groups * CANDIDATE;
  if (ITEM <= PLACE) send(slots + get_group_id(0) * CANDIDATE + ITEM, own[ITEM], flag);
  bits key = 0;
  real entry = 0, place = -1;
  for (int first = WARP * share; first < end; first += AT_ONCE) {
    real entries[AT_ONCE], places[AT_ONCE];
    for (bool complete = false; !complete;) {
      complete = true;
#pragma unroll
      for (int g = 0; g < AT_ONCE; ++g) {
        const __global packet* slot = slots + min(first + g, end - 1) * CANDIDATE;
        const packet e = poll(slot + LANE), p = poll(slot + PLACE);
        complete &= has_flag(e, flag) & has_flag(p, flag);
        entries[g] = value_of(e);
        places[g] = value_of(p);
      }
    }
#pragma unroll
    for (int g = 0; g < AT_ONCE; ++g) {
      const bits rival = pivot_key(from_lane(entries[g], 0), places[g] >= 0);
      if (rival > key) key = rival, entry = entries[g], place = places[g];
    }
  }
  best[LANE] = entry;
  if (LANE == 0) best[PLACE] = place;
}

KERNEL NAME(__global real* a_buffer, layout a_layout, __global int* swaps, layout swaps_layout,
            __global int* permutation, layout p_layout, __global int2* moves, int pivots_before,
            __global status* word, __global packet* packets, int first_packet, uint first_flag) {
  __local candidate candidates[3][WARPS] __attribute__((aligned(16)));
  const int item = BATCHED ? get_group_id(0) : 0, i = BATCHED ? ITEM : get_global_id(0);
  const matrix A = dense(view(a_buffer, batch_item(a_layout, item)), false);
  permutation += offset_of(batch_item(p_layout, item), 0, 0);
  const int source = i < A.rows ? permutation[i] : 0;
  int place = i, distance = 0;  // after the exchanges so far; and of that which took this row
  real x[32];
#pragma unroll
  for (int j = 0; j < 32; ++j) x[j] = get(A, i, j);

#pragma unroll 1
  for (int c = 0; c < A.cols; ++c) {
    __local real* own = candidates[c % 2][WARP];
    const bool was_free = c <= place && place < A.rows;
    if (LANE == best_lane(pivot_key(x[0], was_free))) {
#pragma unroll
      for (int j = 0; j < 32; ++j) own[j] = x[j];
      own[PLACE] = was_free ? place : -1;
    }
    sync_warp();
    if (LANE + c >= 32) own[LANE] = 0;  // so that the finished columns stay as they are
    const __local real* best = best_of_warps(candidates[c % 2]);
    if (!BATCHED && get_num_groups(0) > 1) {
      exchange(candidates[2][WARP], best, packets + first_packet, first_flag + c);
      best = best_of_warps(candidates[2]);
    }

    const real pivot = best[0];
    const int winner = (int)best[PLACE];
    if (place == winner) {
      distance = winner - c;
      if (!BATCHED && !usable_pivot(fabs(pivot))) report_pivot(word, pivots_before + c, pivot);
    }
    place = place == winner ? c : place == c ? winner : place;

    // A zero pivot has only zeros below it, and they stay.
    const real l = (place > c ? x[0] : 0) / (pivot == 0 ? 1 : pivot), last = place > c ? l : x[0];
#pragma unroll
    for (int j = 1; j < 32; ++j) x[j - 1] = fma(place > c ? -l : 0, best[j], x[j]);
    x[31] = last;
  }

  if (i >= A.rows) return;
#pragma unroll
  for (int j = 0; j < 32; ++j) store_if(at(A, place, j + A.cols - 32), x[j], j + A.cols >= 32);
  permutation[place] = source;
  __global int* own_moves = (__global int*)(moves + 32L * item);
  if (i < A.cols) own_moves[2 * i + 1] = place;
  if (place < A.cols) {
    own_moves[2 * place] = i;
    swaps[offset_of(batch_item(swaps_layout, item), place, 0)] = distance;
  }
}
)====="
