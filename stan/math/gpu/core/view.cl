R"=====(
// Views in kernels. A view arrives as two arguments: a buffer and a layout.

// Where a view lies in its buffer; the twin of detail::kernel_layout.
// Entry (i, j) is stored where low <= j - i <= high. Outside that band it is
// zero, and is neither read nor written.
typedef struct {
  long offset, row_stride, col_stride, batch_stride;
  int rows, cols, low, high;
} layout;

HELPER layout batch_item(layout l, int item) {
  l.offset += item * l.batch_stride;
  return l;
}

HELPER long offset_of(layout l, int i, int j) {
  return l.offset + i * l.row_stride + j * l.col_stride;
}

HELPER bool is_stored(layout l, int i, int j) {
  return i < l.rows && j < l.cols && l.low <= j - i && j - i <= l.high;
}

// A view of reals, with its first entry's address in place of an offset.
typedef struct {
  __global real* data;
  long row_stride, col_stride;
  int rows, cols, low, high;
} matrix;

HELPER matrix view(__global real* buffer, layout l) {
  const matrix A = {buffer + l.offset, l.row_stride, l.col_stride,
                    l.rows, l.cols, l.low, l.high};
  return A;
}

// The same view, with its unit stride made known to the compiler.
HELPER matrix dense(matrix A, bool by_rows) {
  if (by_rows) {
    A.col_stride = 1;
  } else {
    A.row_stride = 1;
  }
  return A;
}

HELPER matrix transposed(matrix A) {
  const matrix T = {A.data, A.col_stride, A.row_stride,
                    A.cols, A.rows, -A.high, -A.low};
  return T;
}

HELPER __global real* at(matrix A, int i, int j) {
  return A.data + i * A.row_stride + j * A.col_stride;
}

// The part of A below and to the right of entry (i, j).
HELPER matrix corner(matrix A, int i, int j) {
  const matrix B = {at(A, i, j), A.row_stride, A.col_stride,
                    A.rows - i, A.cols - j, A.low + i - j, A.high + i - j};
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
)====="
