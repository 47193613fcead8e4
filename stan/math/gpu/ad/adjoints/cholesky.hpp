// Adjoints of the functions of symmetric positive definite matrices. The
// adjoint of a symmetric matrix is symmetric.
#ifndef STAN_MATH_GPU_AD_ADJOINTS_CHOLESKY_HPP_
#define STAN_MATH_GPU_AD_ADJOINTS_CHOLESKY_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/ad/adjoints/contribution.hpp"
#include "stan/math/gpu/blas/trsm_symmetric.hpp"
#include "stan/math/gpu/fun/llt_gpu.hpp"

namespace stan::math::gpu {
namespace detail {

/** P in fresh memory: the lower triangle of `left right` with its diagonal
 * halved, and zeros above. */
template <typename T>
view<T> halved_triangle(stream& on, const view<T>& L, const view<T>& left,
                        const view<T>& right) {
  view<T> P = allocate_like(on, L);
  gemm(on, 1, left, right, 0, P.lower(), workspace::lean);
  map(on, P.upper(), {"x0 / 2", P.lower()});
  return P;
}

/** The closed form L^-T P L^-1, with the P of L^T L_adj: 5 n^3 / 3 operations.
 * The adjoint of L L^T is its symmetric part. */
template <typename T>
view<T> cholesky_adjoint(stream& on, const triangle<T>& L,
                         const view<T>& L_adj) {
  view<T> S =
      halved_triangle(on, L.entries, L.entries.transpose(), L_adj.lower());
  trsm(on, S.lower(), L);
  trsm(on, L.transpose(), S);
  return S;
}

/** The same where L_adj is U V^T, for thin U and V, as in a latent process. One
 * solve and two products are quicker there than two solves. */
template <typename T>
view<T> cholesky_adjoint(stream& on, const triangle<T>& L, const view<T>& U,
                         const view<T>& V) {
  view<T> S = halved_triangle(
      on, L.entries, product(on, L.entries.transpose(), U), V.transpose());
  const view<T> X = inverse_transposed(on, L.entries),
                half_way = allocate_like(on, S).lower();
  gemm(on, 1, S.lower(), X.transpose(), 0, half_way, workspace::lean);
  gemm(on, 1, X, half_way, 0, S, workspace::lean);
  return S;
}

/** From this order, arithmetic counts for more than the length of a chain of
 * steps. */
inline constexpr index adjoint_by_substitution = 2816;

/**
 * The adjoint of L L^T, for an L that is not empty. It is the symmetric S for
 * which 2 S L has the lower triangle of L_adj. Substitution finds it in 2 n^3 /
 * 3 operations (Murray, 2016). On smooth covariances, three or more digits are
 * lost if the closed form serves for the blocks on its diagonal, or if a block
 * of the closed form is mirrored and not averaged with its transpose.
 */
template <typename T>
contribution<T> cholesky_contribution(stream& on, const triangle<T>& L,
                                      const view<T>& L_adj) {
  if (L.order() < adjoint_by_substitution)
    return contribution<T>{1, cholesky_adjoint(on, L, L_adj)}.symmetric_part();
  const view<T> S = allocate_like(on, L.entries);
  map(on, S.lower(), {"x0 / 2", L_adj});
  trsm_symmetric(on, L.entries, S);
  return {1, S};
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
  detail::contribution<T> S{1, detail::empty_view<T>(0, 0)};
  if (L.size() > 0) {
    S = cholesky_contribution(op.on(), factor, detail::view_of(L_adj));
    detail::check_solution(op.on(), "L", factor, S.left);
  }
  return detail::contribute(op, S, std::forward<Into>(into)...);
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
#endif  // STAN_MATH_GPU_AD_ADJOINTS_CHOLESKY_HPP_
