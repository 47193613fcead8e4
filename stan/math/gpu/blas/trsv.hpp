#ifndef STAN_MATH_GPU_BLAS_TRSV_HPP_
#define STAN_MATH_GPU_BLAS_TRSV_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/backend.hpp"
#include "stan/math/gpu/blas/gemv.hpp"
#include "stan/math/gpu/core/split.hpp"

namespace stan::math::gpu::detail {

/** x = A^-1 x by substitution, for a full column x. */
template <typename T>
void trsv(stream& on, const triangle<T>& A, const view<T>& x) {
  backend<T>& kernels = backend_of<T>(on);
  if (kernels.trsv(on, A, x, x)) return;
  const auto [A11, A21, A22, x1, x2] =
      split_solve(A, x, split(A.order(), kernels.blocks().trsv));
  trsv(on, A11, x1);
  gemv(on, -1, A21, x1, 1, x2);  // x2 -= A21 x1
  trsv(on, A22, x2);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_TRSV_HPP_
