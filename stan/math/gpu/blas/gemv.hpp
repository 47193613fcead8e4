#ifndef STAN_MATH_GPU_BLAS_GEMV_HPP_
#define STAN_MATH_GPU_BLAS_GEMV_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/expr/reduce.hpp"

namespace stan::math::gpu::detail {

/** y = alpha A x + beta y, for columns x and y. */
template <typename T>
void gemv(stream& on, same<T> alpha, const view<T>& A, const view<T>& x,
          same<T> beta, const view<T>& y) {
  // Only the columns that meet x's band count.
  const index first = std::clamp(-x.stored.high, index{0}, x.rows);
  const index count = std::clamp(1 - x.stored.low, first, x.rows) - first;
  sum_columns(on, y.transpose(),
              {"x0 * x1", A.block(0, first, A.rows, count).transpose(),
               x.block(first, 0, count, 1).repeat(A.rows)},
              alpha, beta);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_GEMV_HPP_
