// The operators of formulas. Either side may be a number. Comparisons and logic
// give 1 or 0, and take any entry but 0 as true.
#ifndef STAN_MATH_GPU_FUN_FORMULAS_OPERATORS_HPP_
#define STAN_MATH_GPU_FUN_FORMULAS_OPERATORS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/fun/formulas/operands.hpp"

namespace stan::math::gpu {

/** The sum. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator+(const A& a, const B& b) {
  return detail::additive("operator+", detail::graph::add, a, b);
}

/** The difference. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator-(const A& a, const B& b) {
  return detail::additive("operator-", detail::graph::subtract, a, b);
}

/** The product, entry by entry. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator*(const A& a, const B& b) {
  return detail::infix("operator*", detail::graph::elt_multiply, a, b);
}

/** The quotient. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator/(const A& a, const B& b) {
  return detail::infix("operator/", detail::graph::divide, a, b);
}

/** Whether a is less. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator<(const A& a, const B& b) {
  return detail::infix("operator<", detail::graph::logical_lt, a, b);
}

/** Whether a is at most b. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator<=(const A& a, const B& b) {
  return detail::infix("operator<=", detail::graph::logical_lte, a, b);
}

/** Whether a is greater. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator>(const A& a, const B& b) {
  return detail::infix("operator>", detail::graph::logical_gt, a, b);
}

/** Whether a is at least b. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator>=(const A& a, const B& b) {
  return detail::infix("operator>=", detail::graph::logical_gte, a, b);
}

/** Whether they are equal. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator==(const A& a, const B& b) {
  return detail::infix("operator==", detail::graph::logical_eq, a, b);
}

/** Whether they differ. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator!=(const A& a, const B& b) {
  return detail::infix("operator!=", detail::graph::logical_neq, a, b);
}

/** Whether both are true. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator&&(const A& a, const B& b) {
  return detail::infix("operator&&", detail::graph::logical_and, a, b);
}

/** Whether either is true. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator||(const A& a, const B& b) {
  return detail::infix("operator||", detail::graph::logical_or, a, b);
}

/** The negative. */
template <typename X, detail::if_formula<X> = 0>
auto operator-(const X& x) {
  return detail::entrywise("operator-", detail::graph::minus, x);
}

/** Whether x is 0. */
template <typename X, detail::if_formula<X> = 0>
auto operator!(const X& x) {
  return detail::entrywise("operator!", detail::graph::logical_negation, x);
}

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_FORMULAS_OPERATORS_HPP_
