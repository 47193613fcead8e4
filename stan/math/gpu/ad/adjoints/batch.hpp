// Adjoints of the functions of batches, item by item. That of a shared A is a
// plain matrix; that of a shared B is sum_items of the batch given here.
#ifndef STAN_MATH_GPU_AD_ADJOINTS_BATCH_HPP_
#define STAN_MATH_GPU_AD_ADJOINTS_BATCH_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/ad/adjoints/cholesky.hpp"
#include "stan/math/gpu/ad/adjoints/general.hpp"
#include "stan/math/gpu/ad/adjoints/triangular.hpp"
#include "stan/math/gpu/fun/batch/arithmetic.hpp"
#include "stan/math/gpu/fun/batch/cholesky.hpp"
#include "stan/math/gpu/fun/batch/general.hpp"

namespace stan::math::gpu {

namespace detail {

/** The symmetric part of each item. */
template <typename T>
batch_gpu<T> symmetric_items(stream& on, const view<T>& A) {
  const view<T> S = allocate_like(on, A);
  map(on, S, {"x0 / 2 + x1 / 2", A, A.transpose()});
  return adopt_batch(S);
}

/** The part of its matrix that a solve reads. */
enum class solved_part { all, symmetric, lower };

/** -B_adj[i] X[i]^T, within that part, and B_adj. */
template <typename T>
std::pair<batch_gpu<T>, batch_gpu<T>> solve_adjoints(const batch_operation& op,
                                                     batch_gpu<T> B_adj,
                                                     const batch_gpu<T>& X,
                                                     solved_part part) {
  batch_gpu<T> A_adj(X.count(), X.rows(), X.rows());
  if (!op.is_empty(X.rows(), X.cols())) {
    const view<T> C = view_of(A_adj);
    gemm(op.on(), -1, view_of(B_adj), view_of(X).transpose(), 0,
         part == solved_part::lower ? C.lower() : C, workspace::lean);
    if (part == solved_part::symmetric) A_adj = symmetric_items(op.on(), C);
  }
  return {std::move(A_adj), std::move(B_adj)};
}

/** The adjoints for a shared A, from those for all items side by side. */
template <typename T>
std::pair<basic_matrix_gpu<T>, batch_gpu<T>> shared_adjoints(
    std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>> both,
    const batch_gpu<T>& X) {
  return {std::move(both.first), cut_up(std::move(both.second), X)};
}

/** Overwrites A[i] with adj(i) A[i]. */
template <typename T>
batch_gpu<T> weight_items(const batch_operation& op, batch_gpu<T> A,
                          const view_gpu<T>& adj) {
  op.reads(adj);
  require_vector("adj", adj, A.count());
  const view<T> C = view_of(A);
  if (!C.empty())
    map(op.on(), C,
        {"x0 * x1", C,
         spread(full(op.on(), view_of(adj).as_column()), C.rows, C.cols)});
  return A;
}

}  // namespace detail

/** For L = cholesky_decompose(A): the adjoint of A, from the lower triangles.
 */
template <typename T>
batch_gpu<T> cholesky_decompose_adjoint(const batch_gpu<T>& L,
                                        const batch_gpu<T>& L_adj) {
  const detail::batch_operation op("cholesky_decompose_adjoint", L, L_adj);
  detail::require_square("L", L);
  detail::require_same_shape("L", L, "L_adj", L_adj);
  if (op.is_empty(L.rows(), L.cols())) return L;
  detail::stream& on = op.on();
  const auto factor = lower_triangle(detail::view_of(L));
  detail::batch_checks<T> checks(on, L.count());
  checks.require_regular_items("L", factor.entries);
  const auto S = cholesky_adjoint(on, factor, detail::view_of(L_adj));
  checks.wait();
  return symmetric_items(on, S);
}

/** For X = mdivide_left(A, B): the adjoints of A and of B. */
template <template <typename> class M, typename T>
std::pair<detail::owner_like<M<T>>, batch_gpu<T>> mdivide_left_adjoint(
    const M<T>& A, const batch_gpu<T>& X, const batch_gpu<T>& X_adj) {
  const detail::batch_operation op("mdivide_left_adjoint", A, X, X_adj);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  if constexpr (detail::is_batch_gpu<M<T>>) {
    detail::require_square("A", A);
    return solve_adjoints(op, gpu::mdivide_left(gpu::transpose(A), X_adj), X,
                          detail::solved_part::all);
  } else {
    return detail::shared_adjoints(
        gpu::mdivide_left_adjoint(A, X.matrix(), X_adj.matrix()), X);
  }
}

/** For X = mdivide_left_spd(A, B): the adjoints of A and of B. */
template <template <typename> class M, typename T>
std::pair<detail::owner_like<M<T>>, batch_gpu<T>> mdivide_left_spd_adjoint(
    const M<T>& A, const batch_gpu<T>& X, const batch_gpu<T>& X_adj) {
  const detail::batch_operation op("mdivide_left_spd_adjoint", A, X, X_adj);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  if constexpr (detail::is_batch_gpu<M<T>>) {
    return solve_adjoints(op, gpu::mdivide_left_spd(A, X_adj), X,
                          detail::solved_part::symmetric);
  } else {
    return detail::shared_adjoints(
        gpu::mdivide_left_spd_adjoint(A, X.matrix(), X_adj.matrix()), X);
  }
}

/** The same for X = f.solve(B), where f factors A. */
template <typename T>
std::pair<batch_gpu<T>, batch_gpu<T>> mdivide_left_spd_adjoint(
    const batch_llt_gpu<T>& f, const batch_gpu<T>& X,
    const batch_gpu<T>& X_adj) {
  const detail::batch_operation op("mdivide_left_spd_adjoint", X, X_adj);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  return solve_adjoints(op, f.solve(X_adj), X, detail::solved_part::symmetric);
}

/** For X = mdivide_left_tri_low(A, B): the adjoints of A and of B. */
template <template <typename> class M, typename T>
std::pair<detail::owner_like<M<T>>, batch_gpu<T>> mdivide_left_tri_low_adjoint(
    const M<T>& A, const batch_gpu<T>& X, const batch_gpu<T>& X_adj) {
  const detail::batch_operation op("mdivide_left_tri_low_adjoint", A, X, X_adj);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  if constexpr (detail::is_batch_gpu<M<T>>) {
    detail::require_square("A", A);
    detail::require_multipliable("A", A, "X", X);
    return solve_adjoints(
        op,
        solve_triangles(op, detail::view_of(A), detail::view_of(X_adj),
                        detail::half::upper),
        X, detail::solved_part::lower);
  } else {
    return detail::shared_adjoints(
        gpu::mdivide_left_tri_low_adjoint(A, X.matrix(), X_adj.matrix()), X);
  }
}

/** For log_determinant(A): the adjoint of A, adj(i) A[i]^-T. */
template <typename T>
batch_gpu<T> log_determinant_adjoint(const batch_gpu<T>& A,
                                     const view_gpu<T>& adj) {
  const detail::batch_operation op("log_determinant_adjoint", A);
  return weight_items(op, gpu::transpose(gpu::inverse(A)), adj);
}

/** The same where all items have one `adj`. */
template <typename T>
batch_gpu<T> log_determinant_adjoint(const batch_gpu<T>& A,
                                     detail::same<T> adj = 1) {
  const detail::operation op("log_determinant_adjoint");
  return adj * gpu::transpose(gpu::inverse(A));
}

/** For log_determinant_spd(A): the adjoint of A, adj(i) A[i]^-1. */
template <typename T>
batch_gpu<T> log_determinant_spd_adjoint(const batch_gpu<T>& A,
                                         const view_gpu<T>& adj) {
  const detail::batch_operation op("log_determinant_spd_adjoint", A);
  return weight_items(op, gpu::inverse_spd(A), adj);
}

/** The same where all items have one `adj`. */
template <typename T>
batch_gpu<T> log_determinant_spd_adjoint(const batch_gpu<T>& A,
                                         detail::same<T> adj = 1) {
  const detail::operation op("log_determinant_spd_adjoint");
  return adj * gpu::inverse_spd(A);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::cholesky_decompose_adjoint;
using gpu::log_determinant_adjoint;
using gpu::log_determinant_spd_adjoint;
using gpu::mdivide_left_adjoint;
using gpu::mdivide_left_spd_adjoint;
using gpu::mdivide_left_tri_low_adjoint;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_ADJOINTS_BATCH_HPP_
