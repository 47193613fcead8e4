// An integer that a loop moves on by amounts that the data fix, as `pos +=
// size[k]` does in ragged data. Its value at each turn comes from a table of
// running sums.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_RUNNING_INDEX_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_RUNNING_INDEX_HPP_

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/idioms.hpp"
#include "stan/math/gpu/cmdstan/trace/context.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** The integers outside a loop that it only adds to, and that it reads too. */
inline std::vector<std::string> running_indices(
    const rewriter::statement& loop,
    const std::map<std::string, variable>& outside) {
  std::set<std::string> added_to, set, read;
  loop.body[0].visit([&](const rewriter::statement& s) {
    const auto a = rewriter::assignment::in(s);
    const bool adds = a && a->old_value() != nullptr;
    if (a) (adds ? added_to : set).insert(a->name);
    if (s.kind == rewriter::statement::declaration) set.insert(s.name);
    for (const rewriter::expression& e : s.values) {
      e.has([&](const rewriter::expression& x) {
        if (x.kind == rewriter::expression::atom &&
            !(adds && x.text == a->name))
          read.insert(x.text);
        return false;
      });
    }
  });
  std::vector<std::string> found;
  for (const std::string& name : added_to) {
    const auto x = outside.find(name);
    if (x != outside.end() && x->second.first.is_integer &&
        x->second.first.is_number() && set.count(name) == 0 &&
        read.count(name) != 0)
      found.push_back(name);
  }
  return found;
}

class running_sum {
 public:
  /** Of `step` over the counter k. The step is fixed, and may depend on outer
   * counters too. */
  running_sum(algebra& A, arg step, arg k) : A_(A), step_(step) {
    if (!A.depends(step, k)) return;
    outer_ = A.counters_of({step});
    outer_.pop_back();
    indices counters = outer_;
    counters.insert(counters.begin(), k);
    if (A.points(counters) > most_points / 2)
      throw refusal("it has too many turns");
    std::vector<int> sizes;
    for (arg j : counters) sizes.push_back(A.extent(j));
    const std::size_t length = ++sizes[0];
    std::vector<double> sums;
    for_each_run(A, step, counters, [&](const double* steps, index count) {
      for (const double* x = steps; x != steps + count; ++x) {
        if (sums.size() % length == 0) sums.push_back(0);
        sums.push_back(std::clamp(sums.back() + *x, -0x1p30, 0x1p30));
      }
      return true;
    });
    table_ = A.add_table(data_table(sizes, std::move(sums), true));
  }

  /** The sum of the steps before a turn, which may be the one after the last.
   */
  node before(arg turn) const {
    if (!table_) return (turn - 1) * step_;
    indices at = outer_;
    at.insert(at.begin(), A_(turn));
    return A_.entry(*table_, at);
  }

 private:
  algebra& A_;
  node step_;
  indices outer_;
  std::optional<int> table_;
};

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_RUNNING_INDEX_HPP_
