// Triangular solves and inverses, by substitution. They read only the named
// triangle, and throw std::domain_error if it is singular or not finite. A view
// of the other triangle is a std::invalid_argument.
#ifndef STAN_MATH_GPU_FUN_TRIANGULAR_HPP_
#define STAN_MATH_GPU_FUN_TRIANGULAR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <stdexcept>

#include "stan/math/gpu/err/deferred_checks.hpp"
#include "stan/math/gpu/lapack/trtri.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

namespace detail {

template <TriangularViewGPU Part, typename T>
void require_triangle(const char* name, const view_gpu<T>& A) {
  static_assert(Part != TriangularViewGPU::Entire,
                "use mdivide_left or mdivide_right for a full matrix");
  constexpr bool wants_lower = Part == TriangularViewGPU::Lower;
  require_square(name, A);
  const view<T> L = wants_lower ? view_of(A) : view_of(A).transpose();
  if (L.rows > 1 && L.is_upper() && !L.is_lower()) {
    fail<std::invalid_argument>(
        name, " is ", wants_lower ? "an upper" : "a lower",
        " triangular view, but must be ", wants_lower ? "lower" : "upper",
        " triangular. Transpose it, with .transpose()");
  }
}

/** The named half of A, which is copied if it is not dense or not all stored.
 */
template <TriangularViewGPU Part, typename T>
triangle<T> triangle_of(const device_operation& op, const char* name,
                        const view_gpu<T>& A) {
  require_triangle<Part>(name, A);
  if (Part == TriangularViewGPU::Upper)
    return triangle_of<TriangularViewGPU::Lower>(op, name, A.transpose())
        .transpose();
  const view<T> L = view_of(A).lower();
  const bool usable =
      L.empty() ||
      (L.is_dense() && L.stored.low <= 1 - L.rows && L.stored.high == 0);
  return lower_triangle(usable ? L : clone(op.on(), L));
}

/** Waits, and throws if the triangle A is singular or not finite. The first
 * column of `solution` must depend on all of A. */
template <typename T>
void check_solution(stream& on, const char* name, const triangle<T>& A,
                    const view<T>& solution) {
  deferred_checks<T> checks(on);
  checks.require_regular(name, A.entries,
                         solution.left((std::min<index>)(solution.cols, 1)));
  checks.wait();
}

}  // namespace detail

/** The inverse of A's lower triangle, with zeros above the diagonal. */
template <typename T>
basic_matrix_gpu<T> lower_triangular_inverse(const view_gpu<T>& A) {
  const detail::device_operation op("lower_triangular_inverse", A);
  const auto L = detail::triangle_of<TriangularViewGPU::Lower>(op, "A", A);
  if (A.size() == 0) return {};
  const auto X = trtri(op.on(), L);
  check_solution(op.on(), "A", L, X);
  return adopt(X);
}

/** A^-1 B for one triangle of A. */
template <TriangularViewGPU Part, typename T>
basic_matrix_gpu<T> mdivide_left_tri(const view_gpu<T>& A,
                                     const view_gpu<T>& B) {
  const detail::device_operation op("mdivide_left_tri", A, B);
  const auto triangle = detail::triangle_of<Part>(op, "A", A);
  detail::require_multipliable("A", A, "B", B);
  if (A.size() == 0) return B;
  const auto X = allocate_like(op.on(), detail::view_of(B));
  solve(op.on(), triangle, detail::view_of(B), X);
  // In one vector, any fault reaches the entry that is solved last.
  const bool is_sound = X.cols == 1 && detail::view_of(B).is_full() &&
                        detail::is_finite(download_entry(
                            op.on(), X, triangle.is_upper() ? 0 : X.rows - 1));
  if (!is_sound) check_solution(op.on(), "A", triangle, X);
  return adopt(X);
}

/** B A^-1 for one triangle of A. */
template <TriangularViewGPU Part, typename T>
basic_matrix_gpu<T> mdivide_right_tri(const view_gpu<T>& B,
                                      const view_gpu<T>& A) {
  const detail::device_operation op("mdivide_right_tri", B, A);
  const auto triangle = detail::triangle_of<Part>(op, "A", A);
  detail::require_multipliable("B", B, "A", A);
  if (A.size() == 0) return B;
  const auto X = allocate_like(op.on(), detail::view_of(B));
  solve(op.on(), triangle.transpose(), detail::view_of(B).transpose(),
        X.transpose());
  check_solution(op.on(), "A", triangle, X.transpose());
  return adopt(X);
}

/** A^-1 B for the lower triangle of A. */
template <typename T>
basic_matrix_gpu<T> mdivide_left_tri_low(const view_gpu<T>& A,
                                         const view_gpu<T>& B) {
  const detail::operation op("mdivide_left_tri_low");
  return mdivide_left_tri<TriangularViewGPU::Lower>(A, B);
}

/** The inverse of A's lower triangle. */
template <typename T>
basic_matrix_gpu<T> mdivide_left_tri_low(const view_gpu<T>& A) {
  const detail::operation op("mdivide_left_tri_low");
  return lower_triangular_inverse(A);
}

/** B A^-1 for the lower triangle of A. */
template <typename T>
basic_matrix_gpu<T> mdivide_right_tri_low(const view_gpu<T>& B,
                                          const view_gpu<T>& A) {
  const detail::operation op("mdivide_right_tri_low");
  return mdivide_right_tri<TriangularViewGPU::Lower>(B, A);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::lower_triangular_inverse;
using gpu::mdivide_left_tri;
using gpu::mdivide_left_tri_low;
using gpu::mdivide_right_tri;
using gpu::mdivide_right_tri_low;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_TRIANGULAR_HPP_
