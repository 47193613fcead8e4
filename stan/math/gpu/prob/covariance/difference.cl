R"=====(
// (a - b) 2^shift, without overflow on the way. Distances come from differences, so
// a large common offset costs no digits.
HELPER real shifted_difference(real a, real b, int shift) {
  return shift < 0 ? ldexp(a, shift) - ldexp(b, shift) : ldexp(a - b, shift);
}

// Beyond this squared distance all terms have vanished; infinity would give NaN.
#if REAL_BYTES == 8
#define FAR 1e300
#else
#define FAR 1e30f
#endif

// That difference in units of `scale`.
HELPER real scaled_difference(real a, real b, int shift, real scale) {
  return clamp(shifted_difference(a, b, shift) / scale, -sqrt(FAR), sqrt(FAR));
}
)====="
