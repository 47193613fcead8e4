// Takes the sums out of graphs. A sum that only adds to a result becomes more
// points of it, and any other becomes a table, which is worked out first.
#ifndef STAN_MATH_GPU_AD_PLAN_STAGES_HPP_
#define STAN_MATH_GPU_AD_PLAN_STAGES_HPP_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/loops/fixed.hpp"

namespace stan::math::gpu::detail::graph {

class staging {
 public:
  explicit staging(algebra& kept) : A_(kept) {}

  /** Contributions without totals that add up to c. Their counters are axes. */
  std::vector<contribution> parts_of(const contribution& c) {
    std::vector<contribution> parts;
    int steps_left =
        4096;  // or a shared node could be visited exponentially often
    split(
        c.value, c.counters, [](arg x) { return x; }, steps_left,
        [&](const indices& counters, arg value) {
          const contribution part{counters, c.place, without_totals(A_(value))};
          if (!is_constant(part.value, 0)) parts.push_back(on_axes(part, true));
        });
    return parts;
  }

  /** A new table with `value` at each point of the counters. */
  int stored(const indices& counters, arg value) {
    table t{table::stored, extents(counters), value->has_parameters};
    t.parts = {on_axes({counters, A_(1), without_totals(value)}, false)};
    return A_.add_table(std::move(t));
  }

 private:
  using wrapper = std::function<node(arg)>;
  using receiver = std::function<void(const indices&, arg)>;

  std::vector<int> extents(const indices& counters) const {
    std::vector<int> all;
    for (arg k : counters) all.push_back(A_.extent(k));
    return all;
  }

  bool has_totals(arg x) const { return A_.about(x).has_totals; }

  /** `linear` makes of x what the result gets. */
  void split(arg x, const indices& counters, const wrapper& linear,
             int& steps_left, const receiver& take) {
    if (!has_totals(x) || --steps_left < 0) return take(counters, linear(x));
    arg a = x->arguments[0], b = x->arguments[1];
    const auto descend = [&](arg part, const wrapper& inner) {
      split(
          part, counters, [&](arg y) { return linear(inner(y)); }, steps_left,
          take);
    };
    const bool multiplies = x->op == &elt_multiply || x->op == &times;
    if (x->op == &total && !as_product(x) &&
        std::none_of(counters.begin(), counters.end(),
                     [&](arg k) { return is_same(k, b); })) {
      indices more = counters;
      more.push_back(b);
      split(a, more, linear, steps_left, take);
    } else if (x->op == &add || x->op == &subtract) {
      split(a, counters, linear, steps_left, take);
      descend(b, [&](arg y) { return x->op == &add ? y : -y; });
    } else if (x->op == &minus) {
      descend(a, [](arg y) { return -y; });
    } else if (x->op == &select && !has_totals(a)) {
      descend(b, [&](arg y) { return select(a, y, 0); });
      descend(x->arguments[2], [&](arg y) { return select(a, 0, y); });
    } else if (multiplies && !has_totals(a)) {
      descend(b, [&](arg y) { return (*x->op)(a, y); });
    } else if ((multiplies || x->op == &divide) && !has_totals(b)) {
      descend(a, [&](arg y) { return (*x->op)(y, b); });
    } else {
      take(counters, linear(x));
    }
  }

  node without_totals(arg x) {
    const auto is_open = [&](arg y) {
      return has_totals(y) && done_.count(y.get()) == 0;
    };
    std::vector<node> outermost;
    in_order({x}, [&](arg y) {
      if (y->op == &total) outermost.push_back(y);
      return y->op != &total && is_open(y);
    });
    for (arg sum : outermost) {
      if (!is_open(sum)) continue;
      const node entry = tabled(sum);
      done_[sum.get()] = entry;
    }
    return A_.rebuilt(x, is_open, done_);
  }

  /** A sum over k of X[row, k] or X[k, row] times `other`, for a data matrix X.
   */
  struct product_form {
    int X;
    bool transposes;
    node row;
    node other;
  };

