R"=====(
// Bessel functions of an order v, and the von Mises distribution.

HELPER real log_poisson(real k, real mean) { return k == 0 ? -mean : log_gamma_kernel(k, mean) - log(k); }

// log I(v, x) - x, for v and x from 0. That is the logarithm of the sum over k of two Poisson masses
// of mean x / 2, at k and at k + v. A wide peak of terms is smooth, so a few of them give the sum.
static jet log_scaled_bessel_i(real v, real x) {
  if (!(v >= 0 && v < INFINITY && x >= 0)) return make_jet(NAN, NAN, NAN, NAN);
  if (x == 0) return v == 0 ? make_jet(0, 0, 0, -1) : make_jet(-INFINITY, 0, 0, INFINITY);
  if (x * ROUNDOFF > 1 + v * v) return make_jet(-log(x) / 2 - HALF_LOG_TWO_PI, -v / x, 0, -1 / (2 * x));
  const real mean = x / 2, peak = mean * (x / (hypot(v, x) + v));
  const real spread = peak > 0 ? sqrt(peak * ((peak + v) / (2 * peak + v))) : 0;
  const real stride = spread < 7 ? 1 : ldexp((real)1, ilogb(spread / REAL(1.5)));
  const real first = fmax(floor((peak - 10 * spread) / stride) * stride, 0);
  const real top = log_poisson(floor(peak), mean) + log_poisson(floor(peak) + v, mean);
  real sum = 0, by_v = 0, by_x = 0;
  for (int n = 0; n * stride < fmin(peak - first + 10 * spread + 12, 200 * stride); ++n) {
    const real k = first + n * stride, term = exp(log_poisson(k, mean) + log_poisson(k + v, mean) - top);
    sum += term;
    by_v += term * (log_ratio(mean, k + v + 1) + digamma_gap(k + v + 1));
    by_x += term * (2 * k - x + v);
  }
  return make_jet(top + log(sum * stride), by_v / sum, 0, by_x / sum / x);
}

HELPER real parity(real n) { return fmod(n, 2) == 0 ? 1 : -1; }

HELPER real bessel_i(real v, real x) {
  if (v != floor(v)) return NAN;
  return (x < 0 ? parity(v) : 1) * (isinf(x) ? INFINITY : exp(fabs(x) + log_scaled_bessel_i(fabs(v), fabs(x)).value));
}

// Half the integral of exp(v t - x cosh t) over all t, by the trapezoid rule from its peak.
static real bessel_k(real v, real x) {
  if (!(x > 0 && x < INFINITY)) return x == 0 ? INFINITY : x > 0 ? 0 : NAN;
  v = fabs(v);
  const real curvature = hypot(v, x), right = curvature + v, left = x * (x / right);
  const real step = fmin(REAL(0.2), REAL(0.5) / sqrt(curvature));
  real sum = 1;
  for (int side = -1; side <= 1; side += 2) {
    for (int k = side;; k += side) {
      const real fall = (right * expm1_excess(k * step) + left * expm1_excess(-k * step)) / 2;
      if (!(fall < NEGLIGIBLE)) break;
      sum += exp(-fall);
    }
  }
  return exp(v * log_ratio(right, x) - curvature + log(sum * step / 2));
}

#define LARGEST_ORDER 100000

typedef struct {
  real j0, j1, y0, y1;
} lowest_orders;

