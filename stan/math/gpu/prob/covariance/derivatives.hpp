// Weighted sums of a covariance matrix's derivatives, by its parameters and by
// its points. What is needed for each of many dimensions takes two steps: a
// term's slopes go to a matrix M, and then a sum over M runs for each
// dimension.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_DERIVATIVES_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_DERIVATIVES_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "stan/math/gpu/expr/gather.hpp"
#include "stan/math/gpu/prob/covariance/device_covariance.hpp"

namespace stan::math::gpu::detail {

/**
 * result(j, c) = the sum over i of a formula, for each of a term's dimensions
 * c. In it x0 is M(i, j), x1 and x2 are that coordinate of X(i, :) and Y(j, :),
 * x3 is its shift and x4 its scale.
 */
template <typename T>
view<T> sum_by_dimension(stream& on, const char* expression,
                         const term_geometry& term, const view<T>& M,
                         const view<T>& X, const view<T>& Y) {
  const auto count = static_cast<index>(term.columns.size());
  const view<int> columns = send_values<int>(on, term.columns);
  const auto coordinates = [&](const view<T>& points) {
    view<T> picked = allocate<T>(on, points.rows, count);
    gather_columns(on, picked, points, columns);
    return picked;
  };
  const view<T> x = coordinates(X);
  const view<T> y = coordinates(Y);
  const view<int> shifts = send_values<int>(on, term.shifts);
  const view<T> scales = send_values<T>(
      on, term.scales.empty() ? std::vector<double>(count, 1) : term.scales);
  view<T> result = allocate<T>(on, M.cols, count);
  const index at_once = pieces_per_launch(
      on.device().info, 40.0 * static_cast<double>(M.rows * M.cols));
  for (index c = 0; c < count; c += at_once) {
    const auto batch = [&](const view<T>& A) {
      return A.right_of(c)
          .left((std::min)(at_once, count - c))
          .batch_of_columns();
    };
    formula<T> f(expression, M, batch(x).repeat(M.cols),
                 batch(y).repeat(M.rows).transpose(),
                 spread(shifts.below(c), M.rows, M.cols),
                 spread(scales.below(c), M.rows, M.cols));
    sum_columns(on, batch(result).transpose(), f.calling(difference_source));
  }
  return result;
}

/** How many numbers enqueue_parameter_sums leaves. */
inline index parameter_sum_count(const covariance_program& program) {
  return static_cast<index>(program.units.size()) + 1;
}

/** The weights of gradient.cl as a matrix; for pairs that it visits once, a
 * lower one. */
template <typename T>
view<T> weight_matrix(stream& on, const covariance_weights<T>& w) {
  if (w.kind == weighting::general) return w.W;
  view<T> M = allocate_like(on, w.W).lower();
  if (w.kind == weighting::symmetric) {
    map(on, M, {"i == j ? x0 : x0 + x1", w.W, w.W.transpose()});
  } else {
    const view<T> a = w.a.repeat(M.cols);
    map(on, M, {"fma(x1, x2, -x0) / (i == j ? 2 : 1)", w.W, a, a.transpose()});
  }
  return M;
}

/** Leaves the sums for the registers, for sigma, and for each wide length
 * scale. */
template <typename T>
void enqueue_parameter_sums(const device_covariance<T>& k, const view<T>& sums,
                            const covariance_weights<T>& weights,
                            const view<T>& X, const view<T>& Y) {
  stream& on = k.on();
  const covariance_program& program = k.program();
  index next = program.registers + 1;
  k.weighted_derivatives(sums.top(next), weights, X, Y);
  for (std::size_t t = 0; t < program.terms.size(); ++t) {
    if (program.terms[t].wide_scales < 0) continue;
    const view<T> W = weight_matrix(on, weights);
    const view<T> M =
        weights.kind == weighting::general ? allocate_like(on, W) : W;
    k.weighted_slopes(M, W, static_cast<index>(t), X, Y);
    const view<T> parts =
        sum_by_dimension(on,
                         "x0 * scaled_difference(x1, x2, x3, x4) * "
                         "scaled_difference(x1, x2, x3, x4) / x4",
                         program.terms[t], M, X, Y);
    sum_columns(on, sums.block(next, 0, parts.cols, 1).transpose(),
                {"x0", parts});
    next += parts.cols;
  }
}

/** From those sums: 2^exponent times the derivative by each parameter as
 * written. */
template <typename T>
std::vector<double> parameter_derivatives(const covariance_program& program,
                                          const T* sums, int exponent) {
  std::vector<double> derivatives(program.units.size());
  const auto take = [&](index parameter, double sum) {
    derivatives[parameter] =
        std::ldexp(sum, exponent - program.units[parameter]);
  };
  for (const index parameter : program.sources) take(parameter, *sums++);
  ++sums;  // sigma's
  for (const term_geometry& term : program.terms) {
    for (std::size_t c = 0; term.wide_scales >= 0 && c < term.scales.size();
         ++c)
      take(term.wide_scales + static_cast<index>(c), *sums++);
  }
  return derivatives;
}

/** Y_adj(j, :) = the sum over i of W(i, j) dk(X(i, :), Y(j, :)) / dY(j, :). */
template <typename T>
view<T> point_derivatives(const device_covariance<T>& k, const view<T>& W,
                          const view<T>& X, const view<T>& Y) {
  stream& on = k.on();
  view<T> Y_adj = zeros<T>(on, Y.rows, Y.cols);
  const view<T> M = allocate_like(on, W);
  for (std::size_t t = 0; t < k.program().terms.size(); ++t) {
    const term_geometry& term = k.program().terms[t];
    if (term.columns.empty()) continue;
    k.weighted_slopes(M, W, static_cast<index>(t), X, Y);
    const view<T> parts = sum_by_dimension(
        on,
        term.scales.empty() ? "x0 * ldexp(x1, x3)"
                            : "x0 * scaled_difference(x1, x2, x3, x4) / x4",
        term, M, X, Y);
    std::vector<int> dimension_of(Y.cols, -1);
    std::vector<int> exponents(Y.cols);
    for (std::size_t c = 0; c < term.columns.size(); ++c) {
      dimension_of[term.columns[c]] = static_cast<int>(c);
      exponents[term.columns[c]] = term.shifts[c] + 2 * k.unit();
    }
    const auto by_column = [&](const std::vector<int>& values) {
      return send_values<int>(on, values).repeat(Y.rows).transpose();
    };
    map(on, Y_adj,
        {"x1 < 0 ? x0 : x0 + ldexp(get(view(data3, X3), i, x1), x2)", Y_adj,
         by_column(dimension_of), by_column(exponents), parts});
  }
  return Y_adj;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_DERIVATIVES_HPP_
