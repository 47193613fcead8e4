// Adjoints of the functions of general square matrices.
#ifndef STAN_MATH_GPU_AD_ADJOINTS_GENERAL_HPP_
#define STAN_MATH_GPU_AD_ADJOINTS_GENERAL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/ad/adjoints/contribution.hpp"
#include "stan/math/gpu/fun/lu_gpu.hpp"
#include "stan/math/gpu/fun/structure.hpp"

namespace stan::math::gpu {

/** For A_inverse = inverse(A): the adjoint of A, -A^-T adj A^-T. */
template <typename T, typename... Into>
auto inverse_adjoint(const view_gpu<T>& A_inverse, const view_gpu<T>& adj,
                     Into&&... into) {
  const detail::device_operation op("inverse_adjoint", A_inverse, adj);
  detail::require_square("A_inverse", A_inverse);
  detail::require_same_shape("A_inverse", A_inverse, "adj", adj);
  return detail::contribute(
      op, detail::negated_outer(A_inverse.transpose() * adj, A_inverse),
      std::forward<Into>(into)...);
}

/** For X = f.solve(B), where f factors A: the adjoints of A and of B. */
template <typename T, typename... Into>
auto mdivide_left_adjoint(const lu_gpu<T>& f, const view_gpu<T>& X,
                          const view_gpu<T>& X_adj, Into&&... into) {
  const detail::device_operation op("mdivide_left_adjoint", X, X_adj,
                                    f.matrixLU());
  detail::require_same_shape("X", X, "X_adj", X_adj);
  const basic_matrix_gpu<T> B_adj = f.solve_transposed(X_adj);
  return detail::contribute_both(op, detail::negated_outer(B_adj, X),
                                 detail::computed(B_adj),
                                 std::forward<Into>(into)...);
}

/** For X = mdivide_left(A, B): the adjoints of A and of B. */
template <typename T, typename... Into>
auto mdivide_left_adjoint(const view_gpu<T>& A, const view_gpu<T>& X,
                          const view_gpu<T>& X_adj, Into&&... into) {
  const detail::operation op("mdivide_left_adjoint");
  return mdivide_left_adjoint(lu_gpu<T>(A), X, X_adj,
                              std::forward<Into>(into)...);
}

/** For X = mdivide_right(B, A): the adjoints of B and of A. */
template <typename T, typename... Into>
auto mdivide_right_adjoint(const view_gpu<T>& A, const view_gpu<T>& X,
                           const view_gpu<T>& X_adj, Into&&... into) {
  const detail::device_operation op("mdivide_right_adjoint", A, X, X_adj);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  detail::require_multipliable("X", X, "A", A);
  const basic_matrix_gpu<T> B_adj_t = mdivide_left(A, X_adj.transpose());
  return detail::contribute_both(op, detail::computed(transpose(B_adj_t)),
                                 detail::negated_outer(X.transpose(), B_adj_t),
                                 std::forward<Into>(into)...);
}

/** For log_determinant(A), where f factors A: the adjoint of A, adj A^-T. */
template <typename T, typename... Into>
auto log_determinant_adjoint(const lu_gpu<T>& f, detail::same<T> adj = 1,
                             Into&&... into) {
  const detail::device_operation op("log_determinant_adjoint", f.matrixLU());
  return detail::contribute(op, detail::computed(f.inverse().transpose(), adj),
                            std::forward<Into>(into)...);
}

/** For log_determinant(A): the adjoint of A, adj A^-T. */
template <typename T, typename... Into>
auto log_determinant_adjoint(const view_gpu<T>& A, detail::same<T> adj = 1,
                             Into&&... into) {
  const detail::device_operation op("log_determinant_adjoint", A);
  return detail::contribute(op, detail::computed(inverse(A).transpose(), adj),
                            std::forward<Into>(into)...);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::inverse_adjoint;
using gpu::log_determinant_adjoint;
using gpu::mdivide_left_adjoint;
using gpu::mdivide_right_adjoint;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_ADJOINTS_GENERAL_HPP_
