// Adjoints of the functions of general square matrices.
#ifndef STAN_MATH_GPU_REV_GENERAL_HPP_
#define STAN_MATH_GPU_REV_GENERAL_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/fun/lu_gpu.hpp"
#include "stan/math/gpu/rev/products.hpp"

namespace stan::math::gpu {

/** For A_inverse = inverse(A): the adjoint of A, -A^-T adj A^-T. */
template <typename T>
basic_matrix_gpu<T> inverse_adjoint(const view_gpu<T>& A_inverse,
                                    const view_gpu<T>& adj) {
  const detail::device_operation op("inverse_adjoint", A_inverse, adj);
  detail::require_square("A_inverse", A_inverse);
  detail::require_same_shape("A_inverse", A_inverse, "adj", adj);
  return detail::negated_outer(op.on(), A_inverse.transpose() * adj, A_inverse);
}

/** For X = f.solve(B), where f factors A: the adjoints of A and of B. */
template <typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>> mdivide_left_adjoint(
    const lu_gpu<T>& f, const view_gpu<T>& X, const view_gpu<T>& X_adj) {
  const detail::device_operation op("mdivide_left_adjoint", X, X_adj,
                                    f.matrixLU());
  detail::require_same_shape("X", X, "X_adj", X_adj);
  basic_matrix_gpu<T> B_adj = f.solve_transposed(X_adj);
  return {detail::negated_outer(op.on(), B_adj, X), std::move(B_adj)};
}

/** For X = mdivide_left(A, B): the adjoints of A and of B. */
template <typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>> mdivide_left_adjoint(
    const view_gpu<T>& A, const view_gpu<T>& X, const view_gpu<T>& X_adj) {
  const detail::operation op("mdivide_left_adjoint");
  return mdivide_left_adjoint(lu_gpu<T>(A), X, X_adj);
}

/** For X = mdivide_right(B, A): the adjoints of B and of A. */
template <typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>> mdivide_right_adjoint(
    const view_gpu<T>& A, const view_gpu<T>& X, const view_gpu<T>& X_adj) {
  const detail::device_operation op("mdivide_right_adjoint", A, X, X_adj);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  detail::require_multipliable("X", X, "A", A);
  const basic_matrix_gpu<T> B_adj_t = mdivide_left(A, X_adj.transpose());
  return {B_adj_t.transpose(),
          detail::negated_outer(op.on(), X.transpose(), B_adj_t)};
}

/** For log_determinant(A), where f factors A: the adjoint of A, adj A^-T. */
template <typename T>
basic_matrix_gpu<T> log_determinant_adjoint(const lu_gpu<T>& f,
                                            detail::same<T> adj = 1) {
  const detail::operation op("log_determinant_adjoint");
  return f.inverse().transpose() * adj;
}

/** For log_determinant(A): the adjoint of A, adj A^-T. */
template <typename T>
basic_matrix_gpu<T> log_determinant_adjoint(const view_gpu<T>& A,
                                            detail::same<T> adj = 1) {
  const detail::operation op("log_determinant_adjoint");
  return inverse(A).transpose() * adj;
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::inverse_adjoint;
using gpu::log_determinant_adjoint;
using gpu::mdivide_left_adjoint;
using gpu::mdivide_right_adjoint;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_REV_GENERAL_HPP_
