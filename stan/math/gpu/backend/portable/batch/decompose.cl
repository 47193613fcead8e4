R"=====(
// Decompositions of small items, with one work-item for each. It works in the item's own memory, where
// W starts as a copy of A. Q has the columns that are wanted, and `values` one column. TASK names it:

#define QR 0       // A = Q V, by Householder reflections
#define EIGEN 1    // A = V diag(values) V^T for a symmetric A, by Jacobi's rotations
#define SVD 2      // A = Q diag(values) V^T for a tall A, by one-sided rotations and then a QR
#define INVERSE 3  // Q = the transpose of a tall A's pseudo-inverse, by the same rotations

#define MOST_SWEEPS 40
#define EPSILON (REAL_BYTES == 8 ? (real)0x1p-52f : (real)0x1p-23f)

HELPER real largest_in(matrix A) {
  real largest = 0;
  for (int j = 0; j < A.cols; ++j) {
    for (int i = 0; i < A.rows; ++i) largest = fmax(largest, fabs(*at(A, i, j)));
  }
  return largest;
}

// A = sign 2^exponent A.
HELPER void rescale(matrix A, real sign, int exponent) {
  for (int j = 0; j < A.cols; ++j) {
    for (int i = 0; i < A.rows; ++i) *at(A, i, j) = sign * (exponent == 0 ? *at(A, i, j) : ldexp(*at(A, i, j), exponent));
  }
}

// Brings A near 1 unless its squares are safe, and gives the exponent that undoes that.
HELPER int normalise(matrix A) {
  const real largest = largest_in(A);
  if (largest == 0 || (largest > (real)0x1p-10f && largest < (real)0x1p10f)) return 0;
  rescale(A, 1, -ilogb(largest));
  return ilogb(largest);
}

HELPER void set_identity(matrix A) {
  for (int j = 0; j < A.cols; ++j) {
    for (int i = 0; i < A.rows; ++i) *at(A, i, j) = i == j;
  }
}

// Column j, from row i down.
HELPER matrix column(matrix A, int i, int j) {
  matrix x = corner(A, i, j);
  x.cols = 1;
  return x;
}

HELPER real inner(matrix x, matrix y) {
  real sum = 0;
  for (int i = 0; i < x.rows; ++i) sum = fma(*at(x, i, 0), *at(y, i, 0), sum);
  return sum;
}

// The cosine and sine that make the matrix [a b; b d] diagonal, for a b that is not 0.
HELPER void find_rotation(real a, real b, real d, real* c, real* s) {
  const real gap = d - a, t = (gap < 0 ? -2 : 2) * b / (fabs(gap) + hypot(gap, 2 * b));
  *c = 1 / sqrt(fma(t, t, 1));
  *s = *c * t;
}

HELPER void rotate_columns(matrix A, int p, int q, real c, real s) {
  for (int i = 0; i < A.rows; ++i) {
    const real x = *at(A, i, p), y = *at(A, i, q);
    *at(A, i, p) = c * x - s * y;
    *at(A, i, q) = s * x + c * y;
  }
}

HELPER void swap_columns(matrix A, int p, int q) {
  for (int i = 0; i < A.rows; ++i) {
    const real held = *at(A, i, p);
    *at(A, i, p) = *at(A, i, q);
    *at(A, i, q) = held;
  }
}

// Sorts the values, rising or falling by `direction`, with the columns of A and B.
HELPER void sort(matrix values, real direction, matrix A, matrix B) {
  for (int k = 0; k < values.rows; ++k) {
    int first = k;
    for (int j = k + 1; j < values.rows; ++j) first = direction * (*at(values, j, 0) - *at(values, first, 0)) < 0 ? j : first;
    swap_columns(transposed(values), k, first);
    swap_columns(A, k, first);
    swap_columns(B, k, first);
  }
}

// That of a column's first entry of the largest magnitude.
HELPER real leading_sign(matrix x) {
  real leading = 0;
  for (int i = 0; i < x.rows; ++i) leading = fabs(*at(x, i, 0)) > fabs(leading) ? *at(x, i, 0) : leading;
  return leading < 0 ? -1 : 1;
}

// Reflects A's columns in the unit vector v.
HELPER void reflect(matrix v, matrix A) {
  for (int j = 0; j < A.cols; ++j) {
    const real twice = 2 * inner(v, column(A, 0, j));
    for (int i = 0; i < A.rows; ++i) *at(A, i, j) -= twice * *at(v, i, 0);
  }
}

// W = Q R, where R's diagonal is not negative. R may have no entries. The reflections spoil W.
HELPER void factor(matrix W, matrix Q, matrix R) {
  const int steps = min(W.rows, W.cols);
  ulong flipped = 0;
  for (int k = 0; k < steps; ++k) {
    const matrix v = column(W, k, k);
    const int exponent = normalise(v);
    const real length = sqrt(inner(v, v)), sign = *v.data < 0 ? 1 : -1;
    *v.data -= sign * length;
    const real scale = length > 0 ? 1 / sqrt(inner(v, v)) : 0;
    rescale(v, scale, 0);
    reflect(v, corner(W, k, k + 1));
    flipped |= (ulong)(sign < 0) << k;
    put(R, k, k, ldexp(length, exponent));
    for (int j = k + 1; j < W.cols; ++j) put(R, k, j, sign * *at(W, k, j));
    for (int i = k + 1; i < R.rows; ++i) put(R, i, k, 0);
  }
  set_identity(Q);
  for (int k = steps - 1; k >= 0; --k) {
    if (flipped >> k & 1) *at(Q, k, k) = -1;
    reflect(column(W, k, k), corner(Q, k, k));
  }
}

