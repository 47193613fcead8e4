// Sums, products and transposes of batches, item by item. One operand may be a
// plain matrix, which all items share.
#ifndef STAN_MATH_GPU_FUN_BATCH_ARITHMETIC_HPP_
#define STAN_MATH_GPU_FUN_BATCH_ARITHMETIC_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/blas/gemm.hpp"
#include "stan/math/gpu/fun/batch/operands.hpp"

namespace stan::math::gpu {

namespace detail {

template <typename T, typename A, typename B>
batch_gpu<T> combine_items(const char* name, const char* expression, const A& a,
                           const B& b) {
  const batch_operation op(name, a, b);
  require_same_shape("A", a, "B", b);
  if (op.is_empty(a.rows(), a.cols())) return {op.count(), a.rows(), a.cols()};
  const view<T> C = allocate_items<T>(op.on(), op.count(), a.rows(), a.cols());
  map(op.on(), C, {expression, view_of(a), view_of(b)});
  return adopt_batch(C);
}

/** A A^T for each item of a view of a batch. */
template <typename T>
batch_gpu<T> square_items(const batch_operation& op, const view<T>& A) {
  if (A.empty()) return {A.count, A.rows, A.rows};
  const view<T> C = allocate_items<T>(op.on(), A.count, A.rows, A.rows);
  syrk(op.on(), A, C);
  return adopt_batch(C);
}

}  // namespace detail

/** A[i] + B[i]. */
template <template <typename> class MA, template <typename> class MB,
          typename T>
detail::if_batched<batch_gpu<T>, T, MA<T>, MB<T>> add(const MA<T>& A,
                                                      const MB<T>& B) {
  return detail::combine_items<T>("add", "x0 + x1", A, B);
}

/** A[i] - B[i]. */
template <template <typename> class MA, template <typename> class MB,
          typename T>
detail::if_batched<batch_gpu<T>, T, MA<T>, MB<T>> subtract(const MA<T>& A,
                                                           const MB<T>& B) {
  return detail::combine_items<T>("subtract", "x0 - x1", A, B);
}

/** A[i] B[i]. */
template <template <typename> class MA, template <typename> class MB,
          typename T>
detail::if_batched<batch_gpu<T>, T, MA<T>, MB<T>> multiply(const MA<T>& A,
                                                           const MB<T>& B) {
  const detail::batch_operation op("multiply", A, B);
  detail::require_multipliable("A", A, "B", B);
  if (op.is_empty(A.rows(), B.cols()) || A.cols() == 0)
    return {op.count(), A.rows(), B.cols()};
  if constexpr (detail::is_batch_gpu<MA<T>>) {
    return adopt_batch(
        product(op.on(), detail::view_of(A), detail::view_of(B)));
  } else {
    return {adopt(product(op.on(), detail::view_of(A),
                          detail::view_of(B.matrix()))),
            op.count()};
  }
}

/** A[i] times a number. */
template <typename T>
batch_gpu<T> multiply(const batch_gpu<T>& A, detail::same<T> factor) {
  const detail::batch_operation op("multiply", A);
  if (op.is_empty(A.rows(), A.cols())) return A;
  const auto C = allocate_like(op.on(), detail::view_of(A));
  map(op.on(), C, {"x0 * s0", detail::view_of(A), factor});
  return adopt_batch(C);
}

/** A number times A[i]. */
template <typename T>
batch_gpu<T> multiply(detail::same<T> factor, const batch_gpu<T>& A) {
  return gpu::multiply(A, factor);
}

/** A[i]^T. */
template <typename T>
batch_gpu<T> transpose(const batch_gpu<T>& A) {
  const detail::batch_operation op("transpose", A);
  if (op.is_empty(A.rows(), A.cols())) return {A.count(), A.cols(), A.rows()};
  return adopt_batch(op.copies(detail::view_of(A).transpose()));
}

/** A[i]^T A[i], exactly symmetric. */
template <typename T>
batch_gpu<T> crossprod(const batch_gpu<T>& A) {
  return square_items(detail::batch_operation("crossprod", A),
                      detail::view_of(A).transpose());
}

/** A[i] A[i]^T, exactly symmetric. */
template <typename T>
batch_gpu<T> tcrossprod(const batch_gpu<T>& A) {
  return square_items(detail::batch_operation("tcrossprod", A),
                      detail::view_of(A));
}

/** The sum of all items. */
template <typename T>
basic_matrix_gpu<T> sum_items(const batch_gpu<T>& A) {
  const detail::batch_operation op("sum_items", A);
  if (op.is_empty(A.rows(), A.cols())) return {A.rows(), A.cols()};
  // Number j of the batch `across` has a row for each item: its column j.
  const detail::view<T> items = detail::view_of(A);
  detail::view<T> across = item_columns(items, A.count()).transpose();
  across.count = A.cols();
  across.batch_stride = items.col_stride;
  const auto C = detail::allocate<T>(op.on(), A.rows(), A.cols());
  sum_columns(op.on(), C.batch_of_columns().transpose(), {"x0", across});
  return adopt(C);
}

/** add(A, B). */
template <template <typename> class MA, template <typename> class MB,
          typename T>
detail::if_batched<batch_gpu<T>, T, MA<T>, MB<T>> operator+(const MA<T>& A,
                                                            const MB<T>& B) {
  return gpu::add(A, B);
}

/** subtract(A, B). */
template <template <typename> class MA, template <typename> class MB,
          typename T>
detail::if_batched<batch_gpu<T>, T, MA<T>, MB<T>> operator-(const MA<T>& A,
                                                            const MB<T>& B) {
  return gpu::subtract(A, B);
}

/** multiply(A, B). */
template <template <typename> class MA, template <typename> class MB,
          typename T>
detail::if_batched<batch_gpu<T>, T, MA<T>, MB<T>> operator*(const MA<T>& A,
                                                            const MB<T>& B) {
  return gpu::multiply(A, B);
}

/** multiply(A, factor). */
template <typename T>
batch_gpu<T> operator*(const batch_gpu<T>& A, detail::same<T> factor) {
  return gpu::multiply(A, factor);
}

/** multiply(factor, A). */
template <typename T>
batch_gpu<T> operator*(detail::same<T> factor, const batch_gpu<T>& A) {
  return gpu::multiply(A, factor);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::add;
using gpu::crossprod;
using gpu::multiply;
using gpu::subtract;
using gpu::sum_items;
using gpu::tcrossprod;
using gpu::transpose;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_BATCH_ARITHMETIC_HPP_
