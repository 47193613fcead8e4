R"=====(
// The Poisson and the negative binomial, for a count y and a mean exp(eta). Their textbook
// terms are of the size of y log y, and cancel. These forms (Loader, 2000) have only terms of
// the size of the result.

#define HALF_LOG_TWO_PI REAL(0.91893853320467274)

// lgamma(x) less Stirling's approximation, for x > 0.
HELPER real stirling_error(real x) {
  if (x < 15) return lgamma(x) - (x - REAL(0.5)) * log(x) + x - HALF_LOG_TWO_PI;
  const real v = 1 / (x * x);
  return (REAL(1.0) / 12 - v * (REAL(1.0) / 360 - v * (REAL(1.0) / 1260 -
          v * (REAL(1.0) / 1680 - v * (REAL(1.0) / 1188 - v * (REAL(691.0) / 360360)))))) / x;
}

// eta - log(x), without the rounding of a large log(x).
HELPER real less_log(real eta, real x) {
  const real log_two = REAL(0.69314718055994531);
  const real log_two_error = REAL_BYTES == 8 ? REAL(2.3190468138462996e-17) : REAL(-1.9046543e-9);
  const int exponent = ilogb(x * ROOT_HALF) + 1;
  return fma((real)-exponent, log_two, eta) - fma((real)exponent, log_two_error, log(ldexp(x, -exponent)));
}

// x - log1p(x), by a series in s = x / (2 + x) where it cancels.
HELPER real log1p_shortfall(real x) {
  if (!(fabs(x) < REAL(0.25))) return x - log1p(x);
  const real s = x / (2 + x);
  real series = 0;
#pragma unroll
  for (int k = REAL_BYTES == 8 ? 19 : 9; k >= 3; k -= 2) series = series * s * s + (real)2 / k;
  return s * (x - s * s * series);
}

HELPER real poisson_log_mass(real y, real eta, real* d_eta) {
  if (y == 0) return *d_eta = -exp(eta);
  const real t = less_log(eta, y), excess = expm1(t);  // the mean is y (1 + excess)
  *d_eta = -y * excess;
  return y * (t - excess) - log(y) / 2 - HALF_LOG_TWO_PI - stirling_error(y);
}

// The shortfall at x = (1 + a / b) inv_logit(t) - 1. Near -1, x has lost the digits of its logarithm.
HELPER real share_shortfall(real x, real a, real b, real t) {
  if (x > REAL(-0.75)) return log1p_shortfall(x);
  return x - log1p(a / b) + log1p_exp(-t);
}

HELPER real neg_binomial_log_mass(real y, real eta, real phi, real* d_eta) {
  const real odds = less_log(eta, phi);  // the logarithm of the mean over phi
  const real t = y > 0 ? less_log(eta, y) : INFINITY;
  *d_eta = t < 1 ? -y * expm1(t) * inv_logit(-odds) : y * inv_logit(-odds) - phi * inv_logit(odds);
  if (y == 0) return -phi * log1p_exp(odds);
  return stirling_error(y + phi) - stirling_error(phi) - stirling_error(y) -
         (log(y) + log1p(y / phi)) / 2 - HALF_LOG_TWO_PI -
         y * share_shortfall(-*d_eta / y, phi, y, odds) - phi * share_shortfall(*d_eta / phi, y, phi, -odds);
}

// digamma(x + y) - digamma(x) - log1p(y / x), for x from 12.
HELPER real digamma_excess(real x, real y) {
  const real share = y / (x + y) / x;
  real difference;
  bernoulli_series(1 / (x * x), 1 / ((x + y) * (x + y)), &difference);
  return share * (REAL(0.5) + difference * (1 / x + 1 / (x + y)));
}

HELPER real neg_binomial_d_phi(real y, real eta, real phi, real d_eta) {
  const int steps = phi < 12 ? 12 : 0;  // of digamma's recurrence
  real excess = digamma_excess(phi + steps, y);
#pragma unroll 1
  for (int k = steps - 1; k >= 0; --k) excess += y / ((phi + k) * (phi + k + y));
  if (steps > 0) excess -= log1p(y / (phi + 12 + y) * 12 / phi);
  return excess - share_shortfall(d_eta / phi, y, phi, -less_log(eta, phi));
}
)====="
