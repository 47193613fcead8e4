// A variable is its first value and a list of the writes since. A write inside
// a loop stands for all of the loop's turns, so a read solves for the turn.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_VARIABLE_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_VARIABLE_HPP_

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/trace/value.hpp"

namespace stan::math::gpu::detail::graph::trace {

struct write {
  indices
      bound;  ///< the counters of loops that have ended, the innermost first
  node mask;
  indices place;
  node value;
  bool adds = false;
  bool is_ambiguous = false;  ///< the list's order is not that of the turns

  std::shared_ptr<const write> earlier = {};
  int number = 1;  ///< in the list
  mutable std::optional<int> in_table = {};
};

struct variable {
  value first;
  std::size_t depth = 0;  ///< the parallel loops around its declaration
  node declared_under = {};
  bool has_sizes = true;  ///< or else its first assignment gives them
  std::shared_ptr<const write> last = {};

  int write_count() const { return last ? last->number : 0; }

  void append(write w) {
    w.number = write_count() + 1;
    w.earlier = last;
    w.in_table = {};
    last = std::make_shared<const write>(std::move(w));
  }
};

struct access {
  indices place;
  node mask;
};

/** A loop whose body is traced once, for all of its turns. */
struct parallel_loop {
  node counter;
  std::map<std::string, int> earlier_writes;  ///< their count, by variable
  /** The reads of entries that the same turn has not set. */
  std::map<std::string, std::vector<access>> reads = {};
};

using parallel_loops = std::vector<std::shared_ptr<parallel_loop>>;

/** x - k, if x is k plus something that does not depend on k. */
inline node offset_from(algebra& A, arg x, arg k) {
  if (is_same(x, k)) return A(0);
  if (x->op != &add && x->op != &subtract) return {};
  arg a = x->arguments[0], b = x->arguments[1];
  const bool in_first = A.depends(a, k);
  if (in_first == A.depends(b, k) || (!in_first && x->op == &subtract))
    return {};
  const node rest = offset_from(A, in_first ? a : b, k);
  return rest ? A((*x->op)(rest, in_first ? b : a)) : rest;
}

/** Whether `condition` is plainly true wherever `mask` is. */
inline bool implies(node mask, arg condition) {
  for (; !is_same(mask, condition); mask = node(mask->arguments[0])) {
    if (mask->op != &logical_and) return is_constant(condition, 1);
    if (is_same(mask->arguments[1], condition)) break;
  }
  return true;
}

/** The place of an entry, which is the nearest one for indices out of range. */
inline node nearest_place(algebra& A, const dimensions& sizes, indices at) {
  if (entries_in(sizes) > most_points)
    throw refusal("it has too large an array");
  for (std::size_t d = 0; d < at.size(); ++d)
    at[d] = A.clamped(at[d], sizes[d].most);
  return A.place(sizes_of(sizes), at);
}

/** What a write does to one entry. */
class effect {
 public:
  node where;  ///< whether it reaches the entry
  node value;

  /** For a read under `mask`. */
  effect(array_algebra& A, const write& w, const dimensions& sizes,
         const indices& at, arg mask)
      : where(1), open_(w.bound) {
    std::vector<bool> is_matched(at.size());
    for (std::size_t round = 0; round <= w.bound.size(); ++round) {
      for (std::size_t d = 0; d < at.size(); ++d)
        is_matched[d] =
            is_matched[d] || match(A, w.place[d], at[d], sizes[d].most);
    }
    if (is_constant(where = A(where), 0)) return;
    const bool is_scattered = std::find(is_matched.begin(), is_matched.end(),
                                        false) != is_matched.end();
    if (w.adds && is_scattered) {
      where = A(1);
      value =
          A.entry(sums_by_place(A, w, sizes), {nearest_place(A, sizes, at)});
      return;
    }
    if (!w.adds && !open_.empty()) find_last_turn(A, w, sizes, at);
    const node runs = A.substituted(w.mask, solved_);
    value = A.substituted(w.value, solved_);
    if (open_.empty()) {
      if (!implies(mask, runs)) where = A(where & runs);
      return;
    }
    value = select(runs, value, 0);
    for (arg k : open_) value = A.sum_over(value, k);
  }

 private:
  /** Makes `place` equal i, by a choice of the one open counter that it may
   * have. */
  bool match(algebra& A, arg place, arg i, int size) {
    const auto is_used = [&](arg k) { return A.depends(place, k); };
    const auto k = std::find_if(open_.begin(), open_.end(), is_used);
    if (k == open_.end()) {
      where = where & (A.substituted(place, solved_) == i);
      return true;
    }
    const node offset = offset_from(A, place, *k);
    if (!offset || std::any_of(k + 1, open_.end(), is_used)) return false;
    const node turn = A(A.clamped(i, size) - A.substituted(offset, solved_));
    where = where & (turn >= 1) & (turn <= A.extent(*k));
    solved_.emplace_back(*k, turn);
    open_.erase(k);
    return true;
  }

