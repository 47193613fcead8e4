R"=====(
// The terms that covariances are composed of. Each gives its value for a pair of
// points. It leaves in d its derivatives by its parameters p, and in g its slope:
// -2 times its derivative by the squared scaled distance, or for dot_prod its
// derivative by the inner product. The compiler drops whatever is not wanted.

// Row i of X and row j of Y.
typedef struct {
  matrix X, Y;
  int i, j;
  real distance2;  // over all columns
} pair;

HELPER pair make_pair(matrix X, matrix Y, int i, int j) {
  pair q = {X, Y, i, j, 0};
#pragma unroll 1
  for (int c = 0; c < X.cols; ++c) {
    const real difference = *at(X, i, c) - *at(Y, j, c);
    q.distance2 += difference * difference;
  }
  return q;
}

// The numbers that are not in p. For each term, `integers` starts with its number
// of dimensions, the place of their columns and shifts, and that of its scales in
// `reals`.
typedef struct {
  __global const real* reals;
  __global const int* integers;
} tables;

// How a term sees the points. The first three are known to the compiler.
typedef struct {
  bool tabled;   // or else it takes all columns as they are
  bool shifted;  // whether any coordinate is multiplied by a power of two
  int scales;    // length scales in p; 0 for none, or too many
  __global const int* header;
  tables from;
} term;

HELPER term make_term(int number, bool tabled, bool shifted, int scales, tables from) {
  const term t = {tabled, shifted, scales, from.integers + (tabled ? 3 * number : 0), from};
  return t;
}

HELPER int dimensions(pair q, term t) { return t.tabled ? t.header[0] : q.X.cols; }

HELPER int column(term t, int c) {
  return t.tabled ? t.from.integers[t.header[1] + 2 * c] : c;
}

HELPER int shift(term t, int c) { return t.from.integers[t.header[1] + 2 * c + 1]; }

HELPER real difference(pair q, term t, int c) {
  const real a = *at(q.X, q.i, column(t, c)), b = *at(q.Y, q.j, column(t, c));
  return t.shifted ? shifted_difference(a, b, shift(t, c)) : a - b;
}

HELPER real distance2(pair q, term t) {
  if (!t.tabled) return q.distance2;
  real sum = 0;
#pragma unroll 1
  for (int c = 0; c < dimensions(q, t); ++c) sum += difference(q, t, c) * difference(q, t, c);
  return sum;
}

// The squared distance in units of the length scales. For those in p, half of its
// derivative by the logarithm of each, negated, goes to d.
HELPER real scaled_distance2(pair q, term t, const real* p, real* d) {
  real sum = 0;
#pragma unroll
  for (int c = 0; c < t.scales; ++c) {
    const real inverse = 1 / p[1 + c];
    const real plain = t.scales == 1 ? distance2(q, t) : difference(q, t, c) * difference(q, t, c);
    const real scaled = fmin(plain * inverse * inverse, FAR);
    d[1 + c] = scaled;
    sum += scaled;
  }
  if (t.scales > 0) return sum;
#pragma unroll 1
  for (int c = 0; c < dimensions(q, t); ++c) {
    const real scaled = difference(q, t, c) / t.from.reals[t.header[2] + c];
    sum += scaled * scaled;
  }
  return fmin(sum, FAR);
}

// alpha^2 f, given f and its slope.
HELPER real stationary(real f, real slope, term t, const real* p, real* d, real* g) {
  const real variance = p[0] * p[0];
  d[0] = 2 * p[0] * f;
#pragma unroll
  for (int c = 1; c <= t.scales; ++c) d[c] = variance * slope * d[c] * (1 / p[c]);
  *g = variance * slope;
  return variance * f;
}

HELPER real exp_quad_term(pair q, term t, const real* p, real* d, real* g) {
  const real f = exp(-scaled_distance2(q, t, p, d) / 2);
  return stationary(f, f, t, p, d, g);
}

HELPER real exponential_term(pair q, term t, const real* p, real* d, real* g) {
  const real s = sqrt(scaled_distance2(q, t, p, d)), f = exp(-s);
  return stationary(f, s > 0 ? f / s : 0, t, p, d, g);
}

HELPER real matern32_term(pair q, term t, const real* p, real* d, real* g) {
  const real s = sqrt(3 * scaled_distance2(q, t, p, d)), e = exp(-s);
  return stationary((1 + s) * e, 3 * e, t, p, d, g);
}

HELPER real matern52_term(pair q, term t, const real* p, real* d, real* g) {
  const real s = sqrt(5 * scaled_distance2(q, t, p, d)), e = exp(-s);
  const real third = (real)1 / 3;
  return stationary((1 + s + s * s * third) * e, 5 * third * (1 + s) * e, t, p, d, g);
}

