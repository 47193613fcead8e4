R"=====(
// Copies the lower triangle of A to L, with zeros above it, and measures A on
// the way: its largest entry and, if `compare`, its largest asymmetry.
// L may have no rows, which leaves only the measuring.
//
// A group takes a TILE x TILE tile. Its items stand 8 deep, so that both the
// tile and its mirror image are read in whole memory sectors.

#define TILE 32
#define LANES (GROUP < 8 ? GROUP : 8)
#define BATCH (GROUP == 1 ? 1 : 4)  // loads in flight; a CPU makes vectors instead

// The leading 32 bits of |x|. They order as |x| does, with NaN on top.
HELPER uint magnitude(real x) {
#if REAL_BYTES == 8
  return (uint)(as_ulong(x) >> 32) & 0x7fffffff;
#else
  return as_uint(x) & 0x7fffffff;
#endif
}

// A whole tile off the diagonal of a full matrix needs no checks.
typedef enum { ragged, below, above } tile_kind;

// Gives the largest entry that the item met, and whether any differs from its mirror.
HELPER uint2 copy_tile(matrix L, matrix A, int top, int left, bool compare,
                       tile_kind kind) {
  uint largest = 0;
  bool differs = false;
  for (int j = left + ITEM / LANES; j < left + TILE; j += GROUP / LANES) {
    for (int first = top + ITEM % LANES; first < top + TILE;
         first += BATCH * LANES) {
      real entry[BATCH], mirror[BATCH];
#pragma unroll
      for (int p = 0; p < BATCH; ++p) {
        const int i = first + p * LANES;
        if (kind != ragged) {
          entry[p] = kind == below ? *at(A, i, j) : 0;
          mirror[p] = kind == below ? *at(A, j, i) : 0;
        } else {
          entry[p] = i >= j ? get(A, i, j) : 0;
          mirror[p] = i >= j && compare ? get(A, j, i) : 0;
        }
      }
#pragma unroll
      for (int p = 0; p < BATCH; ++p) {
        if (kind != ragged) {
          *at(L, first + p * LANES, j) = entry[p];
        } else {
          put(L, first + p * LANES, j, entry[p]);
        }
        largest = max(largest, max(magnitude(entry[p]), magnitude(mirror[p])));
        differs |= compare && entry[p] != mirror[p];
      }
    }
  }
  return (uint2)(largest, differs);
}

// The largest asymmetry among the same entries.
HELPER uint measure_tile(matrix A, int top, int left) {
  uint largest = 0;
  for (int j = left + ITEM / LANES; j < left + TILE; j += GROUP / LANES) {
    for (int i = top + ITEM % LANES; i < top + TILE; i += LANES)
      largest = max(largest, magnitude(asymmetry(A, i, j, get(A, i, j), get(A, j, i))));
  }
  return largest;
}

KERNEL copy_symmetric(__global real* l_buffer, layout l_layout,
                      __global real* a_buffer, layout a_layout, int compare,
                      __global status* word) {
  __local uint group_largest, group_asymmetry;
  const matrix L = dense(view(l_buffer, l_layout), false);
  const matrix A = view(a_buffer, a_layout);
  const int tiles = ceil_div(A.rows, TILE), id = get_group_id(0);
  const int top = modulo(id, tiles) * TILE, left = id / tiles * TILE;
  if (ITEM == 0) group_largest = group_asymmetry = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const bool plain = compare && top != left && max(top, left) + TILE <= L.rows &&
                     band_covers(A, A.rows, A.cols);
  const uint2 found = !plain       ? copy_tile(L, A, top, left, compare, ragged)
                      : top > left ? copy_tile(L, A, top, left, true, below)
                                   : copy_tile(L, A, top, left, true, above);
  const uint largest = found.x, gap = found.y ? measure_tile(A, top, left) : 0;
  if (largest > 0) atomic_max(&group_largest, largest);
  if (gap > 0) atomic_max(&group_asymmetry, gap);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ITEM == 0) {
    if (group_largest > 0) atomic_max(&word->largest, group_largest);
    if (group_asymmetry > 0) atomic_max(&word->asymmetry, group_asymmetry);
  }
}
)====="
