// The functions of Stan's that the tracer has.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_HPP_

#include <string>

#include "stan/math/gpu/cmdstan/trace/functions/multivariate.hpp"
#include "stan/math/gpu/cmdstan/trace/functions/univariate.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** The function of this name, or null. */
inline const builtin* find_builtin(const std::string& name) {
  static const builtins all = [] {
    builtins table;
    for (const auto add_to :
         {add_entrywise, add_reductions, add_sizes, add_constructors, add_parts,
          add_products, add_checks, add_univariate, add_multivariate})
      add_to(table);
    return table;
  }();
  const auto found = all.find(name);
  return found == all.end() ? nullptr : &found->second;
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_HPP_
