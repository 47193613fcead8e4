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
  return detail::infix("operator+", "$0 + $1", a, b);
}

/** The difference. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator-(const A& a, const B& b) {
  return detail::infix("operator-", "$0 - $1", a, b);
}

/** The product, entry by entry. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator*(const A& a, const B& b) {
  return detail::infix("operator*", "$0 * $1", a, b);
}

/** The quotient. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator/(const A& a, const B& b) {
  return detail::infix("operator/", "$0 / $1", a, b);
}

/** Whether a is less. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator<(const A& a, const B& b) {
  return detail::infix("operator<", "$0 < $1", a, b);
}

/** Whether a is at most b. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator<=(const A& a, const B& b) {
  return detail::infix("operator<=", "$0 <= $1", a, b);
}

/** Whether a is greater. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator>(const A& a, const B& b) {
  return detail::infix("operator>", "$0 > $1", a, b);
}

/** Whether a is at least b. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator>=(const A& a, const B& b) {
  return detail::infix("operator>=", "$0 >= $1", a, b);
}

/** Whether they are equal. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator==(const A& a, const B& b) {
  return detail::infix("operator==", "$0 == $1", a, b);
}

/** Whether they differ. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator!=(const A& a, const B& b) {
  return detail::infix("operator!=", "$0 != $1", a, b);
}

/** Whether both are true. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator&&(const A& a, const B& b) {
  return detail::infix("operator&&", "$0 != 0 && $1 != 0", a, b);
}

/** Whether either is true. */
template <typename A, typename B, detail::if_formula<A, B> = 0>
auto operator||(const A& a, const B& b) {
  return detail::infix("operator||", "$0 != 0 || $1 != 0", a, b);
}

/** The negative. */
template <typename T>
array_gpu<T> operator-(const array_gpu<T>& x) {
  return detail::lazy("operator-", "-$0", x);
}

/** Whether x is 0. */
template <typename T>
array_gpu<T> operator!(const array_gpu<T>& x) {
  return detail::lazy("operator!", "$0 == 0", x);
}

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_FORMULAS_OPERATORS_HPP_
