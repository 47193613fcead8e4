R"=====(
// What formulas need to check the items of a batch.

// The first row of a column, from 1, that is not 0; or else 0.
HELPER real first_flagged(matrix flags) {
  int first = 0;
  for (int i = flags.rows; i > 0; --i) first = *at(flags, i - 1, 0) != 0 ? i : first;
  return first;
}

HELPER bool row_is_finite(matrix A, int i) {
  bool finite = true;
  for (int j = 0; j <= min(A.cols - 1, i + A.high); ++j) finite &= isfinite(get(A, i, j));
  return finite;
}

// (|L| |U|)(i, i) times `scale`, for packed LU factors.
HELPER real lu_terms(matrix LU, int i, real scale) {
  real sum = scale * fabs(*at(LU, i, i));
  for (int k = 0; k < i; ++k) sum += scale * fabs(*at(LU, i, k) * *at(LU, k, i));
  return sum;
}
)====="
