// Adjoints of products. Every adjoint takes that of the function's result. It
// returns the contributions for the caller to add, in the order of the
// function's arguments; or, given a destination `into` for each, it adds them
// there. nullptr skips one.
#ifndef STAN_MATH_GPU_AD_ADJOINTS_PRODUCTS_HPP_
#define STAN_MATH_GPU_AD_ADJOINTS_PRODUCTS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <stdexcept>
#include <utility>

#include "stan/math/gpu/ad/adjoints/contribution.hpp"

namespace stan::math::gpu {

/** For C = A B: the adjoints of A and of B. */
template <typename T, typename... Into>
auto multiply_adjoint(const view_gpu<T>& A, const view_gpu<T>& B,
                      const view_gpu<T>& C_adj, Into&&... into) {
  using detail::view_of;
  const detail::device_operation op("multiply_adjoint", A, B, C_adj);
  detail::require_multipliable("A", A, "B", B);
  if (C_adj.rows() != A.rows() || C_adj.cols() != B.cols()) {
    detail::fail<std::invalid_argument>("C_adj is ", detail::shape(C_adj),
                                        ", but A B is ",
                                        detail::shape(A.rows(), B.cols()));
  }
  return detail::contribute_both<T>(
      op, {1, view_of(C_adj), view_of(B).transpose()},
      {1, view_of(A).transpose(), view_of(C_adj)}, std::forward<Into>(into)...);
}

/** For C = A A^T: the adjoint of A. */
template <typename T, typename... Into>
auto multiply_transpose_adjoint(const view_gpu<T>& A, const view_gpu<T>& C_adj,
                                Into&&... into) {
  using detail::view_of;
  const detail::device_operation op("multiply_transpose_adjoint", A, C_adj);
  detail::require_square("C_adj", C_adj);
  detail::require_multipliable("C_adj", C_adj, "A", A);
  return detail::contribute<T>(
      op, {1, view_of(C_adj + C_adj.transpose()), view_of(A)},
      std::forward<Into>(into)...);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::multiply_adjoint;
using gpu::multiply_transpose_adjoint;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_ADJOINTS_PRODUCTS_HPP_
