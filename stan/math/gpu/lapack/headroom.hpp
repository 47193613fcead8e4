// Keeps the steps of a solve in range when its right-hand side is huge.
#ifndef STAN_MATH_GPU_LAPACK_HEADROOM_HPP_
#define STAN_MATH_GPU_LAPACK_HEADROOM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/expr/reduce.hpp"
#include "stan/math/gpu/support/rounding_rules.hpp"

namespace stan::math::gpu::detail {

/**
 * `linear(B)`, for a function that is linear in each column, may spoil its
 * argument, and gives a full view. Columns near the end of the range are first
 * scaled down by a power of two. It does not wait.
 */
template <typename T, typename Linear>
view<T> with_headroom(stream& on, const view<T>& B, Linear linear) {
  if (B.empty()) return linear(B);
  const view<T> largest = column_magnitudes(on, B).transpose();
  const auto scale = [&](const view<T>& to, const view<T>& from, T factor) {
    map(on, to,
        {"x1 > s0 ? x0 * s1 : x0", from, largest.repeat(from.rows).transpose(),
         near_overflow<T>, factor});
  };
  const view<T> scaled = allocate_like(on, B);
  scale(scaled, B, 1 / headroom<T>);
  view<T> X = linear(scaled);
  scale(X, X, headroom<T>);
  return X;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_HEADROOM_HPP_
