R"=====(
// C = A B^T in double, from products of bytes (Ozaki, Uchino and Imamura, 2025).
//
//   1. balance.cl   Column k of A is scaled by a power of two, and B's by its inverse.
//   2. units.cl     Each row gets a unit, a power of two in which its norm is at most 2^54.5.
//   3. residues.cl  Entries are rounded to whole units, and reduced by each modulus.
//   4. product.cl   The tensor cores multiply the residues, exactly, for each modulus.
//   5. rebuild.cl   The Chinese remainder theorem gives the product of the integers.
//
// The product P of the moduli is 2^110.16, so no entry of step 5 reaches 0.45 P. The rounding in
// step 3 leaves C(i, j) within about 2^-54 times the norms of the two rows. That is as good as
// fp64 where the rows' large entries meet, which the guard checks before step 3: it multiplies
// lower bounds on their magnitudes, and leaves a tile to fp64 unless each sum reaches 2^104 square
// units. The workspace's first word tells whether any tile has passed.

#define MODULI 14
#define SQUARED_NORM_BITS 109

// W is 1 modulo this modulus, and 0 modulo the others.
typedef struct {
  uint modulus;
  ulong high;     // W / 2^48
  uint low;       // the 16 bits of W below those
  uint fraction;  // W / P, to 20 bits
} weight;

__constant weight weights[MODULI] = {
    {256, 0x0a57cdd91dc03da6, 0xcc26, 0x25000}, {255, 0x3c0e61efbe69515b, 0x4421, 0xd6d6d},
    {253, 0x33c32ee81407a8c4, 0x9274, 0xb92b8}, {251, 0x0446d136bce2aff1, 0x9c1c, 0x0f4c8},
    {247, 0x32b3b743daa4d359, 0x8a93, 0xb5606}, {241, 0x3a7f38e00b2a8099, 0x4803, 0xd142f},
    {239, 0x1c71fc396104f9cd, 0x4608, 0x65c1e}, {233, 0x2dc353de92a8f5ef, 0x92ca, 0xa3b55},
    {229, 0x419ff258b82c4f7c, 0x9d74, 0xeac28}, {227, 0x303bcd5da0984d8f, 0xc60d, 0xac8bd},
    {223, 0x421b5ab66f289a05, 0xc78e, 0xec7c0}, {217, 0x2cd99f5e87f590de, 0xd2a3, 0xa0714},
    {211, 0x3a55ca9cace9a67b, 0x8783, 0xd0aeb}, {199, 0x33108574cdfd80e7, 0x99d2, 0xb6ac6}};
#define P_HIGH 0x478ff11c7ad13bdcUL
#define P_LOW 0x0108

// Doubles are taken apart with integer instructions, since fp64 is what these cards lack.
// Exponents are biased as in memory. Zero has one far below all others, and infinity and NaN one
// far above, and so then has the unit of their row.
#define EXTREME (1 << 20)

HELPER ulong bits_of(matrix A, int i, int j) { return as_ulong(get(A, i, j)); }
HELPER int exponent_field(ulong bits) { return (int)(bits >> 52) & 2047; }

HELPER int exponent_of(ulong bits) {
  const int field = exponent_field(bits);
  return bits << 1 == 0 ? -EXTREME : field == 2047 ? EXTREME : max(field, 1);
}

HELPER bool is_of_zeros(int unit) { return unit < -EXTREME / 2; }
HELPER bool is_not_finite(int unit) { return unit > EXTREME / 2; }

// The power of two that scales column j of A (side 1) or of B (side -1). Side 0 has none.
HELPER int balance_of(const __global int2* largest, int side, int j) {
  if (side == 0) return 0;
  const int2 both = largest[j];
  return side * ((both.y - both.x) >> 1);
}

// To scan a matrix in either storage order, a group takes SCAN rows, with SCAN items for each.
#define SCAN 16
#define SCAN_RUN 8  // loads that an item keeps in flight

// This item's row, and its first column.
HELPER int2 scan_place(matrix A) {
  const int2 place = (int2)(ITEM % SCAN, ITEM / SCAN);
  return A.row_stride == 1 ? place : place.yx;
}

// The planes of an operand, from one of its rows on; the twin of nvidia::planes. There is one of
// residues for each modulus, or one of magnitudes. A plane is a sequence of slabs of DEPTH columns.
// A slab is made of blocks of 8 rows and 16 columns, which is how the tensor cores read it, so the
// part that a tile needs is one run of bytes.
typedef struct {
  long offset;
  int rows, slabs;  // with their padding
} planes;

HELPER long slab_offset(planes p, int plane, int slab) {
  return p.offset + ((long)plane * p.slabs + slab) * p.rows * DEPTH;
}

HELPER int place_in_slab(int i, int j) {
  return i / 8 * 8 * DEPTH + j / 16 * 128 + i % 8 * 16 + j % 16;
}

// The residues of C lie as the tensor cores leave them, in fragments of 16 rows and 8 columns.
// Lane 4g + t has a word with (g, 2t), (g, 2t + 1), (g + 8, 2t) and (g + 8, 2t + 1).
HELPER int fragment_rows(layout C) { return ceil_div(C.rows, TILE_M) * (TILE_M / 16); }

HELPER long plane_words(layout C) {
  return 32L * fragment_rows(C) * ceil_div(C.cols, TILE_N) * (TILE_N / 8);
}

// The part of a view below and to the right of entry (i, j), for its band alone.
HELPER matrix shape_from(layout l, int i, int j) {
  const matrix part = {0, 0, 0, l.rows - i, l.cols - j, l.low + i - j, l.high + i - j};
  return part;
}
)====="
