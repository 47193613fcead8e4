// Functions of general square matrices, by LU with partial pivoting. They throw
// std::domain_error if A is not finite, and all but the determinants also if
// rounding could have made a pivot of zero.
#ifndef STAN_MATH_GPU_FUN_GENERAL_HPP_
#define STAN_MATH_GPU_FUN_GENERAL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/fun/lu.hpp"
#include "stan/math/gpu/lapack/headroom.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

namespace detail {

template <typename T>
scaled_product determinant_of(const char* name, const view_gpu<T>& matrix) {
  const device_operation op(name, matrix);
  require_square("A", matrix);
  if (matrix.size() == 0) return {};
  stream& on = op.on();
  const view<T>& A = view_of(matrix);
  return without_overflow(on, A, [&](const row_scales<T>& d) {
    deferred_checks<T> checks(on, A.rows + 1);
    checks.require_finite("A", A);
    scaled_product det =
        await_determinant(checks, scaled_lu(on, d, A, checks.ignore_pivots()));
    if (d) {
      for (const T scale : download(on, *d)) det.times(1.0 / scale);
    }
    return det;
  });
}

/** Waits for `solve(f, d)`, where f are the factors of diag(d) A. */
template <typename T, typename Solve>
basic_matrix_gpu<T> solve_by_lu(stream& on, const view_gpu<T>& A, Solve solve) {
  return without_overflow(on, view_of(A), [&](const row_scales<T>& d) {
    deferred_checks<T> checks(on);
    const view<T> X = solve(regular_lu(checks, view_of(A), d), d);
    checks.wait();
    return adopt(X);
  });
}

/** X = X diag(d). */
template <typename T>
view<T> scale_columns(stream& on, const view<T>& X, const row_scales<T>& d) {
  if (d) map(on, X, {"x0 * x1", X, d->repeat(X.rows).transpose()});
  return X;
}

}  // namespace detail

/** A^-1. */
template <typename T>
basic_matrix_gpu<T> inverse(const view_gpu<T>& A) {
  const detail::device_operation op("inverse", A);
  detail::require_square("A", A);
  if (A.size() == 0) return {};
  return solve_by_lu(op.on(), A, [&](const auto& f, const auto& d) {
    getri(op.on(), f, f.packed);
    return scale_columns(op.on(), f.packed, d);
  });
}

/** A^-1 B. */
template <typename T>
basic_matrix_gpu<T> mdivide_left(const view_gpu<T>& A, const view_gpu<T>& B) {
  const detail::device_operation op("mdivide_left", A, B);
  detail::require_square("A", A);
  detail::require_multipliable("A", A, "B", B);
  if (A.size() == 0) return B;
  const auto& b = detail::view_of(B);
  return solve_by_lu(op.on(), A, [&](const auto& f, const auto& d) {
    return with_headroom(op.on(), b, [&](const auto& rhs) {
      return getrs(op.on(), f, scaled_rows(op.on(), d, rhs));
    });
  });
}

/** B A^-1. */
template <typename T>
basic_matrix_gpu<T> mdivide_right(const view_gpu<T>& B, const view_gpu<T>& A) {
  const detail::device_operation op("mdivide_right", B, A);
  detail::require_square("A", A);
  detail::require_multipliable("B", B, "A", A);
  if (A.size() == 0) return B;
  return solve_by_lu(op.on(), A, [&](const auto& f, const auto& d) {
    const auto Xt = with_headroom(
        op.on(), detail::view_of(B).transpose(),
        [&](const auto& rhs) { return getrs_transposed(op.on(), f, rhs); });
    return scale_columns(op.on(), clone(op.on(), Xt.transpose()), d);
  });
}

/** det A; 0 for a singular matrix. */
template <typename T>
T determinant(const view_gpu<T>& A) {
  return static_cast<T>(detail::determinant_of("determinant", A).value());
}

/** log |det A|; minus infinity for a singular matrix. */
template <typename T>
T log_determinant(const view_gpu<T>& A) {
  return static_cast<T>(detail::determinant_of("log_determinant", A).log_abs());
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::determinant;
using gpu::inverse;
using gpu::log_determinant;
using gpu::mdivide_left;
using gpu::mdivide_right;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_GENERAL_HPP_
