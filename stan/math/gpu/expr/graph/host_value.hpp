// Simple formulas of numbers, which need no kernel.
#ifndef STAN_MATH_GPU_EXPR_GRAPH_HOST_VALUE_HPP_
#define STAN_MATH_GPU_EXPR_GRAPH_HOST_VALUE_HPP_

#include <cmath>
#include <optional>

#include "stan/math/gpu/expr/operations/elementary.hpp"

namespace stan::math::gpu::detail::graph {

/** The value of x, if it is a short formula of numbers with the commonest
 * operations. */
inline std::optional<double> host_value(arg x) {
  if (x->what == kind::constant || x->what == kind::number) return x->value;
  if (x->what != kind::operation || x->arity == 0 || x->arity > 2 ||
      x->weight > 1024)
    return std::nullopt;
  const std::optional<double> a = host_value(x->arguments[0]),
                              b = a && x->arity == 2
                                      ? host_value(x->arguments[1])
                                      : a;
  if (!a || !b) return std::nullopt;
  if (x->op == &to_real) return *a;
  if (x->op == &minus) return -*a;
  if (x->op == &add) return *a + *b;
  if (x->op == &subtract) return *a - *b;
  if (x->op == &elt_multiply || x->op == &square) return *a * *b;
  if (x->op == &times) return *a == 0 || *b == 0 ? 0 : *a * *b;
  if (x->op == &divide) return *a / *b;
  if (x->op == &exp) return std::exp(*a);
  return std::nullopt;
}

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_EXPR_GRAPH_HOST_VALUE_HPP_