  std::optional<product_form> as_product(arg sum) const {
    arg body = sum->arguments[0], k = sum->arguments[1];
    if (body->op != &elt_multiply) return std::nullopt;
    for (std::size_t side = 0; side < 2; ++side) {
      arg x = body->arguments[side], other = body->arguments[1 - side];
      if (x->op != &lookup || x->arity != 2) continue;
      const table& X = A_.table_at(number_of(x));
      const bool transposes = is_same(x->arguments[0], k);
      arg row = x->arguments[transposes ? 1 : 0];
      const indices others = A_.counters_of({other});
      if (X.is == table::data && !X.holds_integers &&
          is_same(x->arguments[transposes ? 0 : 1], k) && !A_.depends(row, k) &&
          (row->varies || transposes) && A_.depends(other, k) &&
          others.size() <= 2 &&
          std::none_of(others.begin(), others.end(),
                       [&](arg j) { return A_.depends(row, j); }))
        return product_form{number_of(x), transposes, row, other};
    }
    return std::nullopt;
  }

  /** An entry of a table, in place of a sum. */
  node tabled(arg sum) {
    if (const auto form = as_product(sum))
      return tabled(*form, sum->arguments[1]);
    const indices free = A_.counters_of({sum});
    table t{table::summed, extents(free), sum->has_parameters};
    t.parts = parts_of({free, A_.place(t.sizes, free), sum});
    return A_.entry(shared(std::move(t)), free);
  }

  node tabled(const product_form& form, arg k) {
    indices counters = {k}, at = {form.row};
    for (arg j : A_.counters_of({form.other})) {
      if (is_same(j, k)) continue;
      counters.push_back(j);
      at.push_back(j);
    }
    table t{table::product, extents(counters), form.other->has_parameters};
    t.sizes[0] = A_.table_at(form.X).sizes[form.transposes ? 1 : 0];
    t.left = form.X;
    t.transposes_left = form.transposes;
    t.right = stored(counters, form.other);
    return A_.entry(shared(std::move(t)), at);
  }

  /** The number of t, or of an earlier table that equals it. */
  int shared(table t) {
    std::vector<const node_data*> key = {A_(t.is).get(), A_(t.left).get(),
                                         A_(t.transposes_left).get()};
    for (const int size : t.sizes) key.push_back(A_(size).get());
    for (const contribution& c :
         t.is == table::product ? A_.table_at(t.right).parts : t.parts) {
      key.insert(key.end(), {nullptr, c.place.get(), c.value.get()});
      for (arg k : c.counters) key.push_back(k.get());
    }
    const auto known = tables_.find(key);
    return known != tables_.end() ? known->second
                                  : tables_[key] = A_.add_table(std::move(t));
  }

  /**
   * c with one counter for each axis and extent, so that loops of one shape
   * share a kernel's loop and their common work. If it `may_reorder`, the
   * counter that runs along the most tables' columns comes first.
   */
  contribution on_axes(contribution c, bool may_reorder) {
    if (A_.points(c.counters) > most_points)
      throw refusal("it has too many turns");
    if (may_reorder && c.counters.size() > 1) {
      std::map<const node_data*, index> along;
      for (arg x : in_order({c.value}, [](arg y) { return y->varies; })) {
        if (x->op != &lookup) continue;
        for (arg k : A_.counters_of({x->arguments[0]}))
          along[k.get()] += A_.table_at(number_of(x)).size();
      }
      std::stable_sort(c.counters.begin(), c.counters.end(), [&](arg a, arg b) {
        return along[a.get()] > along[b.get()];
      });
    }
    substitution renamed;
    for (node& k : c.counters) {
      node& axis = axes_[{renamed.size(), A_.extent(k)}];
      if (!axis) axis = A_.new_counter(A_.extent(k));
      renamed.emplace_back(std::exchange(k, axis), axis);
    }
    return {c.counters, A_.substituted(c.place, renamed),
            A_.substituted(c.value, renamed)};
  }

  algebra& A_;
  algebra::replacements done_;
  std::map<std::pair<std::size_t, int>, node> axes_;
  std::map<std::vector<const node_data*>, int> tables_;
};

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_AD_PLAN_STAGES_HPP_
