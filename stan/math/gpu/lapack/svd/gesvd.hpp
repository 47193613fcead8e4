// The singular value decomposition: A = W H for an orthogonal W, and then
// H = V S V^T (Nakatsukasa and Higham, 2013). That mixes the columns, so a
// graded matrix goes to Jacobi's method instead, as does a very small one.
#ifndef STAN_MATH_GPU_LAPACK_SVD_GESVD_HPP_
#define STAN_MATH_GPU_LAPACK_SVD_GESVD_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "stan/math/gpu/lapack/eigen/syevd.hpp"
#include "stan/math/gpu/lapack/svd/gesvj.hpp"
#include "stan/math/gpu/lapack/svd/polar.hpp"
#include "stan/math/gpu/support/rounding_rules.hpp"

namespace stan::math::gpu::detail {

/** Waits for the root of the sum of f's squares. */
template <typename T>
double frobenius_norm(stream& on, const formula<T>& squares) {
  const view<T> total = allocate<T>(on, 1, 1);
  sum_entries(on, total, squares);
  return std::sqrt(download_entry(on, total));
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
  return singular_triples<T>{
      found->values, orthonormalised(on, U), found->vectors,
      clone(on, found->values.top(1).repeat(n).transpose())};
}

/** The SVD of a tall or square A, by `decompose(R)` for A = Q R. U may take A's
 * memory. */
template <typename T, typename Decompose>
std::optional<singular_triples<T>> through_qr(stream& on, const view<T>& A,
                                              Decompose decompose) {
  if (A.rows == A.cols) return decompose(A);
  const qr_factors<T> qr = geqrf(on, A, column_magnitudes(on, A));
  auto found = decompose(qr.R);
  if (found && !found->U.empty()) {
    fill(on, A.below(A.cols), 0);
    assign(on, A.top(A.cols), found->U);
    apply_q(on, qr, A);
    found->U = A;
  }
  return found;
}

/** The thin SVD of a finite A, whose largest magnitude is `largest`. */
template <typename T>
std::optional<singular_triples<T>> gesvd(stream& on, const view<T>& A,
                                         T largest, eigenvectors wanted) {
  constexpr index always_by_jacobi = 16;
  const index order = (std::min)(A.rows, A.cols);
  const auto graded = [&](const view<T>& B) {
    return is_graded(download(on, column_magnitudes(on, B)), order);
  };
  // The rows of a tall matrix are observations, and not variables with units.
  bool by_columns = graded(A),
       by_rows = A.rows <= A.cols && graded(A.transpose());
  const bool is_flipped = A.rows < A.cols || (by_rows && !by_columns);
  if (is_flipped) std::swap(by_rows, by_columns);

  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  const view<T> tall = is_flipped ? A.transpose() : A,
                scaled = allocate_like(on, tall);
  map(on, scaled, {"ldexp(x0, (int)s0)", tall, -exponent});
  const bool with_vectors = wanted == eigenvectors::all;
  std::optional<singular_triples<T>> found;
  if (by_rows) found = gesvj(on, scaled, graded_by::rows, with_vectors);
  if (!found) {
    found = through_qr(on, scaled, [&](const view<T>& R) {
      std::optional<singular_triples<T>> by_jacobi;
      if (by_columns || order <= always_by_jacobi)
        by_jacobi = gesvj(on, R, graded_by::columns, with_vectors);
      return by_jacobi ? by_jacobi : square_gesvd(on, R, wanted);
    });
  }
  if (!found) return found;
  for (const view<T>& sizes : {found->values, found->scales})
    map(on, sizes, {"ldexp(x0, (int)s0)", sizes, exponent});
  if (is_flipped) std::swap(found->U, found->V);
  return found;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_SVD_GESVD_HPP_
