#ifndef STAN_MATH_GPU_BLAS_SKIP_ZEROS_HPP_
#define STAN_MATH_GPU_BLAS_SKIP_ZEROS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/expr/map.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* skip_zeros_source =
#include "stan/math/gpu/blas/skip_zeros.cl"
    ;  // NOLINT(whitespace/semicolon)

/**
 * For C = alpha A B. A zero outside an operand's band is no term of the
 * product, but a tile that crosses the band's edge multiplies by it, which
 * makes NaN of an infinity. So this works out each NaN of C again, from the
 * true terms alone.
 */
template <typename T>
void skip_zeros(stream& on, same<T> alpha, const view<T>& A, const view<T>& B,
                const view<T>& C) {
  if ((A.is_full() && B.is_full()) || A.empty() || C.rows == 1 || C.cols == 1)
    return;
  formula<T> mended(
      "isnan(x0) ? band_product(view(data1, X1), view(data2, X2), i, j, s0) : "
      "x0",
      C, A, B, alpha);
  map(on, C, mended.calling(skip_zeros_source), 8 * A.cols);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_SKIP_ZEROS_HPP_
