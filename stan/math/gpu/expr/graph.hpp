// A lazy formula: a graph of operations on views and numbers.
#ifndef STAN_MATH_GPU_EXPR_GRAPH_HPP_
#define STAN_MATH_GPU_EXPR_GRAPH_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <unordered_map>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/formula.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* special_functions_source =
#include "stan/math/gpu/expr/special_functions.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
struct node {
  using pointer = std::shared_ptr<const node>;

  /** OpenCL C in which $0, $1 and $2 are the arguments; none for a leaf. */
  const char* pattern = nullptr;
  mutable std::vector<pointer> arguments;
  std::optional<view<T>> entries;  ///< of a leaf that is not a number
  T number = 0;
  index rows = 0;
  index cols = 0;

  /** Without recursion, since a loop can make a formula of any depth. */
  ~node() {
    while (!arguments.empty()) {
      const pointer last = std::move(arguments.back());
      arguments.pop_back();
      if (last.use_count() > 1) continue;
      for (pointer& argument : last->arguments)
        arguments.push_back(std::move(argument));
      last->arguments.clear();
    }
  }

  bool is_number() const { return pattern == nullptr && !entries; }
};

template <typename T>
typename node<T>::pointer view_node(const view<T>& A) {
  auto leaf = std::make_shared<node<T>>();
  leaf->entries = A;
  leaf->rows = A.rows;
  leaf->cols = A.cols;
  return leaf;
}

template <typename T>
typename node<T>::pointer number_node(T number) {
  auto leaf = std::make_shared<node<T>>();
  leaf->number = number;
  return leaf;
}

/** @throw std::invalid_argument if the arguments that have shapes differ in
 * them */
template <typename T>
typename node<T>::pointer operation_node(
    const char* pattern, std::vector<typename node<T>::pointer> arguments) {
  auto made = std::make_shared<node<T>>();
  made->pattern = pattern;
  const node<T>* first = nullptr;
  for (const auto& argument : arguments) {
    if (argument->is_number()) continue;
    if (first == nullptr) first = argument.get();
    if (argument->rows != first->rows || argument->cols != first->cols) {
      fail<std::invalid_argument>(
          "one operand is ", shape(first->rows, first->cols),
          " and another is ", shape(argument->rows, argument->cols),
          ", but their sizes must match. rep_matrix repeats a row or a column");
    }
    made->rows = first->rows;
    made->cols = first->cols;
  }
  made->arguments = std::move(arguments);
  return made;
}

/** One operation or leaf of a formula, with its arguments as places in a list.
 */
template <typename T>
struct instruction {
  const char* pattern;
  std::vector<std::size_t> arguments;
  std::optional<view<T>> entries;
  T number;
};

/** The graph as a list, in which each node comes once, and after its arguments.
 */
template <typename T>
std::vector<instruction<T>> linearise(const node<T>& root) {
  std::vector<instruction<T>> list;
  std::unordered_map<const node<T>*, std::size_t> places;
  std::vector<std::pair<const node<T>*, std::size_t>> path = {{&root, 0}};
  while (!path.empty()) {
    const auto [last, next] = path.back();
    if (next < last->arguments.size()) {
      ++path.back().second;
      const node<T>* argument = last->arguments[next].get();
      if (places.count(argument) == 0) path.emplace_back(argument, 0);
      continue;
    }
    instruction<T> made{last->pattern, {}, last->entries, last->number};
    for (const auto& argument : last->arguments)
      made.arguments.push_back(places.at(argument.get()));
    places[last] = list.size();
    list.push_back(std::move(made));
    path.pop_back();
  }
  return list;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_GRAPH_HPP_
