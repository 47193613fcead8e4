#ifndef STAN_MATH_GPU_LAPACK_RANK_UPDATE_HPP_
#define STAN_MATH_GPU_LAPACK_RANK_UPDATE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>

#include "stan/math/gpu/backend/portable/cholesky/rotate.hpp"
#include "stan/math/gpu/lapack/potrf.hpp"

namespace stan::math::gpu::detail {

/**
 * The Cholesky factor of L L^T + weight V V^T in fresh memory, in O(n^2 k).
 * Rotations take their steps one after another, so for many columns factoring
 * again is quicker.
 */
template <typename T>
view<T> rank_update(stream& on, const view<T>& L, const view<T>& V,
                    double weight, pivot_status pivots) {
  const index n = L.rows;
  const view<T> W = allocate_like(on, V);
  map(on, W, {"x0 * s0", V, std::sqrt(std::abs(weight))});
  if (V.cols >= (std::max)(index{16}, n / 128)) {
    view<T> A = zeros<T>(on, n, n);
    gemm(on, 1, L.lower(), L.lower().transpose(), 0, A.lower(),
         workspace::lean);
    gemm(on, weight < 0 ? -1 : 1, W, W.transpose(), 1, A.lower(),
         workspace::lean);
    potrf(on, A.lower(), pivots);
    return A;
  }
  view<T> factor = L;
  for (index first = 0; first < W.cols; first += most_rotated) {
    const view<T> next = zeros<T>(on, n, n);
    rotate_into(
        on, next, factor,
        W.right_of(first).left((std::min<index>)(most_rotated, W.cols - first)),
        weight < 0 ? change::downdate : change::update, pivots);
    factor = next;
  }
  return factor;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_RANK_UPDATE_HPP_
