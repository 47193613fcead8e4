// Turns a program of any size into a formula that one kernel can take.
#ifndef STAN_MATH_GPU_EXPR_GRAPH_LOWER_HPP_
#define STAN_MATH_GPU_EXPR_GRAPH_LOWER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/copy.hpp"
#include "stan/math/gpu/expr/graph/emit.hpp"

namespace stan::math::gpu::detail::graph {

/** Places in a program, rising. */
using places = std::vector<std::size_t>;

inline places all_of(const program& p) {
  places all(p.steps.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/** Whether one kernel has the arguments for these steps and for `more_views`,
 * and compiles in a moment. */
inline bool fits(const stream& on, const program& p, const places& part,
                 std::size_t more_views = 0) {
  constexpr std::size_t most_steps = 1024;
  constexpr std::size_t own_bytes = 256;  // of the kernel's other arguments
  std::size_t views = more_views, numbers = 0;
  const operand* last = nullptr;  // a product's columns share its matrix
  for (const std::size_t k : part) {
    const node& x = p.steps[k].what;
    numbers += x->what == kind::number ? 1 : 0;
    if (!x->source || (x->what == kind::column && x->source.get() == last))
      continue;
    views += x->what == kind::product ? 2 : 1;
    if (x->source->weights.memory) last = x->source.get();
  }
  const std::size_t bytes = own_bytes +
                            views * (sizeof(cl_mem) + sizeof(kernel_layout)) +
                            numbers * sizeof(double);
  return part.size() <= most_steps &&
         bytes <=
             (std::min<std::size_t>)(on.device().info.argument_bytes, 4096);
}

/** Makes a formula of a program with one result, and works out parts of it
 * first if it must. */
template <typename T>
class lowering {
 public:
  lowering(stream& on, program p, index rows, index cols)
      : on_(on), program_(std::move(p)), rows_(rows), cols_(cols) {}

  /** The formula, with the name of its value as its expression. */
  formula<T> lower() {
    if (const places all = all_of(program_); fits(on_, program_, all))
      return formula_of(all);
    merge_equal_views();
    uses_.resize(list_.size());
    for (const instruction& step : list_) {
      for (const std::size_t argument : step) ++uses_[argument];
    }
    needs_.resize(list_.size());
    for (std::size_t k = 0; k < list_.size(); ++k) {
      for (;;) {
        needs_[k].clear();
        for (const std::size_t argument : list_[k])
          needs_[k] = joined(needs_[k], needs_[argument]);
        needs_[k].push_back(k);
        if (fits(on_, program_, needs_[k])) break;
        work_out(*std::max_element(list_[k].begin(), list_[k].end(),
                                   [&](std::size_t a, std::size_t b) {
                                     return needs_[a].size() < needs_[b].size();
                                   }));
      }
    }
    return formula_of(needed_for_last(needs_.back()));
  }

 private:
  static places joined(const places& a, const places& b) {
    places both;
    std::set_union(a.begin(), a.end(), b.begin(), b.end(),
                   std::back_inserter(both));
    return both;
  }

  /** Only when space is short, so that as a rule the source does not depend on
   * it. */
  void merge_equal_views() {
    std::map<std::tuple<const allocation*, index, index, index, index, index>,
             std::size_t>
        firsts;
    places replacement(list_.size());
    for (std::size_t k = 0; k < list_.size(); ++k) {
      replacement[k] = k;
      const node& x = list_[k].what;
      for (std::size_t a = 0; a < x->arity; ++a)
        list_[k].arguments[a] = replacement[list_[k].arguments[a]];
      if (x->what != kind::entry) continue;
      const view<void>& A = x->source->entries;
      replacement[k] =
          firsts
              .try_emplace({A.memory.get(), A.offset, A.row_stride,
                            A.col_stride, A.stored.low, A.stored.high},
                           k)
              .first->second;
    }
  }

  /** Gives step k a value in memory, and frees any that only it needed. */
  void work_out(std::size_t k) {
    const view<T> value = allocate<T>(on_, rows_, cols_);
    map(on_, value, formula_of(needed_for_last(needs_[k])));
    places released(list_[k].begin(), list_[k].end());
    list_[k] = {entries_of(value)};
    needs_[k] = {k};
    while (!released.empty()) {
      const std::size_t n = released.back();
      released.pop_back();
      if (--uses_[n] > 0) continue;
      released.insert(released.end(), list_[n].begin(), list_[n].end());
      list_[n] = {node(0)};
      needs_[n] = places();
    }
  }

  formula<T> formula_of(const places& part) const {
    emitter<T> code(list_);
    for (const std::size_t k : part) code.add(k);
    code.made.set_expression(code.name(part.back()));
    return std::move(code.made);
  }

  /** Some of a part may have lost its use, to a step that was worked out since.
   */
  places needed_for_last(const places& part) const {
    std::set<std::size_t> needed = {part.back()};
    for (auto k = part.rbegin(); k != part.rend(); ++k) {
      if (needed.count(*k) != 0)
        needed.insert(list_[*k].begin(), list_[*k].end());
    }
    return {needed.begin(), needed.end()};
  }

  stream& on_;
  program program_;
  std::vector<instruction>& list_ = program_.steps;
  std::vector<int> uses_;      ///< of each step, by those not yet worked out
  std::vector<places> needs_;  ///< what one kernel would take to make each
  index rows_;
  index cols_;
};

}  // namespace stan::math::gpu::detail::graph

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_GRAPH_LOWER_HPP_
