R"=====(
#define SYMMETRY_TOLERANCE (REAL_BYTES == 8 ? 1 / (real)1e8f : 1e-4f)

// Whether an entry and its mirror image pass, whatever the rest of the matrix.
HELPER bool agree(real a, real b) { return fabs(a - b) <= SYMMETRY_TOLERANCE * fabs(a); }

// |a - b| for a = A(i, j) and b = A(j, i), or 0 if rounding explains it. The twin
// of detail::asymmetry.
HELPER real asymmetry(matrix A, int i, int j, real a, real b) {
  if (agree(a, b)) return 0;
  const real tolerance = SYMMETRY_TOLERANCE, gap = fabs(a - b);
  const real scale = fmax(fmax(fabs(a), fabs(b)),
                          sqrt(fabs(get(A, i, i))) * sqrt(fabs(get(A, j, j))));
  const bool cancelled = gap <= tolerance && 100 * gap <= scale && scale >= 1e-30f;
  return gap <= tolerance * scale || cancelled ? 0 : gap;
}

// a = A(i, j), or NaN if that or its mirror image b is not finite, or they differ by more
// than rounding. A gap passes up to `floor` times the largest entry of the diagonal.
HELPER real symmetric_entry(matrix A, int i, int j, real a, real b, real floor, real most) {
  if (!isfinite(a) || !isfinite(b)) return NAN;
  const real gap = asymmetry(A, i, j, a, b);
  real largest = 0;
  for (int k = 0; k < A.rows && gap > 0; ++k) largest = fmax(largest, fabs(*at(A, k, k)));
  return gap <= fmin(most, floor * largest) ? a : NAN;
}
)====="
