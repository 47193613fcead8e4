// What may stand in a formula: another formula, a matrix or view, a number, or
// a variable of ad/.
#ifndef STAN_MATH_GPU_FUN_FORMULAS_OPERANDS_HPP_
#define STAN_MATH_GPU_FUN_FORMULAS_OPERANDS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <type_traits>

#include "stan/math/gpu/expr/operations/special.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"

namespace stan::math::gpu {

template <typename T>
class basic_var_gpu;
template <typename T>
class var_array_gpu;

namespace detail {

template <template <typename> class Family, typename X>
inline constexpr bool is_a =
    std::is_base_of_v<Family<double>, X> || std::is_base_of_v<Family<float>, X>;

template <typename X, typename T>
inline constexpr bool is_var_of =
    std::is_same_v<X, basic_var_gpu<T>> || std::is_same_v<X, var_array_gpu<T>>;

template <typename X>
inline constexpr bool is_var = is_var_of<X, double> || is_var_of<X, float>;

template <typename X>
inline constexpr bool is_formula =
    is_a<array_gpu, X> || std::is_same_v<X, var_array_gpu<double>> ||
    std::is_same_v<X, var_array_gpu<float>>;

template <typename X>
inline constexpr bool has_entries =
    is_formula<X> || is_on_device<X> || is_var<X>;

template <typename X>
inline constexpr bool is_operand = has_entries<X> || std::is_arithmetic_v<X>;

/** Enables a function of operands, at least one of which is on the device. */
template <typename... X>
using if_operands =
    std::enable_if_t<(has_entries<X> || ...) && (is_operand<X> && ...), int>;

/** The same, where none is a variable. */
template <typename... X>
using if_constants = std::enable_if_t<!(is_var<X> || ...), if_operands<X...>>;

/** The same, where at least one is. */
template <typename... X>
using if_vars = std::enable_if_t<(is_var<X> || ...), if_operands<X...>>;

/** Enables an operator, for operands of which at least one is a formula. */
template <typename... X>
using if_formula =
    std::enable_if_t<(is_formula<X> || ...) && (is_operand<X> && ...), int>;

template <typename X, typename T>
inline constexpr bool holds =
    std::is_base_of_v<array_gpu<T>, X> || std::is_base_of_v<view_gpu<T>, X> ||
    is_var_of<X, T>;

template <typename... X>
struct common_precision {
  static_assert(
      !((holds<X, double> || ...) && (holds<X, float> || ...)),
      "a formula cannot mix double and float: convert one with .cast<>()");
  using type = std::conditional_t<(holds<X, float> || ...), float, double>;
};

template <typename... X>
using precision_of = typename common_precision<X...>::type;

/** For an operand that is no variable. */
template <typename X>
graph::node node_of(const X& x) {
  if constexpr (std::is_arithmetic_v<X>) {
    return graph::number(static_cast<double>(x));
  } else {
    return root_of(x.array());
  }
}

/** The formula `f` of such operands. */
template <typename... X>
auto lazy(const char* name, const graph::primitive& f, const X&... operands) {
  const operation op(name);
  return array_gpu<precision_of<X...>>(f(node_of(operands)...));
}

/** That formula if an operand is a formula, and else its value. Variables give
 * a variable. */
template <typename... X>
auto entrywise(const char* name, const graph::primitive& f,
               const X&... operands) {
  using T = precision_of<X...>;
  if constexpr ((is_var<X> || ...)) {
    return std::conditional_t<(is_formula<X> || ...), var_array_gpu<T>,
                              basic_var_gpu<T>>(
        basic_var_gpu<T>::apply(name, f, operands...));
  } else if constexpr ((is_formula<X> || ...)) {
    return lazy(name, f, operands...);
  } else {
    return adopt(evaluate(name, lazy(name, f, operands...)));
  }
}

/** The same for an operator, which between matrices would mean something else.
 */
template <typename A, typename B>
auto infix(const char* name, const graph::primitive& f, const A& a,
           const B& b) {
  static_assert(
      !is_on_device<A> && !is_on_device<B>,
      "a formula cannot mix with a matrix: use A.array() for entry-by-entry "
      "arithmetic, or formula.matrix() for linear algebra");
  return entrywise(name, f, a, b);
}

/** The same for + and -, where gathered rows count as a matrix too. */
template <typename A, typename B>
auto additive(const char* name, const graph::primitive& f, const A& a,
              const B& b) {
  using T = precision_of<A, B>;
  if constexpr ((is_formula<A> && !is_a<gathered_gpu, A>) ||
                (is_formula<B> && !is_a<gathered_gpu, B>)) {
    return infix(name, f, a, b);
  } else if constexpr (is_var<A> || is_var<B>) {
    return entrywise(name, f, a, b).matrix();
  } else {
    return gathered_gpu<T>(root_of(lazy(name, f, a, b)));
  }
}

}  // namespace detail
}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_FORMULAS_OPERANDS_HPP_
