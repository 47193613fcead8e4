// The operations that the host works out itself, which need no kernel.
#ifndef STAN_MATH_GPU_EXPR_GRAPH_HOST_VALUE_HPP_
#define STAN_MATH_GPU_EXPR_GRAPH_HOST_VALUE_HPP_

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

#include "stan/math/gpu/expr/operations/elementary.hpp"

namespace stan::math::gpu::detail::graph {

/** If the host has the operation, calls `use` with it as a function of three
 * numbers. */
template <typename Use>
bool with_host_function(const primitive* op, Use use) {
  const auto is = [&](const primitive& row, auto f) {
    if (op == &row) use(f);
    return op == &row;
  };
  using r = double;
  return is(add, [](r a, r b, r) -> r { return a + b; }) ||
         is(subtract, [](r a, r b, r) -> r { return a - b; }) ||
         is(elt_multiply, [](r a, r b, r) -> r { return a * b; }) ||
         is(times,
            [](r a, r b, r) -> r { return a == 0 || b == 0 ? 0 : a * b; }) ||
         is(divide, [](r a, r b, r) -> r { return a / b; }) ||
         is(quotient, [](r a, r b, r) -> r { return std::trunc(a / b); }) ||
         is(to_real, [](r a, r, r) -> r { return a; }) ||
         is(minus, [](r a, r, r) -> r { return -a; }) ||
         is(square, [](r a, r, r) -> r { return a * a; }) ||
         is(sqrt, [](r a, r, r) -> r { return std::sqrt(a); }) ||
         is(exp, [](r a, r, r) -> r { return std::exp(a); }) ||
         is(abs, [](r a, r, r) -> r { return std::fabs(a); }) ||
         is(floor, [](r a, r, r) -> r { return std::floor(a); }) ||
         is(fmin,
            [](r a, r b, r) -> r { return a < b || std::isnan(b) ? a : b; }) ||
         is(fmax,
            [](r a, r b, r) -> r { return a > b || std::isnan(b) ? a : b; }) ||
         is(select, [](r a, r b, r c) -> r { return a != 0 ? b : c; }) ||
         is(logical_eq, [](r a, r b, r) -> r { return a == b; }) ||
         is(logical_neq, [](r a, r b, r) -> r { return a != b; }) ||
         is(logical_lt, [](r a, r b, r) -> r { return a < b; }) ||
         is(logical_lte, [](r a, r b, r) -> r { return a <= b; }) ||
         is(logical_gt, [](r a, r b, r) -> r { return a > b; }) ||
         is(logical_gte, [](r a, r b, r) -> r { return a >= b; }) ||
         is(logical_and, [](r a, r b, r) -> r { return a != 0 && b != 0; }) ||
         is(logical_or, [](r a, r b, r) -> r { return a != 0 || b != 0; }) ||
         is(logical_negation, [](r a, r, r) -> r { return a == 0; }) ||
         is(is_nan, [](r a, r, r) -> r { return std::isnan(a); }) ||
         is(is_inf, [](r a, r, r) -> r { return std::isinf(a); }) ||
         is(is_finite, [](r a, r, r) -> r { return std::isfinite(a); });
}

/** The value of x, if it is a short formula of numbers with those operations.
 */
inline std::optional<double> host_value(arg x) {
  if (x->what == kind::constant || x->what == kind::number) return x->value;
  if (x->what != kind::operation || x->weight > 1024) return std::nullopt;
  std::array<double, most_arguments> of = {};
  for (std::size_t k = 0; k < x->arity; ++k) {
    const std::optional<double> known = host_value(x->arguments[k]);
    if (!known) return std::nullopt;
    of[k] = *known;
  }
  std::optional<double> value;
  with_host_function(x->op, [&](auto f) { value = f(of[0], of[1], of[2]); });
  return value;
}

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_EXPR_GRAPH_HOST_VALUE_HPP_