// The layout of matern_table.hpp.
#define MATERN_PIECES 128
#define MATERN_POWERS 11
#define MATERN_FIRST_W (-50)

HELPER real matern_polynomial(__global const real* piece, int function, real x) {
  __global const real* c = piece + function * MATERN_POWERS * MATERN_PIECES;
  real sum = 0;
#pragma unroll
  for (int k = MATERN_POWERS - 1; k >= 0; --k) sum = fma(sum, x, c[k * MATERN_PIECES]);
  return sum;
}

HELPER real matern_term(pair q, term t, const real* p, real* d, real* g, __global const real* table) {
  const real nu = p[1 + t.scales], power = fmin(nu, 1), s2 = scaled_distance2(q, t, p, d);
  const real w = log(s2 * power), within = clamp(w, (real)MATERN_FIRST_W, (real)(MATERN_FIRST_W + MATERN_PIECES / 2));
  const int piece = clamp((int)(2 * within - 2 * MATERN_FIRST_W), 0, MATERN_PIECES - 1);
  const real x = 4 * within - (4 * MATERN_FIRST_W + 2 * piece + 1);
  real f = exp(matern_polynomial(table + piece, 0, x));
  real fall = f * matern_polynomial(table + piece, 1, x), by_nu = f * matern_polynomial(table + piece, 2, x);
  if (w < within) {  // nearer than the table reaches, 1 - f is a power of the distance
    const real gap = fall / (2 * power), shrinking = s2 > 0 ? exp(power * (w - within)) : 0;
    f = s2 > 0 ? f + gap * (1 - shrinking) : 1;
    by_nu = s2 > 0 ? (by_nu - gap * (w - within)) * shrinking : 0;
    fall *= shrinking;
  }
  if (w > within) f = fall = by_nu = 0;
  d[1 + t.scales] = p[0] * p[0] * by_nu;
  return stationary(f, s2 > 0 ? fall / s2 : 0, t, p, d, g);
}

HELPER real rational_quadratic_term(pair q, term t, const real* p, real* d, real* g) {
  const real shape = p[1 + t.scales];
  const real z = fmin(scaled_distance2(q, t, p, d) / (2 * shape), FAR);
  const real logarithm = log1p(z), f = exp(-shape * logarithm);
  d[1 + t.scales] = p[0] * p[0] * f * (z / (1 + z) - logarithm);
  return stationary(f, f / (1 + z), t, p, d, g);
}

#if REAL_BYTES == 8
#define PI M_PI
#else
#define PI M_PI_F
#endif

// alpha^2 exp(-2 sin^2(pi distance / period) / rho^2)
HELPER real periodic_term(pair q, term t, const real* p, real* d, real* g) {
  const real turns = fmin(sqrt(distance2(q, t)) / p[2], (real)1e30f), inverse = 1 / p[1];
  real cosine;
  const real sine = sincos(PI * (turns - rint(turns)), &cosine);
  const real scaled = clamp(sine * inverse, (real)-1e15f, (real)1e15f);
  const real f = exp(-2 * scaled * scaled), k = p[0] * p[0] * f;
  const real fall = 4 * k * scaled * inverse * cosine * PI;  // -dk / d turns
  d[0] = 2 * p[0] * f;
  d[1] = 4 * k * scaled * scaled * inverse;
  d[2] = fall * turns * (1 / p[2]);
  *g = turns > 0 ? fall / turns : 0;
  return k;
}

// sigma0^2 + x . y
HELPER real dot_prod_term(pair q, term t, const real* p, real* d, real* g) {
  real sum = p[0] * p[0];
  for (int c = 0; c < dimensions(q, t); ++c) {
    const real a = *at(q.X, q.i, column(t, c)), b = *at(q.Y, q.j, column(t, c));
    if (t.shifted) {
      sum += ldexp(a, shift(t, c)) * ldexp(b, shift(t, c));
    } else {
      sum += a * b;
    }
  }
  d[0] = 2 * p[0];
  *g = 1;
  return sum;
}

HELPER real constant_term(pair q, term t, const real* p, real* d, real* g) {
  d[0] = 2 * p[0];
  *g = 0;
  return p[0] * p[0];
}

// For u v, where the derivatives of u are from `first` up to `split`, and those of v
// from there up to `end`.
HELPER void product_rule(real u, real v, real* derivatives, int first, int split, int end) {
#pragma unroll
  for (int c = first; c < end; ++c) derivatives[c] *= c < split ? v : u;
}

// The whole covariance, with PARAMETERS parameters in TERMS terms. The host writes
// its body from the functions above.
HELPER real k(pair q, tables from, const real* p, real* d, real* g) { STATEMENTS }
)====="
