R"=====(
// The normal and skew normal distribution functions, to their far tails.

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

#define FAR_TAIL 6

// The hazard is the density over the upper tail. Laplace's continued fraction gives it, less z,
// in the far tail.
HELPER real far_hazard_excess(real z) {
  real rest = 0;
#pragma unroll 1
  for (int k = REAL_BYTES == 8 ? 26 : 10; k > 0; --k) rest = k / (z + rest);
  return rest;
}

HELPER real normal_hazard(real z) {
  return z < FAR_TAIL ? exp(-z * z / 2) / (ROOT_TWO_PI * Phi(-z)) : z + far_hazard_excess(z);
}

HELPER real hazard_excess(real z) { return z < FAR_TAIL ? normal_hazard(z) - z : far_hazard_excess(z); }

HELPER real log_Phi(real x) {
  if (x <= -FAR_TAIL) return -x * x / 2 - HALF_LOG_TWO_PI - log(far_hazard_excess(-x) - x);
  const real tail = Phi(-fabs(x));
  return x > 0 ? log1p(-tail) : log(tail);
}

HELPER real log_normal_hazard(real z) {
  return z < FAR_TAIL ? -z * z / 2 - HALF_LOG_TWO_PI - log_Phi(-z) : log(z + far_hazard_excess(z));
}

// The logarithm of the integral of exp(-h^2 (1 + t^2) / 2) / (pi (1 + t^2)) over t = sinh(u), from
// t = a >= 0, for at most `width` in u.
static real log_owens_integral(real h, real a, real width) {
  if (isinf(h)) return -INFINITY;
  const real c = hypot(1, a), reach = 2 * NEGLIGIBLE / (h * h), end = sqrt(a * a + reach);
  width = fmin(fmin(asinh(reach / (end * c + a * hypot(1, end))), width), NEGLIGIBLE);
  const int panels = 3 + (int)width;
  real sum = 0;
#pragma unroll 1
  for (int k = 0; k < GAUSS_POINTS * panels; ++k) {
    const real e = expm1(width * gauss_point(k, panels));
    const real cosh_less_one = e * e / (2 + 2 * e), sinh_of = e - cosh_less_one;
    const real rise = a * cosh_less_one + c * sinh_of;  // t - a
    sum += gauss_weight(k, panels) * exp(-(h * rise) * (h * (rise + 2 * a)) / 2) / (1 + cosh_less_one + a / c * sinh_of);
  }
  return log(sum * width / (PI * c)) - (h * c) * (h * c) / 2;
}

HELPER real owens_t(real h, real a) {
  return isnan(a) ? a : copysign(exp(log_owens_integral(h, 0, asinh(fabs(a)))) / 2, a);
}

// The logarithm of Phi(z) - 2 T(z, alpha). Each case adds to the thinnest tail, or takes it from
// at least twice as much.
static real log_skew_Phi(real z, real alpha) {
  if (isinf(z)) return z < 0 ? z : 0;
  const real thin = log_owens_integral(z, fabs(alpha), INFINITY), both = LOG_TWO + log_Phi(-fabs(z));
  const real thick = both + log1m_exp(thin - both);
  if (z <= 0) return alpha >= 0 ? thin : thick;
  if (alpha <= 0) return log1m_exp(thin);
  return z < 1 ? log(erf(z * ROOT_HALF) + exp(thin)) : log1m_exp(thick);
}
)====="
