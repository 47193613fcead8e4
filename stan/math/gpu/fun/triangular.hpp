// Triangular solves and inverses, by substitution. They read only the named
// triangle, and throw std::domain_error if it is singular or not finite.
#ifndef STAN_MATH_GPU_FUN_TRIANGULAR_HPP_
#define STAN_MATH_GPU_FUN_TRIANGULAR_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/err/verdict.hpp"
#include "stan/math/gpu/lapack/trtri.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

namespace detail {

template <TriangularViewGPU Part, typename T>
triangle<T> triangle_of(const char* name, const view_gpu<T>& A) {
  static_assert(Part != TriangularViewGPU::Entire,
                "use mdivide_left or mdivide_right for a full matrix");
  require_square(name, A);
  const view<T> entries = is_dense(view_of(A)) ? view_of(A) : clone(view_of(A));
  return Part == TriangularViewGPU::Lower ? lower_triangle(entries)
                                          : upper_triangle(entries);
}

/** Waits, and returns `solution` unless the triangle A is to blame for it. */
template <typename T>
basic_matrix_gpu<T> checked_solution(const char* name, const view<T>& A,
                                     const view<T>& solution) {
  if (!A.empty()) {
    verdict<T> checks(A.owner());
    checks.require_regular(name, A, solution);
    checks.wait();
  }
  return adopt(solution);
}

}  // namespace detail

/** The inverse of A's lower triangle, with zeros above the diagonal. */
template <typename T>
basic_matrix_gpu<T> lower_triangular_inverse(const view_gpu<T>& A) {
  const detail::operation op("lower_triangular_inverse");
  const auto L = detail::triangle_of<TriangularViewGPU::Lower>("A", A);
  return detail::checked_solution("A", L.entries, detail::trtri(L));
}

/** A^-1 B for one triangle of A. */
template <TriangularViewGPU Part, typename T>
basic_matrix_gpu<T> mdivide_left_tri(const view_gpu<T>& A,
                                     const view_gpu<T>& B) {
  const detail::device_operation op("mdivide_left_tri", A, B);
  const auto triangle = detail::triangle_of<Part>("A", A);
  detail::require_multipliable("A", A, "B", B);
  const auto X = detail::solution(triangle, detail::view_of(B));
  return detail::checked_solution("A", triangle.entries, X);
}

/** B A^-1 for one triangle of A. */
template <TriangularViewGPU Part, typename T>
basic_matrix_gpu<T> mdivide_right_tri(const view_gpu<T>& B,
                                      const view_gpu<T>& A) {
  const detail::device_operation op("mdivide_right_tri", B, A);
  const auto triangle = detail::triangle_of<Part>("A", A);
  detail::require_multipliable("B", B, "A", A);
  const auto X = detail::clone(detail::view_of(B));
  detail::trsm(X, triangle);
  return detail::checked_solution("A", triangle.entries, X);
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
