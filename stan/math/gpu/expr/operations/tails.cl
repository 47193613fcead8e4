R"=====(
// The logarithms of the incomplete gamma and beta functions, with their derivatives.
//
// Each finds the tail that lies away from the mode, as a multiple of its kernel, and the other
// tail from that. Small shapes take a series or a continued fraction. Those need about the root of
// the shape in steps, so large shapes take quadrature.

#define LARGE_SHAPE 200
#define TAIL_PANELS 3
#define MOST_STEPS 1000

// Arithmetic on values with their derivatives by a and b.
HELPER jet jet_sum(jet f, jet g) { return make_jet(f.value + g.value, f.by_a + g.by_a, f.by_b + g.by_b, 0); }

HELPER jet jet_scaled(jet f, real s) { return make_jet(f.value * s, f.by_a * s, f.by_b * s, 0); }

HELPER jet jet_product(jet f, jet g) {
  return make_jet(f.value * g.value, f.by_a * g.value + f.value * g.by_a, f.by_b * g.value + f.value * g.by_b, 0);
}

HELPER jet jet_inverse(jet f) {
  const real y = 1 / f.value;
  return make_jet(y, -f.by_a * y * y, -f.by_b * y * y, 0);
}

// The fraction b0 + a1 / (b1 + a2 / (b2 + ...)), as a sum of steps (Steed's method).
typedef struct {
  jet value, step, ratio;
} fraction;

HELPER fraction start_fraction(jet b0) {
  const fraction f = {b0, make_jet(0, 0, 0, 0), make_jet(0, 0, 0, 0)};
  return f;
}

// Takes in a(n) and b(n). Tells whether that mattered.
HELPER bool extend(fraction* f, int n, jet a, jet b) {
  const jet shrunk = jet_product(a, f->ratio);
  f->ratio = jet_inverse(jet_sum(b, shrunk));
  f->step = jet_product(f->ratio, n == 1 ? a : jet_scaled(jet_product(shrunk, f->step), -1));
  f->value = jet_sum(f->value, f->step);
  return n < MOST_STEPS && fabs(f->step.value) + fabs(f->step.by_a) + fabs(f->step.by_b) > ROUNDOFF / 8 * fabs(f->value.value);
}

// Where a log integrand with this slope and curvature has become negligible.
HELPER real tail_width(real slope, real curvature) {
  return 2 * NEGLIGIBLE / (slope + hypot(slope, sqrt(2 * NEGLIGIBLE * curvature)));
}

// log(1 - exp(f)).
HELPER jet other_tail(jet f) {
  if (f.value == -INFINITY) return make_jet(0, 0, 0, 0);
  const real slope = exp(f.value) / expm1(f.value);
  return make_jet(log1m_exp(f.value), slope * f.by_a, slope * f.by_b, slope * f.by_x);
}

// The upper or the lower tail, whichever `is_upper` says, over x^a exp(-x) / Gamma(a).
HELPER jet gamma_tail_ratio(real a, real x, bool is_upper) {
  jet sum = make_jet(0, 0, 0, 0);
  if (a >= LARGE_SHAPE) {  // over t = x exp(u)
    const real width = tail_width(fabs(x - a), x);
#pragma unroll 1
    for (int k = 0; k < GAUSS_POINTS * TAIL_PANELS; ++k) {
      const real u = (is_upper ? width : -width) * gauss_point(k, TAIL_PANELS);
      const real height = exp(u * (a - x) - x * expm1_excess(u));
      sum = jet_sum(sum, jet_scaled(make_jet(1, u, 0, 0), width * gauss_weight(k, TAIL_PANELS) * height));
    }
    return sum;
  }
  if (is_upper) {
    fraction f = start_fraction(make_jet(x + 1 - a, -1, 0, 0));
    for (int n = 1; extend(&f, n, make_jet(n * (a - n), n, 0, 0), make_jet(x - a + (2 * n + 1), -1, 0, 0));) ++n;
    return jet_inverse(f.value);
  }
  jet term = make_jet(1, 0, 0, 0);
  for (int n = 0; n < MOST_STEPS && term.value > ROUNDOFF / 8 * sum.value; ++n) {
    term = jet_scaled(jet_product(term, jet_inverse(make_jet(a + n, 1, 0, 0))), n == 0 ? 1 : x);
    sum = jet_sum(sum, term);
  }
  return sum;
}

