R"=====(
// Elementary functions that OpenCL C lacks, and what the special functions share.

#if REAL_BYTES == 8
#define REAL(x) x
#define UNDERFLOWS 0x1p-960  // a probability whose rounding errors would
#else
#define REAL(x) x##f
#define UNDERFLOWS 0x1p-100f
#endif

#define ROUNDOFF (REAL_BYTES == 8 ? REAL(0x1p-53) : REAL(0x1p-24))
#define PI REAL(3.1415926535897932)
#define LOG_TWO REAL(0.69314718055994531)
#define HALF_LOG_TWO_PI REAL(0.91893853320467274)
#define ROOT_TWO_PI REAL(2.5066282746310005)
#define ROOT_HALF REAL(0.70710678118654757)

// A value, with its derivatives by up to two shapes and by an argument.
typedef struct {
  real value, by_a, by_b, by_x;
} jet;

HELPER jet make_jet(real value, real by_a, real by_b, real by_x) {
  const jet made = {value, by_a, by_b, by_x};
  return made;
}

HELPER real inv_logit(real x) {
  const real e = exp(-fabs(x));
  return (x < 0 ? e : 1) / (1 + e);
}

HELPER real log1p_exp(real x) { return fmax(x, 0) + log1p(exp(-fabs(x))); }

HELPER real logit(real p) {
  return fabs(p - REAL(0.5)) < REAL(0.25) ? log1p((2 * p - 1) / (1 - p)) : log(p / (1 - p));
}

HELPER real log1m_exp(real x) { return x > -LOG_TWO ? log(-expm1(x)) : log1p(-exp(x)); }

HELPER real log_sum_exp(real a, real b) { return a == b ? a + LOG_TWO : fmax(a, b) + log1p(exp(-fabs(a - b))); }

HELPER real log_ratio(real a, real b) {
  const real ratio = a / b;
  if (fabs(ratio - 1) < REAL(0.5)) return log1p((a - b) / b);
  return isnormal(ratio) ? log(ratio) : log(a) - log(b);
}

// log((a + b) / a).
HELPER real log_total_over(real a, real b) { return isinf(b / a) ? log(b) - log(a) : log1p(b / a); }

// x - log1p(x), by a series in s = x / (2 + x) where it cancels.
HELPER real log1p_shortfall(real x) {
  if (!(fabs(x) < REAL(0.25))) return x - log1p(x);
  const real s = x / (2 + x);
  real series = 0;
#pragma unroll
  for (int k = REAL_BYTES == 8 ? 19 : 9; k >= 3; k -= 2) series = series * s * s + (real)2 / k;
  return s * (x - s * s * series);
}

// exp(x) - 1 - x.
HELPER real expm1_excess(real x) {
  const real e = expm1(x);
  return fabs(x) < REAL(0.2) ? log1p_shortfall(e) : e - x;
}

// Gauss-Legendre quadrature on [0, 1], with 16 points in each of `panels` equal parts.
#define GAUSS_POINTS 16
__constant real gauss_nodes[8] = {
    REAL(0.0950125098376374402), REAL(0.281603550779258913), REAL(0.458016777657227386),
    REAL(0.617876244402643748), REAL(0.755404408355003034), REAL(0.865631202387831744),
    REAL(0.944575023073232576), REAL(0.989400934991649933)};
__constant real gauss_weights[8] = {
    REAL(0.189450610455068496), REAL(0.182603415044923589), REAL(0.169156519395002538),
    REAL(0.149595988816576732), REAL(0.124628971255533872), REAL(0.0951585116824927848),
    REAL(0.0622535239386478929), REAL(0.0271524594117540949)};

HELPER real gauss_point(int k, int panels) {
  return (2 * (k >> 4) + 1 + ((k & 8) ? 1 : -1) * gauss_nodes[k & 7]) / (2 * panels);
}

HELPER real gauss_weight(int k, int panels) { return gauss_weights[k & 7] / (2 * panels); }

#define NEGLIGIBLE 45  // an integrand ends where its logarithm has fallen by this much
)====="
