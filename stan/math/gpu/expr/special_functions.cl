R"=====(
// The special functions that OpenCL C lacks, each to a few units in the last place.

#if REAL_BYTES == 8
#define REAL(x) x
#define UNDERFLOWS 0x1p-960  // a probability whose rounding errors would
#else
#define REAL(x) x##f
#define UNDERFLOWS 0x1p-100f
#endif

#define ROOT_TWO_PI REAL(2.5066282746310005)
#define ROOT_HALF REAL(0.70710678118654757)

HELPER real inv_logit(real x) {
  const real e = exp(-fabs(x));
  return (x < 0 ? e : 1) / (1 + e);
}

HELPER real log1p_exp(real x) { return fmax(x, 0) + log1p(exp(-fabs(x))); }

HELPER real logit(real p) {
  return fabs(p - REAL(0.5)) < REAL(0.25) ? log1p((2 * p - 1) / (1 - p)) : log(p / (1 - p));
}

// erfc(z) / 2 at z = -x / sqrt(2). The lower tail magnifies the rounding of z by x^2,
// so the slope times that error is taken off.
HELPER real Phi(real x) {
  const real root_half_error = REAL_BYTES == 8 ? REAL(-4.8336466567264567e-17) : REAL(1.2101617e-8);
  const real z = -x * ROOT_HALF;
  if (!(x < -1 && x > -40)) return erfc(z) / 2;
  const real error = fma(-x, ROOT_HALF, -z) - x * root_half_error;
  return fma(-error * REAL(0.56418958354775628), exp(-z * z), erfc(z) / 2);
}

// The x < 0 with Phi(x) = p, from formula 26.2.23 of Abramowitz and Stegun, which is
// good to 5e-4, and two steps of Halley's method.
HELPER real lower_quantile(real p) {
  const real t = sqrt(-2 * log(p));
  real x = ((REAL(0.010328) * t + REAL(0.802853)) * t + REAL(2.515517)) /
               (((REAL(0.001308) * t + REAL(0.189269)) * t + REAL(1.432788)) * t + 1) - t;
#pragma unroll 1
  for (int turn = 0; turn < 2; ++turn) {
    real newton;  // (Phi(x) - p) / Phi'(x)
    if (p < UNDERFLOWS) {
      const real v = 1 / (x * x);  // Phi / Phi' has this asymptotic series
      const real mills = -(1 - v * (1 - 3 * v * (1 - 5 * v * (1 - 7 * v * (1 - 9 * v))))) / x;
      newton = -mills * expm1(fma(x / 2, x, log(p)) + log(ROOT_TWO_PI / mills));
    } else {
      newton = (Phi(x) - p) * ROOT_TWO_PI * exp(x * x / 2);
    }
    x -= newton / (1 + x * newton / 2);
  }
  return x;
}

HELPER real inv_Phi(real p) {
  const real d = p - REAL(0.5);
  if (!(fabs(d) < REAL(0.25))) {
    const real tail = fmin(p, 1 - p);
    return copysign(tail == 0 ? INFINITY : lower_quantile(tail), d);
  }
  real x = ROOT_TWO_PI * d * (1 + d * d * (REAL(1.0472) + REAL(2.7) * d * d));
#pragma unroll 1
  for (int turn = 0; turn < 2; ++turn) {
    const real newton = (erf(x * ROOT_HALF) / 2 - d) * ROOT_TWO_PI * exp(x * x / 2);
    x -= newton / (1 + x * newton / 2);
  }
  return x;
}

// digamma(x) = log(x) - 1 / (2x) - S(1 / x^2), where S has the coefficients B(2k) / 2k.
// This gives S(v), and the divided difference (S(u) - S(v)) / (u - v).
HELPER real bernoulli_series(real v, real u, real* difference) {
  const real coefficients[8] = {REAL(1.0) / 12, REAL(-691.0) / 32760, REAL(1.0) / 132, REAL(-1.0) / 240,
                                REAL(1.0) / 252, REAL(-1.0) / 120, REAL(1.0) / 12, 0};
  real value = 0;
  *difference = 0;
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    *difference = *difference * u + value;
    value = value * v + coefficients[k];
  }
  return value;
}

// Below 12 it is digamma(x) - digamma(root), as x - root times positive terms alone. So
// it keeps its digits at its zero.
HELPER real positive_digamma(real x) {
  real difference;
  if (x >= 12) return log(x) - (1 / (2 * x) + bernoulli_series(1 / (x * x), 0, &difference));
  const real root = REAL(1.4616321449683622);
  const real root_error = REAL_BYTES == 8 ? REAL(9.549995429965697e-17) : REAL(1.2438150e-8);
  const real d = (x - root) - root_error, a = x + 12, b = root + 12;
  const real u = 1 / (b * b), v = 1 / (a * a);
  bernoulli_series(v, u, &difference);
  real sum = difference * (a + b) * u * v + 1 / (2 * a * b);
#pragma unroll 1
  for (int k = 11; k >= 0; --k) sum += 1 / ((k + root) * (k + x));
  return fma(d, sum, log1p(d / b));
}

HELPER real digamma(real x) {
  if (x <= 0 && x == floor(x)) return NAN;
  const real value = positive_digamma(x > 0 ? x : 1 - x);
  return x > 0 ? value : value - REAL(3.1415926535897932) * cospi(x) / sinpi(x);
}
)====="
