// What may stand in a formula: another formula, a matrix or view, or a number.
#ifndef STAN_MATH_GPU_FUN_FORMULAS_OPERANDS_HPP_
#define STAN_MATH_GPU_FUN_FORMULAS_OPERANDS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <type_traits>

#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu::detail {

template <typename X>
inline constexpr bool is_formula = std::is_base_of_v<array_gpu<double>, X> ||
                                   std::is_base_of_v<array_gpu<float>, X>;

template <typename X>
inline constexpr bool has_entries = is_formula<X> || is_on_device<X>;

template <typename X>
inline constexpr bool is_operand = has_entries<X> || std::is_arithmetic_v<X>;

/** Enables a function of operands, at least one of which is on the device. */
template <typename... X>
using if_operands =
    std::enable_if_t<(has_entries<X> || ...) && (is_operand<X> && ...), int>;

/** Enables an operator, for operands of which at least one is a formula. */
template <typename... X>
using if_formula =
    std::enable_if_t<(is_formula<X> || ...) && (is_operand<X> && ...), int>;

template <typename X, typename Scalar>
inline constexpr bool holds = std::is_base_of_v<array_gpu<Scalar>, X> ||
                              std::is_base_of_v<view_gpu<Scalar>, X>;

template <typename T, typename X>
typename node<T>::pointer node_of(const X& x) {
  if constexpr (std::is_arithmetic_v<X>) {
    return number_node(static_cast<T>(x));
  } else if constexpr (holds<X, T>) {
    return root_of(x.array());
  } else {
    return nullptr;  // a misuse, which has had its message
  }
}

/** The formula `pattern` of its operands, as node::pattern describes. */
template <typename... X>
auto lazy(const char* name, const char* pattern, const X&... operands) {
  static_assert(
      !((holds<X, double> || ...) && (holds<X, float> || ...)),
      "a formula cannot mix double and float: convert one with .cast<>()");
  using T = std::conditional_t<(holds<X, double> || ...), double, float>;
  const operation op(name);
  return array_gpu<T>(operation_node<T>(pattern, {node_of<T>(operands)...}));
}

/** That formula if an operand is a formula, and else its value. */
template <typename... X>
auto entrywise(const char* name, const char* pattern, const X&... operands) {
  if constexpr ((is_formula<X> || ...)) {
    return lazy(name, pattern, operands...);
  } else {
    return adopt(evaluate(name, lazy(name, pattern, operands...)));
  }
}

/** The same for an operator, which between matrices would mean something else.
 */
template <typename A, typename B>
auto infix(const char* name, const char* pattern, const A& a, const B& b) {
  static_assert(
      !is_on_device<A> && !is_on_device<B>,
      "a formula cannot mix with a matrix: use A.array() for entry-by-entry "
      "arithmetic, or formula.matrix() for linear algebra");
  return lazy(name, pattern, a, b);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_FORMULAS_OPERANDS_HPP_
