// Copies and fills on the device.
#ifndef STAN_MATH_GPU_EXPR_COPY_HPP_
#define STAN_MATH_GPU_EXPR_COPY_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/core/allocate.hpp"
#include "stan/math/gpu/core/overlap.hpp"
#include "stan/math/gpu/expr/map.hpp"

namespace stan::math::gpu::detail {

template <typename T>
void fill(stream& on, const view<T>& C, same<T> value) {
  map(on, C, {"s0", value});
}

/** C = A, for views that do not overlap. */
template <typename T>
void assign(stream& on, const view<T>& C, const view<T>& A) {
  map(on, C, {"x0", A});
}

/** A copy of A in fresh memory, with its zeros written out. */
template <typename T>
view<T> clone(stream& on, const view<T>& A) {
  view<T> copy = allocate_like(on, A);
  assign(on, copy, A);
  return copy;
}

/** A, or a copy of it if a map into C could change it before it is read. */
template <typename T>
view<T> apart_from(stream& on, const view<T>& C, const view<T>& A) {
  return is_hazard(C, A) ? clone(on, A) : A;
}

/** A, or a copy of it if it has zeros that are not stored. */
template <typename T>
view<T> full(stream& on, const view<T>& A) {
  return A.is_full() ? A : clone(on, A);
}

/** A, or a copy of it if neither of its strides is 1. */
template <typename T>
view<T> dense(stream& on, const view<T>& A) {
  return A.is_dense() ? A : clone(on, A);
}

template <typename T>
view<T> zeros(stream& on, index rows, index cols) {
  view<T> Z = allocate<T>(on, rows, cols);
  fill(on, Z, 0);
  return Z;
}

/** The identity, in the shape of a matrix or a batch. */
template <typename T>
view<T> identity_like(stream& on, const view<T>& A) {
  view<T> one = allocate_like(on, A);
  map(on, one, {"(real)(i == j)"});
  return one;
}

template <typename T>
view<T> identity_matrix(stream& on, index n) {
  return identity_like(on, empty_view<T>(n, n));
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_COPY_HPP_
