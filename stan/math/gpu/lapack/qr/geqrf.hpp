// The Householder QR factorisation, and products with its Q.
#ifndef STAN_MATH_GPU_LAPACK_QR_GEQRF_HPP_
#define STAN_MATH_GPU_LAPACK_QR_GEQRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/lapack/qr/cholesky_qr.hpp"
#include "stan/math/gpu/lapack/qr/geqr2.hpp"

namespace stan::math::gpu::detail {

/** A = Q (R; 0), where Q is a product of block reflectors, and then of `signs`.
 */
template <typename T>
struct qr_factors {
  view<T> V;          ///< the Householder vectors, from the diagonal down
  view<T> triangles;  ///< each reflector's T, side by side
  view<T> signs;      ///< a column, which makes R's diagonal non-negative
  view<T> R;          ///< with its zeros

  index panel_width() const { return triangles.rows; }

  /** That of the panel from column j. It acts on the rows from j. */
  block_reflector<T> reflector(index j) const {
    const index b = (std::min)(panel_width(), V.cols - j);
    return {V.block(j, j, V.rows - j, b), triangles.block(0, j, b, b)};
  }
};

/** Storage for the factors of an m x n matrix. */
template <typename T>
qr_factors<T> allocate_qr(stream& on, index m, index n) {
  const index k = (std::min)(m, n),
              width = (std::min<index>)(k, backend_of<T>(on).blocks().qr_panel);
  return {allocate<T>(on, m, k), allocate<T>(on, width, k),
          allocate<T>(on, k, 1), allocate<T>(on, k, n)};
}

/** Makes H and the upper triangle R, with panel = H (R; 0). */
template <typename T>
void factor_panel(stream& on, const same<formula<T>>& panel,
                  const block_reflector<T>& H, const view<T>& R) {
  map(on, H.V, panel);
  if (cholesky_qr(on, H, R)) return;
  map(on, H.V, panel);
  geqr2(on, H, R);
}

/**
 * Fills f from a matrix whose entries are near 1 at most. `first`
 * gives its first panel; C, which it spoils, is the rest.
 */
template <typename T>
void factor_panels(stream& on, const qr_factors<T>& f,
                   const same<formula<T>>& first, const view<T>& C) {
  const index width = f.panel_width();
  for (index j = 0; j < f.V.cols; j += width) {
    const block_reflector<T> H = f.reflector(j);
    const index b = H.V.cols;
    const formula<T> panel =
        j == 0 ? first : formula<T>("x0", C.block(j, j - width, H.V.rows, b));
    factor_panel(on, panel, H, f.R.block(j, j, b, b));
    const view<T> trailing = C.below(j).right_of(j + b - width);
    larfb(on, H.transpose(), trailing);
    assign(on, f.R.block(j, j + b, b, trailing.cols), trailing.top(b));
  }
  map(on, f.signs, {"x0 < 0 ? -1 : 1", f.R.diagonal()});
  map(on, f.R, {"i <= j ? x0 * x1 : 0", f.R.upper(), f.signs.repeat(f.R.cols)});
}

/** Factors such a matrix, and spoils it. */
template <typename T>
qr_factors<T> geqrf_in_place(stream& on, const view<T>& A) {
  qr_factors<T> f = allocate_qr<T>(on, A.rows, A.cols);
  factor_panels(on, f, {"x0", A.left(f.panel_width())},
                A.right_of(f.panel_width()));
  return f;
}

/**
 * Factors any finite A that is not empty. The row `largest` has each column's
 * largest magnitude. Columns are scaled by powers of two, so that their squares
 * stay in range.
 */
template <typename T>
qr_factors<T> geqrf(stream& on, const view<T>& A, const view<T>& largest) {
  qr_factors<T> f = allocate_qr<T>(on, A.rows, A.cols);
  const view<T> sizes = largest.transpose().repeat(A.rows).transpose();
  const auto scaled = [&](index j, index count) -> formula<T> {
    return {"x1 > 0 ? ldexp(x0, -ilogb(x1)) : 0", A.block(0, j, A.rows, count),
            sizes.block(0, j, A.rows, count)};
  };
  const view<T> rest = allocate<T>(on, A.rows, A.cols - f.panel_width());
  map(on, rest, scaled(f.panel_width(), rest.cols));
  factor_panels(on, f, scaled(0, f.panel_width()), rest);
  map(on, f.R.upper(),
      {"x1 > 0 ? ldexp(x0, ilogb(x1)) : 0", f.R, sizes.top(f.R.rows)});
  return f;
}

/** C = Q C, for a C of A's height. With `from_diagonal`, C must start as
 * diagonal. */
template <typename T>
void apply_q(stream& on, const qr_factors<T>& f, const view<T>& C,
             bool from_diagonal = false) {
  const view<T> top = C.top(f.V.cols);
  map(on, top, {"x0 * x1", top, f.signs.repeat(C.cols)});
  const index width = f.panel_width();
  for (index j = (f.V.cols - 1) / width * width; j >= 0; j -= width)
    larfb(on, f.reflector(j), C.below(j).right_of(from_diagonal ? j : 0));
}

/** C = Q^T C. */
template <typename T>
void apply_q_transposed(stream& on, const qr_factors<T>& f, const view<T>& C) {
  for (index j = 0; j < f.V.cols; j += f.panel_width())
    larfb(on, f.reflector(j).transpose(), C.below(j));
  const view<T> top = C.top(f.V.cols);
  map(on, top, {"x0 * x1", top, f.signs.repeat(C.cols)});
}

/** The first min(m, n) columns of Q. */
template <typename T>
view<T> orgqr(stream& on, const qr_factors<T>& f) {
  view<T> Q = allocate_like(on, f.V);
  map(on, Q, {"(real)(i == j)"});
  apply_q(on, f, Q, true);
  return Q;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_QR_GEQRF_HPP_
