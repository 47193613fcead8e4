// Bounds on whole numbers, which settle most tests of an index without a look
// at the data.
#ifndef STAN_MATH_GPU_EXPR_LOOPS_BOUNDS_HPP_
#define STAN_MATH_GPU_EXPR_LOOPS_BOUNDS_HPP_

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "stan/math/gpu/expr/loops/table.hpp"

namespace stan::math::gpu::detail::graph {

/** A node's values are whole numbers in this range, and fit a kernel's int. */
struct bounds {
  double least;
  double most;
};

using optional_bounds = std::optional<bounds>;
using argument_bounds = std::array<optional_bounds, most_arguments>;

inline optional_bounds within_int(double least, double most) {
  if (least >= -0x1p31 && most < 0x1p31) return bounds{least, most};
  return std::nullopt;
}

/** The bounds of a comparison, or of any other truth. */
inline bounds bounds_of_truth(const primitive* op, const argument_bounds& of) {
  const auto verdict = [](bool always, bool never) {
    return bounds{always ? 1.0 : 0.0, never ? 0.0 : 1.0};
  };
  if (!of[0]) return {0, 1};
  const bounds a = *of[0];
  if (op == &is_finite) return {1, 1};
  if (op == &is_nan || op == &is_inf) return {0, 0};
  if (op == &logical_negation) return verdict(false, a.least > 0 || a.most < 0);
  if (!of[1]) return {0, 1};
  const bounds b = *of[1];
  const bool apart = a.most < b.least || b.most < a.least;
  if (op == &logical_eq) return verdict(false, apart);
  if (op == &logical_neq) return verdict(apart, false);
  if (op == &logical_lt) return verdict(a.most < b.least, a.least >= b.most);
  if (op == &logical_lte) return verdict(a.most <= b.least, a.least > b.most);
  if (op == &logical_gt) return verdict(a.least > b.most, a.most <= b.least);
  if (op == &logical_gte) return verdict(a.least >= b.most, a.most < b.least);
  return {0, 1};
}

/** The bounds of an operation, from those of its arguments. */
inline optional_bounds bounds_of(const primitive* op,
                                 const argument_bounds& of) {
  if (op->result == gives::truth) return bounds_of_truth(op, of);
  if (op == &select) {
    if (!of[1] || !of[2]) return std::nullopt;
    return bounds{(std::min)(of[1]->least, of[2]->least),
                  (std::max)(of[1]->most, of[2]->most)};
  }
  if (!of[0]) return std::nullopt;
  const bounds a = *of[0];
  const double largest = (std::max)(-a.least, a.most);
  if (op == &minus) return within_int(-a.most, -a.least);
  if (op == &abs) return within_int(0, largest);
  if (!of[1]) return std::nullopt;
  const bounds b = *of[1];
  if (op == &add) return within_int(a.least + b.least, a.most + b.most);
  if (op == &subtract) return within_int(a.least - b.most, a.most - b.least);
  if (op == &fmin)
    return bounds{(std::min)(a.least, b.least), (std::min)(a.most, b.most)};
  if (op == &fmax)
    return bounds{(std::max)(a.least, b.least), (std::max)(a.most, b.most)};
  if (op == &elt_multiply) {
    const auto [least, most] = std::minmax({a.least * b.least, a.least * b.most,
                                            a.most * b.least, a.most * b.most});
    return within_int(least, most);
  }
  if (op != &quotient || b.least < 1) return std::nullopt;
  const auto [least, most] = std::minmax(
      {a.least / b.least, a.least / b.most, a.most / b.least, a.most / b.most});
  return bounds{std::trunc(least), std::trunc(most)};
}

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_EXPR_LOOPS_BOUNDS_HPP_
