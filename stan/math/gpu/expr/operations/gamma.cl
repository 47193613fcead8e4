R"=====(
// The gamma function's relatives. The textbook terms of a density are of the size of a log a, and
// cancel. The kernels here (after Loader, 2000) have only terms of the size of their results.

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
  return x > 0 ? value : value - PI * cospi(x) / sinpi(x);
}

// log(x) - digamma(x).
HELPER real digamma_gap(real x) {
  real difference;
  return x < 12 ? log(x) - positive_digamma(x) : 1 / (2 * x) + bernoulli_series(1 / (x * x), 0, &difference);
}

// digamma(x + d) - digamma(x) - log1p(d / x). Digamma's recurrence brings x to 12 or more.
static real digamma_excess(real x, real d) {
  const int steps = x < 12 + fmax(-d, 0) ? 12 : 0;
  const real low = x + steps, high = low + d;
  real difference;
  bernoulli_series(1 / (low * low), 1 / (high * high), &difference);
  real excess = d / high / low * (REAL(0.5) + difference * (1 / low + 1 / high));
#pragma unroll 1
  for (int k = steps - 1; k >= 0; --k) excess += d / (x + k + d) / (x + k);
  return excess - log1p(d / high * steps / x);
}

// The sum of (x + k)^-s over k from 0, for x > 0, by the Euler-Maclaurin formula.
static real hurwitz_zeta(int s, real x) {
  const int steps = x < 12 + s ? 12 + s : 0;
  const real a = x + steps;
  // Each is B(2k + 2) / B(2k).
  const real ratios[7] = {REAL(-1.0) / 5, REAL(-5.0) / 7, REAL(-7.0) / 5, REAL(-25.0) / 11,
                          REAL(-7601.0) / 2275, REAL(-3185.0) / 691, REAL(-3617.0) / 595};
  real series = 1;
#pragma unroll
  for (int k = 7; k >= 1; --k)
    series = 1 + series * ratios[k - 1] * ((s + 2 * k - 1) * (s + 2 * k)) / ((2 * k + 1) * (2 * k + 2) * a * a);
  real sum = pown(a, 1 - s) * ((real)1 / (s - 1) + (REAL(0.5) + series * s / (12 * a)) / a);
#pragma unroll 1
  for (int k = steps - 1; k >= 0; --k) sum += pown(x + k, -s);
  return sum;
}

// The derivative of digamma of an order from 1.
HELPER real polygamma(real order, real x) {
  const int s = (int)order + 1;
  real factor = 1;
  for (int k = 2; k < s; ++k) factor *= -k;
  if (!(x <= 0)) return factor * hurwitz_zeta(s, x);
  const real part = x - floor(x);
  if (part == 0) return s & 1 ? NAN : INFINITY;
  return factor * (hurwitz_zeta(s, part) + (s & 1 ? -1 : 1) * (hurwitz_zeta(s, ceil(x) - x) - hurwitz_zeta(s, 1 - x)));
}

// lgamma(x) less Stirling's approximation, for x > 0.
static real stirling_error(real x) {
  if (x < 15) return lgamma(x) - (x - REAL(0.5)) * log(x) + x - HALF_LOG_TWO_PI;
  const real v = 1 / (x * x);
  return (REAL(1.0) / 12 - v * (REAL(1.0) / 360 - v * (REAL(1.0) / 1260 -
          v * (REAL(1.0) / 1680 - v * (REAL(1.0) / 1188 - v * (REAL(691.0) / 360360)))))) / x;
}

HELPER real lbeta(real a, real b) {
  if (!(a > 0 && b > 0 && isfinite(a + b))) return !(a >= 0 && b >= 0) ? NAN : a == 0 || b == 0 ? INFINITY : -INFINITY;
  return HALF_LOG_TWO_PI + stirling_error(a) + stirling_error(b) - stirling_error(a + b) - log(a + b) / 2 -
         (a - REAL(0.5)) * log_total_over(a, b) - (b - REAL(0.5)) * log_total_over(b, a);
}

HELPER real lchoose(real n, real k) {
  return n > -1 && (k == 0 || k == n) ? 0 : -lbeta(k + 1, n - k + 1) - log1p(n);
}

// The logarithm of x^a exp(-x) / Gamma(a).
static real log_gamma_kernel(real a, real x) {
  if (x == INFINITY) return -x;
  const real u = (x - a) / a;
  const real deviance = fabs(u) < REAL(0.25) ? a * log1p_shortfall(u) : (x - a) - a * log_ratio(x, a);
  return log(a) / 2 - HALF_LOG_TWO_PI - stirling_error(a) - deviance;
}

// The logarithm of p^a q^b / Beta(a, b), where p + q = 1.
static real log_beta_kernel(real a, real b, real log_p, real log_q) {
  const real above_a = log_total_over(a, b), above_b = log_total_over(b, a);
  return (log(fmin(a, b)) - fmin(above_a, above_b)) / 2 - HALF_LOG_TWO_PI +
         stirling_error(a + b) - stirling_error(a) - stirling_error(b) -
         a * expm1_excess(log_p + above_a) - b * expm1_excess(log_q + above_b);
}
)====="
