R"=====(
// A formula over any number of operands, for map.cl, reduce.cl and evaluate.cl. The host gives
//
//   VIEWS(F)      F(type, x0, data0, X0) F(type, x1, data1, X1) ...
//   TABLES(F)     F(A0) F(A1) ...
//   SCALARS(F)    F(s0) F(s1) ...
//   SHARED_STEPS  statements that name parts of the formula that are the same for all entries
//   STEPS         statements that name its other parts
//   FORMULA       an expression
//
// The last two may use i and j, the scalars, the tables, which are matrices, and for each view its
// entry x0 at (i, j), its buffer data0 and its layout X0.

// The place of the entry, before the host exchanged the views' rows and columns.
#define ROW (TRANSPOSED ? j : i)
#define COLUMN (TRANSPOSED ? i : j)

// Row i of a full matrix X times the column b.
HELPER real row_product(matrix X, matrix b, int i, int cols) {
  real sum = 0;
#pragma unroll
  for (int k = 0; k < cols; ++k) sum = fma(*at(X, min(i, X.rows - 1), k), *at(b, k, 0), sum);
  return sum;
}

#define VIEW_PARAMETERS(type, x, data, X) , __global type* data, layout X
#define VIEW_MEMBERS(type, x, data, X) __global type* data; layout X;
#define VIEW_VALUES(type, x, data, X) , data, batch_item(X, item)
#define TABLE_PARAMETERS(A) , __global real* A##_buffer, layout A##_layout
#define TABLE_MEMBER(A) matrix A;
#define TABLE_VALUE(A) , view(A##_buffer, A##_layout)
#define SCALAR_PARAMETER(s) , real s
#define SCALAR_MEMBER(s) real s;
#define SCALAR_VALUE(s) , s

// The kernel's last parameters, and those of batch number `item` as one value.
#define OPERAND_PARAMETERS VIEWS(VIEW_PARAMETERS) TABLES(TABLE_PARAMETERS) SCALARS(SCALAR_PARAMETER)
#define OPERAND_VALUES {0 VIEWS(VIEW_VALUES) TABLES(TABLE_VALUE) SCALARS(SCALAR_VALUE)}

typedef struct {
  long never_empty;
  VIEWS(VIEW_MEMBERS) TABLES(TABLE_MEMBER) SCALARS(SCALAR_MEMBER)
} operands;

#define ENTRY_MEMBER(type, x, data, X) type x;
typedef struct {
  int never_empty;
  VIEWS(ENTRY_MEMBER)
} entries;

// Whether every view stores its entries from (first, j) to (last, j).
#define AND_STORES(type, x, data, X) \
  && is_stored(in.X, first, j) && is_stored(in.X, last, j)
HELPER bool all_stored(operands in, int first, int last, int j) {
  return true VIEWS(AND_STORES);
}

// The entries at (i + step, j), which must all be stored.
#define LOAD_STORED(type, x, data, X) \
  , (in.data + offset_of(in.X, i, j))[step * in.X.row_stride]
HELPER entries load_stored(operands in, int i, int j, int step) {
  const entries e = {0 VIEWS(LOAD_STORED)};
  return e;
}

#define LOAD_OR_ZERO(type, x, data, X) \
  , is_stored(in.X, i, j) ? in.data[offset_of(in.X, i, j)] : 0
HELPER entries load_entries(operands in, int i, int j) {
  const entries e = {0 VIEWS(LOAD_OR_ZERO)};
  return e;
}

// Declares the formula's names, from `operands in` and `entries e`.
#define NAME_VIEW(type, x, data, X) \
  const type x = e.x; __global type* data = in.data; const layout X = in.X;
#define NAME_SCALAR(s) const real s = in.s;
#define NAME_TABLE(A) const matrix A = in.A;
#define NAME_SHARED TABLES(NAME_TABLE) SCALARS(NAME_SCALAR) SHARED_STEPS
#define NAME_ENTRIES VIEWS(NAME_VIEW) STEPS
#define NAME_OPERANDS NAME_SHARED NAME_ENTRIES
)====="
