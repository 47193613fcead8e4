R"=====(
// What the substitution kernels share.

// A solve with an upper triangle runs backwards. Numbering the rows and columns
// from the end turns it into one with a lower triangle.
HELPER matrix reverse_columns(matrix A) {
  A.data = at(A, 0, A.cols - 1);
  A.col_stride = -A.col_stride;
  return A;
}

HELPER matrix reverse_rows(matrix A) {
  return transposed(reverse_columns(transposed(A)));
}

// Entry (i, j) of a lower triangle, continued by the identity. It reads neither
// the other half nor, if `unit`, the diagonal. An infinite pivot becomes NaN, or
// the solution would not show it.
HELPER real triangle_entry(matrix T, int i, int j, bool unit) {
  if (i >= T.rows || j > i || (unit && i == j)) return i == j;
  const real entry = *at(T, i, j);
  return i != j || isfinite(entry) ? entry : NAN;
}
)====="
