// Eigenvalues and vectors of symmetric matrices. They throw std::domain_error
// if A is not finite or not symmetric, or if an eigenvalue overflows. Given a
// triangular view of A, they read that half only.
#ifndef STAN_MATH_GPU_FUN_DECOMPOSITIONS_EIGEN_SYM_HPP_
#define STAN_MATH_GPU_FUN_DECOMPOSITIONS_EIGEN_SYM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "stan/math/gpu/err/deferred_checks.hpp"
#include "stan/math/gpu/fun/checks.hpp"
#include "stan/math/gpu/lapack/eigen/syevd.hpp"
#include "stan/math/gpu/lapack/svd/graded_syevd.hpp"
#include "stan/math/gpu/support/rounding_rules.hpp"

namespace stan::math::gpu {

namespace detail {

/** For values that are at most `bound`, which may overflow though no entry
 * does. */
template <typename T>
void require_no_overflow(stream& on, const view<T>& values, double bound) {
  if (bound > (std::numeric_limits<T>::max)() &&
      !is_finite(largest_magnitude(on, values)))
    fail_large_norm();
}

template <typename T>
eigen_pairs<T> eigen_sym(const char* name, const view_gpu<T>& A,
                         eigenvectors wanted) {
  const device_operation op(name, A);
  require_square("A", A);
  if (A.size() == 0) return {empty_view<T>(0, 1), {}};
  stream& on = op.on();
  deferred_checks<T> checks(on, 1 + A.rows());
  const view<T> L = allocate_like(on, view_of(A));
  copy_symmetric(on, L, view_of(A), checks.require_symmetric("A", view_of(A)));
  reduce(on, reduction::max, results::one, checks.result(0),
         {"i > j ? fabs(x0) : 0", L}, L.template as<void>());
  assign(on, checks.results().below(1), L.diagonal());
  const T* results = checks.wait();
  const T off_diagonal = results[0];
  std::vector<T> deviations(results + 1, results + 1 + L.rows);
  const auto [least, most] =
      std::minmax_element(deviations.begin(), deviations.end());
  const T largest = (std::max)({off_diagonal, -*least, *most});
  const int sign = *least > 0 ? 1 : *most < 0 ? -1 : 0;
  for (T& x : deviations) x = std::sqrt(std::abs(x));
  const bool graded = is_graded(deviations, L.rows);

  std::optional<eigen_pairs<T>> found;
  if (graded && sign != 0 && off_diagonal > 0)
    found = graded_syevd(on, L, largest, sign, wanted);
  if (!found)
    found = syevd(on, L, largest, wanted, graded || off_diagonal == 0);
  if (!found) fail_to_converge("eigenvalues");
  require_no_overflow(on, found->values,
                      2.0 * largest * static_cast<double>(L.rows));
  if (wanted == eigenvectors::none) return *found;
  scale_columns_by(on, found->vectors, leading_signs(on, found->vectors));
  if (off_diagonal == 0) {
    found->scales = allocate_like(on, found->values);
    map(on, found->scales, {"fabs(x0)", found->values});
  }
  return *found;
}

}  // namespace detail

/**
 * A = V diag(values) V^T. In each eigenvector the first entry of the largest
 * magnitude is positive. `eigen_sym_gpu f(A)` takes its precision from A.
 */
template <typename T = double>
class eigen_sym_gpu {
 public:
  /** Decomposes A. */
  explicit eigen_sym_gpu(const view_gpu<T>& A)
      : pairs_(
            detail::eigen_sym("eigen_sym_gpu", A, detail::eigenvectors::all)) {}

  /** The order of A. */
  std::int64_t rows() const { return pairs_.values.rows; }
  /** The order of A. */
  std::int64_t cols() const { return rows(); }

  /** A column, rising. */
  view_gpu<T> eigenvalues() const {
    return detail::access::wrap<view_gpu<T>>(pairs_.values);
  }
  /** A column for each eigenvalue; they are orthonormal. */
  view_gpu<T> eigenvectors() const {
    return detail::access::wrap<view_gpu<T>>(pairs_.vectors);
  }

  /// @cond
  friend const detail::eigen_pairs<T>& pairs_of(const eigen_sym_gpu& f) {
    return f.pairs_;
  }
  /// @endcond

 private:
  detail::eigen_pairs<T> pairs_;
};

/** The eigenvalues, as a rising column. */
template <typename T>
basic_matrix_gpu<T> eigenvalues_sym(const view_gpu<T>& A) {
  return adopt(
      detail::eigen_sym("eigenvalues_sym", A, detail::eigenvectors::none)
          .values);
}

/** The eigenvectors, as eigen_sym_gpu has them. */
template <typename T>
basic_matrix_gpu<T> eigenvectors_sym(const view_gpu<T>& A) {
  return adopt(
      detail::eigen_sym("eigenvectors_sym", A, detail::eigenvectors::all)
          .vectors);
}

/** The eigenvectors, and then the eigenvalues. */
template <typename T>
std::tuple<basic_matrix_gpu<T>, basic_matrix_gpu<T>> eigendecompose_sym(
    const view_gpu<T>& A) {
  const auto found =
      detail::eigen_sym("eigendecompose_sym", A, detail::eigenvectors::all);
  return {adopt(found.vectors), adopt(found.values)};
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::eigen_sym_gpu;
using gpu::eigendecompose_sym;
using gpu::eigenvalues_sym;
using gpu::eigenvectors_sym;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_DECOMPOSITIONS_EIGEN_SYM_HPP_