HELPER void diagonalise(matrix W, matrix V) {
  for (int sweep = 0, rotated = 1; rotated && sweep < MOST_SWEEPS; ++sweep) {
    rotated = 0;
    for (int q = 1; q < W.cols; ++q) {
      for (int p = 0; p < q; ++p) {
        const real a = *at(W, p, p), b = *at(W, q, p), d = *at(W, q, q);
        if (fabs(b) <= EPSILON / 2 * sqrt(fabs(a * d))) continue;
        real c, s;
        find_rotation(a, b, d, &c, &s);
        rotate_columns(W, p, q, c, s);
        rotate_columns(V, p, q, c, s);
        *at(W, p, p) = a - s / c * b;
        *at(W, q, q) = d + s / c * b;
        *at(W, q, p) = *at(W, p, q) = 0;
        for (int i = 0; i < W.rows; ++i) *at(W, p, i) = *at(W, i, p), *at(W, q, i) = *at(W, i, q);
        rotated = 1;
      }
    }
  }
}

// Makes W's columns orthogonal. `sizes` gets the squared size of the columns that each now combines.
HELPER void orthogonalise(matrix W, matrix V, matrix sizes) {
  for (int k = 0; k < W.cols; ++k) *at(sizes, k, 0) = inner(column(W, 0, k), column(W, 0, k));
  for (int sweep = 0, rotated = 1; rotated && sweep < MOST_SWEEPS; ++sweep) {
    rotated = 0;
    for (int q = 1; q < W.cols; ++q) {
      for (int p = 0; p < q; ++p) {
        const matrix x = column(W, 0, p), y = column(W, 0, q);
        const real a = inner(x, x), b = inner(x, y), d = inner(y, y);
        const real size_p = *at(sizes, p, 0), size_q = *at(sizes, q, 0), noise = EPSILON * EPSILON / 4;
        if (a <= noise * size_p || d <= noise * size_q || fabs(b) <= 2 * EPSILON * sqrt(a) * sqrt(d)) continue;
        real c, s;
        find_rotation(a, b, d, &c, &s);
        rotate_columns(W, p, q, c, s);
        rotate_columns(V, p, q, c, s);
        *at(sizes, p, 0) = c * c * size_p + s * s * size_q;
        *at(sizes, q, 0) = s * s * size_p + c * c * size_q;
        rotated = 1;
      }
    }
  }
}

// Leaves out the values up to `floor` times the largest, or `tolerance` times their columns' size.
HELPER void invert(matrix W, matrix V, matrix sizes, matrix X, real floor, real tolerance) {
  real largest = 0;
  for (int k = 0; k < W.cols; ++k) largest = fmax(largest, sqrt(inner(column(W, 0, k), column(W, 0, k))));
  for (int k = 0; k < W.cols; ++k) {
    const real value = sqrt(inner(column(W, 0, k), column(W, 0, k)));
    const bool counts = value > floor * largest && value > tolerance * sqrt(*at(sizes, k, 0));
    rescale(column(W, 0, k), counts ? 1 / value : 0, 0);
    rescale(column(V, 0, k), counts ? 1 / value : 0, 0);
  }
  for (int j = 0; j < X.cols; ++j) {
    for (int i = 0; i < X.rows; ++i) *at(X, i, j) = inner(column(transposed(W), 0, i), column(transposed(V), 0, j));
  }
}

KERNEL decompose_items(int first_group, __global real* w_buffer, layout w_layout, __global real* q_buffer,
                       layout q_layout, __global real* v_buffer, layout v_layout, __global real* values_buffer,
                       layout values_layout, __global real* floors_buffer, layout floors_layout, real tolerance,
                       int signs_follow_q, int count) {
  const int item = (first_group + get_group_id(0)) * GROUP + ITEM;
  if (item >= count) return;
  const matrix W = dense(view(w_buffer, batch_item(w_layout, item)), false);
  const matrix Q = dense(view(q_buffer, batch_item(q_layout, item)), false);
  matrix V = dense(view(v_buffer, batch_item(v_layout, item)), false);
  const matrix values = view(values_buffer, batch_item(values_layout, item));
  matrix none = V;
  none.rows = none.cols = 0;
  const int exponent = normalise(W);
#if TASK == QR
  factor(W, Q, V);
  rescale(V, 1, exponent);
#elif TASK == EIGEN
  set_identity(V);
  diagonalise(W, V);
  for (int k = 0; k < W.cols; ++k) *at(values, k, 0) = ldexp(*at(W, k, k), exponent);
  sort(values, 1, V, none);
  for (int k = 0; k < V.cols; ++k) rescale(column(V, 0, k), leading_sign(column(V, 0, k)), 0);
#else
  set_identity(V);
  orthogonalise(W, V, values);
#if TASK == INVERSE
  invert(W, V, values, Q, get(view(floors_buffer, floors_layout), item, 0), tolerance);
  rescale(Q, 1, -exponent);
#else
  for (int k = 0; k < W.cols; ++k) *at(values, k, 0) = ldexp(sqrt(inner(column(W, 0, k), column(W, 0, k))), exponent);
  sort(values, -1, W, V);
  factor(W, Q, none);
  for (int k = 0; k < V.cols; ++k) {
    const real sign = leading_sign(signs_follow_q ? column(Q, 0, k) : column(V, 0, k));
    rescale(column(Q, 0, k), sign, 0);
    rescale(column(V, 0, k), sign, 0);
  }
#endif
#endif
}
)====="
