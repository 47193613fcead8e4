// The SVD by one-sided Jacobi rotations (Demmel and Veselic, 1992). Its error
// in each row and each column is relative to that row's or column's own size.
#ifndef STAN_MATH_GPU_LAPACK_SVD_GESVJ_HPP_
#define STAN_MATH_GPU_LAPACK_SVD_GESVJ_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "stan/math/gpu/backend/portable/eigen/jacobi.hpp"
#include "stan/math/gpu/backend/portable/set_values.hpp"
#include "stan/math/gpu/expr/gather.hpp"
#include "stan/math/gpu/lapack/svd/singular_triples.hpp"

namespace stan::math::gpu::detail {

/** Which lines of a matrix are in different units. Its columns may be in both
 * cases. */
enum class graded_by { columns, rows };

/** A column with ||diag(d) Z(:, k)|| for each k, where d(i) is the length of
 * row i of Z diag(values). */
template <typename T>
view<T> weighted_lengths(stream& on, const view<T>& Z, const view<T>& values) {
  const view<T> d_squared = allocate<T>(on, Z.rows, 1);
  view<T> lengths = allocate<T>(on, Z.cols, 1);
  sum_columns(on, d_squared.transpose(),
              {"(x0 * x1) * (x0 * x1)", Z.transpose(), values.repeat(Z.rows)});
  sum_columns(on, lengths.transpose(),
              {"x0 * x0 * x1", Z, d_squared.repeat(Z.cols)});
  map(on, lengths,
      {"clamp(sqrt(x0), x1, x2)", lengths, values,
       values.top(1).repeat(Z.cols).transpose()});
  return lengths;
}

/**
 * For an A with no more columns than rows, whose largest entry is near 1. It
 * waits once a sweep, and gives nothing if it fails to converge.
 */
template <typename T>
std::optional<singular_triples<T>> gesvj(stream& on, const view<T>& A,
                                         graded_by units, bool with_vectors) {
  constexpr int most_sweeps = 60;
  const index m = A.rows, n = A.cols;
  // The rotations take (A; I) to (U diag(values); V).
  const view<T> W = allocate<T>(on, with_vectors ? m + n : m, n);
  assign(on, W.top(m), A);
  map(on, W.below(m), {"(real)(i == j)"});
  const view<T> state = allocate<T>(on, n, 3);
  const view<T> lengths = state.col(0), noise = state.col(1),
                rotated = state.col(2);
  assign(on, lengths, column_magnitudes(on, W.top(m)).transpose());
  map(on, noise,
      {"x0 * s0", lengths, units == graded_by::columns ? roundoff<T> : 0.0});
  for (int sweep = 0;; ++sweep) {
    if (sweep == most_sweeps) return std::nullopt;
    fill(on, rotated, 0);
    portable::jacobi_sweep(on, W, m, state);
    if (largest_magnitude(on, rotated) == 0) break;
  }

  const std::vector<T> found = download(on, lengths);
  std::vector<int> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return found[a] > found[b]; });
  const view<int> falling = send_values<int>(on, order);
  const view<T> values = allocate<T>(on, n, 1);
  gather_rows(on, values, lengths, falling);
  if (!with_vectors) return singular_triples<T>{values, {}, {}};

  view<T> U = allocate<T>(on, m, n);
  const view<T> V = allocate<T>(on, n, n);
  gather_columns(on, U, W.top(m), falling);
  gather_columns(on, V, W.below(m), falling);
  map(on, U, {"x1 > 0 ? x0 / x1 : 0", U, values.repeat(m).transpose()});
  U = orthonormalised(on, U);
  return singular_triples<T>{
      values, U, V,
      weighted_lengths(on, units == graded_by::columns ? V : U, values)};
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_SVD_GESVJ_HPP_
