// The thin singular value decomposition. Its functions throw std::domain_error
// if A is not finite, or if a singular value overflows.
#ifndef STAN_MATH_GPU_FUN_DECOMPOSITIONS_SVD_HPP_
#define STAN_MATH_GPU_FUN_DECOMPOSITIONS_SVD_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "stan/math/gpu/fun/decompositions/eigen_sym.hpp"
#include "stan/math/gpu/lapack/headroom.hpp"
#include "stan/math/gpu/lapack/svd/gesvd.hpp"

namespace stan::math::gpu {

namespace detail {

template <typename T>
singular_triples<T> svd(const char* name, const view_gpu<T>& matrix,
                        eigenvectors wanted) {
  const device_operation op(name, matrix);
  const view<T>& A = view_of(matrix);
  if (A.empty())
    return {empty_view<T>(0, 1), empty_view<T>(A.rows, 0),
            empty_view<T>(A.cols, 0), empty_view<T>(0, 1)};
  stream& on = op.on();
  const T largest = largest_magnitude(on, full(on, A));
  if (!is_finite(largest)) diagnose_not_finite(on, "A", A);

  auto found = gesvd(on, A, largest, wanted);
  if (!found) fail_to_converge("singular values");
  require_no_overflow(on, found->values,
                      2.0 * largest * std::sqrt(matrix.size()));
  if (wanted == eigenvectors::all) {
    const view<T> signs = leading_signs(on, found->V);
    scale_columns_by(on, found->U, signs);
    scale_columns_by(on, found->V, signs);
  }
  return *found;
}

/** Waits for the singular values, with infinity for those that are not above
 * `tolerance`, as adds_to_rank has it. */
template <typename T>
std::vector<T> divisors(stream& on, const singular_triples<T>& f,
                        double tolerance) {
  std::vector<T> values = download(on, f.values);
  const std::vector<T> scales = download(on, f.scales);
  for (auto k = static_cast<index>(values.size()) - 1; k >= 0; --k) {
    if (!adds_to_rank(values[k], scales[k], values[0], tolerance, f.U.rows,
                      f.V.rows))
      values[k] = std::numeric_limits<T>::infinity();
  }
  return values;
}

}  // namespace detail

/**
 * A = U diag(values) V^T, with min(rows, cols) values. In each column of V the
 * first entry of the largest magnitude is positive. `svd_gpu f(A)` takes its
 * precision from A.
 */
template <typename T = double>
class svd_gpu {
 public:
  /** Decomposes A. */
  explicit svd_gpu(const view_gpu<T>& A)
      : triples_(detail::svd("svd_gpu", A, detail::eigenvectors::all)) {}

  /** The number of rows of A. */
  std::int64_t rows() const { return triples_.U.rows; }
  /** The number of columns of A. */
  std::int64_t cols() const { return triples_.V.rows; }

  /** A column, falling. */
  view_gpu<T> singular_values() const {
    return detail::access::wrap<view_gpu<T>>(triples_.values);
  }
  /** The left singular vectors; they are orthonormal at any rank. */
  view_gpu<T> matrixU() const {
    return detail::access::wrap<view_gpu<T>>(triples_.U);
  }
  /** The right ones, likewise. */
  view_gpu<T> matrixV() const {
    return detail::access::wrap<view_gpu<T>>(triples_.V);
  }

  /** The number of values that are more than rounding, beside the columns that
   * they come from. */
  std::int64_t rank() const {
    const std::vector<T> all = divisors(start("svd_gpu::rank"));
    return std::count_if(all.begin(), all.end(), detail::is_finite<T>);
  }

  /** The shortest X that minimises ||A X - B||, with the values that rank()
   * leaves out as zero. */
  basic_matrix_gpu<T> solve(const view_gpu<T>& B) const {
    const detail::device_operation op = start("svd_gpu::solve", B);
    detail::require_same_rows("A", *this, "B", B);
    if (B.size() == 0 || cols() == 0) return {cols(), B.cols()};
    return adopt(with_headroom(
        op.on(), detail::view_of(B), [&](const detail::view<T>& b) {
          return from_coordinates(op,
                                  product(op.on(), triples_.U.transpose(), b));
        }));
  }

  /** The Moore-Penrose inverse, likewise. */
  basic_matrix_gpu<T> inverse() const {
    const detail::device_operation op = start("svd_gpu::inverse");
    if (triples_.values.empty()) return {cols(), rows()};
    return adopt(from_coordinates(op, clone(op.on(), triples_.U.transpose())));
  }

  /// @cond
  friend const detail::singular_triples<T>& triples_of(const svd_gpu& f) {
    return f.triples_;
  }
  /// @endcond

 private:
  template <typename... More>
  detail::device_operation start(const char* name, const More&... more) const {
    return detail::device_operation(name, triples_.values, triples_.scales,
                                    triples_.U, triples_.V, more...);
  }

  std::vector<T> divisors(const detail::device_operation& op) const {
    if (triples_.values.empty()) return {};
    return detail::divisors(op.on(), triples_,
                            detail::rank_tolerance<T>(rows(), cols()));
  }

  /** V diag(values)^-1 C. It spoils C. */
  detail::view<T> from_coordinates(const detail::device_operation& op,
                                   const detail::view<T>& C) const {
    map(op.on(), C,
        {"x0 / x1", C,
         detail::send_values<T>(op.on(), divisors(op)).repeat(C.cols)});
    return product(op.on(), triples_.V, C);
  }

  detail::singular_triples<T> triples_;
};

/** The singular values, as a falling column. */
template <typename T>
basic_matrix_gpu<T> singular_values(const view_gpu<T>& A) {
  return adopt(
      detail::svd("singular_values", A, detail::eigenvectors::none).values);
}

/** U, as svd_gpu has it. */
template <typename T>
basic_matrix_gpu<T> svd_U(const view_gpu<T>& A) {
  return adopt(detail::svd("svd_U", A, detail::eigenvectors::all).U);
}

/** V, as svd_gpu has it. */
template <typename T>
basic_matrix_gpu<T> svd_V(const view_gpu<T>& A) {
  return adopt(detail::svd("svd_V", A, detail::eigenvectors::all).V);
}

/** The Moore-Penrose inverse, at svd_gpu's rank. */
template <typename T>
basic_matrix_gpu<T> generalized_inverse(const view_gpu<T>& A) {
  const detail::operation op("generalized_inverse");
  return svd_gpu<T>(A).inverse();
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::generalized_inverse;
using gpu::singular_values;
using gpu::svd_gpu;
using gpu::svd_U;
using gpu::svd_V;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_DECOMPOSITIONS_SVD_HPP_
