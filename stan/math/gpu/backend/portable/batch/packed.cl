R"=====(
// Small lower triangles, packed row by row, in the address space SPACE. `lanes`
// work-items share one, and all triangles of a group have the same order.

#define FENCE (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// Where row i starts. Up to 32 neighbouring rows start in different memory banks.
HELPER int row_start(int i) { return i * (i + 1) / 2; }

// Overwrites the entries below the diagonal with those of the Cholesky factor, whose
// diagonal goes to `roots`. A pivot that is not positive and finite goes there as it
// is. Each lane works out the pivot for itself, so a column needs one barrier.
HELPER void factor_packed(SPACE real* A, SPACE real* roots, int n, int lane, int lanes) {
  for (int c = 0; c < n; ++c) {
    const SPACE real* above = A + row_start(c);
    real pivot = above[c];
    for (int k = 0; k < c; ++k) pivot = fma(-above[k], above[k], pivot);
    const real root = sqrt(pivot);
    if (lane == 0) roots[c] = usable_pivot(pivot) ? root : pivot;
    for (int i = c + 1 + lane; i < n; i += lanes) {
      SPACE real* row = A + row_start(i);
      real rest = row[c];
      for (int k = 0; k < c; ++k) rest = fma(-row[k], above[k], rest);
      row[c] = rest / root;
    }
    barrier(FENCE);
  }
}
)====="
