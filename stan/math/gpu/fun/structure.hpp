// Matrices made by rearranging entries.
#ifndef STAN_MATH_GPU_FUN_STRUCTURE_HPP_
#define STAN_MATH_GPU_FUN_STRUCTURE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>

#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

/** The transpose as a new matrix; `A.transpose()` is the free view. */
template <typename T>
basic_matrix_gpu<T> transpose(const view_gpu<T>& A) {
  const detail::operation op("transpose");
  return A.transpose();
}

/** The n x n identity; `identity<float>(n)` in single precision. */
template <typename T = double>
basic_matrix_gpu<T> identity(std::int64_t n) {
  const detail::device_operation op("identity");
  if (n <= 0) return {n, n};
  return detail::adopt(detail::identity_matrix<T>(op.on(), n));
}

/** The square matrix with the vector v on its diagonal. */
template <typename T>
basic_matrix_gpu<T> diag_matrix(const view_gpu<T>& v) {
  const detail::device_operation op("diag_matrix", v);
  detail::require_vector("v", v, v.size());
  if (v.size() == 0) return {};
  const auto D = detail::zeros<T>(op.on(), v.size(), v.size());
  assign(op.on(), D.diagonal(), detail::view_of(v).as_column());
  return detail::adopt(D);
}

/** One triangle of A with its diagonal, and zeros elsewhere. */
template <TriangularViewGPU Part, typename T>
basic_matrix_gpu<T> copy_triangular(const view_gpu<T>& A) {
  const detail::operation op("copy_triangular");
  return A.template triangular<Part>();
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::copy_triangular;
using gpu::diag_matrix;
using gpu::identity;
using gpu::transpose;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_STRUCTURE_HPP_
