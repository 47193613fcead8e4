// Reductions of formulas. They are deterministic.
#ifndef STAN_MATH_GPU_EXPR_REDUCE_HPP_
#define STAN_MATH_GPU_EXPR_REDUCE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/expr/host_copy.hpp"
#include "stan/math/gpu/expr/reduce_pass.hpp"

namespace stan::math::gpu::detail {

/**
 * c(j) = alpha * (sum over i of f) + beta * c(j), for a row vector c. The sum
 * is over the band of f's first view, and over a tree of as many levels as it
 * needs.
 */
template <typename T>
void sum_columns(stream& on, const view<T>& c, const same<formula<T>>& f,
                 same<T> alpha = 1, same<T> beta = 0) {
  if (c.empty()) return;
  domain D = f.views().front();
  D.count = c.count;
  const reduce_pass<T> pass(on, reduction::sum, f, D);
  if (pass.slices() == 1) return pass.enqueue(c, {}, alpha, beta);
  const view<T> sums = allocate_batch<T>(on, c.count, pass.slices(), c.cols);
  pass.enqueue(sums);
  sum_columns(on, c, {"x0", sums}, alpha, beta);
}

/** total (1 x 1) = the sum of f over the band of its first view. */
template <typename T>
void sum_entries(stream& on, const view<T>& total, const same<formula<T>>& f) {
  const domain& D = f.views().front();
  if (D.empty()) return fill(on, total, 0);
  if (D.cols == 1) return sum_columns(on, total, f);
  if (D.by_rows() && !D.transpose().by_rows())
    return sum_entries(on, total, f.transpose());
  const view<T> sums = allocate<T>(on, D.cols, 1);
  sum_columns(on, sums.transpose(), f);
  sum_columns(on, total, {"x0", sums});
}

/** How many results a reduction has. */
enum class results { per_column, one };

/**
 * c = (the reduction of f over D) / divisor, in at most two launches: one over
 * the operands, and a small one over its partial results. A NaN is the largest
 * value. For argmax, which is by columns only, `places` gets the first row with
 * the largest value.
 */
template <typename T>
void reduce(stream& on, reduction kind, results wanted, const view<T>& c,
            const same<formula<T>>& f, const domain& D, same<T> divisor = 1,
            const view<int>& places = {}) {
  if (c.empty()) return;
  const bool is_argmax = kind == reduction::argmax;
  const bool is_sum = kind == reduction::sum;
  const reduce_pass<T> first(on, kind, f, D, is_argmax ? "i" : "0");
  const index slices = first.slices();
  if (slices == 1 && (wanted == results::per_column || D.cols == 1))
    return first.enqueue(c, places.as<void>(), 1, 0, divisor);

  // A batch has no padding, so each matrix is also one long column.
  view<T> values = allocate_batch<T>(on, D.count, slices, D.cols);
  const bool has_extras =
      is_argmax || (kind == reduction::log_sum_exp && slices > 1);
  view<T> extras =
      allocate_batch<T>(on, has_extras ? D.count : 0, slices, D.cols);
  first.enqueue(values, has_extras ? extras.template as<void>() : view<void>{});
  if (wanted == results::one) {
    values = values.block(0, 0, slices * D.cols, 1);
    extras = extras.block(0, 0, slices * D.cols, 1);
  }
  formula<T> partials("x0", values);
  if (is_argmax) {
    partials.add(extras.template as<int>());
  } else if (has_extras) {
    partials.add(extras);
  }
  reduce_pass<T>(on, is_sum ? reduction::compensated_sum : kind, partials,
                 partials.views().front(), has_extras ? "x1" : "0")
      .in_one_slice()
      .enqueue(c, places.as<void>(), 1, 0, divisor);
}

/** A row with the largest |entry| of each column, for a matrix that is not
 * empty. */
template <typename T>
view<T> column_magnitudes(stream& on, const view<T>& A) {
  view<T> largest = allocate<T>(on, 1, A.cols);
  domain D = A.template as<void>();
  D.stored = {};
  reduce(on, reduction::max, results::per_column, largest, {"fabs(x0)", A}, D);
  return largest;
}

/** Waits for the largest |entry| of a matrix that is not empty. */
template <typename T>
T largest_magnitude(stream& on, const view<T>& A) {
  const view<T> largest = allocate<T>(on, 1, 1);
  reduce(on, reduction::max, results::one, largest, {"fabs(x0)", A},
         A.template as<void>());
  return download_entry(on, largest);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_REDUCE_HPP_
