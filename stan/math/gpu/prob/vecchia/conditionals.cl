R"=====(
// The normal distribution of y at each target, given y at its m neighbours; k is that
// of terms.cl. A group takes one target at a time, and stores nothing of size m^2 for it.
//
// It builds a packed triangle: the covariances S of the neighbours and, in row m, of the
// target; then y as row m + 1. The factorisation turns these into L and z = L^-1 y. A
// missing neighbour is a row of the identity. Row t of `results` gets what TASK names:

// log L(m, m) + z(m)^2 / 2, for targets that are the points themselves.
#define DENSITY 0
// The same, and the derivatives of the log density: by y at the neighbours and the target
// in column t of `d_y`; by the parameters added to this work-item's row of `sums`.
#define GRADIENT 1
// The mean, the variance, and the variance without the neighbours.
#define PREDICTION 2
// As DENSITY, and in column t of `d_y` the weights of those values of y in z(m).
#define FACTOR 3

// The triangle has at most ROWS rows in local memory, or is in `scratch` if ROWS is 0.
#define ENTRIES(rows) ((rows) * ((rows) + 1) / 2 + 3 * (rows))

typedef struct {
  matrix X, targets;
  __global const int* neighbours;
  int m, target;
} neighbourhood;

// The row of X, or of the targets, that row a of the triangle is for.
HELPER int member(neighbourhood h, int a) { return a < h.m ? h.neighbours[a] : h.target; }

HELPER pair members(neighbourhood h, int a, int b) {
  matrix first = h.X, second = h.X;
  if (TASK == PREDICTION && a == h.m) first = h.targets;
  if (TASK == PREDICTION && b == h.m) second = h.targets;
  return make_pair(first, second, member(h, a), member(h, b));
}

// Point i has the noise variance sigma^2 noise(i, 0) + noise(i, 1), or sigma^2 if `noise` has no rows.
HELPER real share_of_noise(matrix noise, int i) { return noise.rows > 0 ? *at(noise, i, 0) : 1; }

// The row and column that lie `steps` entries further on in a packed triangle.
HELPER int2 advance(int2 e, int steps) {
  for (e.y += steps; e.y > e.x; ++e.x) e.y -= e.x + 1;
  return e;
}

// The gradient by S is (u v^T + v u^T) / 2, where L^T u is the last unit vector and
// L^T v = (z(m) z(0), ..., z(m) z(m - 1), (z(m)^2 - 1) / 2).
HELPER void find_weights(SPACE real* u, SPACE real* v, const SPACE real* L,
                         const SPACE real* roots, int m) {
  const SPACE real* z = L + row_start(m + 1);
  for (int a = ITEM; a <= m; a += GROUP) {
    u[a] = a == m;
    v[a] = a == m ? fma(z[m], z[m], -1) / 2 : z[m] * z[a];
  }
  barrier(FENCE);
  for (int c = m; c >= 0; --c) {
    const real uc = u[c] / roots[c], vc = v[c] / roots[c];
    for (int a = ITEM; a < c; a += GROUP) {
      u[a] = fma(-L[row_start(c) + a], uc, u[a]);
      v[a] = fma(-L[row_start(c) + a], vc, v[a]);
    }
    barrier(FENCE);
  }
  for (int a = ITEM; a <= m; a += GROUP) {
    u[a] /= roots[a];
    v[a] /= roots[a];
  }
  barrier(FENCE);
}

// Adds to `sums` the derivatives by the length scales that are not in p.
HELPER void add_wide_scales(matrix sums, pair q, tables from, real weight, const real* g) {
  const bool is_wide[TERMS] = WIDE_TERMS;
  int next = PARAMETERS + 1;
#pragma unroll
  for (int number = 0; number < TERMS; ++number) {
    if (!is_wide[number]) continue;
    const term t = make_term(number, true, true, 0, from);
    for (int c = 0; c < dimensions(q, t); ++c) {
      const real scale = from.reals[t.header[2] + c];
      const real s = scaled_difference(*at(q.X, q.i, column(t, c)),
                                       *at(q.Y, q.j, column(t, c)), shift(t, c), scale);
      *at(sums, 0, next++) += weight * g[number] * s * s / scale;
    }
  }
}