// log P(a, x), or if `upper` is not 0, log Q(a, x).
static jet gamma_tail(real a, real x, real upper) {
  if (!(a > 0 && a < INFINITY && x >= 0)) return make_jet(NAN, NAN, NAN, NAN);
  const bool is_upper = x >= a + (a < LARGE_SHAPE);
  jet tail = make_jet(-INFINITY, 0, 0, 0);
  if (x > 0 && x < INFINITY) {
    const jet ratio = gamma_tail_ratio(a, x, is_upper);
    tail = make_jet(log_gamma_kernel(a, x) + log(ratio.value), log_ratio(x, a) + digamma_gap(a) + ratio.by_a / ratio.value,
                    0, (is_upper ? -1 : 1) / (x * ratio.value));
  }
  return is_upper == (upper != 0) ? tail : other_tail(tail);
}

// The lower tail over p^a q^b / Beta(a, b). The fraction is that of DiDonato and Morris (1992).
HELPER jet beta_tail_ratio(real a, real b, real p, real q) {
  const real slope = a * q - b * p;
  if (fmin(a, b) >= LARGE_SHAPE) {  // over the log odds
    const real width = tail_width(fabs(slope), (a + b) * p * q);
    jet sum = make_jet(0, 0, 0, 0);
#pragma unroll 1
    for (int k = 0; k < GAUSS_POINTS * TAIL_PANELS; ++k) {
      const real e = expm1(width * gauss_point(k, TAIL_PANELS));
      const real in_log_p = -log1p(q * e), in_log_q = -log1p(-p * e / (1 + e));
      const real height = exp(a * in_log_p + b * in_log_q);
      sum = jet_sum(sum, jet_scaled(make_jet(1, in_log_p, in_log_q, 0), width * gauss_weight(k, TAIL_PANELS) * height));
    }
    return sum;
  }
  fraction f = start_fraction(jet_product(make_jet(a / (a + 1), 1 / (a + 1) / (a + 1), 0, 0), make_jet(slope + 1, q, -p, 0)));
  for (int m = 1;; ++m) {
    const real below = a + (2 * m - 1), above = below + 2;
    const jet shared = jet_scaled(jet_product(make_jet(b - m, 0, 1, 0), jet_inverse(make_jet(below, 1, 0, 0))), m * p);
    const jet numerator = jet_product(jet_product(make_jet((a + (m - 1)) / below, m / below / below, 0, 0), shared),
                                      make_jet((a + b + (m - 1)) * p, p, p, 0));
    const jet rest = jet_product(make_jet((a + m) / above, (m + 1) / above / above, 0, 0),
                                 make_jet(slope + 1 + m * (1 + q), q, -p, 0));
    if (!extend(&f, m, numerator, jet_sum(jet_sum(make_jet(m, 0, 0, 0), shared), rest))) break;
  }
  return jet_inverse(f.value);
}

// log I(a, b; p), where x is the log odds of p.
static jet beta_tail(real a, real b, real x) {
  if (!(a > 0 && b > 0 && a + b < INFINITY) || isnan(x)) return make_jet(NAN, NAN, NAN, NAN);
  const real shift = fmin(a, b) < LARGE_SHAPE;
  const bool is_mirrored = inv_logit(x) * (b + shift) > inv_logit(-x) * (a + shift);
  const real c = is_mirrored ? b : a, d = is_mirrored ? a : b, odds = is_mirrored ? -x : x;
  jet tail = make_jet(-INFINITY, 0, 0, 0);
  if (odds > -INFINITY) {
    const real log_p = -log1p_exp(-odds), log_q = -log1p_exp(odds);
    const jet ratio = beta_tail_ratio(c, d, inv_logit(odds), inv_logit(-odds));
    tail = make_jet(log_beta_kernel(c, d, log_p, log_q) + log(ratio.value),
                    digamma_excess(c, d) + (log_p + log_total_over(c, d)) + ratio.by_a / ratio.value,
                    digamma_excess(d, c) + (log_q + log_total_over(d, c)) + ratio.by_b / ratio.value, 1 / ratio.value);
  }
  return is_mirrored ? other_tail(make_jet(tail.value, tail.by_b, tail.by_a, -tail.by_x)) : tail;
}
)====="
