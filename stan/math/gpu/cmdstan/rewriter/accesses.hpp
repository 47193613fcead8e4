// How stanc's C++ reaches a matrix's entries, and its sizes.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_ACCESSES_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_ACCESSES_HPP_

#include <algorithm>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/syntax.hpp"

namespace stan::math::gpu::detail::rewriter {

/** X[leading..., row, column], by single indices. */
struct entry_access {
  expression container;
  std::vector<expression> leading;
  expression row = {};
  expression column = {};
  bool is_entry = false;

  /** From an rvalue, or from an assignment to an indexed variable. */
  explicit entry_access(const expression& e) : container(e.operands.at(0)) {
    leading.assign(
        e.operands.begin() + (e.calls("stan::model::assign") ? 3 : 2),
        e.operands.end());
    while (container.calls("stan::model::rvalue")) {
      const std::vector<expression> inner = container.operands;
      leading.insert(leading.begin(), inner.begin() + 2, inner.end());
      container = inner[0];
    }
    if (leading.size() < 2 ||
        !std::all_of(leading.begin(), leading.end(), is_single_index))
      return;
    is_entry = container.kind == expression::atom;
    row = leading[leading.size() - 2].operands[0];
    column = leading.back().operands[0];
    leading.resize(leading.size() - 2);
  }
};

/** Whether e is the size of a variable, which no assignment to entries changes.
 */
inline bool asks_size(const expression& e) {
  return is_one_of(math_name(e),
                   {"rows", "cols", "size", "num_elements", "dims"}) &&
         e.operands[0].kind == expression::atom;
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_ACCESSES_HPP_
