R"=====(
// The log masses of counts y, in forms that large counts cost no digits. The mean is exp(eta).

// eta - log(x), without the rounding of a large log(x).
HELPER real less_log(real eta, real x) {
  const real log_two_error = REAL_BYTES == 8 ? REAL(2.3190468138462996e-17) : REAL(-1.9046543e-9);
  const int exponent = ilogb(x * ROOT_HALF) + 1;
  return fma((real)-exponent, LOG_TWO, eta) - fma((real)exponent, log_two_error, log(ldexp(x, -exponent)));
}

HELPER jet poisson(real y, real eta) {
  if (y == 0 || eta == INFINITY) return make_jet(-exp(eta), 0, 0, -exp(eta));
  const real t = less_log(eta, y), excess = expm1(t);  // the mean is y (1 + excess)
  return make_jet(y * (t - excess) - log(y) / 2 - HALF_LOG_TWO_PI - stirling_error(y), 0, 0, -y * excess);
}

// The shortfall at x = (1 + a / b) inv_logit(t) - 1. Near -1, x has lost the digits of its logarithm.
HELPER real share_shortfall(real x, real a, real b, real t) {
  if (x > REAL(-0.75)) return log1p_shortfall(x);
  return x - log1p(a / b) + log1p_exp(-t);
}

// The shape is phi.
HELPER jet neg_binomial(real y, real eta, real phi) {
  const real odds = less_log(eta, phi);  // the logarithm of the mean over phi
  const real t = y > 0 ? less_log(eta, y) : INFINITY;
  const real by_eta = t < 1 ? -y * expm1(t) * inv_logit(-odds) : y * inv_logit(-odds) - phi * inv_logit(odds);
  const real of_phi = share_shortfall(by_eta / phi, y, phi, -odds);
  const real value = y == 0 ? -phi * log1p_exp(odds)
                            : stirling_error(y + phi) - stirling_error(phi) - stirling_error(y) -
                                  (log(y) + log1p(y / phi)) / 2 - HALF_LOG_TWO_PI -
                                  y * share_shortfall(-by_eta / y, phi, y, odds) - phi * of_phi;
  return make_jet(value, digamma_excess(phi, y) - of_phi, 0, by_eta);
}

// The logarithm of a beta-binomial's masses from 0 to y, over its mass at y. It takes y steps.
static jet lower_masses(real y, real N, real a, real b) {
  jet sum = make_jet(0, 0, 0, 0);
  for (int k = 1; k <= fmin(y, 1 << 20); ++k) {
    const real odds = sum.value + log(k / (N - k + 1) * ((N - k + b) / (k - 1 + a))), share = inv_logit(odds);
    sum = make_jet(log1p_exp(odds), share * (sum.by_a - 1 / (k - 1 + a)), share * (sum.by_b + 1 / (N - k + b)), 0);
  }
  return sum;
}
)====="
