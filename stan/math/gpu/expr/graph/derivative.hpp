// Derivatives of graphs, which are graphs and so can be differentiated again.
#ifndef STAN_MATH_GPU_EXPR_GRAPH_DERIVATIVE_HPP_
#define STAN_MATH_GPU_EXPR_GRAPH_DERIVATIVE_HPP_

#include <cstddef>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "stan/math/gpu/expr/operations/elementary.hpp"

namespace stan::math::gpu::detail::graph {

/** adj times slope. A branch that is not taken has an adjoint of 0, and then
 * passes on 0, whatever its slope is. */
inline node chain(arg adj, arg slope) {
  if (is_constant(slope, 1)) return adj;
  if (is_constant(slope, -1)) return -adj;
  if (slope->holds == type::boolean) return select(slope, adj, 0);
  return is_constant(adj, 1) ? slope : times(adj, slope);
}

/**
 * `seed` times the derivative of f by each node of `by`, in one walk back from
 * f. It is none for a node on which f does not depend. `order` has the nodes
 * between those and f, arguments first.
 * @throw std::invalid_argument if the table lacks a derivative
 */
inline std::vector<node> adjoints_along(const std::vector<node>& order, arg f,
                                        const std::vector<node>& by, arg seed) {
  std::unordered_map<const node_data*, node> adjoints(2 * order.size());
  for (const node& x : order) adjoints[x.get()];
  adjoints[f.get()] = seed;
  for (auto next = order.rbegin(); next != order.rend(); ++next) {
    const node &y = *next, &adj = adjoints[y.get()];
    if (!adj || y->what != kind::operation || y->holds != type::real) continue;
    const nodes slopes = y->op->slopes(y);
    for (std::size_t k = 0; k < y->arity; ++k) {
      const auto sum = adjoints.find(y->arguments[k].get());
      if (!slopes[k] || sum == adjoints.end()) continue;
      if (slopes[k]->op == &unknown_slope)
        fail<std::invalid_argument>("the library cannot differentiate ",
                                    y->op->name, " by its argument ", k + 1);
      const node part = chain(adj, slopes[k]);
      sum->second = sum->second ? sum->second + part : part;
    }
  }
  std::vector<node> found;
  found.reserve(by.size());
  for (const node& x : by) found.push_back(adjoints[x.get()]);
  return found;
}

/** The derivative of f by x, entry by entry. */
inline node derivative(arg f, arg x) {
  std::unordered_set<const node_data*> dependents = {x.get()};
  std::vector<node> order;
  for (const node& y :
       in_order({f}, [&](arg z) { return z.get() != x.get(); })) {
    for (std::size_t k = 0; k < y->arity; ++k) {
      if (dependents.count(y->arguments[k].get()) != 0 &&
          dependents.insert(y.get()).second)
        order.push_back(y);
    }
  }
  order.insert(order.begin(), x);
  const node found = adjoints_along(order, f, {x}, 1)[0];
  return found ? found : 0;
}

/** A leaf that is a parameter, and a derivative by it. */
struct partial {
  node leaf;
  node slope;
};

/** `seed` times the derivatives of f by the parameters on which it depends. */
inline std::vector<partial> partials(arg f, arg seed) {
  const std::vector<node> order =
      in_order({f}, [](arg x) { return x->has_parameters; });
  std::vector<node> leaves;
  for (const node& x : order) {
    if (x->what != kind::operation) leaves.push_back(x);
  }
  const std::vector<node> slopes = adjoints_along(order, f, leaves, seed);
  std::vector<partial> found;
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    if (slopes[k]) found.push_back({leaves[k], slopes[k]});
  }
  return found;
}

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_EXPR_GRAPH_DERIVATIVE_HPP_