// By Hankel's expansions, for x from 25.
HELPER lowest_orders far_bessels(real x) {
  real p[2], q[2];
  for (int v = 0; v < 2; ++v) {
    real term = 1;
    p[v] = 1;
    q[v] = 0;
    for (int k = 1; k < 24; k += 2) {
      term *= (4 * v * v - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
      q[v] += term;
      term *= -(4 * v * v - (2 * k + 1) * (2 * k + 1)) / (8 * (k + 1) * x);
      p[v] += term;
    }
  }
  const real c = (cos(x) + sin(x)) / sqrt(PI * x), s = (sin(x) - cos(x)) / sqrt(PI * x);
  const lowest_orders found = {p[0] * c - q[0] * s, p[1] * s + q[1] * c, p[0] * s + q[0] * c, q[1] * s - p[1] * c};
  return found;
}

// By Miller's backward recurrence, with Neumann's series for the second kind.
HELPER lowest_orders near_bessels(real x) {
  real current = 1, above = 0, total = 0, for_y0 = 0, for_y1 = 0;
  for (int k = 2 * (int)(x / 2) + 44; k > 0; --k) {
    const real below = 2 * k / x * current - above, scale = 1 / fmax(fabs(below), 1);
    if ((k & 1) == 0) {
      const real weight = ((k & 2) ? -2 : 2) / (real)k;
      total += 2 * current;
      for_y0 += weight * current;
      for_y1 += weight * (below - above);
    }
    above = current * scale;
    current = below * scale;
    total *= scale;
    for_y0 *= scale;
    for_y1 *= scale;
  }
  total += current;
  const real j0 = current / total, j1 = above / total, shift = log(x / 2) + REAL(0.57721566490153286);
  const lowest_orders found = {j0, j1, (shift * j0 - 2 * for_y0 / total) * 2 / PI,
                               (shift * j1 - j0 / x + for_y1 / total) * 2 / PI};
  return found;
}

// J(v, x) as the value, and Y(v, x) in the place of by_a, for a whole v. Y is stable upwards, and J up to x.
static jet bessel(real v, real x) {
  if (v != floor(v) || !(fabs(v) <= LARGEST_ORDER) || isnan(x)) return make_jet(NAN, NAN, 0, 0);
  const int n = fabs(v);
  const real size = fabs(x), sign_of_y = x < 0 ? NAN : v < 0 ? parity(v) : 1;
  if (size < UNDERFLOWS || isinf(x)) return make_jet(n == 0 && size < 1, sign_of_y * (size < 1 ? -INFINITY : 0), 0, 0);
  lowest_orders f = size < 25 ? near_bessels(size) : far_bessels(size);
  for (int k = 1; k <= n; ++k) {
    const bool rises = k <= size;
    const lowest_orders next = {rises ? f.j1 : f.j0, 2 * k / size * f.j1 - f.j0, f.y1,
                                isinf(f.y1) ? f.y1 : 2 * k / size * f.y1 - f.y0};
    f = next;
  }
  real ratio = 0;
  for (int k = n > size ? n + 24 + 12 * (int)cbrt((real)n) : 0; k > size; --k) {
    ratio = size / (2 * k - size * ratio);
    if (k <= n) f.j0 *= ratio;
  }
  return make_jet(((v < 0) != (x < 0) ? parity(v) : 1) * f.j0, sign_of_y * f.y0, 0, 0);
}

// The logarithm of the integral of exp(kappa (cos t - 1)) over an arc of at most a turn. The
// integrand is monotonic between multiples of pi.
static jet arc(real from, real to, real kappa) {
  if (isnan(from - to + kappa)) return make_jet(NAN, NAN, NAN, NAN);
  jet all = make_jet(-INFINITY, 0, 0, 0);
  for (int piece = 0; piece < 3; ++piece) {
    const real halves = floor(from / PI) + piece;
    const real low = fmax(from, halves * PI), high = fmin(to, (halves + 1) * PI);
    if (!(high > low)) continue;
    const real nearest = parity(halves) > 0 ? low - halves * PI : (halves + 1) * PI - high;  // to the mode
    const real depth = sin(nearest / 2) * sin(nearest / 2);
    const real width = fmin(high - low, 2 * asin(sqrt(fmin(depth + NEGLIGIBLE / (2 * kappa), 1))) - nearest);
    real sum = 0, moment = 0;
#pragma unroll 1
    for (int k = 0; k < 4 * GAUSS_POINTS; ++k) {
      const real s = width * gauss_point(k, 4), fall = 2 * sin(s / 2) * sin(nearest + s / 2);
      const real term = gauss_weight(k, 4) * exp(-kappa * fall);
      sum += term;
      moment += term * fall;
    }
    if (!(width > 0)) continue;
    const real value = log(sum * width) - 2 * kappa * depth, share = inv_logit(value - all.value);
    all = make_jet(log_sum_exp(all.value, value), all.by_a + share * (-moment / sum - 2 * depth - all.by_a), 0, 0);
  }
  return all;
}
)====="
