// Reductions of variables. A result stays on the device.
#ifndef STAN_MATH_GPU_AD_FUNCTIONS_REDUCTIONS_HPP_
#define STAN_MATH_GPU_AD_FUNCTIONS_REDUCTIONS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/ad/functions/arithmetic.hpp"
#include "stan/math/gpu/ad/functions/structure.hpp"

namespace stan::math::gpu {

/** The sum of all entries. Its derivatives are found in the same pass. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> sum(const M<T>& A) {
  return detail::on_terms("sum", detail::ad::sum<T>, A);
}

/** The mean of all entries. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> mean(const M<T>& A) {
  return gpu::sum(A) / detail::mean_count("mean", A.size());
}

/** The sum of the diagonal. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> trace(const M<T>& A) {
  return detail::on_variables(
      "trace", [](const auto& a) { return sum(detail::ad::term(diagonal(a))); },
      A);
}

/** The sum of the squares of all entries. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> dot_self(const M<T>& A) {
  return gpu::sum(gpu::square(A));
}

/** The sum of the absolute values of all entries. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> norm1(const M<T>& A) {
  return gpu::sum(gpu::abs(A));
}

/** The square root of the sum of squares. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> norm2(const M<T>& A) {
  return detail::on_variables("norm2", detail::ad::norm2<T>, A);
}

/** The inner product of two vectors. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> dot_product(const X& u, const Y& v) {
  const detail::operation op("dot_product");
  detail::require_vector("u", u, u.size());
  detail::require_vector("v", v, u.size());
  if (u.rows() == v.rows()) return gpu::sum(gpu::elt_multiply(u, v));
  return gpu::sum(
      gpu::elt_multiply(u, gpu::transpose(detail::var_for<X, Y>(v))));
}

/** The sum of each row, as a column. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> rowwise_sum(const M<T>& A) {
  const detail::operation op("rowwise_sum");
  return detail::on_terms("rowwise_sum", detail::ad::row_sums<T>, A);
}

/** The sum of each column, as a row. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> colwise_sum(const M<T>& A) {
  const detail::operation op("colwise_sum");
  return gpu::rowwise_sum(gpu::transpose(A)).transpose();
}

/** The mean of each row, as a column. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> rowwise_mean(const M<T>& A) {
  const detail::operation op("rowwise_mean");
  return gpu::rowwise_sum(A) /
         detail::mean_count("rowwise_mean", A.cols(), A.rows());
}

/** The mean of each column, as a row. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> colwise_mean(const M<T>& A) {
  const detail::operation op("colwise_mean");
  return gpu::rowwise_mean(gpu::transpose(A)).transpose();
}

/** The largest entry of each row, as a column. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> rowwise_max(const M<T>& A) {
  const detail::operation op("rowwise_max");
  return detail::on_variables("rowwise_max", detail::ad::row_maxima<T>, A);
}

/** The largest entry of each column, as a row. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> colwise_max(const M<T>& A) {
  const detail::operation op("colwise_max");
  return gpu::rowwise_max(gpu::transpose(A)).transpose();
}

/** The smallest entry of each row, as a column. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> rowwise_min(const M<T>& A) {
  const detail::operation op("rowwise_min");
  return -gpu::rowwise_max(-A);
}

/** The smallest entry of each column, as a row. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> colwise_min(const M<T>& A) {
  const detail::operation op("colwise_min");
  return gpu::rowwise_min(gpu::transpose(A)).transpose();
}

/** The log_sum_exp of each row, as a column. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> rowwise_log_sum_exp(const M<T>& A) {
  const detail::operation op("rowwise_log_sum_exp");
  return detail::on_variables("rowwise_log_sum_exp",
                              detail::ad::row_log_sum_exps<T>, A);
}

/** The log_sum_exp of each column, as a row. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> colwise_log_sum_exp(const M<T>& A) {
  const detail::operation op("colwise_log_sum_exp");
  return gpu::rowwise_log_sum_exp(gpu::transpose(A)).transpose();
}

/** The logarithm of the sum of the exponentials of all entries. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> log_sum_exp(const M<T>& A) {
  return gpu::colwise_log_sum_exp(A.cols() == 1 ? basic_var_gpu<T>(A)
                                                : gpu::rowwise_log_sum_exp(A));
}

/** The largest entry. Equal ones share its derivative. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
auto(max)(const M<T>& A) -> basic_var_gpu<T> {
  return gpu::colwise_max(A.cols() == 1 ? basic_var_gpu<T>(A)
                                        : gpu::rowwise_max(A));
}

/** The smallest entry. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
auto(min)(const M<T>& A) -> basic_var_gpu<T> {
  return -(gpu::max)(-A);
}

/** The inner product of each row of A with the same row of B. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> rows_dot_product(const X& A, const Y& B) {
  return gpu::rowwise_sum(gpu::elt_multiply(A, B));
}

/** The same for columns. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> columns_dot_product(const X& A, const Y& B) {
  return gpu::colwise_sum(gpu::elt_multiply(A, B));
}

/** The sum of the squares of each row. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> rows_dot_self(const M<T>& A) {
  return gpu::rowwise_sum(gpu::square(A));
}

/** The same for columns. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> columns_dot_self(const M<T>& A) {
  return gpu::colwise_sum(gpu::square(A));
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::columns_dot_product;
using gpu::columns_dot_self;
using gpu::colwise_log_sum_exp;
using gpu::colwise_max;
using gpu::colwise_mean;
using gpu::colwise_min;
using gpu::colwise_sum;
using gpu::dot_product;
using gpu::dot_self;
using gpu::log_sum_exp;
using gpu::max;
using gpu::mean;
using gpu::min;
using gpu::norm1;
using gpu::norm2;
using gpu::rows_dot_product;
using gpu::rows_dot_self;
using gpu::rowwise_log_sum_exp;
using gpu::rowwise_max;
using gpu::rowwise_mean;
using gpu::rowwise_min;
using gpu::rowwise_sum;
using gpu::sum;
using gpu::trace;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_FUNCTIONS_REDUCTIONS_HPP_
