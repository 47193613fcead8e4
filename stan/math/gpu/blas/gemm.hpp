// The one engine under every product.
#ifndef STAN_MATH_GPU_BLAS_GEMM_HPP_
#define STAN_MATH_GPU_BLAS_GEMM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/backend.hpp"
#include "stan/math/gpu/blas/gemv.hpp"
#include "stan/math/gpu/blas/skip_zeros.hpp"
#include "stan/math/gpu/blas/small_gemm.hpp"

namespace stan::math::gpu::detail {

/**
 * C = alpha A B + beta C, within C's band. The zero halves of triangular
 * operands are skipped, and with beta = 0 C is not read. C must not overlap A
 * or B. Mirroring needs a square lower C and beta = 0.
 */
template <typename T>
void gemm(stream& on, same<T> alpha, const view<T>& A, const view<T>& B,
          same<T> beta, const view<T>& C, workspace memory,
          upper_half upper = upper_half::keep,
          error_bound bound = error_bound::entrywise) {
  if (C.empty()) return;
  if (A.cols == 0) return map(on, C, {"s0 == 0 ? 0 : x0 * s0", C, beta});
  if (is_small_gemm(A, C))
    return small_gemm<T>(on, alpha, A, B, beta, C, upper);
  if (C.by_rows())
    return gemm(on, alpha, B.transpose(), A.transpose(), beta, C.transpose(),
                memory, upper, bound);
  if (C.cols == 1) return gemv(on, alpha, A, B, beta, C);
  backend_of<T>(on).gemm(on, {alpha, dense(on, A), dense(on, B).transpose(),
                              beta, C, memory, upper, /*weights=*/{}, bound});
}

/**
 * For a product on its own. One of triangles is most often a step of an
 * inverse, and its tiles fill the device without help.
 */
template <typename T>
workspace workspace_for(const view<T>& A, const view<T>& B) {
  return A.is_full() && B.is_full() ? workspace::ample : workspace::lean;
}

/** alpha A B in fresh memory; a batch if A is one. */
template <typename T>
view<T> product(stream& on, const view<T>& A, const view<T>& B,
                same<T> alpha = 1) {
  view<T> C = allocate_like(on, A.left(B.cols));
  gemm(on, alpha, A, B, 0, C, workspace_for(A, B));
  skip_zeros(on, alpha, A, B, C);
  return C;
}

/** C = A A^T: half the work of a product, and exactly symmetric. */
template <typename T>
void syrk(stream& on, const view<T>& A, const view<T>& C,
          error_bound bound = error_bound::entrywise) {
  if (A.cols == 0) return fill(on, C, 0);
  gemm(on, 1, A, A.transpose(), 0, C.lower(), workspace_for(A, A),
       upper_half::mirror, bound);
}

/** C = A diag(w) A^T, likewise, for an A that is not empty. */
template <typename T>
void weighted_syrk(stream& on, const view<T>& A, const view<T>& w,
                   const view<T>& C) {
  if (C.rows == 1)
    return sum_entries(on, C, {"x0 * x1 * x0", A.transpose(), w});
  const view<T> rows = dense(on, A);
  backend_of<T>(on).gemm(on, {1, rows, rows, 0, C.lower(), workspace_for(A, A),
                              upper_half::mirror, full(on, w)});
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_GEMM_HPP_
