R"=====(
// One level of divide and conquer for a symmetric tridiagonal matrix (Cuppen; Gu and
// Eisenstat). The level has 2^depth blocks. Each has the eigenvalues and vectors of its two
// halves, and is diag(d) + rho z z^T in their basis. An item takes one row of the tables.
//
// Row i of T has its diagonal entry and the one to the left. The matrix's norm is at least 1.

// The columns of the table of reals. A block's rows are in the order of the halves'
// eigenvectors, or else sorted by d, or else by slot: first the roots of the secular
// equation, then the deflated eigenvalues.
#define VALUE 0     // by eigenvector; the new eigenvector is the slot's
#define SORTED_D 1
#define SORTED_Z 2
#define COSINE 3    // sorted; of the rotation that deflates it
#define SINE 4
#define POLE 5      // by slot, as are the rest
#define WEIGHT 6
#define ORIGIN 7    // a root is the nearer pole plus an offset
#define OFFSET 8
#define EXACT_Z 9   // for which the computed roots are exact

// The columns of the table of integers; the first three are sorted.
#define SOURCE 0    // its eigenvector
#define SLOT 1
#define FATE 2
#define ROOTS 3     // their number, in a block's first row
#define FAILED 4    // in row 0

#define NEGLIGIBLE 0
#define ROTATED 1
#define KEPT 2

#define ROUNDOFF ldexp((real)1, REAL_BYTES == 8 ? -53 : -24)

#define TABLES \
  __global real *t_buffer, layout t_layout, __global real *reals, __global int *integers, int depth, int first

// The block that has this item's row, with the tables from its first row.
typedef struct {
  __global real* reals;
  __global int* integers;
  int n, start, half_size, size, me;
  real coupling;
} block;

#define R(column, k) b.reals[(column) * (long)b.n + (k)]
#define I(column, k) b.integers[(column) * (long)b.n + (k)]

HELPER block block_of(int row, matrix T, __global real* reals, __global int* integers, int depth) {
  const long n = T.rows, k = (((long)(row + 1) << depth) - 1) / n;
  const int start = k * n >> depth, middle = (2 * k + 1) * n >> (depth + 1), end = (k + 1) * n >> depth;
  const block b = {reals + start, integers + start, n, start, middle - start, end - start, row - start,
                   start < middle && middle < end ? *at(T, middle, 1) : 0};
  return b;
}

#define MY_BLOCK                            \
  const int row = first + get_global_id(0); \
  if (row >= t_layout.rows) return;         \
  const block b = block_of(row, view(t_buffer, t_layout), reals, integers, depth);

// Sorts the halves' eigenvalues together. z is the first half's last row, and the second's first.
KERNEL merge_sort(TABLES, __global real* q_buffer, layout q_layout) {
  MY_BLOCK
  const real mine = R(VALUE, b.me);
  int rank = 0;
#pragma unroll 8
  for (int k = 0; k < b.size; ++k) rank += R(VALUE, k) < mine || (R(VALUE, k) == mine && k < b.me);
  const bool in_first = b.me < b.half_size;
  const real z = *at(view(q_buffer, q_layout), b.start + b.half_size - in_first, row);
  R(SORTED_D, rank) = mine;
  R(SORTED_Z, rank) = (in_first || b.coupling >= 0 ? z : -z) * sqrt((real)0.5f);
  I(SOURCE, rank) = b.me;
}

// Sets aside each eigenvalue whose z is negligible, or becomes so by a rotation with the next.
KERNEL merge_deflate(TABLES) {
  MY_BLOCK
  if (b.me > 0) return;
  const real rho = 2 * fabs(b.coupling);
  const real tolerance = 4 * ROUNDOFF * fmax(fmax(fabs(R(SORTED_D, 0)), fabs(R(SORTED_D, b.size - 1))), 1);
  int roots = 0, spare = b.size, held = -1;
  real held_d = 0, held_z = 0, next_d = R(SORTED_D, 0), next_z = R(SORTED_Z, 0);
  for (int k = 0; k <= b.size; ++k) {
    real d = next_d, z = next_z;
    next_d = R(SORTED_D, min(k + 1, b.size - 1));
    next_z = R(SORTED_Z, min(k + 1, b.size - 1));
    if (k < b.size && rho * fabs(z) <= tolerance) {
      I(FATE, k) = NEGLIGIBLE;
      I(SLOT, k) = --spare;
      R(VALUE, spare) = d;
      continue;
    }
    const real squares = z * z + held_z * held_z;
    if (held >= 0 && k < b.size && fabs((d - held_d) * z * held_z) <= tolerance * squares) {
      const real length = sqrt(squares), c = z / length, s = held_z / length;
      const real moved = s * s * (d - held_d);
      R(COSINE, held) = c;
      R(SINE, held) = s;
      I(FATE, held) = ROTATED;
      I(SLOT, held) = --spare;
      R(VALUE, spare) = held_d + moved;
      d -= moved;
      z = length;
    } else if (held >= 0) {
      I(FATE, held) = KEPT;
      I(SLOT, held) = roots;
      R(POLE, roots) = held_d;
      R(WEIGHT, roots++) = held_z;
    }
    held = k;
    held_d = d;
    held_z = z;
  }
  I(ROOTS, 0) = roots;
}