KERNEL conditionals(__global real* r_buffer, layout r_layout, __global real* x_buffer,
                    layout x_layout, __global real* t_buffer, layout t_layout,
                    __global int* table, layout table_layout, __global real* y_buffer,
                    layout y_layout, __global const real* reals,
                    __global const int* integers, real sigma,
                    __global real* noise_buffer, layout noise_layout, real tolerance,
                    __global real* scratch, __global real* sums_buffer, layout sums_layout,
                    __global real* d_buffer, layout d_layout, int first, int end) {
  const int m = table_layout.rows;
#if ROWS
  __local real S[ENTRIES(ROWS)];
#else
  __global real* S = scratch + get_group_id(0) * (long)ENTRIES(m + 2);
#endif
  SPACE real *z = S + row_start(m + 1), *roots = z + m + 2, *u = roots + m + 2, *v = u + m + 2;
  const matrix results = view(r_buffer, r_layout), y = view(y_buffer, y_layout);
  const matrix sums = corner(view(sums_buffer, sums_layout), get_global_id(0), 0);
  const matrix noise = view(noise_buffer, noise_layout);
  const tables from = {reals, integers};
  real p[PARAMETERS], d[PARAMETERS], g[TERMS];
  real sum[PARAMETERS + 1] = {0}, error[PARAMETERS + 1] = {0};
#pragma unroll
  for (int c = 0; c < PARAMETERS; ++c) p[c] = reals[c];

  int t = first + get_group_id(0);  // there are no more groups than targets
  do {
    const neighbourhood h = {view(x_buffer, x_layout), view(t_buffer, t_layout),
                             table + offset_of(table_layout, 0, t), m, t};
    const int observed = TASK == PREDICTION ? m : m + 1;
    for (int2 e = advance(0, ITEM); e.x <= m; e = advance(e, GROUP)) {
      real entry = e.x == e.y;
      if (member(h, e.x) >= 0 && member(h, e.y) >= 0) {
        entry = k(members(h, e.x, e.y), from, p, d, g);
        if (e.x == e.y && e.x < observed)
          entry += sigma * sigma * share_of_noise(noise, member(h, e.x)) + get(noise, member(h, e.x), 1);
      }
      S[row_start(e.x) + e.y] = entry;
    }
    for (int a = ITEM; a < m + 2; a += GROUP)
      z[a] = a < observed && member(h, a) >= 0 ? *at(y, member(h, a), 0) : 0;
    barrier(FENCE);
    factor_packed(S, roots, m + 2, ITEM, GROUP);

    if (ITEM == 0) {
      const SPACE real* last = S + row_start(m);
      bool fails = false;
      real mean = 0, variance = last[m];
      for (int a = 0; a < observed; ++a)
        fails |= !(isfinite(roots[a]) && roots[a] > tolerance * sqrt(S[row_start(a) + a]));
      for (int a = 0; a < m && TASK == PREDICTION; ++a) {
        mean = fma(last[a], z[a], mean);
        variance = fma(-last[a], last[a], variance);
      }
      put(results, t, 0, fails);
      put(results, t, 1, TASK == PREDICTION ? mean : log(roots[m]) + z[m] * z[m] / 2);
      put(results, t, 2, variance);
      put(results, t, 3, last[m]);
    }

#if TASK == GRADIENT || TASK == FACTOR
    find_weights(u, v, S, roots, m);
    for (int a = ITEM; a <= m; a += GROUP) *at(view(d_buffer, d_layout), a, t) = (TASK == FACTOR ? 1 : -z[m]) * u[a];
#endif
#if TASK == GRADIENT
    for (int2 e = advance(0, ITEM); e.x <= m; e = advance(e, GROUP)) {
      if (member(h, e.x) < 0 || member(h, e.y) < 0) continue;
      const real weight = u[e.x] * v[e.y] + (e.x == e.y ? 0 : v[e.x] * u[e.y]);
      const pair q = members(h, e.x, e.y);
      k(q, from, p, d, g);
#pragma unroll
      for (int c = 0; c < PARAMETERS; ++c) add_product(sum + c, error + c, weight, d[c]);
      add_product(sum + PARAMETERS, error + PARAMETERS, weight,
                  e.x == e.y ? 2 * sigma * share_of_noise(noise, member(h, e.x)) : 0);
      add_wide_scales(sums, q, from, weight, g);
    }
#endif
    barrier(FENCE);
    t += get_num_groups(0);
  } while (t < end);

#if TASK == GRADIENT
#pragma unroll
  for (int c = 0; c <= PARAMETERS; ++c) *at(sums, 0, c) += sum[c];
#endif
}
)====="
