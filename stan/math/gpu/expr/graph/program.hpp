// A graph as a list of steps, in which equal subexpressions come once.
#ifndef STAN_MATH_GPU_EXPR_GRAPH_PROGRAM_HPP_
#define STAN_MATH_GPU_EXPR_GRAPH_PROGRAM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <cstddef>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/graph/leaves.hpp"

namespace stan::math::gpu::detail::graph {

/** A node, with its arguments as places in a list. */
struct instruction {
  node what;
  std::array<std::size_t, most_arguments> arguments = {};

  const std::size_t* begin() const { return arguments.data(); }
  const std::size_t* end() const { return begin() + what->arity; }

  /** Two numbers are never equal, so that no kernel depends on their values. */
  bool operator==(const instruction& other) const {
    return what->what == other.what->what && what->what != kind::number &&
           what->text == other.what->text &&
           what->source == other.what->source &&
           what->value == other.what->value && arguments == other.arguments;
  }

  struct hash {
    std::size_t operator()(const instruction& step) const {
      std::size_t mixed = std::hash<const void*>()(step.what->text) ^
                          std::hash<const void*>()(step.what->source.get()) ^
                          std::hash<double>()(step.what->value);
      for (const std::size_t argument : step) mixed = 31 * mixed + argument;
      return mixed;
    }
  };
};

struct program {
  std::vector<instruction> steps;    ///< each after its arguments
  std::vector<std::size_t> results;  ///< the places of the roots

  explicit program(const std::vector<node>& roots) {
    const std::vector<node> order = in_order(roots, [](arg) { return true; });
    std::unordered_map<const node_data*, std::size_t> places(order.size());
    std::unordered_map<instruction, std::size_t, instruction::hash> known(
        order.size());
    steps.reserve(order.size());
    for (const node& x : order) {
      instruction step{x};
      for (std::size_t k = 0; k < x->arity; ++k)
        step.arguments[k] = places.at(x->arguments[k].get());
      const std::size_t place =
          x->what == kind::number
              ? steps.size()
              : known.try_emplace(step, steps.size()).first->second;
      if (place == steps.size()) steps.push_back(std::move(step));
      places.emplace(x.get(), place);
    }
    for (const node& root : roots) results.push_back(places.at(root.get()));
  }

  /** Calls f with each view that it reads. */
  template <typename F>
  void for_each_view(F f) const {
    for (const instruction& step : steps) {
      if (!step.what->source) continue;
      f(step.what->source->entries);
      f(step.what->source->weights);
    }
  }
};

}  // namespace stan::math::gpu::detail::graph

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_GRAPH_PROGRAM_HPP_
