// Adjoints of products. Like all adjoints, they return the contribution for
// the caller to add, given the adjoint of the function's result.
#ifndef STAN_MATH_GPU_REV_PRODUCTS_HPP_
#define STAN_MATH_GPU_REV_PRODUCTS_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <stdexcept>
#include <utility>

#include "stan/math/gpu/fun/operators.hpp"

namespace stan::math::gpu {

/** For C = A B: the adjoints of A and of B. */
template <typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>> multiply_adjoint(
    const view_gpu<T>& A, const view_gpu<T>& B, const view_gpu<T>& C_adj) {
  const detail::device_operation op("multiply_adjoint", A, B, C_adj);
  detail::require_multipliable("A", A, "B", B);
  if (C_adj.rows() != A.rows() || C_adj.cols() != B.cols()) {
    detail::fail<std::invalid_argument>("C_adj is ", detail::shape(C_adj),
                                        ", but A B is ",
                                        detail::shape(A.rows(), B.cols()));
  }
  return {C_adj * B.transpose(), A.transpose() * C_adj};
}

/** For C = A A^T: the adjoint of A. */
template <typename T>
basic_matrix_gpu<T> multiply_transpose_adjoint(const view_gpu<T>& A,
                                               const view_gpu<T>& C_adj) {
  const detail::device_operation op("multiply_transpose_adjoint", A, C_adj);
  detail::require_square("C_adj", C_adj);
  detail::require_multipliable("C_adj", C_adj, "A", A);
  return (C_adj + C_adj.transpose()) * A;
}

namespace detail {

/** -B X^T within one triangle, and zeros elsewhere: a solve's adjoint for A. */
template <TriangularViewGPU Part = TriangularViewGPU::Entire, typename T>
basic_matrix_gpu<T> negated_outer(device* on, const view_gpu<T>& B,
                                  const view_gpu<T>& X) {
  if (Part == TriangularViewGPU::Entire)
    return adopt(product<T>(on, view_of(B), view_of(X).transpose(), -1));
  const view<T> C = zeros<T>(on, B.rows(), X.rows());
  gemm<T>(-1, view_of(B), view_of(X).transpose(), 0,
          Part == TriangularViewGPU::Lower ? C.lower() : C.upper());
  return adopt(C);
}

/** (A + A^T) / 2. */
template <typename T>
basic_matrix_gpu<T> symmetric_part(const view_gpu<T>& A) {
  return detail::apply("symmetric_part", "a / 2 + b / 2", A, A.transpose());
}

}  // namespace detail

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::multiply_adjoint;
using gpu::multiply_transpose_adjoint;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_REV_PRODUCTS_HPP_
