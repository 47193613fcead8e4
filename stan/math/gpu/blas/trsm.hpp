// Triangular solves with many right-hand sides, by substitution.
#ifndef STAN_MATH_GPU_BLAS_TRSM_HPP_
#define STAN_MATH_GPU_BLAS_TRSM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/blas/gemm.hpp"
#include "stan/math/gpu/blas/trsv.hpp"

namespace stan::math::gpu::detail {

/** The columns of C at which the band of B has entries. */
template <typename T>
view<T> columns_within(const view<T>& B, const view<T>& C) {
  const index first = std::clamp(B.stored.low, index{0}, B.cols);
  return C.left(std::clamp(B.rows + B.stored.high, first, B.cols))
      .right_of(first);
}

/**
 * B = A^-1 B, for a dense B. It may be a triangle of the same kind as A; then
 * so is the result, and the zeros cost nothing.
 */
template <typename T>
void trsm(stream& on, const triangle<T>& A, const view<T>& all,
          error_bound bound = error_bound::entrywise) {
  const view<T> B = columns_within(all, all);
  if (B.empty()) return;
  if (B.cols == 1 && B.is_full() && !B.is_batch()) return trsv(on, A, B);
  backend<T>& kernels = backend_for(on, B);
  if (kernels.trsm(on, A, B.transpose())) return;
  const auto [A11, A21, A22, B1, B2] =
      split_solve(A, B, split_for_tiles(A.order(), kernels.blocks().triangle));
  trsm(on, A11, B1, bound);
  gemm(on, -1, A21, columns_within(B1, B1), 1, columns_within(B1, B2),
       workspace::lean, upper_half::keep, bound);  // B2 -= A21 B1
  trsm(on, A22, B2, bound);
}

/** B = B A^-1. */
template <typename T>
void trsm(stream& on, const view<T>& B, const triangle<T>& A,
          error_bound bound = error_bound::entrywise) {
  trsm(on, A.transpose(), B.transpose(), bound);
}

/** X = A^-1 B, for a full and dense X apart from B. */
template <typename T>
void solve(stream& on, const triangle<T>& A, const view<T>& B,
           const view<T>& X) {
  if (B.empty()) return;
  backend<T>& kernels = backend_of<T>(on);
  if (B.cols == 1 ? B.is_full() && kernels.trsv(on, A, B, X)
                  : kernels.trsm_from(on, A, B.transpose(), X.transpose()))
    return;
  assign(on, X, B);
  trsm(on, A, X);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_TRSM_HPP_
