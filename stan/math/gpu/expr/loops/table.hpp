// What a graph needs to stand for loops: counters, tables that it reads by any
// index, and sums over a counter. All indices count from 1.
#ifndef STAN_MATH_GPU_EXPR_LOOPS_TABLE_HPP_
#define STAN_MATH_GPU_EXPR_LOOPS_TABLE_HPP_

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/operations/elementary.hpp"

namespace stan::math::gpu::detail::graph {

/** For work that cannot become a kernel. Its text follows "since". */
struct refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/** Runs from 1 to its extent. The node's value tells it from others. */
inline constexpr primitive counter{"counter", "counter"};
/** An entry of the table whose number is the node's value. */
inline constexpr primitive lookup{"lookup", "lookup"};
/** The sum of its first argument over its second, a counter. */
inline constexpr primitive total{"total", "total"};

using indices = std::vector<node>;

/** A value for each point of some counters, and the place in a table that it
 * goes to. */
struct contribution {
  indices counters;
  node place;
  node value;
};

/** An array of up to four dimensions. Its first index runs fastest. */
struct table {
  enum origin {
    data,     ///< `entries`, which never change
    input,    ///< given anew for each run
    stored,   ///< its one part, which has a point for each entry
    summed,   ///< its parts, added up
    product,  ///< `left`, which is data, times `right`
  };

  origin is = data;
  std::vector<int> sizes = {};
  bool is_var = false;

  bool holds_integers = false;
  std::shared_ptr<const double> entries = {};
  bool is_uniform = false;  ///< all its entries are equal
  double least = 0;         ///< of its integers
  double most = 0;

  std::vector<contribution> parts = {};

  int left = 0;
  int right = 0;
  bool transposes_left = false;

  index size() const {
    index all = 1;
    for (const int n : sizes) all *= n;
    return all;
  }
};

/** `entries` must last as long as the table. */
inline table data_table(std::vector<int> sizes,
                        std::shared_ptr<const double> entries,
                        bool holds_integers) {
  table t{table::data, std::move(sizes), false, holds_integers,
          std::move(entries)};
  t.is_uniform = std::all_of(t.entries.get(), t.entries.get() + t.size(),
                             [&](double x) { return x == *t.entries; });
  if (!holds_integers || t.size() == 0) return t;
  const auto [least, most] =
      std::minmax_element(t.entries.get(), t.entries.get() + t.size());
  t.least = *least;
  t.most = *most;
  return t;
}

inline table data_table(std::vector<int> sizes, std::vector<double> entries,
                        bool holds_integers) {
  const auto owner =
      std::make_shared<const std::vector<double>>(std::move(entries));
  return data_table(std::move(sizes),
                    std::shared_ptr<const double>(owner, owner->data()),
                    holds_integers);
}

inline int number_of(arg counter_or_lookup) {
  return static_cast<int>(counter_or_lookup->value);
}

inline bool is_constant(arg x) { return x->what == kind::constant; }
inline bool is_same(arg a, arg b) { return a.get() == b.get(); }
inline node operator~(arg x) { return logical_negation(x); }

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_EXPR_LOOPS_TABLE_HPP_
