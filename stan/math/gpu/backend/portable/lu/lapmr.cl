R"=====(
// Row i of A becomes row sources[i], and so does row i of the indices in P. Below the first
// `width` rows, only those change that go to the top.
//
// A group takes a column, and reads all that moves in it, at most MOVES entries, before it writes.

HELPER int target_of(int move, __global const int* sources, int width) {
  if (move < width) return move;
  return sources[move - width] < width ? -1 : sources[move - width];
}

KERNEL lapmr(__global real* a_buffer, layout a_layout, __global int* indices, layout P,
             __global const int* sources, int width) {
  __local union {
    real entry;
    int index;
  } held[MOVES];
  const matrix A = view(a_buffer, a_layout);
  const int j = get_group_id(0), c = j - A.cols;
  const int moves = P.rows > width ? 2 * width : width;
  for (int move = ITEM; move < moves; move += GROUP) {
    const int target = target_of(move, sources, width);
    if (target >= 0 && c < 0) held[move].entry = *at(A, sources[target], j);
    if (target >= 0 && c >= 0) held[move].index = indices[offset_of(P, sources[target], c)];
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  for (int move = ITEM; move < moves; move += GROUP) {
    const int target = target_of(move, sources, width);
    if (target >= 0 && c < 0) *at(A, target, j) = held[move].entry;
    if (target >= 0 && c >= 0) indices[offset_of(P, target, c)] = held[move].index;
  }
}
)====="
