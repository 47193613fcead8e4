// Adjoints of the functions of symmetric positive definite matrices. The
// adjoint of a symmetric matrix is symmetric.
#ifndef STAN_MATH_GPU_REV_CHOLESKY_HPP_
#define STAN_MATH_GPU_REV_CHOLESKY_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/fun/llt_gpu.hpp"
#include "stan/math/gpu/rev/contribution.hpp"

namespace stan::math::gpu {
namespace detail {

/**
 * S = S L^-1, where that is known to be symmetric. A large one takes a quarter
 * from its mirror image, which saves 3/8 of the work.
 */
template <typename T>
void symmetric_trsm(stream& on, const view<T>& S, const triangle<T>& L) {
  if (S.rows < 2048) return trsm(on, S, L);
  const index n1 = S.rows / 256 * 128;
  const index n2 = S.rows - n1;
  const view<T> S11 = S.block(0, 0, n1, n1);
  const view<T> S12 = S.block(0, n1, n1, n2);
  trsm(on, S.right_of(n1), L.part(n1, n2));
  gemm(on, -1, S12, L.entries.block(n1, 0, n2, n1), 1, S11, workspace::lean);
  trsm(on, S11, L.part(0, n1));
  assign(on, S.block(n1, 0, n2, n1), S12.transpose());
}

/**
 * L^-T S L^-1, where S is symmetric with the lower half of L^T L_adj / 2.
 * Murray's (2016) blocked form takes a third of the work, but with this one for
 * its diagonal blocks it loses three more digits on a smooth covariance.
 */
template <typename T>
view<T> cholesky_adjoint(stream& on, const triangle<T>& L,
                         const view<T>& L_adj) {
  view<T> S = allocate_like(on, L.entries);
  gemm(on, 0.5, L.entries.transpose(), L_adj.lower(), 0, S.lower(),
       workspace::lean, upper_half::mirror);
  trsm(on, L.transpose(), S);
  symmetric_trsm(on, S, L);
  return S;
}

}  // namespace detail

/**
 * For L = cholesky_decompose(A): the adjoint of A. Only the lower triangles of
 * L and L_adj are read.
 */
template <typename T, typename... Into>
auto cholesky_decompose_adjoint(const view_gpu<T>& L, const view_gpu<T>& L_adj,
                                Into&&... into) {
  const detail::device_operation op("cholesky_decompose_adjoint", L, L_adj);
  const auto factor = detail::triangle_of<TriangularViewGPU::Lower>(op, "L", L);
  detail::require_same_shape("L", L, "L_adj", L_adj);
  auto S = detail::empty_view<T>(0, 0);
  if (L.size() > 0) {
    S = cholesky_adjoint(op.on(), factor, detail::view_of(L_adj));
    detail::check_solution(op.on(), "L", factor, S);
  }
  return detail::contribute(op, detail::contribution<T>{1, S}.symmetric_part(),
                            std::forward<Into>(into)...);
}

/** For A_inverse = inverse_spd(A): the adjoint of A. */
template <typename T, typename... Into>
auto inverse_spd_adjoint(const view_gpu<T>& A_inverse, const view_gpu<T>& adj,
                         Into&&... into) {
  const detail::device_operation op("inverse_spd_adjoint", A_inverse, adj);
  detail::require_square("A_inverse", A_inverse);
  detail::require_same_shape("A_inverse", A_inverse, "adj", adj);
  return detail::contribute(
      op,
      detail::negated_outer(A_inverse.transpose() * adj, A_inverse)
          .symmetric_part(),
      std::forward<Into>(into)...);
}

/** For A_inverse = chol2inv(L): the adjoint of L. */
template <typename T, typename... Into>
auto chol2inv_adjoint(const view_gpu<T>& L, const view_gpu<T>& A_inverse,
                      const view_gpu<T>& adj, Into&&... into) {
  const detail::device_operation op("chol2inv_adjoint", L, A_inverse, adj);
  detail::require_same_shape("L", L, "A_inverse", A_inverse);
  const auto factor = detail::triangle_of<TriangularViewGPU::Lower>(op, "L", L);
  return detail::contribute<T>(
      op,
      {2, detail::view_of(inverse_spd_adjoint(A_inverse, adj)), factor.entries,
       detail::band::lower()},
      std::forward<Into>(into)...);
}

/** For X = f.solve(B), where f factors A: the adjoints of A and of B. */
template <typename T, typename... Into>
auto mdivide_left_spd_adjoint(const llt_gpu<T>& f, const view_gpu<T>& X,
                              const view_gpu<T>& X_adj, Into&&... into) {
  const detail::device_operation op("mdivide_left_spd_adjoint", X, X_adj,
                                    f.matrixL());
  detail::require_same_shape("X", X, "X_adj", X_adj);
  const basic_matrix_gpu<T> B_adj = f.solve(X_adj);
  return detail::contribute_both(
      op, detail::negated_outer(B_adj, X).symmetric_part(),
      detail::computed(B_adj), std::forward<Into>(into)...);
}

/** For X = mdivide_left_spd(A, B): the adjoints of A and of B. */
template <typename T, typename... Into>
auto mdivide_left_spd_adjoint(const view_gpu<T>& A, const view_gpu<T>& X,
                              const view_gpu<T>& X_adj, Into&&... into) {
  const detail::operation op("mdivide_left_spd_adjoint");
  return mdivide_left_spd_adjoint(llt_gpu<T>(A), X, X_adj,
                                  std::forward<Into>(into)...);
}

/** For log_determinant_spd(A), where f factors A: the adjoint of A, adj A^-1.
 */
template <typename T, typename... Into>
auto log_determinant_spd_adjoint(const llt_gpu<T>& f, detail::same<T> adj = 1,
                                 Into&&... into) {
  const detail::device_operation op("log_determinant_spd_adjoint", f.matrixL());
  return detail::contribute(op, detail::computed(f.inverse(), adj),
                            std::forward<Into>(into)...);
}

/** For log_determinant_spd(A): the adjoint of A, adj A^-1. */
template <typename T, typename... Into>
auto log_determinant_spd_adjoint(const view_gpu<T>& A, detail::same<T> adj = 1,
                                 Into&&... into) {
  const detail::device_operation op("log_determinant_spd_adjoint", A);
  return detail::contribute(op, detail::computed(inverse_spd(A), adj),
                            std::forward<Into>(into)...);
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
