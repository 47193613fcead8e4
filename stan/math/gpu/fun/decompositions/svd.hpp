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
#include <utility>
#include <vector>

#include "stan/math/gpu/fun/decompositions/eigen_sym.hpp"
#include "stan/math/gpu/fun/formulas/operators.hpp"
#include "stan/math/gpu/fun/products.hpp"
#include "stan/math/gpu/fun/rearrange.hpp"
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
            empty_view<T>(A.cols, 0)};
  stream& on = op.on();
  const T largest = largest_magnitude(on, full(on, A));
  if (!is_finite(largest)) diagnose_not_finite(on, "A", A);

  auto found = gesvd(on, A.rows < A.cols ? A.transpose() : A, largest, wanted);
  if (!found) fail_to_converge("singular values");
  require_no_overflow(on, found->values,
                      2.0 * largest * std::sqrt(matrix.size()));
  if (A.rows < A.cols) std::swap(found->U, found->V);
  if (wanted == eigenvectors::all) {
    const view<T> signs = leading_signs(on, found->V);
    scale_columns_by(on, found->U, signs);
    scale_columns_by(on, found->V, signs);
  }
  return *found;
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

  /** The number of values above max(rows, cols) epsilon times the largest. */
  std::int64_t rank() const {
    const detail::device_operation op("svd_gpu::rank", triples_.values);
    if (triples_.values.empty()) return 0;
    const std::vector<T> values = download(op.on(), triples_.values);
    const double limit = std::numeric_limits<T>::epsilon() *
                         static_cast<double>((std::max)(rows(), cols())) *
                         values[0];
    return std::count_if(values.begin(), values.end(),
                         [&](T value) { return value > limit; });
  }

  /** The shortest X that minimises ||A X - B||, with the values past rank() as
   * zero. */
  basic_matrix_gpu<T> solve(const view_gpu<T>& B) const {
    const detail::operation op("svd_gpu::solve");
    detail::require_same_rows("A", *this, "B", B);
    const std::int64_t r = rank();
    return from_coordinates(
        gpu::multiply<T>(matrixU().block(0, 0, rows(), r).transpose(), B));
  }

  /** The Moore-Penrose inverse, likewise. */
  basic_matrix_gpu<T> inverse() const {
    const detail::operation op("svd_gpu::inverse");
    return from_coordinates(matrixU().block(0, 0, rows(), rank()).transpose());
  }

 private:
  /** V diag(values)^-1 C, for as many values as C has rows. */
  basic_matrix_gpu<T> from_coordinates(const view_gpu<T>& C) const {
    if (C.size() == 0) return {cols(), C.cols()};
    const basic_matrix_gpu<T> divided =
        C.array() /
        gpu::rep_matrix(singular_values().head(C.rows()), C.rows(), C.cols())
            .array();
    return gpu::multiply<T>(matrixV().block(0, 0, cols(), C.rows()), divided);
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
