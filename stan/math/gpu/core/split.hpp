// Where recursive algorithms cut a problem in two.
#ifndef STAN_MATH_GPU_CORE_SPLIT_HPP_
#define STAN_MATH_GPU_CORE_SPLIT_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/core/triangle.hpp"

namespace stan::math::gpu::detail {

/** The size of the first of two parts of n: a multiple of `unit` near n / 2. */
inline index split(index n, index unit) { return ceil_div(n, unit) / 2 * unit; }

/** The same for a kernel of `block` columns; large cuts keep gemm's tiles
 * whole. */
inline index split_for_tiles(index n, index block) {
  return split(n, n > 256 ? 128 : block);
}

/** The two steps of a substitution, in the order in which they are taken. */
template <typename T>
struct substitution_steps {
  triangle<T> A11;
  view<T> A21;  ///< how the first unknowns enter the other equations
  triangle<T> A22;
  view<T> B1;
  view<T> B2;
};

/** Cuts A X = B after row n1. */
template <typename T>
substitution_steps<T> split_solve(const triangle<T>& A, const view<T>& B,
                                  index n1) {
  index n2 = A.order() - n1;
  index i1 = 0;
  index i2 = n1;
  if (A.side == half::upper) {
    std::swap(i1, i2);
    std::swap(n1, n2);
  }
  return {A.part(i1, n1), A.entries.block(i2, i1, n2, n1), A.part(i2, n2),
          B.block(i1, 0, n1, B.cols), B.block(i2, 0, n2, B.cols)};
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CORE_SPLIT_HPP_
