// Arithmetic operators, found by argument-dependent lookup. The other compound
// assignments are members of block_gpu.
#ifndef STAN_MATH_GPU_FUN_OPERATORS_HPP_
#define STAN_MATH_GPU_FUN_OPERATORS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/fun/elementwise.hpp"
#include "stan/math/gpu/fun/products.hpp"

namespace stan::math::gpu {

/** add(A, B). */
template <typename T>
basic_matrix_gpu<T> operator+(const view_gpu<T>& A, const view_gpu<T>& B) {
  return add(A, B);
}

/** add(A, s). */
template <typename T>
basic_matrix_gpu<T> operator+(const view_gpu<T>& A, detail::same<T> s) {
  return add(A, s);
}

/** add(s, A). */
template <typename T>
basic_matrix_gpu<T> operator+(detail::same<T> s, const view_gpu<T>& A) {
  return add(s, A);
}

/** subtract(A, B). */
template <typename T>
basic_matrix_gpu<T> operator-(const view_gpu<T>& A, const view_gpu<T>& B) {
  return subtract(A, B);
}

/** subtract(A, s). */
template <typename T>
basic_matrix_gpu<T> operator-(const view_gpu<T>& A, detail::same<T> s) {
  return subtract(A, s);
}

/** subtract(s, A). */
template <typename T>
basic_matrix_gpu<T> operator-(detail::same<T> s, const view_gpu<T>& A) {
  return subtract(s, A);
}

/** The negative of A. */
template <typename T>
basic_matrix_gpu<T> operator-(const view_gpu<T>& A) {
  return multiply(A, -1);
}

/** multiply(A, B). */
template <typename T>
basic_matrix_gpu<T> operator*(const view_gpu<T>& A, const view_gpu<T>& B) {
  return multiply(A, B);
}

/** multiply(A, s). */
template <typename T>
basic_matrix_gpu<T> operator*(const view_gpu<T>& A, detail::same<T> s) {
  return multiply(A, s);
}

/** multiply(s, A). */
template <typename T>
basic_matrix_gpu<T> operator*(detail::same<T> s, const view_gpu<T>& A) {
  return multiply(s, A);
}

/** divide(A, s). */
template <typename T>
basic_matrix_gpu<T> operator/(const view_gpu<T>& A, detail::same<T> s) {
  return divide(A, s);
}

/** A = A B. */
template <typename T>
basic_matrix_gpu<T>& operator*=(basic_matrix_gpu<T>& A, const view_gpu<T>& B) {
  return A = multiply(A, B);
}

/** A = A B in a block, for a square B. */
template <typename T>
block_gpu<T>& operator*=(block_gpu<T>& A, const view_gpu<T>& B) {
  return A = multiply(A, B);
}

/** A = A B in a block, for a square B. */
template <typename T>
block_gpu<T> operator*=(block_gpu<T>&& A, const view_gpu<T>& B) {
  return A *= B;
}

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_OPERATORS_HPP_
