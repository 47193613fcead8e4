// Proves that no turn of a loop reads what an earlier turn has set.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_INDEPENDENCE_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_INDEPENDENCE_HPP_

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/trace/variable.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** For a loop whose turns must be taken in order. */
struct dependence : refusal {
  using refusal::refusal;
};

/** Whether all accesses have the counter, plus one offset, as the same one of
 * their indices. */
inline bool keep_apart(algebra& A, const std::vector<access>& all,
                       arg counter) {
  for (std::size_t d = 0; d < all[0].place.size(); ++d) {
    arg i = all[0].place[d];
    if (offset_from(A, i, counter) &&
        is_same(A.counters_of({i}).back(), counter) &&
        std::all_of(all.begin(), all.end(),
                    [&](const access& a) { return is_same(a.place[d], i); }))
      return true;
  }
  return false;
}

/** Calls `use(turn, entry)`, both from 0, wherever the data let an access
 * happen. The turns rise. */
template <typename Use>
void for_each_visit(algebra& A, const access& a, const dimensions& sizes,
                    arg counter, Use use) {
  const node entry = A(select(fixed_part(A, a.mask, false),
                              nearest_place(A, sizes, a.place) - 1, -1));
  indices counters = A.counters_of({entry});
  counters.erase(std::remove_if(counters.begin(), counters.end(),
                                [&](arg k) { return is_same(k, counter); }),
                 counters.end());
  const index in_a_turn = A.points(counters);
  counters.push_back(counter);
  if (!A.about(entry).is_fixed)
    throw dependence("an index depends on the parameters");
  if (A.points(counters) > most_points)
    throw dependence("it has too many turns");
  int turn = 0;
  index done = 0;
  for_each_run(A, entry, counters, [&](const double* entries, index count) {
    for (const double* k = entries; k != entries + count; ++k) {
      if (*k >= 0) use(turn, static_cast<std::size_t>(*k));
      if (++done < in_a_turn) continue;
      done = 0;
      ++turn;
    }
    return true;
  });
}

/**
 * Whether some entry is written in another order by the turns than by the
 * statements.
 * @throw dependence if a turn reads what an earlier one wrote
 */
inline bool visit_all(algebra& A, const std::string& name,
                      const dimensions& sizes,
                      const std::vector<access>& writes,
                      const std::vector<access>& reads, arg counter) {
  if (entries_in(sizes) > most_points)
    throw dependence("it has too large an array");
  struct turns {
    int first = std::numeric_limits<int>::max();
    int last = 0;
  };
  std::vector<turns> written(static_cast<std::size_t>(entries_in(sizes)));
  bool is_out_of_order = false;
  for (const access& a : writes) {
    for_each_visit(A, a, sizes, counter, [&](int turn, std::size_t k) {
      is_out_of_order |= written[k].last > turn;
      written[k] = {(std::min)(written[k].first, turn), turn};
    });
  }
  for (const access& a : reads) {
    for_each_visit(A, a, sizes, counter, [&](int turn, std::size_t k) {
      if (written[k].first < turn)
        throw dependence("a turn reads a value of " + name +
                         " that an earlier turn set");
    });
  }
  return is_out_of_order;
}

/**
 * Makes the writes of a loop's one traced turn stand for all turns. A long loop
 * may leave x ambiguous, since x is then likely to be scratch that nothing
 * reads.
 * @throw dependence
 */
inline void extend_to_all_turns(algebra& A, const std::string& name,
                                variable& x, parallel_loop& loop) {
  std::vector<write> made;
  for (; x.write_count() > loop.earlier_writes[name];
       x.last = made.front().earlier)
    made.insert(made.begin(), *x.last);
  if (made.empty()) return;

  std::vector<access> writes, reads = loop.reads[name];
  reads.erase(
      std::remove_if(reads.begin(), reads.end(),
                     [](const access& a) { return is_constant(a.mask, 0); }),
      reads.end());
  bool order_matters = false;
  for (const write& w : made) {
    writes.push_back({w.place, w.mask});
    order_matters |= !w.adds && made.size() > 1;
  }
  std::vector<access> all = writes;
  all.insert(all.end(), reads.begin(), reads.end());
  const bool is_out_of_order =
      (order_matters || !reads.empty()) && !keep_apart(A, all, loop.counter) &&
      visit_all(A, name, x.first.sizes, writes, reads, loop.counter);
  if (order_matters && is_out_of_order && !x.first.is_number() &&
      A.extent(loop.counter) <= longest_recursion)
    throw dependence("its turns set the same entries of " + name);
  for (write& w : made) {
    w.bound.push_back(loop.counter);
    w.is_ambiguous |= order_matters && is_out_of_order;
    x.append(std::move(w));
  }
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_INDEPENDENCE_HPP_
