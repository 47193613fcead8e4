// Where the tracer stands, and what it has found. Both sides of a branch are
// traced, each under a mask. Where Stan would throw, the trace has a failure.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_CONTEXT_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_CONTEXT_HPP_

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/trace/variable.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** What a statement would cost the host. */
struct workload {
  double widest = 0;  ///< the most turns or entries of any part
  double operations =
      0;  ///< on single entries; one on constants counts as a part
};

class context {
 public:
  explicit context(array_algebra& kept) : A(kept), mask(kept(1)) {}

  array_algebra& A;
  node mask;
  parallel_loops loops;
  double turns = 1;  ///< of all loops around this place
  int unrolled_turns = 1;

  std::vector<node> summands;  ///< of the target
  std::vector<node> failures;
  workload work;
  bool has_faster_kernel = false;  ///< among those for whole matrices

  bool is_rehearsal =
      false;  ///< which only looks for the steps of running indices

  bool prepares_draws = false;  ///< which the host makes afterwards

  /** The arguments of random draws that the host wants, by the names of their
   * holders. */
  std::map<std::string, std::optional<value>> draw_arguments;

  /** Counts an operation on so many entries, in each turn. */
  void count_work(double entries, double each) {
    work.widest = (std::max)(work.widest, turns * entries);
    work.operations += turns * entries * each;
  }

  template <typename F>
  auto under(arg condition, F f) {
    const node outer = std::exchange(mask, A(mask & condition));
    auto result = f();
    mask = outer;
    return result;
  }

  /** A truth, or a constant if the data settle it under the mask. */
  node settled(arg x) {
    node truth = A(x != 0);
    if (is_constant(truth) || !A.about(truth).is_fixed) return truth;
    const node here = fixed_part(A, mask, false);
    return !may_hold(A, A(here & truth))    ? A(0)
           : !may_hold(A, A(here & ~truth)) ? A(1)
                                            : truth;
  }

  /** @throw refusal if it is sure to fail */
  void require(arg holds, arg where = 1) {
    const node fails = A(mask & where & ~holds);
    if (is_rehearsal || is_constant(fails, 0) ||
        !checked_.insert(fails.get()).second)
      return;
    if (may_hold(A, fixed_part(A, fails, true)))
      throw refusal("it prints, or meets a value that Stan may reject");
    if (!A.about(fails).is_fixed && may_hold(A, fixed_part(A, fails, false)))
      failures.push_back(fails);
  }

  /** Requires `holds(at)` for all entries. */
  template <typename F>
  void require_each(const dimensions& sizes, F holds) {
    A.for_each(
        sizes,
        [&](const indices& at, arg inside) { require(holds(at), inside); },
        A.longest_unrolled);
  }

  void require_same(const dimensions& a, const dimensions& b) {
    if (a.size() != b.size())
      throw refusal("it has a function in a form that the device lacks");
    for (std::size_t d = 0; d < a.size(); ++d) require(a[d].size == b[d].size);
  }

  /** The values of a whole number, at the points where it is in use. */
  summary values_of(arg number) {
    const node x = A(select(fixed_part(A, mask, false), number,
                            std::numeric_limits<double>::quiet_NaN()));
    if (!A.about(x).is_fixed)
      throw refusal("a size or a range depends on the parameters");
    return summarise(A, x, A.counters_of({x}));
  }

  dimension dimension_of(arg size) {
    const node n = A(size);
    require(n >= 0);
    if (is_constant(n))
      return A.of_size(static_cast<int>((std::max)(n->value, 0.0)));
    const summary s = values_of(n);
    if (s.count == 0 || s.least == s.most)
      return A.of_size(s.count == 0 ? 0 : static_cast<int>(s.most));
    // Every turn does the work of the longest.
    if (s.most > 64 && s.most * static_cast<double>(s.count) > 16 * s.sum)
      throw refusal("its inner ranges are too unequal in length");
    return {n, static_cast<int>(s.most)};
  }

  struct position {
    node mask;
    std::size_t loops, summands, failures;
    double turns, operations;
    int unrolled_turns;
    bool is_rehearsal;
  };

  position here() const {
    return {mask,  loops.size(),    summands.size(), failures.size(),
            turns, work.operations, unrolled_turns,  is_rehearsal};
  }

  /** Forgets all that has been traced since. */
  void go_back(const position& p) {
    mask = p.mask;
    loops.resize(p.loops);
    summands.resize(p.summands);
    failures.resize(p.failures);
    turns = p.turns;
    work.operations = p.operations;
    unrolled_turns = p.unrolled_turns;
    is_rehearsal = p.is_rehearsal;
    checked_.clear();
  }

 private:
  std::unordered_set<const node_data*> checked_;
};

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_CONTEXT_HPP_
