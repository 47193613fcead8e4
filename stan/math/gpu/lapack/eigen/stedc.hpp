// The eigenvalues and vectors of a tridiagonal matrix, by divide and conquer.
#ifndef STAN_MATH_GPU_LAPACK_EIGEN_STEDC_HPP_
#define STAN_MATH_GPU_LAPACK_EIGEN_STEDC_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <optional>
#include <utility>

#include "stan/math/gpu/backend/portable/eigen/merge.hpp"
#include "stan/math/gpu/blas/gemm.hpp"
#include "stan/math/gpu/expr/gather.hpp"
#include "stan/math/gpu/expr/host_copy.hpp"

namespace stan::math::gpu::detail {

template <typename T>
struct eigen_pairs {
  view<T> values;  ///< a column, rising
  view<T> vectors;
  /** Beside the vectors, a column with the size to which each value's rounding
   * error is relative; or none, if that is the largest. */
  view<T> scales = {};
};

/** C = Q U^T in each of the 2^depth blocks. Q has two blocks in each, and zeros
 * beside them. */
template <typename T>
void multiply_blocks(stream& on, int depth, const view<T>& Q, const view<T>& U,
                     const view<T>& C) {
  const auto edge = [&](index half) { return half * Q.rows >> (depth + 1); };
  for (index half = 0; half < index{2} << depth; ++half) {
    const index top = edge(half), rows = edge(half + 1) - top;
    const index left = edge(half / 2 * 2), cols = edge(half / 2 * 2 + 2) - left;
    gemm(on, 1, Q.block(top, top, rows, rows),
         U.block(left, top, cols, rows).transpose(), 0,
         C.block(top, left, rows, cols), workspace::lean);
  }
}

/** For a result of sytrd whose norm is at least 1. It waits, and gives nothing
 * if it fails to converge. */
template <typename T>
std::optional<eigen_pairs<T>> stedc(stream& on, const view<T>& tridiagonal) {
  constexpr index largest_without_gemm = 128;
  const index n = tridiagonal.rows;
  const portable::merge_kernels<T> kernels(on, tridiagonal);
  view<T> Q = allocate<T>(on, n, n), next = allocate<T>(on, n, n);
  const view<T> U = allocate<T>(on, n, n);

  // Tear the matrix into blocks of order 1.
  map(on, kernels.values(),
      {"x0 - fabs(x1) - fabs(get(view(data1, X1), i + 1, 0))",
       tridiagonal.col(0), tridiagonal.col(1)});
  fill(on, Q.diagonal(), 1);
  map(on, kernels.failed(), {"0"});

  int depth = 0;
  while (kernels.block_size(depth) > 1) ++depth;
  while (--depth >= 0) {
    kernels.merge(depth, Q, U);
    if (kernels.block_size(depth) <= largest_without_gemm) {
      kernels.multiply(depth, Q, U, next);
    } else {
      multiply_blocks(on, depth, Q, U, next);
    }
    std::swap(Q, next);
  }

  kernels.sort(0, Q);
  gather_columns(on, next, Q, kernels.sources());
  const view<T> values = clone(on, kernels.sorted_values());
  if (download_entry(on, kernels.failed()) != 0) return std::nullopt;
  return eigen_pairs<T>{values, next};
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_EIGEN_STEDC_HPP_
