// One kernel for any number of stores and sums of a graph.
#ifndef STAN_MATH_GPU_EXPR_GRAPH_EVALUATE_HPP_
#define STAN_MATH_GPU_EXPR_GRAPH_EVALUATE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/graph/lower.hpp"
#include "stan/math/gpu/expr/reduce.hpp"

namespace stan::math::gpu::detail::graph {

inline constexpr const char* group_sums_source =
#include "stan/math/gpu/expr/graph/group_sums.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* evaluate_source =
#include "stan/math/gpu/expr/graph/evaluate.cl"
    ;  // NOLINT(whitespace/semicolon)

/** What to find for the entries of a rows x cols matrix, which is not empty. */
template <typename T>
struct outputs {
  index rows;
  index cols;
  /** The first go to `stores`, one each, and the rest are summed into `totals`.
   * A stored value may have fewer rows. */
  std::vector<node> values = {};
  std::vector<view<T>> stores = {};
  view<T> totals = {};

  /** Those from number `first`, up to `end`. */
  outputs part(index first, index end) const {
    const auto stored = static_cast<index>(stores.size());
    const index from = (std::max)(first, stored), to = (std::max)(end, stored);
    return {rows,
            cols,
            {values.begin() + first, values.begin() + end},
            {stores.begin() + (std::min)(first, stored),
             stores.begin() + (std::min)(end, stored)},
            totals.block(from - stored, 0, to - from, 1)};
  }
};

/** Launches evaluate.cl for a formula whose statements make the outputs. */
template <typename T>
void launch_outputs(stream& on, formula<T> f, const outputs<T>& wanted,
                    index steps) {
  const auto sums =
      static_cast<index>(wanted.values.size() - wanted.stores.size());
  f.calling(group_sums_source);
  kernel& k =
      kernel_for(on, f.spec("evaluate", evaluate_source, on.device().group, 1)
                         .define("SUMS", narrow(sums)));
  // Enough groups to fill the device, and short chains of additions.
  const index entries = wanted.rows * wanted.cols;
  const index groups_wanted =
      2 * static_cast<index>(on.device().info.compute_units);
  const auto turns =
      std::clamp<index>(ceil_div(entries, groups_wanted * k.group), 1, 64);
  const index groups = ceil_div(entries, turns * k.group);
  const view<T> partials =
      groups == 1 ? wanted.totals.transpose() : allocate<T>(on, groups, sums);
  constexpr index operations_in_a_step = 100;
  launch_in_pieces(on, k, groups,
                   turns * k.group * steps * operations_in_a_step, partials,
                   narrow(wanted.rows), narrow(wanted.cols), narrow(turns), f);
  if (groups == 1 || sums == 0) return;
  const formula<T> each("x0", partials);
  reduce_pass<T>(on, reduction::compensated_sum, each, each.views().front())
      .in_one_slice()
      .enqueue(wanted.totals.transpose());
}

/** Enqueues the outputs, where p is the program of their values. That is one
 * launch, and a small one for long sums, unless the graph is too large for one
 * kernel. */
template <typename T>
void evaluate(stream& on, program p, const outputs<T>& wanted) {
  const std::size_t count = wanted.values.size(), stored = wanted.stores.size();
  const auto steps = static_cast<index>(p.steps.size());
  if (count == 1) {
    formula<T> f =
        lowering<T>(on, std::move(p), wanted.rows, wanted.cols).lower();
    if (stored == 1) return map(on, wanted.stores[0], f);
    f.set_expression("sums[0] += " + f.expression() + ";");
    return launch_outputs(on, std::move(f), wanted, steps);
  }
  const places all = all_of(p);
  if (!fits(on, p, all, stored)) {
    const auto end = static_cast<index>(count);
    for (const outputs<T>& half :
         {wanted.part(0, end / 2), wanted.part(end / 2, end)})
      evaluate(on, program(half.values), half);
    return;
  }
  emitter<T> code(p.steps);
  for (const std::size_t k : all) code.add(k);
  std::string statements;
  for (std::size_t k = 0; k < count; ++k) {
    const std::string& value = code.name(p.results[k]);
    statements += k < stored ? "put(" + code.made.add_table(wanted.stores[k]) +
                                   ", i, j, " + value + ");"
                             : "sums[" + std::to_string(k - stored) +
                                   "] += " + value + ";";
  }
  code.made.set_expression(std::move(statements));
  launch_outputs(on, std::move(code.made), wanted, steps);
}

}  // namespace stan::math::gpu::detail::graph

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_GRAPH_EVALUATE_HPP_
