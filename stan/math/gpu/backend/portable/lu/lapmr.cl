R"=====(
// Row i of A becomes row sources[i], in all columns but the `width` from `first`, and so does
// row i of the permutation. Below the first `width` rows, only those change that go to the top.
//
// A group takes a column, and reads all that moves in it, at most MOVES entries, before it writes.

HELPER int target_of(int move, __global const int* sources, int width) {
  if (move < width) return move;
  return sources[move - width] < width ? -1 : sources[move - width];
}

KERNEL lapmr(__global real* a_buffer, layout a_layout, __global const int* sources,
             __global int* permutation, layout P, int first, int width) {
  __local union {
    real entry;
    int index;
  } held[MOVES];
  const matrix A = view(a_buffer, a_layout);
  const int j = get_group_id(0) + (get_group_id(0) < first ? 0 : width);
  const int moves = A.rows > width ? 2 * width : width;
  for (int move = ITEM; move < moves; move += GROUP) {
    const int target = target_of(move, sources, width);
    if (target >= 0 && j < A.cols) held[move].entry = *at(A, sources[target], j);
    if (target >= 0 && j == A.cols) held[move].index = permutation[offset_of(P, sources[target], 0)];
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  for (int move = ITEM; move < moves; move += GROUP) {
    const int target = target_of(move, sources, width);
    if (target >= 0 && j < A.cols) *at(A, target, j) = held[move].entry;
    if (target >= 0 && j == A.cols) permutation[offset_of(P, target, 0)] = held[move].index;
  }
}
)====="
