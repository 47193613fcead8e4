R"=====(
// x / d from a rough r = 1 / d, and sqrt(x) from a rough r = 1 / sqrt(x). One
// step of refinement makes exact results exact, so that a zero pivot is found to
// be zero.

// Below this the residuals underflow, so a Cholesky multiplies the pivot's row and
// column by PIVOT_SCALE first.
#if REAL_BYTES == 8
#define TINY_PIVOT 0x1p-850
#define PIVOT_SCALE 0x1p400
#else
#define TINY_PIVOT 0x1p-80f
#define PIVOT_SCALE 0x1p40f
#endif

HELPER real quotient(real x, real d, real r) {
  const real rough = x * r;
  return fma(fma(-rough, d, x), r, rough);
}

HELPER real square_root(real x, real r) {
  const real rough = x * r;
  return fma(fma(-rough, rough, x), r / 2, rough);
}
)====="
