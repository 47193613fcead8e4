R"=====(
// LU with partial pivoting of a tall panel of up to 32 columns, in one launch. It exchanges
// the rows of the panel and of the permutation. For getrf_finish.cl, row c of `moves` gets
// where the panel's row c came from, and where the row that was there went.
//
// Each item keeps a row in registers, rotated so that the current column comes first.
// For each column, every group sends its best row to all the others. So all groups must be
// resident at once, which cooperative_launch.hpp sees to. If BATCHED, each group has an item
// of a batch to itself instead, and a failed pivot is not reported.

#define WARPS (GROUP / 32)
#define SHARE (32 / WARPS)  // of 32 candidates, those whose rows a warp receives
#define PLACE 32            // a candidate is a row, its place in the panel, and its key
#define KEY 33
#define CANDIDATE 36

typedef real candidate[CANDIDATE];

// It orders the rows by size, and is 0 for one that is no candidate.
HELPER bits key_of(real entry, bool is_candidate) {
  return is_candidate ? (as_bits(entry) << 1 >> 1) + 1 : 0;
}

// The first lane with the largest key. Its leading half most often decides.
HELPER int best_lane(bits key) {
  const uint high = key >> (8 * REAL_BYTES - 32);
  const bool in_front = high == warp_max(high);
  const uint lanes = ballot(in_front);
  if (REAL_BYTES == 4 || (lanes & (lanes - 1)) == 0) return lowest_bit(lanes);
  const uint low = in_front ? (uint)key : 0, best_low = warp_max(low);
  return first_lane(in_front && low == best_low);
}

// Whether the warp's key is the first of the group's largest.
HELPER bool is_best_warp(const __local bits* keys) {
  const int other = LANE % WARPS;
  const bits own = keys[WARP], rival = keys[other];
  return ballot(rival > own || (rival == own && other < WARP)) == 0;
}

// Receives the candidates of up to 32 groups into `all`, and gives the best one's number.
HELPER int receive_all(__local candidate* all, const __global packet* slots, int groups, uint flag) {
  const __global packet* from[SHARE + 2];
  bool is_wanted[SHARE + 2];
  real values[SHARE + 2];
#pragma unroll
  for (int e = 0; e < SHARE + 2; ++e) {
    const int g = e < SHARE ? WARP + e * WARPS : LANE;
    from[e] = slots + g * CANDIDATE + (e < SHARE ? LANE : PLACE + e - SHARE);
    is_wanted[e] = g < groups && (e != SHARE || WARP == 0);
  }
  RECEIVE_EACH(values, from, is_wanted, SHARE + 2, flag);
#pragma unroll
  for (int e = 0; e < SHARE; ++e) {
    if (is_wanted[e]) all[WARP + e * WARPS][LANE] = values[e];
  }
  if (WARP == 0) all[LANE][PLACE] = values[SHARE];
  return best_lane(as_bits(values[SHARE + 1]));
}

// Of any number of groups, it receives the keys first, and then the best candidate alone.
HELPER void receive_best(__local real* best, const __global packet* slots, int groups, uint flag) {
  bits key = 0;
  int group = 0;
  for (int g = LANE; g < groups; g += 32) {
    const bits rival = as_bits(receive(slots + g * CANDIDATE + KEY, flag));
    if (rival > key) key = rival, group = g;
  }
  slots += int_from_lane(group, best_lane(key)) * CANDIDATE;
  const packet early = poll(slots + PLACE);  // overlaps the two reads
  best[LANE] = receive(slots + LANE, flag);
  best[PLACE] = await_packet(early, slots + PLACE, flag);
}

