// The singular value decomposition: A = W H for an orthogonal W, and then
// H = V S V^T (Nakatsukasa and Higham, 2013).
#ifndef STAN_MATH_GPU_LAPACK_SVD_GESVD_HPP_
#define STAN_MATH_GPU_LAPACK_SVD_GESVD_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>
#include <optional>

#include "stan/math/gpu/lapack/eigen/syevd.hpp"
#include "stan/math/gpu/lapack/svd/polar.hpp"

namespace stan::math::gpu::detail {

template <typename T>
struct singular_triples {
  view<T> values;  ///< a column, falling
  view<T> U;
  view<T> V;
};

/** Waits for the root of the sum of f's squares. */
template <typename T>
double frobenius_norm(stream& on, const formula<T>& squares) {
  const view<T> total = allocate<T>(on, 1, 1);
  sum_entries(on, total, squares);
  return std::sqrt(download_entry(on, total));
}

/** Makes U's columns orthonormal, if rounding has left those of the least
 * singular values short of that. */
template <typename T>
view<T> orthonormalised(stream& on, const view<T>& U) {
  const view<T> G = allocate_like(on, U);
  syrk(on, U.transpose(), G);
  const view<T> sums = allocate<T>(on, 1, U.cols);
  sum_columns(on, sums, {"fabs(x0 - (i == j))", G});
  const double departure = largest_magnitude(on, sums);
  return departure <= 4 * roundoff<T> * static_cast<double>(U.rows)
             ? U
             : orgqr(on, geqrf_in_place(on, U));
}

/** For a square A whose largest entry is near 1, or that is zero. It gives
 * nothing if it fails to converge. */
template <typename T>
std::optional<singular_triples<T>> square_gesvd(stream& on, const view<T>& A,
                                                eigenvectors wanted) {
  const index n = A.rows;
  const double size = frobenius_norm<T>(on, {"x0 * x0", A});
  view<T> W, H;
  for (int attempt = 0;; ++attempt) {
    if (attempt == 4) return std::nullopt;
    W = H = {};
    W = polar_factor(on, A, size, attempt);
    H = product(on, W.transpose(), A);
    // H's asymmetry is the backward error.
    const double asymmetry =
        frobenius_norm<T>(on, {"(x0 - x1) * (x0 - x1)", H, H.transpose()});
    if (is_finite(asymmetry) &&
        asymmetry <= roundoff<T> * static_cast<double>(4 * n + 40) * size)
      break;
  }
  map(on, H.strictly_lower(), {"(x0 + x1) / 2", H, H.transpose()});

  // Those of -H rise as the singular values fall.
  map(on, H.lower(), {"-x0", H});
  const auto found =
      syevd(on, H, largest_magnitude(on, full(on, H.lower())), wanted);
  if (!found) return std::nullopt;
  H = {};
  map(on, found->values, {"x0 < 0 ? -x0 : 0", found->values});
  if (wanted == eigenvectors::none)
    return singular_triples<T>{found->values, {}, {}};
  const view<T> U = allocate_like(on, A);
  gemm(on, 1, W, found->vectors, 0, U, workspace::lean);
  return singular_triples<T>{found->values, orthonormalised(on, U),
                             found->vectors};
}

/** The thin SVD of a finite A with no more columns than rows, whose largest
 * magnitude is `largest`. */
template <typename T>
std::optional<singular_triples<T>> gesvd(stream& on, const view<T>& A,
                                         T largest, eigenvectors wanted) {
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  const view<T> scaled = allocate_like(on, A);
  map(on, scaled, {"ldexp(x0, (int)s0)", A, -exponent});
  std::optional<qr_factors<T>> qr;
  if (A.rows > A.cols) qr = geqrf_in_place(on, scaled);

  auto found = square_gesvd(on, qr ? qr->R : scaled, wanted);
  if (!found) return found;
  map(on, found->values, {"ldexp(x0, (int)s0)", found->values, exponent});
  if (qr && wanted == eigenvectors::all) {
    const view<T> U = zeros<T>(on, A.rows, A.cols);
    assign(on, U.top(A.cols), found->U);
    apply_q(on, *qr, U);
    found->U = U;
  }
  return found;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_SVD_GESVD_HPP_
