// The polar factor, by the dynamically weighted Halley iteration (Nakatsukasa,
// Bai and Gygi, 2010).
#ifndef STAN_MATH_GPU_LAPACK_SVD_POLAR_HPP_
#define STAN_MATH_GPU_LAPACK_SVD_POLAR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>

#include "stan/math/gpu/lapack/potrf.hpp"
#include "stan/math/gpu/lapack/qr/geqrf.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* mixing_source =
#include "stan/math/gpu/lapack/svd/mixing.cl"
    ;  // NOLINT(whitespace/semicolon)

/**
 * An orthogonal matrix that acts like a random one. With fewer than three
 * transforms it would have blocks that are nearly singular.
 */
template <typename T>
view<T> mixing_matrix(stream& on, index n, int seed) {
  const auto hartley = [&](int k) {
    view<T> F = allocate<T>(on, n, n);
    map(on, F,
        formula<T>("mixing(i, j, (int)s0, (int)s1)", n, 3 * seed + k)
            .calling(mixing_source),
        200);
    return F;
  };
  const view<T> two = product(on, hartley(0), hartley(1));
  return product(on, two, hartley(2));
}

/** A step maps each singular value x to x (a + b x^2) / (1 + c x^2). */
struct halley_weights {
  /** The best ones for singular values from `least` to 1. */
  explicit halley_weights(double least) {
    const double l2 = least * least, d = std::cbrt(4 * (1 - l2) / (l2 * l2)),
                 root = std::sqrt(1 + d);
    a = root + std::sqrt(2 - d + 2 * (2 - l2) / (l2 * root));
    b = (a - 1) * (a - 1) / 4;
    c = a + b - 1;
  }

  double operator()(double x) const {
    return x * (a + b * x * x) / (1 + c * x * x);
  }

  double a, b, c;
};

/** X = X (a + b X^T X) (I + c X^T X)^-1, by the QR factorisation of (sqrt(c) X;
 * I). */
template <typename T>
void halley_step_by_qr(stream& on, const view<T>& X, const halley_weights& w) {
  const index n = X.rows;
  const view<T> Q = [&] {
    view<T> stacked = allocate<T>(on, 2 * n, n);
    assign(on, stacked.top(n), X);
    map(on, stacked.below(n), {"i == j ? s0 : 0", 1 / std::sqrt(w.c)});
    qr_factors<T> f = geqrf_in_place(on, stacked);
    f.R = stacked = {};
    return orgqr(on, f);
  }();
  gemm(on, static_cast<T>((w.a - w.b / w.c) / std::sqrt(w.c)), Q.top(n),
       Q.below(n).transpose(), static_cast<T>(w.b / w.c), X, workspace::lean);
}

/** The same by Cholesky, which is accurate for a small c. */
template <typename T>
void halley_step_by_cholesky(stream& on, const view<T>& X,
                             const halley_weights& w) {
  const view<T> G = identity_matrix<T>(on, X.rows), Y = clone(on, X);
  gemm(on, static_cast<T>(w.c), X.transpose(), X, 1, G.lower(),
       workspace::lean);
  divide_by_factor(on, Y, G);
  trsm(on, Y, lower_triangle(G));
  map(on, X, {"s0 * x0 + s1 * x1", X, Y, w.b / w.c, w.a - w.b / w.c});
}

/**
 * U V^T from the SVD of a square A, whose norm is at most `size`, in at most
 * six steps. Singular values below the roundoff stay short of 1.
 *
 * The steps by QR are stable only with pivoting, which mixed columns seldom
 * need. `seed` picks the mixture.
 */
template <typename T>
view<T> polar_factor(stream& on, const view<T>& A, double size, int seed) {
  const view<T> X = product(on, A, mixing_matrix<T>(on, A.rows, seed),
                            static_cast<T>(size > 0 ? 1 / size : 0));
  for (double least = roundoff<T>; 1 - least > 8 * roundoff<T>;) {
    const halley_weights w(least);
    if (w.c > 100) {
      halley_step_by_qr(on, X, w);
    } else {
      halley_step_by_cholesky(on, X, w);
    }
    least = w(least);
  }
  return product(on, X, mixing_matrix<T>(on, A.rows, seed).transpose());
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_SVD_POLAR_HPP_
