// Reductions of each row, to a column, and of each column, to a row. They take
// formulas and matrices.
#ifndef STAN_MATH_GPU_FUN_FORMULAS_VECTOR_REDUCTIONS_HPP_
#define STAN_MATH_GPU_FUN_FORMULAS_VECTOR_REDUCTIONS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <limits>

#include "stan/math/gpu/fun/formulas/reductions.hpp"

namespace stan::math::gpu {

namespace detail {

/** Where a sum overflows, its terms are divided first. */
template <typename T>
basic_matrix_gpu<T> mean_of_each(const char* name, along way,
                                 const array_gpu<T>& x) {
  const double count = way == along::rows
                           ? mean_count(name, x.cols(), x.rows())
                           : mean_count(name, x.rows(), x.cols());
  auto means = reduce_each(name, way, reduction::sum, x, 0, count);
  if (is_finite(reduce_all(name, reduction::sum, means.array(), 0)))
    return means;
  const auto divided =
      reduce_each(name, way, reduction::sum,
                  lazy(name, graph::divide, x, sum_headroom), 0, count);
  // Rounding may take the mean of the largest numbers past them.
  const device_operation op(name, means, divided);
  map(op.on(), view_of(means),
      {"isfinite(x0) ? x0 : (isfinite(x1) ? clamp(x1, -s0, s0) : x1) * s1",
       view_of(means), view_of(divided),
       (std::numeric_limits<T>::max)() / sum_headroom, sum_headroom});
  return means;
}

}  // namespace detail

/** The mean of each row. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
basic_matrix_gpu<T> rowwise_mean(const M<T>& x) {
  return mean_of_each("rowwise_mean", detail::along::rows, x.array());
}

/** The smallest entry of each row. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
basic_matrix_gpu<T> rowwise_min(const M<T>& x) {
  return reduce_each("rowwise_min", detail::along::rows, detail::reduction::max,
                     detail::negated(x), detail::infinite, -1);
}

/** The largest entry of each row. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
basic_matrix_gpu<T> rowwise_max(const M<T>& x) {
  return reduce_each("rowwise_max", detail::along::rows, detail::reduction::max,
                     x.array(), -detail::infinite);
}

/** The log_sum_exp of each row. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
basic_matrix_gpu<T> rowwise_log_sum_exp(const M<T>& x) {
  return reduce_each("rowwise_log_sum_exp", detail::along::rows,
                     detail::reduction::log_sum_exp, x.array(),
                     -detail::infinite);
}

/** The inner product of each row of a with the same row of b. */
template <template <typename> class A, template <typename> class B, typename T,
          typename U, detail::if_constants<A<T>, B<U>> = 0>
auto rows_dot_product(const A<T>& a, const B<U>& b) {
  constexpr const char* name = "rows_dot_product";
  return reduce_each(name, detail::along::rows, detail::reduction::sum,
                     detail::lazy(name, detail::graph::elt_multiply, a, b), 0);
}

/** The sum of the squares of each row. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
basic_matrix_gpu<T> rows_dot_self(const M<T>& x) {
  constexpr const char* name = "rows_dot_self";
  return reduce_each(name, detail::along::rows, detail::reduction::sum,
                     detail::lazy(name, detail::graph::square, x), 0);
}

/** The mean of each column. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
basic_matrix_gpu<T> colwise_mean(const M<T>& x) {
  return mean_of_each("colwise_mean", detail::along::columns, x.array());
}

/** The smallest entry of each column. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
basic_matrix_gpu<T> colwise_min(const M<T>& x) {
  return reduce_each("colwise_min", detail::along::columns,
                     detail::reduction::max, detail::negated(x),
                     detail::infinite, -1);
}

/** The largest entry of each column. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
basic_matrix_gpu<T> colwise_max(const M<T>& x) {
  return reduce_each("colwise_max", detail::along::columns,
                     detail::reduction::max, x.array(), -detail::infinite);
}

/** The log_sum_exp of each column. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
basic_matrix_gpu<T> colwise_log_sum_exp(const M<T>& x) {
  return reduce_each("colwise_log_sum_exp", detail::along::columns,
                     detail::reduction::log_sum_exp, x.array(),
                     -detail::infinite);
}

/** The inner product of each column of a with the same column of b. */
template <template <typename> class A, template <typename> class B, typename T,
          typename U, detail::if_constants<A<T>, B<U>> = 0>
auto columns_dot_product(const A<T>& a, const B<U>& b) {
  constexpr const char* name = "columns_dot_product";
  return reduce_each(name, detail::along::columns, detail::reduction::sum,
                     detail::lazy(name, detail::graph::elt_multiply, a, b), 0);
}

/** The sum of the squares of each column. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
basic_matrix_gpu<T> columns_dot_self(const M<T>& x) {
  constexpr const char* name = "columns_dot_self";
  return reduce_each(name, detail::along::columns, detail::reduction::sum,
                     detail::lazy(name, detail::graph::square, x), 0);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::columns_dot_product;
using gpu::columns_dot_self;
using gpu::colwise_log_sum_exp;
using gpu::colwise_max;
using gpu::colwise_mean;
using gpu::colwise_min;
using gpu::rows_dot_product;
using gpu::rows_dot_self;
using gpu::rowwise_log_sum_exp;
using gpu::rowwise_max;
using gpu::rowwise_mean;
using gpu::rowwise_min;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_FORMULAS_VECTOR_REDUCTIONS_HPP_
