R"=====(
// |a - b| for a = A(i, j) and b = A(j, i), or 0 if rounding explains it. The twin
// of detail::asymmetry.
HELPER real asymmetry(matrix A, int i, int j, real a, real b) {
  const real tolerance = REAL_BYTES == 8 ? 1 / (real)1e8f : 1e-4f;
  const real gap = fabs(a - b);
  if (gap <= tolerance * fabs(a)) return 0;
  const real scale = fmax(fmax(fabs(a), fabs(b)),
                          sqrt(fabs(get(A, i, i))) * sqrt(fabs(get(A, j, j))));
  const bool cancelled = gap <= tolerance && 100 * gap <= scale && scale >= 1e-30f;
  return gap <= tolerance * scale || cancelled ? 0 : gap;
}
)====="
