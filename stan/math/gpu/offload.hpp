// stan::math::offload: functions of Eigen matrices of double or float, with or
// without STAN_OPENCL. They make the checks of the device functions of the same
// names, and are as accurate, wherever they run. Their rounding differs between
// the two.
#ifndef STAN_MATH_GPU_OFFLOAD_HPP_
#define STAN_MATH_GPU_OFFLOAD_HPP_

#include "stan/math/gpu/fun/cholesky.hpp"
#include "stan/math/gpu/fun/general.hpp"
#include "stan/math/gpu/fun/operators.hpp"
#include "stan/math/gpu/offload/decompositions.hpp"
#include "stan/math/gpu/offload/dispatch.hpp"
#include "stan/math/gpu/offload/host.hpp"
#include "stan/math/gpu/offload/policy.hpp"

namespace stan::math::gpu {

namespace offload {

/** A B. */
template <typename D1, typename D2>
detail::plain<D1> multiply(const Eigen::MatrixBase<D1>& A,
                           const Eigen::MatrixBase<D2>& B) {
  const detail::operation op("multiply");
  detail::require_multipliable("A", A, "B", B);
  return detail::dispatch(
      uses_device(function::multiply, A.rows(), A.cols(), B.cols()),
      [](const auto& a, const auto& b) { return a * b; },
      [&] { return detail::plain<D1>(A * B); }, A, B);
}

/** The lower Cholesky factor of A. */
template <typename D>
detail::plain<D> cholesky_decompose(const Eigen::MatrixBase<D>& A) {
  const detail::operation op("cholesky_decompose");
  detail::require_square("A", A);
  return detail::dispatch(
      uses_device(function::cholesky_decompose, A.rows()),
      [](const auto& a) { return cholesky_decompose(a); },
      [&] { return detail::host_cholesky(A); }, A);
}

/** A^-1. */
template <typename D>
detail::plain<D> inverse(const Eigen::MatrixBase<D>& A) {
  const detail::operation op("inverse");
  detail::require_square("A", A);
  return detail::dispatch(
      uses_device(function::inverse, A.rows()),
      [](const auto& a) { return inverse(a); },
      [&] {
        return detail::host_lu_solve<typename D::Scalar>(
            A, detail::plain<D>::Identity(A.rows(), A.rows()));
      },
      A);
}

/** A^-1 for a symmetric positive definite A; exactly symmetric. */
template <typename D>
detail::plain<D> inverse_spd(const Eigen::MatrixBase<D>& A) {
  const detail::operation op("inverse_spd");
  detail::require_square("A", A);

  return detail::dispatch(
      uses_device(function::inverse_spd, A.rows()),
      [](const auto& a) { return inverse_spd(a); },
      [&] { return detail::host_chol2inv(detail::host_regular_cholesky(A)); },
      A);
}

/** A^-1 B. */
template <typename D1, typename D2>
detail::plain<D1> mdivide_left(const Eigen::MatrixBase<D1>& A,
                               const Eigen::MatrixBase<D2>& B) {
  const detail::operation op("mdivide_left");
  detail::require_square("A", A);
  detail::require_multipliable("A", A, "B", B);
  return detail::dispatch(
      uses_device(function::mdivide_left, A.rows(), A.cols(), B.cols()),
      [](const auto& a, const auto& b) { return mdivide_left(a, b); },
      [&] { return detail::host_lu_solve<typename D1::Scalar>(A, B); }, A, B);
}

/** A^-1 B for a symmetric positive definite A. */
template <typename D1, typename D2>
detail::plain<D1> mdivide_left_spd(const Eigen::MatrixBase<D1>& A,
                                   const Eigen::MatrixBase<D2>& B) {
  const detail::operation op("mdivide_left_spd");
  detail::require_square("A", A);
  detail::require_multipliable("A", A, "B", B);
  return detail::dispatch(
      uses_device(function::mdivide_left_spd, A.rows(), A.cols(), B.cols()),
      [](const auto& a, const auto& b) { return mdivide_left_spd(a, b); },
      [&] {
        return detail::host_cholesky_solve<typename D1::Scalar>(
            detail::host_regular_cholesky(A), B);
      },
      A, B);
}

/** A^-1 B for the lower triangle of A. */
template <typename D1, typename D2>
detail::plain<D1> mdivide_left_tri_low(const Eigen::MatrixBase<D1>& A,
                                       const Eigen::MatrixBase<D2>& B) {
  const detail::operation op("mdivide_left_tri_low");
  detail::require_square("A", A);
  detail::require_multipliable("A", A, "B", B);
  return detail::dispatch(
      uses_device(function::mdivide_left_tri_low, A.rows(), A.cols(), B.cols()),
      [](const auto& a, const auto& b) { return mdivide_left_tri_low(a, b); },
      [&] { return detail::host_lower_solve<D1, typename D1::Scalar>(A, B); },
      A, B);
}

}  // namespace offload

}  // namespace stan::math::gpu

namespace stan::math {
namespace offload = gpu::offload;
}  // namespace stan::math
#endif  // STAN_MATH_GPU_OFFLOAD_HPP_
