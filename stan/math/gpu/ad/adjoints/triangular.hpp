// Adjoints of triangular solves and inverses. A triangle's adjoint is zero in
// the half that the function does not read.
#ifndef STAN_MATH_GPU_AD_ADJOINTS_TRIANGULAR_HPP_
#define STAN_MATH_GPU_AD_ADJOINTS_TRIANGULAR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/ad/adjoints/contribution.hpp"
#include "stan/math/gpu/fun/triangular.hpp"

namespace stan::math::gpu {

namespace detail {

/** The triangle that `part` becomes in the transpose. */
constexpr TriangularViewGPU transposed(TriangularViewGPU part) {
  return part == TriangularViewGPU::Lower ? TriangularViewGPU::Upper
                                          : TriangularViewGPU::Lower;
}

}  // namespace detail

/** For X = lower_triangular_inverse(A): the adjoint of A. */
template <typename T, typename... Into>
auto lower_triangular_inverse_adjoint(const view_gpu<T>& X,
                                      const view_gpu<T>& X_adj,
                                      Into&&... into) {
  constexpr auto lower = TriangularViewGPU::Lower;
  const detail::device_operation op("lower_triangular_inverse_adjoint", X,
                                    X_adj);
  detail::require_triangle<lower>("X", X);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  const view_gpu<T> L = X.template triangular<lower>();
  return detail::contribute(
      op,
      detail::negated_outer(L.transpose() * X_adj.template triangular<lower>(),
                            L, detail::band_of(lower)),
      std::forward<Into>(into)...);
}

/** For X = mdivide_left_tri<Part>(A, B): the adjoints of A and of B. */
template <TriangularViewGPU Part, typename T, typename... Into>
auto mdivide_left_tri_adjoint(const view_gpu<T>& A, const view_gpu<T>& X,
                              const view_gpu<T>& X_adj, Into&&... into) {
  const detail::device_operation op("mdivide_left_tri_adjoint", A, X, X_adj);
  detail::require_triangle<Part>("A", A);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  const basic_matrix_gpu<T> B_adj =
      mdivide_left_tri<detail::transposed(Part)>(A.transpose(), X_adj);
  return detail::contribute_both(
      op, detail::negated_outer(B_adj, X, detail::band_of(Part)),
      detail::computed(B_adj), std::forward<Into>(into)...);
}

/** For X = mdivide_right_tri<Part>(B, A): the adjoints of B and of A. */
template <TriangularViewGPU Part, typename T, typename... Into>
auto mdivide_right_tri_adjoint(const view_gpu<T>& A, const view_gpu<T>& X,
                               const view_gpu<T>& X_adj, Into&&... into) {
  const detail::device_operation op("mdivide_right_tri_adjoint", A, X, X_adj);
  detail::require_triangle<Part>("A", A);
  detail::require_same_shape("X", X, "X_adj", X_adj);
  const basic_matrix_gpu<T> B_adj =
      mdivide_right_tri<detail::transposed(Part)>(X_adj, A.transpose());
  return detail::contribute_both(
      op, detail::computed(B_adj),
      detail::negated_outer(X.transpose(), B_adj.transpose(),
                            detail::band_of(Part)),
      std::forward<Into>(into)...);
}

/** For X = mdivide_left_tri_low(A, B): the adjoints of A and of B. */
template <typename T, typename... Into>
auto mdivide_left_tri_low_adjoint(const view_gpu<T>& A, const view_gpu<T>& X,
                                  const view_gpu<T>& X_adj, Into&&... into) {
  const detail::operation op("mdivide_left_tri_low_adjoint");
  return mdivide_left_tri_adjoint<TriangularViewGPU::Lower>(
      A, X, X_adj, std::forward<Into>(into)...);
}

/** For X = mdivide_right_tri_low(B, A): the adjoints of B and of A. */
template <typename T, typename... Into>
auto mdivide_right_tri_low_adjoint(const view_gpu<T>& A, const view_gpu<T>& X,
                                   const view_gpu<T>& X_adj, Into&&... into) {
  const detail::operation op("mdivide_right_tri_low_adjoint");
  return mdivide_right_tri_adjoint<TriangularViewGPU::Lower>(
      A, X, X_adj, std::forward<Into>(into)...);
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
#endif  // STAN_MATH_GPU_AD_ADJOINTS_TRIANGULAR_HPP_
