// Adjoints of the functions of symmetric positive definite matrices. The
// adjoint of a symmetric matrix is symmetric.
#ifndef STAN_MATH_GPU_REV_CHOLESKY_HPP_
#define STAN_MATH_GPU_REV_CHOLESKY_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/fun/llt_gpu.hpp"
#include "stan/math/gpu/rev/general.hpp"

namespace stan::math::gpu {

/**
 * For L = cholesky_decompose(A): the adjoint of A. Only the lower triangles of
 * L and L_adj are read.
 */
template <typename T>
basic_matrix_gpu<T> cholesky_decompose_adjoint(const view_gpu<T>& L,
                                               const view_gpu<T>& L_adj) {
  const detail::device_operation op("cholesky_decompose_adjoint", L, L_adj);
  const auto factor = detail::triangle_of<TriangularViewGPU::Lower>("L", L);
  detail::require_same_shape("L", L, "L_adj", L_adj);
  // L^-T S L^-1, where S is symmetric with the lower triangle of L^T L_adj / 2.
  const auto S = detail::allocate_like(factor.entries);
  detail::gemm<T>(0.5, factor.entries.transpose(),
                  detail::view_of(L_adj).lower(), 0, S.lower(),
                  detail::upper_half::mirror);
  detail::trsm(factor.transpose(), S);
  detail::trsm(S, factor);
  return detail::checked_solution(
      "L", factor.entries,
      detail::view_of(detail::symmetric_part(detail::adopt(S))));
}

/** For A_inverse = inverse_spd(A): the adjoint of A. */
template <typename T>
basic_matrix_gpu<T> inverse_spd_adjoint(const view_gpu<T>& A_inverse,
                                        const view_gpu<T>& adj) {
  const detail::operation op("inverse_spd_adjoint");
  return detail::symmetric_part(inverse_adjoint(A_inverse, adj));
}

/** For A_inverse = chol2inv(L): the adjoint of L. */
template <typename T>
basic_matrix_gpu<T> chol2inv_adjoint(const view_gpu<T>& L,
                                     const view_gpu<T>& A_inverse,
                                     const view_gpu<T>& adj) {
  constexpr auto lower = TriangularViewGPU::Lower;
  const detail::device_operation op("chol2inv_adjoint", L, A_inverse, adj);
  detail::require_same_shape("L", L, "A_inverse", A_inverse);
  return detail::negated_outer<lower>(
      op.on(), inverse_spd_adjoint(A_inverse, adj) * -2,
      L.template triangular<lower>().transpose());
}

/** For X = f.solve(B), where f factors A: the adjoints of A and of B. */
template <typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>> mdivide_left_spd_adjoint(
    const llt_gpu<T>& f, const view_gpu<T>& X, const view_gpu<T>& X_adj) {
  const detail::device_operation op("mdivide_left_spd_adjoint", X, X_adj,
                                    f.matrixL());
  detail::require_same_shape("X", X, "X_adj", X_adj);
  basic_matrix_gpu<T> B_adj = f.solve(X_adj);
  return {detail::symmetric_part(detail::negated_outer(op.on(), B_adj, X)),
          std::move(B_adj)};
}

/** For X = mdivide_left_spd(A, B): the adjoints of A and of B. */
template <typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>> mdivide_left_spd_adjoint(
    const view_gpu<T>& A, const view_gpu<T>& X, const view_gpu<T>& X_adj) {
  const detail::operation op("mdivide_left_spd_adjoint");
  return mdivide_left_spd_adjoint(llt_gpu<T>(A), X, X_adj);
}

/** For log_determinant_spd(A), where f factors A: the adjoint of A, adj A^-1.
 */
template <typename T>
basic_matrix_gpu<T> log_determinant_spd_adjoint(const llt_gpu<T>& f,
                                                detail::same<T> adj = 1) {
  const detail::operation op("log_determinant_spd_adjoint");
  return f.inverse() * adj;
}

/** For log_determinant_spd(A): the adjoint of A, adj A^-1. */
template <typename T>
basic_matrix_gpu<T> log_determinant_spd_adjoint(const view_gpu<T>& A,
                                                detail::same<T> adj = 1) {
  const detail::operation op("log_determinant_spd_adjoint");
  return inverse_spd(A) * adj;
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::chol2inv_adjoint;
using gpu::cholesky_decompose_adjoint;
using gpu::inverse_spd_adjoint;
using gpu::log_determinant_spd_adjoint;
using gpu::mdivide_left_spd_adjoint;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_REV_CHOLESKY_HPP_
