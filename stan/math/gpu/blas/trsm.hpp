// Triangular solves with many right-hand sides, by substitution.
#ifndef STAN_MATH_GPU_BLAS_TRSM_HPP_
#define STAN_MATH_GPU_BLAS_TRSM_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/blas/gemm.hpp"
#include "stan/math/gpu/blas/trsv.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* trsm_block_source =
#include "stan/math/gpu/kernels/trsm_block.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* tensor_trsm_source =
#include "stan/math/gpu/kernels/nvidia/trsm.cl"
    ;  // NOLINT(whitespace/semicolon)

/** X = X A^-T, for a triangle no larger than the tuning's block. */
template <typename T>
void trsm_block(const triangle<T>& A, const view<T>& X) {
  constexpr int rows = 64;
  device* on = A.entries.owner();
  kernel* k = portable_kernel(
      on, recipe::of<T>("trsm_block", {triangle_source, trsm_block_source},
                        (std::min)(rows, on->shapes.group))
              .define("BLOCK", on->shapes.block)
              .define("ROWS", rows));
  launch(on, k, ceil_div(X.rows, rows), X, A.entries, A.is_upper(),
         A.is_unit());
}

/** X = X A^-T in one launch, if the sizes allow it. */
template <typename T>
bool trsm_at_once(const triangle<T>& A, const view<T>& X) {
  device* on = X.owner();
  const gemm_shape& tile = on->tensor_shapes.dataflow;
  if (on_tensor_path(X) && X.rows <= most_tile_rows * tile.tile_m) {
    if (A.order() > on->tensor_shapes.trsm_order) return false;
    if (kernel* k =
            tensor_tile_kernel(on, "tensor_trsm", dataflow_source,
                               tensor_trsm_source, tile, X, A.entries)) {
      launch(on, k,
             ceil_div(X.rows, tile.tile_m) * ceil_div(X.cols, tile.tile_m), X,
             A.entries, A.is_upper(), A.is_unit(), on->progress());
      return true;
    }
  }
  if (A.order() > on->shapes.block) return false;
  trsm_block(A, X);
  return true;
}

/** The multiple at which recursions split an order, to keep tiles whole. */
inline index split_unit(index n, const tuning& shapes) {
  return n > 256 ? 128 : shapes.block;
}

/** The columns of C at which the band of B has entries. */
template <typename T>
view<T> columns_within(const view<T>& B, const view<T>& C) {
  const index first = std::clamp(B.low, index{0}, B.cols);
  return C.left(std::clamp(B.rows + B.high, first, B.cols)).right_of(first);
}

/**
 * B = A^-1 B, for a dense B. It may be a triangle of the same kind as A; then
 * so is the result, and the zeros cost nothing.
 */
template <typename T>
void trsm(const triangle<T>& A, const view<T>& all) {
  const view<T> B = columns_within(all, all);
  if (B.empty()) return;
  if (B.cols == 1 && B.is_full()) return trsv(A, B);
  if (trsm_at_once(A, B.transpose())) return;
  const auto [i1, n1, i2, n2] =
      solve_steps(A.order(), split_unit(A.order(), B.owner()->shapes), A.side);
  const view<T> A21 = A.entries.block(i2, i1, n2, n1);
  const view<T> B1 = B.block(i1, 0, n1, B.cols);
  const view<T> B2 = B.block(i2, 0, n2, B.cols);
  trsm(A.part(i1, n1), B1);
  // B2 -= A21 B1
  gemm<T>(-1, A21, columns_within(B1, B1), 1, columns_within(B1, B2));
  trsm(A.part(i2, n2), B2);
}

/** A^-1 B in fresh memory. */
template <typename T>
view<T> solution(const triangle<T>& A, const view<T>& B) {
  view<T> X = allocate_like(B);
  if (B.rows > 0 && B.cols == 1 && B.is_full() && tensor_trsv(A, B, X))
    return X;
  assign(X, B);
  trsm(A, X);
  return X;
}

/** B = B A^-1. */
template <typename T>
void trsm(const view<T>& B, const triangle<T>& A) {
  trsm(A.transpose(), B.transpose());
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_TRSM_HPP_
