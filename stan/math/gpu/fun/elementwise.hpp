// Entry-by-entry functions. Two matrices must have the same shape, or
// std::invalid_argument is thrown.
#ifndef STAN_MATH_GPU_FUN_ELEMENTWISE_HPP_
#define STAN_MATH_GPU_FUN_ELEMENTWISE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

namespace detail {

/** A formula in x0 and s0, over all of A. */
template <typename T>
basic_matrix_gpu<T> apply(const char* name, const char* formula,
                          const view_gpu<T>& A, same<T> s = 0) {
  const device_operation op(name, A);
  if (A.size() == 0) return A;
  const view<T> C = allocate_like(op.on(), view_of(A));
  map(op.on(), C, {formula, view_of(A), s});
  return adopt(C);
}

/** A formula in x0 and x1, over all of A and B. */
template <typename T>
basic_matrix_gpu<T> apply(const char* name, const char* formula,
                          const view_gpu<T>& A, const view_gpu<T>& B) {
  const device_operation op(name, A, B);
  require_same_shape("A", A, "B", B);
  if (A.size() == 0) return A;
  const view<T> C = allocate_like(op.on(), view_of(A));
  map(op.on(), C, {formula, view_of(A), view_of(B)});
  return adopt(C);
}

}  // namespace detail

/** A + B. */
template <typename T>
basic_matrix_gpu<T> add(const view_gpu<T>& A, const view_gpu<T>& B) {
  return detail::apply("add", "x0 + x1", A, B);
}

/** A with s added to every entry. */
template <typename T>
basic_matrix_gpu<T> add(const view_gpu<T>& A, detail::same<T> s) {
  return detail::apply("add", "x0 + s0", A, s);
}

/** A with s added to every entry. */
template <typename T>
basic_matrix_gpu<T> add(detail::same<T> s, const view_gpu<T>& A) {
  return add(A, s);
}

/** A - B. */
template <typename T>
basic_matrix_gpu<T> subtract(const view_gpu<T>& A, const view_gpu<T>& B) {
  return detail::apply("subtract", "x0 - x1", A, B);
}

/** A with s subtracted from every entry. */
template <typename T>
basic_matrix_gpu<T> subtract(const view_gpu<T>& A, detail::same<T> s) {
  return detail::apply("subtract", "x0 + s0", A, -s);
}

/** s minus each entry of A. */
template <typename T>
basic_matrix_gpu<T> subtract(detail::same<T> s, const view_gpu<T>& A) {
  return detail::apply("subtract", "s0 - x0", A, s);
}

/** A s. */
template <typename T>
basic_matrix_gpu<T> multiply(const view_gpu<T>& A, detail::same<T> s) {
  return detail::apply("multiply", "x0 * s0", A, s);
}

/** s A. */
template <typename T>
basic_matrix_gpu<T> multiply(detail::same<T> s, const view_gpu<T>& A) {
  return multiply(A, s);
}

/** A / s. */
template <typename T>
basic_matrix_gpu<T> divide(const view_gpu<T>& A, detail::same<T> s) {
  return detail::apply("divide", "x0 / s0", A, s);
}

/** The products of matching entries. */
template <typename T>
basic_matrix_gpu<T> elt_multiply(const view_gpu<T>& A, const view_gpu<T>& B) {
  return detail::apply("elt_multiply", "x0 * x1", A, B);
}

/** The quotients of matching entries. */
template <typename T>
basic_matrix_gpu<T> elt_divide(const view_gpu<T>& A, const view_gpu<T>& B) {
  return detail::apply("elt_divide", "x0 / x1", A, B);
}

/** Each entry of A divided by s. */
template <typename T>
basic_matrix_gpu<T> elt_divide(const view_gpu<T>& A, detail::same<T> s) {
  return detail::apply("elt_divide", "x0 / s0", A, s);
}

/** s divided by each entry of A. */
template <typename T>
basic_matrix_gpu<T> elt_divide(detail::same<T> s, const view_gpu<T>& A) {
  return detail::apply("elt_divide", "s0 / x0", A, s);
}

/** A with s added to its diagonal. */
template <typename T>
basic_matrix_gpu<T> add_diag(const view_gpu<T>& A, detail::same<T> s) {
  return detail::apply("add_diag", "i == j ? x0 + s0 : x0", A, s);
}

/** A with the vector v added to its diagonal. */
template <typename T>
basic_matrix_gpu<T> add_diag(const view_gpu<T>& A, const view_gpu<T>& v) {
  const detail::device_operation op("add_diag", A, v);
  detail::require_vector("v", v, A.diagonal().size());
  if (A.size() == 0) return A;
  const detail::view<T> C = clone(op.on(), detail::view_of(A));
  map(op.on(), C.diagonal(),
      {"x0 + x1", C.diagonal(), detail::view_of(v).as_column()});
  return detail::adopt(C);
}

/** A with its diagonal, and nothing else, multiplied by s. */
template <typename T>
basic_matrix_gpu<T> diagonal_multiply(const view_gpu<T>& A, detail::same<T> s) {
  return detail::apply("diagonal_multiply", "i == j ? x0 * s0 : x0", A, s);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::add;
using gpu::add_diag;
using gpu::diagonal_multiply;
using gpu::divide;
using gpu::elt_divide;
using gpu::elt_multiply;
using gpu::multiply;
using gpu::subtract;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_ELEMENTWISE_HPP_
