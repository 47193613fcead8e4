// Functions by the QR factorisation. They throw std::domain_error if A is not
// finite.
#ifndef STAN_MATH_GPU_FUN_DECOMPOSITIONS_QR_HPP_
#define STAN_MATH_GPU_FUN_DECOMPOSITIONS_QR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/fun/decompositions/qr_gpu.hpp"

namespace stan::math::gpu {

/** The first min(m, n) columns of Q, where A = Q R and R's diagonal is not
 * negative. */
template <typename T>
basic_matrix_gpu<T> qr_thin_Q(const view_gpu<T>& A) {
  const detail::operation op("qr_thin_Q");
  return qr_gpu<T>(A).matrixQ();
}

/** The first min(m, n) rows of that R. */
template <typename T>
basic_matrix_gpu<T> qr_thin_R(const view_gpu<T>& A) {
  const detail::operation op("qr_thin_R");
  return qr_gpu<T>(A).matrixR();
}

/**
 * The X that minimises ||A X - B||, for an A with no more columns than rows.
 * @throw std::domain_error naming the first column that depends on the earlier
 * ones
 */
template <typename T>
basic_matrix_gpu<T> least_squares(const view_gpu<T>& A, const view_gpu<T>& B) {
  const detail::device_operation op("least_squares", A, B);
  detail::require_tall("A", A);
  detail::require_same_rows("A", A, "B", B);
  return qr_gpu<T>(A).solve(B);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::least_squares;
using gpu::qr_thin_Q;
using gpu::qr_thin_R;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_DECOMPOSITIONS_QR_HPP_
