// Works out on the host, once, what the data fix for a whole fit: the lengths
// of inner loops, the checks of indices, and which rows share a parameter.
#ifndef STAN_MATH_GPU_EXPR_LOOPS_FIXED_HPP_
#define STAN_MATH_GPU_EXPR_LOOPS_FIXED_HPP_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <unordered_map>
#include <vector>

#include "stan/math/gpu/expr/loops/algebra.hpp"

namespace stan::math::gpu::detail::graph {

/**
 * Calls `use(values, count)` with a fixed node's values at all points of the
 * counters, a run at a time, until that gives false. The first counter runs
 * fastest.
 */
template <typename Use>
void for_each_run(const algebra& A, arg x, const indices& counters, Use use) {
  constexpr index run = 256;
  const std::vector<node> order = in_order({x}, [](arg) { return true; });
  std::vector<double> memory(order.size() * run);
  std::unordered_map<const node_data*, double*> values;
  struct step {
    node what;
    double* to;
    std::array<const double*, most_arguments> from;
  };
  std::vector<step> steps;
  for (arg y : order) {
    step s{y, memory.data() + values.size() * run, {}};
    for (std::size_t k = 0; k < most_arguments; ++k)
      s.from[k] = k < y->arity ? values.at(y->arguments[k].get()) : s.to;
    values[y.get()] = s.to;
    if (is_constant(y)) std::fill_n(s.to, run, y->value);
    if (!is_constant(y) && y->op != &counter) steps.push_back(s);
  }

  const index points = A.points(counters);
  for (index first = 0; first < points; first += run) {
    const index count = (std::min)(run, points - first);
    index stride = 1;
    for (arg k : counters) {
      const index extent = A.extent(k);
      if (const auto to = values.find(k.get()); to != values.end()) {
        index at = first / stride % extent, within = first % stride;
        for (index p = 0; p < count; ++p) {
          to->second[p] = static_cast<double>(at + 1);
          if (++within < stride) continue;
          within = 0;
          at = at + 1 < extent ? at + 1 : 0;
        }
      }
      stride *= extent;
    }
    for (const step& s : steps) {
      if (with_host_function(s.what->op, [&](auto f) {
            for (index p = 0; p < count; ++p)
              s.to[p] = f(s.from[0][p], s.from[1][p], s.from[2][p]);
          }))
        continue;
      const table& t = A.table_at(number_of(s.what));
      for (index p = 0; p < count; ++p) {
        index offset = 0;
        for (std::size_t k = t.sizes.size(); k-- > 0;)
          offset = offset * t.sizes[k] + static_cast<index>(s.from[k][p]) - 1;
        s.to[p] = t.entries.get()[offset];
      }
    }
    if (!use(static_cast<const double*>(values.at(x.get())), count)) return;
  }
}

/** No loop is traced with more points than this. */
inline constexpr index most_points = 1 << 30;

/** Whether a truth may hold at some point. One that is not fixed may. */
inline bool may_hold(const algebra& A, arg truth) {
  const indices counters = A.counters_of({truth});
  if (!A.about(truth).is_fixed || A.points(counters) > most_points) return true;
  bool found = false;
  for_each_run(A, truth, counters, [&](const double* values, index count) {
    found =
        std::any_of(values, values + count, [](double x) { return x != 0; });
    return !found;
  });
  return found;
}

/** Of the values that are not NaN. */
struct summary {
  double least = infinity;
  double most = -infinity;
  double sum = 0;
  index count = 0;
};

inline summary summarise(const algebra& A, arg fixed, const indices& counters) {
  if (A.points(counters) > most_points) throw refusal("it has too many turns");
  summary s;
  for_each_run(A, fixed, counters, [&](const double* values, index count) {
    for (const double* x = values; x != values + count; ++x) {
      if (std::isnan(*x)) continue;
      s = {(std::min)(s.least, *x), (std::max)(s.most, *x), s.sum + *x,
           s.count + 1};
    }
    return true;
  });
  return s;
}

/** A fixed truth that holds wherever `truth` may, or with `surely` only where
 * it must. */
inline node fixed_part(algebra& A, arg truth, bool surely) {
  algebra::replacements made;
  const auto is_open = [&](arg x) { return !A.about(x).is_fixed; };
  const auto joins = [&](arg x) {
    return is_open(x) && (x->op == &logical_and || x->op == &logical_or);
  };
  if (!joins(truth)) return is_open(truth) ? A(!surely) : truth;
  for (arg x : in_order({truth}, joins)) {
    for (arg part : {x->arguments[0], x->arguments[1]}) {
      if (is_open(part) && !joins(part)) made[part.get()] = A(!surely);
    }
  }
  return A.rebuilt(truth, joins, made);
}

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_EXPR_LOOPS_FIXED_HPP_
