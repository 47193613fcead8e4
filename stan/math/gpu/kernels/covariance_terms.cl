R"=====(
// The terms that covariances are composed of. Each gives its value for a pair
// of points, and leaves in d its derivatives by its parameters p. Where only
// values are wanted, the compiler drops the derivatives.

// Row i of X and row j of Y.
typedef struct {
  matrix X, Y;
  int i, j;
  real distance2;
} pair;

// Distances come from differences, so a large common offset costs no digits.
HELPER real difference(pair q, int c) {
  return *at(q.X, q.i, c) - *at(q.Y, q.j, c);
}

HELPER pair make_pair(matrix X, matrix Y, int i, int j) {
  pair q = {X, Y, i, j, 0};
#pragma unroll 1
  for (int c = 0; c < X.cols; ++c)
    q.distance2 += difference(q, c) * difference(q, c);
  return q;
}

// Beyond this scaled distance all terms are zero; infinity would give NaN.
#define FAR 1e30f

// The squared distance in units of the length scales p[1] to p[scales]. Half of
// its derivative by each, negated, goes to d.
HELPER real scaled_distance2(pair q, const real* p, real* d, int scales) {
  real sum = 0;
#pragma unroll
  for (int c = 0; c < scales; ++c) {
    const real inverse = 1 / p[1 + c];
    const real plain =
        scales == 1 ? q.distance2 : difference(q, c) * difference(q, c);
    const real scaled = fmin(plain * inverse * inverse, (real)FAR);
    d[1 + c] = scaled;
    sum += scaled;
  }
  return sum;
}

// alpha^2 f, given f and slope = -2 df / d(scaled distance^2).
HELPER real stationary(real f, real slope, const real* p, real* d, int scales) {
  const real variance = p[0] * p[0];
  d[0] = 2 * p[0] * f;
#pragma unroll
  for (int c = 1; c <= scales; ++c) d[c] = variance * slope * d[c] * (1 / p[c]);
  return variance * f;
}

HELPER real exp_quad(pair q, const real* p, real* d, int scales) {
  const real f = exp(-scaled_distance2(q, p, d, scales) / 2);
  return stationary(f, f, p, d, scales);
}

HELPER real exponential(pair q, const real* p, real* d, int scales) {
  const real s = sqrt(scaled_distance2(q, p, d, scales)), f = exp(-s);
  return stationary(f, s > 0 ? f / s : 0, p, d, scales);
}

HELPER real matern32(pair q, const real* p, real* d, int scales) {
  const real s = sqrt(3 * scaled_distance2(q, p, d, scales)), e = exp(-s);
  return stationary((1 + s) * e, 3 * e, p, d, scales);
}

HELPER real matern52(pair q, const real* p, real* d, int scales) {
  const real s = sqrt(5 * scaled_distance2(q, p, d, scales)), e = exp(-s);
  const real third = (real)1 / 3;
  return stationary((1 + s + s * s * third) * e, 5 * third * (1 + s) * e, p, d,
                    scales);
}

#if REAL_BYTES == 8
#define PI M_PI
#else
#define PI M_PI_F
#endif

// alpha^2 exp(-2 sin^2(pi distance / period) / rho^2)
HELPER real periodic(pair q, const real* p, real* d, int scales) {
  const real turns = sqrt(q.distance2) / p[2], inverse = 1 / p[1];
  real cosine;
  const real sine = sincos(PI * (turns - rint(turns)), &cosine);
  const real scaled = clamp(sine * inverse, (real)-1e15f, (real)1e15f);
  const real f = exp(-2 * scaled * scaled), k = p[0] * p[0] * f;
  d[0] = 2 * p[0] * f;
  d[1] = 4 * k * scaled * scaled * inverse;
  d[2] = 4 * k * scaled * inverse * cosine * PI * turns * (1 / p[2]);
  return k;
}

// sigma0^2 + x . y
HELPER real dot_prod(pair q, const real* p, real* d, int scales) {
  real sum = p[0] * p[0];
  for (int c = 0; c < q.X.cols; ++c) sum += *at(q.X, q.i, c) * *at(q.Y, q.j, c);
  d[0] = 2 * p[0];
  return sum;
}

// u v, by the product rule. The derivatives of u are the first `split` in d,
// and those of v the rest of `count`.
HELPER real times(real u, real v, real* d, int split, int count) {
#pragma unroll
  for (int c = 0; c < count; ++c) d[c] *= c < split ? v : u;
  return u * v;
}

// The whole covariance. The host writes its body from the functions above.
HELPER real k(pair q, const real* p, real* d) { STATEMENTS }
)====="
