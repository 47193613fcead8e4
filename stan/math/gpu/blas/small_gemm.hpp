// Products in batches whose items would leave most of a gemm tile empty.
#ifndef STAN_MATH_GPU_BLAS_SMALL_GEMM_HPP_
#define STAN_MATH_GPU_BLAS_SMALL_GEMM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <string>

#include "stan/math/gpu/backend/backend.hpp"
#include "stan/math/gpu/blas/skip_zeros.hpp"

namespace stan::math::gpu::detail {

template <typename T>
bool is_small_gemm(const view<T>& A, const view<T>& C) {
  const bool is_vector = C.rows == 1 || C.cols == 1;
  return C.is_batch() && A.cols <= 1024 &&
         (is_vector || C.rows * C.cols <= 256);
}

/** As gemm, with an inner product for each work-item. */
template <typename T>
void small_gemm(stream& on, T alpha, const view<T>& A, const view<T>& B, T beta,
                view<T> C, upper_half upper) {
  const bool mirror = upper == upper_half::mirror;
  if (mirror) C.stored = {};
  formula<T> f("", A, B, alpha);
  const std::string place = mirror ? "max(i, j), min(i, j)" : "i, j";
  std::string entry =
      "band_product(view(data0, X0), view(data1, X1), " + place + ", s0)";
  if (beta != 0) entry += " + " + f.add(beta) + " * " + f.add(C);
  f.set_expression(entry);
  map(on, C, f.calling(skip_zeros_source), 2 * A.cols);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_SMALL_GEMM_HPP_