// Takes the pivot's row u off x, if that `is_below` it, and rotates x. A zero pivot has only
// zeros below it, and they stay.
HELPER void eliminate(real x[32], const __local real* u, bool is_below) {
  const real pivot = u[0];
  const real seed = rough_reciprocal(pivot);
  real l = quotient(x[0], pivot, fma(fma(-pivot, seed, (real)1), seed, seed));
  if (fabs(pivot) < SMALLEST_NORMAL || fabs(pivot) > 1 / (2 * SMALLEST_NORMAL))
    l = pivot == 0 ? 0 : x[0] / pivot;
  const real factor = is_below ? -l : 0, finished = is_below ? l : x[0];
#pragma unroll
  for (int j = 1; j < 32; ++j)
    x[j - 1] = fma(factor, load_run(u + j / RUN * RUN).entry[j % RUN], x[j]);
  x[31] = finished;
}

KERNEL NAME(__global real* a_buffer, layout a_layout, __global int* swaps, layout swaps_layout,
            __global int* permutation, layout p_layout, __global int* moves, int pivots_before,
            __global status* word, __global packet* packets, int first_packet, uint first_flag) {
  __local candidate own __attribute__((aligned(16)));
  __local candidate all[BATCHED ? 1 : 32] __attribute__((aligned(16)));
  __local bits keys[WARPS];
  if (!BATCHED) ANSWER_ANY_ROLL_CALL(packets, first_packet)
  const int item = BATCHED ? get_group_id(0) : 0, group = BATCHED ? 0 : get_group_id(0);
  const int groups = BATCHED ? 1 : get_num_groups(0), i = group * GROUP + ITEM;
  const matrix A = dense(view(a_buffer, batch_item(a_layout, item)), false);
  permutation += offset_of(batch_item(p_layout, item), 0, 0);
  const int source = i < A.rows ? permutation[i] : 0;
  int place = i;     // after the exchanges so far
  int distance = 0;  // of the exchange that made it a pivot's row
  real x[32];
#pragma unroll
  for (int j = 0; j < 32; ++j) x[j] = load_or_zero(at(A, i, j), i < A.rows && j < A.cols);

  bits key = key_of(x[0], i < A.rows);
  bool is_best = LANE == best_lane(key);
#pragma unroll 1
  for (int c = 0; c < A.cols; ++c) {
    if (is_best) keys[WARP] = key;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Two sets of packets take turns, as a group can be one column ahead at most.
    const uint flag = first_flag + c;
    __global packet* slots = packets + first_packet + flag % 2 * groups * CANDIDATE;
    if (is_best_warp(keys)) {
      if (is_best) {
#pragma unroll
        for (int j = 0; j < 32; ++j) own[j] = x[j];
        own[PLACE] = as_real((bits)place);
        own[KEY] = as_real(key);
      }
      sync_warp();
      const real entry = LANE + c < 32 ? own[LANE] : 0;  // finished columns stay as they are
      __global packet* slot = slots + group * CANDIDATE + LANE;
      if (groups == 1) own[LANE] = entry;
      if (groups > 1) send(slot, entry, flag);
      if (groups > 1 && LANE < 2) send(slot + PLACE, own[PLACE + LANE], flag);
    }
    const __local real* best = groups == 1 ? own : all[0];
    if (groups > 32) {
      if (WARP == 0) receive_best(all[0], slots, groups, flag);
    } else if (groups > 1) {
      best = all[receive_all(all, slots, groups, flag)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int winner = as_bits(best[PLACE]);
    if (place == winner) distance = winner - c;
    place = place == winner ? c : place == c ? winner : place;
    const real pivot = best[0];
    eliminate(x, best, place > c);
    // Here, the search for the next pivot overlaps the elimination.
    key = key_of(x[0], place > c && i < A.rows);
    is_best = LANE == best_lane(key);
    if (!BATCHED && i == 0 && !usable_pivot(fabs(pivot)))
      report_pivot(word, pivots_before + c, pivot);
  }

  if (i >= A.rows) return;
#pragma unroll
  for (int j = 0; j < 32; ++j) store_if(at(A, place, j + A.cols - 32), x[j], j + A.cols >= 32);
  permutation[place] = source;
  moves += 64L * item;
  if (i < A.cols) moves[2 * i + 1] = place;
  if (place < A.cols) {
    moves[2 * place] = i;
    swaps[offset_of(batch_item(swaps_layout, item), place, 0)] = distance;
  }
}
)====="