// The root of 1 / rho + sum z^2 / (pole - x) above this slot's pole. Each step solves a model
// with the two nearest poles that matches in value and slope, or else bisects.
// A whole group takes one row.
KERNEL merge_roots(TABLES) {
  __local real partial[4 * GROUP];
  const block b = block_of(first / GROUP + get_group_id(0), view(t_buffer, t_layout), reals, integers, depth);
  const int roots = I(ROOTS, 0);
  const bool is_root = b.me < roots, is_last = b.me >= roots - 1;
  const real rho = 2 * fabs(b.coupling), next_pole = is_last ? 0 : R(POLE, b.me + 1);
  real origin = is_root ? R(POLE, b.me) : 0, gap = is_last ? 2 * rho : next_pole - origin;
  real offset = gap / 2, low = 0, high = gap;
  bool converged = !is_root;
  for (int turn = 0; turn < 400 && !converged; ++turn) {
    real sums[4] = {0, 0, 0, 0};
    for (int k = ITEM; k < roots; k += GROUP) {
      const real z = R(WEIGHT, k), ratio = z / ((R(POLE, k) - origin) - offset);
      sums[0] += k <= b.me ? z * ratio : 0;
      sums[1] += k <= b.me ? 0 : z * ratio;
      sums[2] += k <= b.me ? ratio * ratio : 0;
      sums[3] += k <= b.me ? 0 : ratio * ratio;
    }
    group_sums(sums, 4, partial);
    const real below = partial[0], above = partial[GROUP];
    const real below_slope = partial[2 * GROUP], above_slope = partial[3 * GROUP];
    const real f = 1 / rho + below + above;
    if (turn == 0 && f < 0 && !is_last) {
      origin = next_pole;
      low = gap = -gap;
      offset = -offset;
      high = 0;
    }
    low = f < 0 ? offset : low;
    high = f < 0 ? high : offset;

    // The model is c - near / x + far / (gap - x).
    const real near_slope = gap > 0 ? below_slope : above_slope, far_slope = gap > 0 ? above_slope : below_slope;
    const real near = offset * offset * near_slope, far = (gap - offset) * (gap - offset) * far_slope;
    const real c = f + offset * near_slope - (gap - offset) * far_slope, linear = c * gap + near + far;
    const real root = sqrt(fabs(linear * linear - 4 * c * near * gap));
    real better = is_last ? near / c : linear > 0 ? 2 * near * gap / (linear + root) : (linear - root) / (2 * c);
    converged = fabs(f) <= 2 * ROUNDOFF * (1 / rho - below + above) ||
                fmin(fabs(better - offset), high - low) <= 4 * ROUNDOFF * fabs(offset);
    offset = converged ? offset : better > low && better < high ? better : (low + high) / 2;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (ITEM > 0 || !is_root) return;
  if (!converged) integers[FAILED * (long)b.n] = 1;
  R(ORIGIN, b.me) = origin;
  R(OFFSET, b.me) = offset;
  R(VALUE, b.me) = origin + offset;
}

// Loewner's formula, to a common factor. It makes the eigenvectors orthogonal.
KERNEL merge_weights(TABLES) {
  MY_BLOCK
  const int roots = I(ROOTS, 0);
  if (b.me >= roots) return;
  const real pole = R(POLE, b.me);
  real product = 1;
#pragma unroll 4
  for (int k = 0; k < roots; ++k)
    product *= ((R(ORIGIN, k) - pole) + R(OFFSET, k)) / (k == b.me ? 1 : R(POLE, k) - pole);
  R(EXACT_Z, b.me) = copysign(sqrt(fabs(product)), R(WEIGHT, b.me));
}

// Row `slot` of U is that eigenvector in the halves' basis, with the rotations undone.
KERNEL merge_vectors(TABLES, __global real* u_buffer, layout u_layout) {
  MY_BLOCK
  const matrix U = corner(view(u_buffer, u_layout), row, b.start);
  const int roots = I(ROOTS, 0);
  const bool is_root = b.me < roots;
  const real origin = is_root ? R(ORIGIN, b.me) : 0, offset = is_root ? R(OFFSET, b.me) : 0;
  real squares = 0;
#pragma unroll 4
  for (int k = 0; k < (is_root ? roots : 0); ++k) {
    const real entry = R(EXACT_Z, k) / ((R(POLE, k) - origin) - offset);
    squares += entry * entry;
  }
  const real scale = is_root ? 1 / sqrt(squares) : 0;

  int held = -1;
  real carried = 0;
  for (int k = b.size - 1; k >= 0; --k) {
    const int slot = I(SLOT, k), fate = I(FATE, k), source = I(SOURCE, k);
    real entry = slot == b.me;
    if (fate == NEGLIGIBLE) {
      *at(U, 0, source) = entry;
      continue;
    }
    if (fate == ROTATED) {
      const real c = R(COSINE, k), s = R(SINE, k), own = entry;
      entry = c * own + s * carried;
      carried = c * carried - s * own;
    } else if (is_root) {
      entry = scale * R(EXACT_Z, slot) / ((R(POLE, slot) - origin) - offset);
    }
    if (held >= 0) *at(U, 0, held) = carried;
    held = source;
    carried = entry;
  }
  if (held >= 0) *at(U, 0, held) = carried;
}

// C = Q U^T in every block, for blocks too small for gemm. Items go down the rows, and
// then across the block.
KERNEL merge_product(TABLES, __global real* q_buffer, layout q_layout, __global real* u_buffer,
                     layout u_layout, __global real* c_buffer, layout c_layout) {
  const long id = first + get_global_id(0);
  const int j = id / t_layout.rows, row = id - (long)j * t_layout.rows;
  const block b = block_of(row, view(t_buffer, t_layout), reals, integers, depth);
  if (j >= b.size) return;
  const matrix Q = view(q_buffer, q_layout), U = view(u_buffer, u_layout);
  const int from = b.me < b.half_size ? 0 : b.half_size, to = b.me < b.half_size ? b.half_size : b.size;
  real sum = 0;
#pragma unroll 4
  for (int k = b.start + from; k < b.start + to; ++k) sum += *at(Q, row, k) * *at(U, b.start + j, k);
  *at(view(c_buffer, c_layout), row, b.start + j) = sum;
}
)====="
