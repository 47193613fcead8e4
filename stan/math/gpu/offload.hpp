// stan::math::offload: functions of Eigen matrices of double or float, with or
// without STAN_OPENCL. Results and exceptions are those of the device functions
// of the same names, wherever they run.
#ifndef STAN_MATH_GPU_OFFLOAD_HPP_
#define STAN_MATH_GPU_OFFLOAD_HPP_

#include "stan/math/gpu/fun/cholesky.hpp"
#include "stan/math/gpu/fun/general.hpp"
#include "stan/math/gpu/fun/host.hpp"
#include "stan/math/gpu/fun/offload_policy.hpp"
#include "stan/math/gpu/fun/operators.hpp"
#include "stan/math/gpu/matrix/copy.hpp"

namespace stan::math::gpu {

namespace detail {

/** Calls `on_device` with the operands uploaded, or else `on_host`. */
template <typename OnDevice, typename OnHost, typename... Operands>
auto dispatch([[maybe_unused]] bool use_device,
              [[maybe_unused]] OnDevice on_device, OnHost on_host,
              [[maybe_unused]] const Operands&... operands)
    -> decltype(on_host()) {
#ifdef STAN_MATH_GPU
  if (use_device)
    return gpu::from_matrix_gpu(on_device(gpu::to_matrix_gpu(operands)...));
#endif
  return on_host();
}

template <typename Derived>
using plain = host_matrix<typename Derived::Scalar>;

}  // namespace detail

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
        return detail::host_lu_solve(
            detail::plain<D>(A),
            detail::plain<D>::Identity(A.rows(), A.rows()));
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
      [&] { return detail::host_chol2inv(detail::host_cholesky(A)); }, A);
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
      [&] { return detail::host_lu_solve(detail::plain<D1>(A), B); }, A, B);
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
        return detail::host_cholesky_solve(detail::host_cholesky(A),
                                           detail::plain<D1>(B));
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
      [&] { return detail::host_lower_solve(A, detail::plain<D1>(B)); }, A, B);
}

}  // namespace offload

}  // namespace stan::math::gpu

namespace stan::math {
namespace offload = gpu::offload;
}  // namespace stan::math
#endif  // STAN_MATH_GPU_OFFLOAD_HPP_
