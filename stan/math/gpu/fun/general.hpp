// Functions of general square matrices, by LU with partial pivoting. They throw
// std::domain_error if A is not finite, and all but the determinants also if a
// pivot is exactly zero.
#ifndef STAN_MATH_GPU_FUN_GENERAL_HPP_
#define STAN_MATH_GPU_FUN_GENERAL_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "stan/math/gpu/err/verdict.hpp"
#include "stan/math/gpu/lapack/getrs.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

namespace detail {

/** Enqueues the LU factors of a copy of A, and the checks that they need. */
template <typename T>
lu_factors<T> lu(const view<T>& A, verdict<T>* checks) {
  checks->require_finite("A", A);
  return getrf(A, checks->require_pivots("A", "singular", A.rows));
}

/** sign * mantissa * 2^exponent, which cannot overflow on the way. */
struct scaled_product {
  double mantissa = 1;
  std::int64_t exponent = 0;

  void times(double factor) {
    int power = 0;
    int carry = 0;
    mantissa = std::frexp(mantissa * std::frexp(factor, &power), &carry);
    exponent += power + carry;
  }
  double value() const {
    return std::ldexp(mantissa, static_cast<int>(std::clamp<std::int64_t>(
                                    exponent, -9999, 9999)));
  }
  double log_abs() const {
    return std::log(std::abs(mantissa)) +
           static_cast<double>(exponent) * std::log(2.0);
  }
};

/** Waits for the determinant. `checks` has room for order + 1 results. */
template <typename T>
scaled_product await_determinant(const lu_factors<T>& f, verdict<T>* checks) {
  assign(checks->results().top(f.order()), f.packed().diagonal());
  sum_entries(checks->result(f.order()), "a != 0 ? 1 : 0", f.swaps());
  const T* results = checks->wait();
  scaled_product det;
  for (index i = 0; i < f.order(); ++i) det.times(results[i]);
  if (static_cast<index>(results[f.order()]) % 2 == 1 && det.mantissa != 0)
    det.times(-1);
  return det;
}

template <typename T>
scaled_product determinant_of(const char* name, const view_gpu<T>& A) {
  const device_operation op(name, A);
  require_square("A", A);
  if (A.size() == 0) return {};
  verdict<T> checks(op.on(), A.rows() + 1);
  checks.require_finite("A", view_of(A));
  return await_determinant(getrf(view_of(A), checks.ignore_pivots()), &checks);
}

}  // namespace detail

/** A^-1. */
template <typename T>
basic_matrix_gpu<T> inverse(const view_gpu<T>& A) {
  const detail::device_operation op("inverse", A);
  detail::require_square("A", A);
  if (A.size() == 0) return {};
  detail::verdict<T> checks(op.on());
  const auto f = detail::lu(detail::view_of(A), &checks);
  detail::getri(f, f.packed());
  checks.wait();
  return detail::adopt(f.packed());
}

/** A^-1 B. */
template <typename T>
basic_matrix_gpu<T> mdivide_left(const view_gpu<T>& A, const view_gpu<T>& B) {
  const detail::device_operation op("mdivide_left", A, B);
  detail::require_square("A", A);
  detail::require_multipliable("A", A, "B", B);
  if (A.size() == 0) return B;
  detail::verdict<T> checks(op.on());
  const auto X = detail::getrs(detail::lu(detail::view_of(A), &checks),
                               detail::view_of(B));
  checks.wait();
  return detail::adopt(X);
}

/** B A^-1. */
template <typename T>
basic_matrix_gpu<T> mdivide_right(const view_gpu<T>& B, const view_gpu<T>& A) {
  const detail::device_operation op("mdivide_right", B, A);
  detail::require_square("A", A);
  detail::require_multipliable("B", B, "A", A);
  if (A.size() == 0) return B;
  detail::verdict<T> checks(op.on());
  const auto Xt = detail::getrs_transposed(
      detail::lu(detail::view_of(A), &checks), detail::view_of(B).transpose());
  const auto X = detail::clone(Xt.transpose());
  checks.wait();
  return detail::adopt(X);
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
