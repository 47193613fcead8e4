// Adjoints of triangular solves and inverses. A triangle's adjoint is zero in
// the half that the function does not read.
#ifndef STAN_MATH_GPU_REV_TRIANGULAR_HPP_
#define STAN_MATH_GPU_REV_TRIANGULAR_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/fun/triangular.hpp"
#include "stan/math/gpu/rev/products.hpp"

namespace stan::math::gpu {

namespace detail {

/** The triangle that `part` becomes in the transpose. */
constexpr TriangularViewGPU transposed(TriangularViewGPU part) {
  return part == TriangularViewGPU::Lower ? TriangularViewGPU::Upper
                                          : TriangularViewGPU::Lower;
}

}  // namespace detail

/** For X = lower_triangular_inverse(A): the adjoint of A. */
template <typename T>
basic_matrix_gpu<T> lower_triangular_inverse_adjoint(const view_gpu<T>& X,
                                                     const view_gpu<T>& X_adj) {
  constexpr auto lower = TriangularViewGPU::Lower;
  const detail::device_operation op("lower_triangular_inverse_adjoint", X,
                                    X_adj);
  detail::require_square("X", X);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  const view_gpu<T> L = X.template triangular<lower>();
  return detail::negated_outer<lower>(
      op.on(), L.transpose() * X_adj.template triangular<lower>(), L);
}

/** For X = mdivide_left_tri<Part>(A, B): the adjoints of A and of B. */
template <TriangularViewGPU Part, typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>> mdivide_left_tri_adjoint(
    const view_gpu<T>& A, const view_gpu<T>& X, const view_gpu<T>& X_adj) {
  const detail::device_operation op("mdivide_left_tri_adjoint", A, X, X_adj);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  basic_matrix_gpu<T> B_adj =
      mdivide_left_tri<detail::transposed(Part)>(A.transpose(), X_adj);
  return {detail::negated_outer<Part>(op.on(), B_adj, X), std::move(B_adj)};
}

/** For X = mdivide_right_tri<Part>(B, A): the adjoints of B and of A. */
template <TriangularViewGPU Part, typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>> mdivide_right_tri_adjoint(
    const view_gpu<T>& A, const view_gpu<T>& X, const view_gpu<T>& X_adj) {
  const detail::device_operation op("mdivide_right_tri_adjoint", A, X, X_adj);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  basic_matrix_gpu<T> B_adj =
      mdivide_right_tri<detail::transposed(Part)>(X_adj, A.transpose());
  basic_matrix_gpu<T> A_adj =
      detail::negated_outer<Part>(op.on(), X.transpose(), B_adj.transpose());
  return {std::move(B_adj), std::move(A_adj)};
}

/** For X = mdivide_left_tri_low(A, B): the adjoints of A and of B. */
template <typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>>
mdivide_left_tri_low_adjoint(const view_gpu<T>& A, const view_gpu<T>& X,
                             const view_gpu<T>& X_adj) {
  const detail::operation op("mdivide_left_tri_low_adjoint");
  return mdivide_left_tri_adjoint<TriangularViewGPU::Lower>(A, X, X_adj);
}

/** For X = mdivide_right_tri_low(B, A): the adjoints of B and of A. */
template <typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>>
mdivide_right_tri_low_adjoint(const view_gpu<T>& A, const view_gpu<T>& X,
                              const view_gpu<T>& X_adj) {
  const detail::operation op("mdivide_right_tri_low_adjoint");
  return mdivide_right_tri_adjoint<TriangularViewGPU::Lower>(A, X, X_adj);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::lower_triangular_inverse_adjoint;
using gpu::mdivide_left_tri_adjoint;
using gpu::mdivide_left_tri_low_adjoint;
using gpu::mdivide_right_tri_adjoint;
using gpu::mdivide_right_tri_low_adjoint;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_REV_TRIANGULAR_HPP_
