R"=====(
// A warp's 16 x 16 blocks of A B^T in registers, from matrices in local memory.
//
// Lane 4g + t has a share in two rows of A and of the sums: rows g and g + 8, or
// if they are `paired`, 2g and 2g + 1. An A stored by columns is paired, which
// halves its loads. A pitch of 4 more than a multiple of 8 keeps loads free of
// bank conflicts.

// A lane's share of the sums: the left 8 columns, then the right, as mma() lays
// them out.
typedef struct {
  double side[2][4];
} block;

HELPER int entry_offset(int i, int k, int pitch, bool by_rows) {
  return by_rows ? i * pitch + k : i + k * pitch;
}

// A fragment is a lane's share of 16 columns: of 16 rows of A, or 8 of B. This is
// the offset of its first entry.
HELPER int fragment_start(int pitch, bool by_rows, bool paired) {
  return entry_offset(LANE / 4 * (paired ? 2 : 1), LANE % 4, pitch, by_rows);
}

HELPER double2 load_column(const __local double* first, int k, int pitch,
                           bool by_rows) {
  return by_rows ? (double2)(first[k], first[k + 8 * pitch])
                 : *(const __local double2*)(first + k * pitch);
}

HELPER double8 load_a(const __local double* first, int pitch, bool by_rows) {
  return (double8)(load_column(first, 0, pitch, by_rows),
                   load_column(first, 4, pitch, by_rows),
                   load_column(first, 8, pitch, by_rows),
                   load_column(first, 12, pitch, by_rows));
}

HELPER double4 load_b(const __local double* first, int pitch, bool by_rows) {
  const int step = entry_offset(0, 4, pitch, by_rows);
  return (double4)(first[0], first[step], first[2 * step], first[3 * step]);
}

// Where the lane's e-th sum lies in a block stored by columns.
HELPER int place_in_block(int e, int pitch, bool paired) {
  const int row = paired ? LANE / 4 * 2 + e / 2 % 2 : LANE / 4 + e / 2 % 2 * 8;
  return row + (LANE % 4 * 2 + e % 2 + e / 4 * 8) * pitch;
}

HELPER block load_block(const __local double* from, int pitch, bool paired,
                        double sign) {
  block sum;
#pragma unroll
  for (int e = 0; e < 8; ++e)
    sum.side[e / 4][e % 4] = sign * from[place_in_block(e, pitch, paired)];
  return sum;
}

HELPER void store_block(__local double* to, int pitch, bool paired,
                        const block* sum, double sign) {
#pragma unroll
  for (int e = 0; e < 8; ++e)
    to[place_in_block(e, pitch, paired)] = sign * sum->side[e / 4][e % 4];
}
)====="
