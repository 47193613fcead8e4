// Reductions of formulas, and of matrices. Each is one kernel over the
// operands, and at most one small one after it. min and max pass a NaN on.
#ifndef STAN_MATH_GPU_FUN_FORMULAS_REDUCTIONS_HPP_
#define STAN_MATH_GPU_FUN_FORMULAS_REDUCTIONS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "stan/math/gpu/expr/reduce.hpp"
#include "stan/math/gpu/fun/formulas/guards.hpp"
#include "stan/math/gpu/support/floating_point.hpp"
#include "stan/math/gpu/support/rounding_rules.hpp"

namespace stan::math::gpu {

namespace detail {

/** All of a formula's shape, in the storage order of its first operand that has
 * one. */
template <typename T>
domain domain_of(const formula<T>& f, index rows, index cols) {
  const auto& views = f.views();
  if (views.empty()) return empty_view<void>(rows, cols);
  const auto ordered = std::find_if(
      views.begin(), views.end(),
      [](const domain& A) { return A.row_stride != 0 && A.col_stride != 0; });
  domain D = ordered != views.end() ? *ordered : views.front();
  D.stored = {};
  return D;
}

/** The reduction of all entries, divided by `divisor`; `if_empty` if there is
 * none. */
template <typename T>
T reduce_all(const char* name, reduction kind, const array_gpu<T>& x,
             double if_empty, double divisor = 1) {
  const device_operation op(name);
  if (x.size() == 0) return static_cast<T>(if_empty);
  formula<T> f = lower(op, x);
  // Columns are reduced first. They should run with the memory, but not be
  // short.
  domain D = domain_of(f, x.rows(), x.cols());
  if ((D.by_rows() ? D.cols : D.rows) < 1024 ? D.cols > D.rows : D.by_rows()) {
    f = f.transpose();
    D = D.transpose();
  }
  const view<T> result = allocate<T>(op.on(), 1, 1);
  reduce(op.on(), kind, results::one, result, f, D, static_cast<T>(divisor));
  const T value = download_entry(op.on(), result);
  if (is_not_a_number(value)) diagnose_guards<T>(root_of(x));
  return value;
}

/** The sum of all entries over `divisor`. If that overflows on the way, it
 * takes a second pass. */
template <typename T>
T sum_all(const char* name, const array_gpu<T>& x, double divisor = 1) {
  const T value = reduce_all(name, reduction::sum, x, 0, divisor);
  if (is_finite(value)) return value;
  constexpr auto factor = static_cast<T>(sum_headroom);
  const T scaled = reduce_all(name, reduction::sum,
                              lazy(name, graph::divide, x, factor), 0, divisor);
  const T most = (std::numeric_limits<T>::max)() / factor;
  const bool is_mean = divisor > 1 && is_finite(scaled);
  return factor * (is_mean ? std::clamp(scaled, -most, most) : scaled);
}

enum class along { rows, columns };

/** The same for each row or each column. */
template <typename T>
basic_matrix_gpu<T> reduce_each(const char* name, along way, reduction kind,
                                const array_gpu<T>& x, double if_empty,
                                double divisor = 1) {
  const device_operation op(name);
  const index rows = way == along::rows ? x.rows() : 1;
  const index cols = way == along::rows ? 1 : x.cols();
  if (rows == 0 || cols == 0) return {rows, cols};
  if (x.size() == 0) {
    const view<T> result = allocate<T>(op.on(), rows, cols);
    fill(op.on(), result, static_cast<T>(if_empty));
    return adopt(result);
  }
  formula<T> f = lower(op, x);
  domain D = domain_of(f, x.rows(), x.cols());
  if (way == along::rows) {
    f = f.transpose();
    D = D.transpose();
  }
  const view<T> result = allocate<T>(op.on(), rows, cols);
  reduce(op.on(), kind, results::per_column,
         way == along::rows ? result.transpose() : result, f, D,
         static_cast<T>(divisor));
  return adopt(result);
}

inline constexpr double infinite = std::numeric_limits<double>::infinity();

/** How many entries a mean is of. */
inline double mean_count(const char* name, index count, index means = 1) {
  const operation op(name);
  if (count == 0 && means > 0)
    fail<std::invalid_argument>("there are no entries to take the mean of");
  return static_cast<double>(count);
}

template <typename X>
auto negated(const X& x) {
  return lazy("negation", graph::minus, x);
}

}  // namespace detail

/** The sum of a formula's entries. */
template <typename T>
T sum(const array_gpu<T>& x) {
  return detail::sum_all("sum", x);
}

/** The sum of each row of a formula, as a column. */
template <typename T>
basic_matrix_gpu<T> rowwise_sum(const array_gpu<T>& x) {
  return reduce_each("rowwise_sum", detail::along::rows, detail::reduction::sum,
                     x, 0);
}

/** The sum of each column of a formula, as a row. */
template <typename T>
basic_matrix_gpu<T> colwise_sum(const array_gpu<T>& x) {
  return reduce_each("colwise_sum", detail::along::columns,
                     detail::reduction::sum, x, 0);
}

/** The sum of the squares of a formula's entries. */
template <typename T>
T dot_self(const array_gpu<T>& x) {
  return reduce_all("dot_self", detail::reduction::sum,
                    detail::lazy("dot_self", detail::graph::square, x), 0);
}

/** The mean of all entries. @throw std::invalid_argument if there is none */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
T mean(const M<T>& x) {
  return detail::sum_all("mean", x.array(),
                         detail::mean_count("mean", x.size()));
}

/** The smallest entry; infinity if there is none. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
auto(min)(const M<T>& x) -> T {
  return reduce_all("min", detail::reduction::max, detail::negated(x),
                    detail::infinite, -1);
}

/** The largest entry; minus infinity if there is none. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
auto(max)(const M<T>& x) -> T {
  return reduce_all("max", detail::reduction::max, x.array(),
                    -detail::infinite);
}

/** The logarithm of the sum of the exponentials of all entries, without
 * overflow. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
T log_sum_exp(const M<T>& x) {
  return reduce_all("log_sum_exp", detail::reduction::log_sum_exp, x.array(),
                    -detail::infinite);
}

/** The sum of the absolute values of all entries. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
T norm1(const M<T>& x) {
  return reduce_all("norm1", detail::reduction::sum,
                    detail::lazy("norm1", detail::graph::abs, x), 0);
}

/** The square root of the sum of squares. It takes a second pass if those leave
 * the range. */
template <template <typename> class M, typename T,
          detail::if_constants<M<T>> = 0>
T norm2(const M<T>& x) {
  using limits = std::numeric_limits<T>;
  const auto squares = [&](T scale) {
    return reduce_all("norm2", detail::reduction::sum,
                      array_gpu<T>(detail::graph::square(
                          detail::node_of(x) * detail::node_of(scale))),
                      0);
  };
  const T plain = squares(1);
  const bool finite = detail::is_finite(plain);
  if (finite &&
      plain * limits::epsilon() * limits::epsilon() >= (limits::min)())
    return std::sqrt(plain);
  const T scale =
      std::ldexp(T{1}, (finite ? 1 : -1) * limits::max_exponent * 11 / 16);
  return std::sqrt(squares(scale)) / scale;
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::colwise_sum;
using gpu::dot_self;
using gpu::log_sum_exp;
using gpu::max;
using gpu::mean;
using gpu::min;
using gpu::norm1;
using gpu::norm2;
using gpu::rowwise_sum;
using gpu::sum;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_FORMULAS_REDUCTIONS_HPP_
