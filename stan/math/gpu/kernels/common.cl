R"=====(
// The start of every built-in program. The host defines `real` (double or
// float) and GROUP, the number of work-items in a group. A portable kernel is
// right for any GROUP that is a power of two, 1 included.

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define HELPER static inline __attribute__((always_inline))
#define ITEM ((int)(get_local_id(0) % GROUP))  // tells the compiler its range

// Where a view lies in its buffer; the twin of detail::kernel_layout.
typedef struct {
  long offset, down, across;
  int rows, cols, low, high;
} layout;

// Entry (i, j) is data[i * down + j * across] where low <= j - i <= high.
// Outside that band it is zero, and is neither read nor written.
typedef struct {
  __global real* data;
  long down, across;
  int rows, cols, low, high;
} matrix;

HELPER matrix view(__global real* buffer, layout l) {
  const matrix A = {buffer + l.offset, l.down, l.across,
                    l.rows,            l.cols, l.low,    l.high};
  return A;
}

// The same view, with its unit stride made known to the compiler.
HELPER matrix dense(matrix A, bool by_rows) {
  if (by_rows) {
    A.across = 1;
  } else {
    A.down = 1;
  }
  return A;
}

HELPER matrix transposed(matrix A) {
  const matrix T = {A.data, A.across, A.down, A.cols, A.rows, -A.high, -A.low};
  return T;
}

HELPER __global real* at(matrix A, int i, int j) {
  return A.data + i * A.down + j * A.across;
}

// The part of A below and to the right of entry (i, j).
HELPER matrix corner(matrix A, int i, int j) {
  const matrix B = {at(A, i, j), A.down,        A.across,      A.rows - i,
                    A.cols - j,  A.low + i - j, A.high + i - j};
  return B;
}

HELPER bool holds(matrix A, int i, int j) {
  return i < A.rows && j < A.cols && A.low <= j - i && j - i <= A.high;
}

// Whether the band covers all of the leading rows x cols block, or none of it.
HELPER bool band_covers(matrix A, int rows, int cols) {
  return A.low <= 1 - rows && cols - 1 <= A.high;
}

HELPER bool band_misses(matrix A, int rows, int cols) {
  return A.high < 1 - rows || cols - 1 < A.low;
}

HELPER real get(matrix A, int i, int j) {
  return holds(A, i, j) ? *at(A, i, j) : 0;
}

HELPER void put(matrix A, int i, int j, real value) {
  if (holds(A, i, j)) *at(A, i, j) = value;
}

HELPER int ceil_div(int a, int b) { return (a + b - 1) / b; }

// a % b for a >= 0. Beside a / b, the operator compiles to an instruction that
// Oclgrind's check for unset values does not know.
HELPER int modulo(int a, int b) { return a - b * max(a / b, 0); }

// x / d from a rough r = 1 / d, and sqrt(x) from a rough r = 1 / sqrt(x). The
// correction makes exact results exact, so that a zero pivot is found to be zero.
HELPER real quotient(real x, real d, real r) {
  const real rough = x * r;
  return fma(fma(-rough, d, x), r, rough);
}

HELPER real square_root(real x, real r) {
  const real rough = x * r;
  return fma(fma(-rough, rough, x), r / 2, rough);
}

// Sums `value` over the group in a fixed order; `room` has GROUP entries.
HELPER real group_sum(real value, __local real* room) {
  barrier(CLK_LOCAL_MEM_FENCE);
  room[ITEM] = value;
  for (int reach = GROUP / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM < reach) room[ITEM] += room[ITEM + reach];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return room[0];
}

// What a call learns on the device; the twin of detail::status_word.
typedef struct {
  uint failed_pivot;  // counted from 1; 0 while all is well
  uint largest, asymmetry, unused;
  real pivot;
} status;

// The first failure wins.
HELPER void report_pivot(__global status* word, int index, real value) {
  if (atomic_cmpxchg(&word->failed_pivot, 0, index + 1) == 0)
    word->pivot = value;
}

HELPER bool usable_pivot(real pivot) { return pivot > 0 && isfinite(pivot); }
)====="
