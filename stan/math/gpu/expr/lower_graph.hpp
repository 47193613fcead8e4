// Turns a lazy formula into one that a single kernel can take.
#ifndef STAN_MATH_GPU_EXPR_LOWER_GRAPH_HPP_
#define STAN_MATH_GPU_EXPR_LOWER_GRAPH_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/copy.hpp"
#include "stan/math/gpu/expr/graph.hpp"

namespace stan::math::gpu::detail {

/** Makes formulas of a list of instructions, and works out parts if it must. */
template <typename T>
class graph_lowering {
 public:
  graph_lowering(stream& on, std::vector<instruction<T>> list, index rows,
                 index cols)
      : on_(on), list_(std::move(list)), rows_(rows), cols_(cols) {}

  /** The formula for the last instruction. */
  formula<T> lower() {
    places all(list_.size());
    std::iota(all.begin(), all.end(), 0);
    if (fits(all)) return formula_of(all);
    merge_equal_views();
    uses_.resize(list_.size());
    for (const instruction<T>& step : list_) {
      for (const std::size_t argument : step.arguments) ++uses_[argument];
    }
    needs_.resize(list_.size());
    for (std::size_t k = 0; k < list_.size(); ++k) {
      const std::vector<std::size_t>& arguments = list_[k].arguments;
      for (;;) {
        needs_[k].clear();
        for (const std::size_t argument : arguments)
          needs_[k] = joined(needs_[k], needs_[argument]);
        needs_[k].push_back(k);
        if (fits(needs_[k])) break;
        const std::size_t largest =
            *std::max_element(arguments.begin(), arguments.end(),
                              [&](std::size_t a, std::size_t b) {
                                return needs_[a].size() < needs_[b].size();
                              });
        work_out(largest);
      }
    }
    return formula_of(needs_.back());
  }

 private:
  using places = std::vector<std::size_t>;  ///< in the list, rising

  static places joined(const places& a, const places& b) {
    places both;
    std::set_union(a.begin(), a.end(), b.begin(), b.end(),
                   std::back_inserter(both));
    return both;
  }

  /** Whether a kernel has the arguments for these, and compiles in a moment. */
  bool fits(const places& part) const {
    constexpr std::size_t most_instructions = 512;
    constexpr std::size_t own_bytes = 256;  // of the kernel's other arguments
    std::size_t bytes = own_bytes;
    for (const std::size_t k : part) {
      if (list_[k].pattern != nullptr) continue;
      bytes += list_[k].entries ? sizeof(cl_mem) + sizeof(kernel_layout)
                                : sizeof(double);
    }
    return part.size() <= most_instructions &&
           bytes <=
               (std::min<std::size_t>)(on_.device().info.argument_bytes, 4096);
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
      for (std::size_t& argument : list_[k].arguments)
        argument = replacement[argument];
      if (const auto& A = list_[k].entries) {
        replacement[k] =
            firsts
                .try_emplace({A->memory.get(), A->offset, A->row_stride,
                              A->col_stride, A->stored.low, A->stored.high},
                             k)
                .first->second;
      }
    }
  }

  /** Gives instruction k a value in memory, and frees any that only it needed.
   */
  void work_out(std::size_t k) {
    const view<T> value = allocate<T>(on_, rows_, cols_);
    map(on_, value, formula_of(needs_[k]));
    places released = std::move(list_[k].arguments);
    list_[k] = {nullptr, {}, value, 0};
    needs_[k] = {k};
    while (!released.empty()) {
      const std::size_t n = released.back();
      released.pop_back();
      if (--uses_[n] > 0) continue;
      instruction<T>& step = list_[n];
      released.insert(released.end(), step.arguments.begin(),
                      step.arguments.end());
      if (step.entries) step.entries->memory.reset();
      needs_[n] = places();
    }
  }

  formula<T> formula_of(const places& part) const {
    formula<T> f("");
    std::map<std::size_t, std::string> names;
    for (const std::size_t k : needed_for_last(part)) {
      const instruction<T>& step = list_[k];
      if (step.pattern == nullptr) {
        names[k] = step.entries ? f.add(*step.entries) : f.add(step.number);
        continue;
      }
      std::string expression;
      for (const char* c = step.pattern; *c != '\0'; ++c)
        expression += *c == '$' ? names.at(step.arguments[*++c - '0'])
                                : std::string(1, *c);
      names[k] = f.add_step(expression);
    }
    f.set_expression(names.at(part.back()));
    return f.calling(special_functions_source);
  }

  /** Some of a part may have lost its use, to an instruction that was worked
   * out since. */
  places needed_for_last(const places& part) const {
    std::set<std::size_t> needed = {part.back()};
    for (auto k = part.rbegin(); k != part.rend(); ++k) {
      if (needed.count(*k) != 0)
        needed.insert(list_[*k].arguments.begin(), list_[*k].arguments.end());
    }
    return {needed.begin(), needed.end()};
  }

  stream& on_;
  std::vector<instruction<T>> list_;
  std::vector<int> uses_;  ///< of each instruction, by those not yet worked out
  std::vector<places> needs_;  ///< what one kernel would take to make each
  index rows_;
  index cols_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_LOWER_GRAPH_HPP_
