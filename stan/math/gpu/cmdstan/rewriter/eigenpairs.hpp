// Which tuples can keep the eigenvectors of eigendecompose_sym on the device.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_EIGENPAIRS_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_EIGENPAIRS_HPP_

#include <algorithm>
#include <string>

#include "stan/math/gpu/cmdstan/rewriter/idioms.hpp"

namespace stan::math::gpu::detail::rewriter {

/** Whether e is `name = eigendecompose_sym(...)`. */
inline bool assigns_eigenpairs(const expression& e, const std::string& name) {
  return e.calls("stan::model::assign") && e.operands.size() == 3 &&
         e.operands[0].is(name) &&
         math_name(e.operands[1]) == "eigendecompose_sym";
}

/** Whether e uses a tuple only by reading its elements. */
inline bool only_reads_elements(const expression& e, const std::string& name) {
  if (plain_name(e) == "std::get" && e.operands[0].is(name)) return true;
  return !e.is(name) && std::all_of(e.operands.begin(), e.operands.end(),
                                    [&](const expression& x) {
                                      return only_reads_elements(x, name);
                                    });
}

/** Whether, in the block that declares it, a variable is set only by that
 * function, and read only by its elements. */
inline bool is_for_eigenpairs(const statement& declaration,
                              const statement& function_body) {
  const std::string& name = declaration.name;
  bool is_set = false, has_other_use = false;
  const auto look_at = [&](const statement& s) {
    const auto a = assignment::in(s);
    if (a && a->name == name) {
      is_set = true;
      has_other_use |= !assigns_eigenpairs(s.values[0], name) ||
                       !only_reads_elements(a->source, name);
    } else {
      for (const expression& e : s.values)
        has_other_use |= !only_reads_elements(e, name);
    }
  };
  function_body.visit([&](const statement& block) {
    if (std::any_of(
            block.body.begin(), block.body.end(),
            [&](const statement& s) { return s.offset == declaration.offset; }))
      block.visit(look_at);
  });
  return is_set && !has_other_use;
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_EIGENPAIRS_HPP_
