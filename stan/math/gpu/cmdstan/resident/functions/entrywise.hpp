// Stan's entry-by-entry functions and operators.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_ENTRYWISE_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_ENTRYWISE_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/argument.hpp"

namespace stan::math::gpu::detail::resident::functions {

/** The function that entrywise_rules.hpp has under this name. */
struct entrywise {
  explicit entrywise(const char* rule) : name(rule) {}

  const char* name;

  outcome operator()(const arguments& a) const {
    index rows = 0, cols = 0;
    for (const argument& x : a) {
      if (x.kind == form::number) continue;
      if (x.kind != form::matrix) return {};
      rows = x.rows;
      cols = x.cols;
    }
    if (a.size() != find_rule(name)->arity() ||
        !a.suit_device(rows, cols, 3.0 * rows * cols, 0))
      return {};
    std::vector<term> operands;
    for (const argument& x : a) operands.push_back(x.formula());
    if (favours_last(name) && !a[1].is_var) std::swap(operands[0], operands[1]);
    return term(name, std::move(operands));
  }
};

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_ENTRYWISE_HPP_