  static void require_closed(algebra& A, const write& w, const indices& parts) {
    for (arg k : A.counters_of(parts)) {
      if (std::none_of(w.bound.begin(), w.bound.end(),
                       [&](arg j) { return is_same(j, k); }))
        throw refusal(
            "an inner loop sets entries that its index does not pick directly");
    }
  }

  static int sums_by_place(algebra& A, const write& w,
                           const dimensions& sizes) {
    if (w.in_table) return *w.in_table;
    const contribution all{w.bound, nearest_place(A, sizes, w.place),
                           A(select(w.mask, w.value, 0))};
    require_closed(A, w, {all.place, all.value});
    table t{table::summed,
            {static_cast<int>(entries_in(sizes))},
            all.value->has_parameters};
    t.parts = {all};
    return *(w.in_table = A.add_table(std::move(t)));
  }

  /** For each entry, the number of the last point that sets it, or 0. */
  static int last_points(algebra& A, const write& w, const dimensions& sizes) {
    if (w.in_table) return *w.in_table;
    const node target = A(select(fixed_part(A, w.mask, false),
                                 nearest_place(A, sizes, w.place), 0));
    require_closed(A, w, {target});
    if (A.points(w.bound) > most_points) throw refusal("it has too many turns");
    if (!A.about(target).is_fixed)
      throw refusal("an index depends on the parameters");
    std::vector<double> last(static_cast<std::size_t>(entries_in(sizes)));
    double point = 0;
    for_each_run(A, target, w.bound, [&](const double* places, index count) {
      for (const double* place = places; place != places + count; ++place) {
        ++point;
        if (*place == 0) continue;
        double& known = last[static_cast<std::size_t>(*place) - 1];
        if (known != 0 && !A.about(w.mask).is_fixed)
          throw refusal(
              "the parameters decide which turn is the last to set an entry");
        known = point;
      }
      return true;
    });
    const auto size = static_cast<int>(last.size());
    return *(w.in_table =
                 A.add_table(data_table({size}, std::move(last), true)));
  }

  void find_last_turn(algebra& A, const write& w, const dimensions& sizes,
                      const indices& at) {
    const node point =
        A.entry(last_points(A, w, sizes), {nearest_place(A, sizes, at)});
    where = A(point > 0);
    solved_.clear();
    open_.clear();
    node rest = point - 1;
    for (arg k : w.bound) {
      const node slower =
          is_same(k, w.bound.back()) ? node(0) : quotient(rest, A.extent(k));
      solved_.emplace_back(k, A(rest - slower * A.extent(k) + 1));
      rest = slower;
    }
  }

  indices open_;
  substitution solved_;
};

/** An entry of x, for use under `mask`. It tells the loops since x's
 * declaration of the read. */
inline node read(array_algebra& A, const std::string& name, const variable& x,
                 const indices& at, arg mask, parallel_loops loops) {
  std::vector<std::pair<effect, bool>>
      effects;  // with whether each adds, the latest first
  node is_set = A(0), found;
  for (const write* w = x.last.get(); !found; w = w->earlier.get()) {
    for (; !loops.empty() &&
           (w == nullptr || w->number <= loops.back()->earlier_writes[name]);
         loops.pop_back())
      loops.back()->reads[name].push_back({at, A(mask & ~is_set)});
    if (w == nullptr) {
      found = x.first(at);
      break;
    }
    if (w->is_ambiguous)
      throw refusal("several turns of a loop set the same entries of " + name);
    const effect e(A, *w, x.first.sizes, at, mask);
    if (is_constant(e.where, 0)) continue;
    if (!w->adds) is_set = A(is_set | e.where);
    if (implies(mask, is_set) && !w->adds) {
      found = e.value;
    } else {
      effects.emplace_back(e, w->adds);
    }
  }
  for (auto next = effects.rbegin(); next != effects.rend(); ++next) {
    const auto& [e, adds] = *next;
    found = adds ? found + select(e.where, e.value, 0)
                 : select(e.where, e.value, found);
  }
  return found;
}

/** x as it is now. */
inline value current_value(array_algebra& A, const std::string& name,
                           const variable& x, arg mask,
                           const parallel_loops& all = {}) {
  const parallel_loops loops(all.begin() + static_cast<std::ptrdiff_t>(x.depth),
                             all.end());
  if (!x.last && loops.empty()) return x.first;
  value now = A.array(
      x.first.type, x.first.sizes,
      [=, &A](const indices& at) { return read(A, name, x, at, mask, loops); },
      x.first.is_integer);
  now.is_var = x.first.is_var;
  return now;
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_VARIABLE_HPP_
