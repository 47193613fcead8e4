R"=====(
// Exchanges rows c and c + swaps[c] of A, for c = 0, 1, ... below WIDTH, in all
// columns but those from skip_first up to skip_end.
//
// The exchanges move at most 2 WIDTH rows. A group works out where each of them
// comes from, reads them all for its COLUMNS columns, then writes them all.
// The last group does the same for a column of indices, the permutation.

#define MOVES (2 * WIDTH)

KERNEL laswp(__global real* a_buffer, layout a_layout, __global int* swaps,
             layout swaps_layout, __global int* permutation, layout P,
             int skip_first, int skip_end) {
  __local int partner[WIDTH];
  __local int from[MOVES];
  __local int to[MOVES];
  __local real held[MOVES * COLUMNS];
  __local int held_index[MOVES];
  const matrix A = view(a_buffer, a_layout);
  const int left = get_group_id(0) * COLUMNS;
  for (int c = ITEM; c < WIDTH; c += GROUP)
    partner[c] = c + (c < swaps_layout.rows ? swaps[offset_of(swaps_layout, c, 0)] : 0);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int move = ITEM; move < MOVES; move += GROUP) {
    const int target = move < WIDTH ? move : partner[move - WIDTH];
    bool repeated = move >= WIDTH && target < WIDTH;
    int source = target;
#pragma unroll
    for (int c = WIDTH - 1; c >= 0; --c) {
      const int other = partner[c];
      repeated |= c < move - WIDTH && other == target;
      source = source == c ? other : source == other ? c : source;
    }
    to[move] = target;
    from[move] = repeated ? target : source;
    if (left >= A.cols && from[move] != target)
      held_index[move] = permutation[offset_of(P, source, 0)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int e = ITEM; e < MOVES * COLUMNS; e += GROUP) {
    const int move = e % MOVES, j = left + e / MOVES;
    held[e] = from[move] != to[move] ? get(A, from[move], j) : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (int e = ITEM; e < MOVES * COLUMNS; e += GROUP) {
    const int move = e % MOVES, j = left + e / MOVES;
    if (from[move] != to[move] && (j < skip_first || j >= skip_end))
      put(A, to[move], j, held[e]);
    if (left >= A.cols && e < MOVES && from[move] != to[move])
      permutation[offset_of(P, to[move], 0)] = held_index[move];
  }
}
)====="
