// The Cholesky factorisation.
#ifndef STAN_MATH_GPU_LAPACK_POTRF_HPP_
#define STAN_MATH_GPU_LAPACK_POTRF_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/blas/trsm.hpp"
#include "stan/math/gpu/lapack/status.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* potrf_block_source =
#include "stan/math/gpu/kernels/potrf_block.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* tensor_potrf_source =
#include "stan/math/gpu/kernels/nvidia/potrf.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Factors a panel without recursion, if it is narrow enough. */
template <typename T>
bool potrf_panel(const view<T>& A, pivot_status pivots) {
  device* on = A.owner();
  if (on_tensor_path(A)) {
    const tensor_tuning& shapes = on->tensor_shapes;
    if (A.rows > shapes.potrf_order && A.cols > shapes.potrf_width)
      return false;
    const gemm_shape& tile =
        A.rows <= shapes.sole_order ? shapes.sole : shapes.dataflow;
    if (kernel* k = tensor_tile_kernel(on, "tensor_potrf", dataflow_source,
                                       tensor_potrf_source, tile, A, A)) {
      const index down = ceil_div(A.rows, tile.tile_m);
      const index across = ceil_div(A.cols, tile.tile_m);
      launch(on, k, down * across - across * (across - 1) / 2, A, pivots,
             on->progress());
      return true;
    }
  }
  if (A.cols > on->shapes.block) return false;
  const view<T> A11 = A.top(A.cols);
  kernel* k = portable_kernel(
      on, recipe::of<T>("potrf_block", {potrf_block_source}, on->shapes.group)
              .define("BLOCK", on->shapes.block));
  launch(on, k, 1, A11, pivots);
  if (A.rows > A.cols)
    trsm_block<T>({A11, half::lower}, A.below(A.cols));  // L21 = A21 L11^-T
  return true;
}

/**
 * Overwrites A, the leading columns of a lower triangle stored by columns, with
 * those of its Cholesky factor.
 */
template <typename T>
void potrf(const view<T>& A, pivot_status pivots) {
  if (A.empty() || potrf_panel(A, pivots)) return;
  const index n1 = split(A.cols, split_unit(A.cols, A.owner()->shapes));
  const view<T> A21 = A.left(n1).below(n1);
  const view<T> A22 = A.right_of(n1).below(n1);
  potrf(A.left(n1), pivots);
  gemm<T>(-1, A21, A21.top(A22.cols).transpose(), 1, A22);  // A22 -= L21 L21^T
  potrf(A22, pivots.after(n1));
}

/** B = (L L^T)^-1 B. */
template <typename T>
void potrs(const view<T>& L, const view<T>& B) {
  const triangle<T> factor = lower_triangle(L);
  trsm(factor, B);
  trsm(factor.transpose(), B);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_POTRF_HPP_
