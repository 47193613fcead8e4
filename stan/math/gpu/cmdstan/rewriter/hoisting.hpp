// In `to_vector(K * Z)`, the product is work for the functions of whole
// matrices, and what takes the vector is work for the tracer. So the product
// becomes a statement of its own.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_HOISTING_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_HOISTING_HPP_

#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/expressions.hpp"

namespace stan::math::gpu::detail::rewriter {

/** Takes such matrices out of e, and adds their declarations to `before`. */
inline void hoist_flattened_matrices(expression& e,
                                     const expression_translator& expressions,
                                     std::vector<statement>& before) {
  if (e.kind == expression::choice || e.text == "&&" || e.text == "||") return;
  if (flattens(e)) {
    expression& A = e.operands.at(0);
    const bool has_effects =
        A.mentions("pstream__") || A.mentions("base_rng__");
    if (A.kind == expression::call && !has_effects &&
        A.has([](const expression& x) { return is_cubic(math_name(x)); }) &&
        expressions.type_of_result(A).is(shape::matrix)) {
      const std::string name = result_holder(A);
      before.push_back({statement::declaration,
                        "auto",
                        name,
                        {{expression::call, "stan::math::eval", {A}}},
                        {},
                        A.offset});
      A = {expression::atom, name};
    }
  }
  for (expression& operand : e.operands)
    hoist_flattened_matrices(operand, expressions, before);
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_HOISTING_HPP_
