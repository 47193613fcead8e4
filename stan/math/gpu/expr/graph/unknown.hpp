// A column whose entries are not known yet. A user's function of it gives a
// graph, which can then be differentiated, and worked out at many points.
#ifndef STAN_MATH_GPU_EXPR_GRAPH_UNKNOWN_HPP_
#define STAN_MATH_GPU_EXPR_GRAPH_UNKNOWN_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "stan/math/gpu/expr/graph/leaves.hpp"

namespace stan::math::gpu::detail::graph {

inline constexpr primitive unknown{"unknown", "unknown"};

/** Entry i is the unknown's entry i, or with `picked` its entry picked(i). */
inline node unknown_column(index rows,
                           std::shared_ptr<const grouping> picked = {}) {
  node_data made =
      reading(kind::operation, {{}, {}, std::move(picked)}, {}, rows, 1);
  made.op = &unknown;
  made.has_unknown = true;
  return node(std::move(made));
}

[[noreturn]] inline void fail_mixed_unknowns() {
  fail<std::invalid_argument>(
      "each entry of the likelihood must be a formula of one entry of f. Use "
      "entry-by-entry functions, the densities of pointwise::, and gather_rows "
      "with one index_gpu");
}

/** f with `for_unknown(x)` in place of each unknown x, and `for_known(x)` in
 * place of each largest part that has a shape and no unknown. */
template <typename ForUnknown, typename ForKnown>
node with_leaves(arg f, ForUnknown for_unknown, ForKnown for_known) {
  std::unordered_map<const node_data*, node> made;
  for (arg y : in_order({f}, [](arg x) { return x->has_unknown; })) {
    node_data copy = *y.get();
    copy.has_unknown = false;
    for (std::size_t k = 0; k < y->arity; ++k) {
      node& x = copy.arguments[k];
      if (!x->has_shape) continue;
      node& known = made[x.get()];
      x = known = known ? known : for_known(x);
      copy.rows = x->rows;
      copy.has_unknown |= x->has_unknown;
    }
    made[y.get()] = y->op == &unknown ? for_unknown(y) : node(std::move(copy));
  }
  return made.at(f.get());
}

}  // namespace stan::math::gpu::detail::graph

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_GRAPH_UNKNOWN_HPP_
