// Keeps one node for each distinct expression, in its simplest form. So two
// indices are equal if they are one node, and what the data settle is a
// constant.
#ifndef STAN_MATH_GPU_EXPR_LOOPS_ALGEBRA_HPP_
#define STAN_MATH_GPU_EXPR_LOOPS_ALGEBRA_HPP_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <iterator>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/graph/host_value.hpp"
#include "stan/math/gpu/expr/loops/bounds.hpp"

namespace stan::math::gpu::detail::graph {

/** Counters, each with the node that takes its place. */
using substitution = std::vector<std::pair<node, node>>;

class algebra {
 public:
  /** What is known of a kept node. */
  struct facts {
    optional_bounds whole = {};
    std::vector<int> counters = {};  ///< on which it depends, rising
    bool is_fixed = true;  ///< by the data, in a way that the host can work out
    bool has_totals = false;
  };

  using replacements = std::unordered_map<const node_data*, node>;

  /** The kept node that equals x. */
  node operator()(arg x) {
    if (facts_.count(x.get()) != 0) return x;
    replacements made;
    return (*this)(x, made);
  }

  /** The same for several roots that share nodes, which must all last as long
   * as `made`. */
  node operator()(arg x, replacements& made) {
    return rebuilt(
        x, [&](arg y) { return facts_.count(y.get()) == 0; }, made);
  }

  const facts& about(arg kept) const { return facts_.at(kept.get()); }
  std::size_t size() const { return facts_.size(); }

  bool depends(arg kept, arg on) const {
    const std::vector<int>& all = about(kept).counters;
    return std::binary_search(all.begin(), all.end(), number_of(on));
  }

  node new_counter(int extent) {
    node_data made = counter.with({});
    made.value = static_cast<double>(extents_.size());
    extents_.push_back(extent);
    counters_.push_back(keep(std::move(made)));
    return counters_.back();
  }

  int extent(arg a_counter) const { return extents_[number_of(a_counter)]; }

  index points(const indices& counters) const {
    double all = 1;
    for (arg k : counters) all *= extent(k);
    return static_cast<index>((std::min)(all, 0x1p62));
  }

  /** The counters on which any of these kept nodes depends, the oldest first.
   */
  indices counters_of(const indices& kept) const {
    std::vector<int> numbers;
    for (arg x : kept) numbers = joined(numbers, about(x).counters);
    indices all;
    for (const int k : numbers) all.push_back(counters_[k]);
    return all;
  }

  /** Gives the table's number. */
  int add_table(table t) {
    if (t.sizes.size() > most_arguments)
      throw refusal("it has an array of more than four dimensions");
    tables_.push_back(std::move(t));
    return static_cast<int>(tables_.size()) - 1;
  }

  const table& table_at(int number) const { return tables_[number]; }

  /** The nearest index to i from 1 to `size`. */
  node clamped(arg i, int size) {
    return (*this)(fmin(fmax(i, 1), (std::max)(size, 1)));
  }

  /** An entry. Outside the table it is the nearest one, so every read is safe.
   */
  node entry(int number, const indices& at) {
    const table& t = tables_[number];
    if (t.size() == 0) return (*this)(0);
    if (t.is_uniform) return (*this)(*t.entries);
    nodes safe;
    for (std::size_t k = 0; k < at.size(); ++k)
      safe[k] = clamped(at[k], t.sizes[k]);
    node_data made = lookup.with(safe);
    made.value = number;
    return simplest(std::move(made));
  }

  /** The place of an entry among all of an array's. */
  node place(const std::vector<int>& sizes, const indices& at) {
    node offset = 0;
    for (std::size_t k = at.size(); k-- > 0;)
      offset = (at[k] - 1) + sizes[k] * offset;
    return (*this)(offset + 1);
  }

  /** A kept node with other values for counters, each held within its extent.
   */
  node substituted(arg x, const substitution& given) {
    std::vector<const node_data*> key;
    for (const auto& [k, by] : given)
      key.insert(key.end(), {k.get(), (*this)(by).get()});
    replacements& made = substitutions_[key];
    for (const auto& [k, by] : given) made[k.get()] = clamped(by, extent(k));
    const auto changes = [&](arg y) {
      return std::any_of(given.begin(), given.end(),
                         [&](const auto& g) { return depends(y, g.first); });
    };
    return rebuilt(x, changes, made);
  }

  /** x, made again wherever `changes` holds. `made` has the nodes that are
   * done. */
  template <typename Changes>
  node rebuilt(arg x, Changes changes, replacements& made) {
    const auto result = [&](arg y) {
      const auto found = made.find(y.get());
      return found == made.end() ? y : found->second;
    };
    const auto is_wanted = [&](arg y) {
      return made.count(y.get()) == 0 && changes(y);
    };
    for (arg y : in_order({x}, is_wanted)) {
      node_data copy = *y.get();
      for (std::size_t k = 0; k < y->arity; ++k)
        copy.arguments[k] = result(y->arguments[k]);
      made[y.get()] = simplest(std::move(copy));
    }
    return result(x);
  }

 private:
  static std::vector<int> joined(const std::vector<int>& a,
                                 const std::vector<int>& b) {
    std::vector<int> both;
    std::set_union(a.begin(), a.end(), b.begin(), b.end(),
                   std::back_inserter(both));
    return both;
  }

  /** Not the test of an operation's domain, which shares its row. */
  static bool is(const node_data& x, const primitive& op) {
    return x.op == &op && x.text == op.text;
  }
  static bool is(arg x, const primitive& op) { return is(*x.get(), op); }

  static bool host_has(const node_data& x) {
    return is(x, *x.op) && with_host_function(x.op, [](auto) {});
  }

  facts facts_of(const node_data& x) const {
    if (x.what == kind::constant)
      return {x.value == std::floor(x.value) ? within_int(x.value, x.value)
                                             : std::nullopt};
    const auto number = static_cast<int>(x.value);
    if (x.op == &counter) return {bounds{1, 1.0 * extents_[number]}, {number}};
    facts found;
    argument_bounds of;
    for (std::size_t k = 0; k < x.arity; ++k) {
      const facts& part = about(x.arguments[k]);
      of[k] = part.whole;
      found.counters = joined(found.counters, part.counters);
      found.is_fixed &= part.is_fixed;
      found.has_totals |= part.has_totals;
    }
    if (x.op == &lookup) {
      const table& t = tables_[number];
      found.is_fixed &= t.is == table::data;
      if (t.holds_integers) found.whole = bounds{t.least, t.most};
      return found;
    }
    found.is_fixed &= host_has(x);
    found.whole = is(x, *x.op) ? bounds_of(x.op, of) : bounds{0, 1};
    if (x.op == &total) {
      found.has_totals = true;
      std::vector<int>& all = found.counters;
      all.erase(std::find(all.begin(), all.end(), number_of(x.arguments[1])));
    }
    return found;
  }

  node keep(node_data x) {
    identity key{x.text, 0, {}};
    std::memcpy(&std::get<1>(key), &x.value, sizeof(double));
    for (std::size_t k = 0; k < x.arity; ++k)
      std::get<2>(key)[k] = x.arguments[k].get();
    if (const auto found = kept_.find(key); found != kept_.end())
      return found->second;

    facts known = facts_of(x);
    if (x.what != kind::constant && x.op != &counter && known.whole &&
        known.whole->least == known.whole->most)
      return (*this)(known.whole->least);
    if (x.holds != type::boolean)
      x.holds = known.whole ? type::integer : type::real;
    x.varies = !known.counters.empty();
    x.has_parameters =
        x.op == &lookup && tables_[static_cast<int>(x.value)].is_var;
    x.weight = 1;
    for (std::size_t k = 0; k < x.arity; ++k) {
      x.has_parameters |= x.holds == type::real && x.op != &held_fixed &&
                          x.arguments[k]->has_parameters;
      x.weight = (std::min)(x.weight + x.arguments[k]->weight, 1 << 20);
    }
    const node made(std::move(x));
    facts_.emplace(made.get(), std::move(known));
    return kept_[key] = made;
  }

  /** x's arguments are kept nodes. */
  node simplest(node_data x) {
    if (x.what == kind::constant || !is(x, *x.op)) return keep(std::move(x));
    const auto end = x.arguments.begin() + static_cast<std::ptrdiff_t>(x.arity);
    node simpler = std::all_of(x.arguments.begin(), end,
                               [](arg y) { return is_constant(y); })
                       ? worked_out(x)
                       : node();
    if (!simpler) simpler = simpler_arithmetic(x);
    if (!simpler) simpler = simpler_logic(x);
    return simpler ? (*this)(simpler) : keep(std::move(x));
  }

  node worked_out(const node_data& x) const {
    std::array<double, most_arguments> of = {};
    for (std::size_t k = 0; k < x.arity; ++k) of[k] = x.arguments[k]->value;
    node value;
    with_host_function(x.op, [&](auto f) { value = f(of[0], of[1], of[2]); });
    if (x.op != &lookup) return value;
    const table& t = tables_[static_cast<int>(x.value)];
    index offset = 0;
    for (std::size_t k = x.arity; k-- > 0;)
      offset = offset * t.sizes[k] + static_cast<index>(of[k]) - 1;
    return t.is == table::data ? node(t.entries.get()[offset]) : node();
  }

  bool is_whole(arg x) const { return about(x).whole.has_value(); }

  /** A whole number as some node plus a constant. */
  static std::pair<node, double> offset_form(arg x) {
    if (is(x, add) && is_constant(x->arguments[1]) && x->holds == type::integer)
      return {x->arguments[0], x->arguments[1]->value};
    return {x, 0};
  }

  node simpler_arithmetic(const node_data& x) const {
    arg a = x.arguments[0], b = x.arguments[1];
    if (x.op == &to_real) return a;
    if (x.op == &floor && is_whole(a)) return a;
    if (x.op == &total && is_constant(a, 0)) return a;
    if (x.op == &elt_multiply || x.op == &times) {
      if (is_constant(a, 1)) return b;
      if (is_constant(b, 1)) return a;
      if ((is_constant(a, 0) || is_constant(b, 0)) &&
          (x.op == &times || (is_whole(a) && is_whole(b))))
        return 0;
    }
    if ((x.op == &divide || x.op == &pow) && is_constant(b, 1)) return a;
    if (x.op == &pow && is_constant(b, 2)) return square(a);
    if ((x.op == &add || x.op == &subtract) && is_constant(b, 0)) return a;
    if (x.op == &add && is_constant(a, 0)) return b;
    if (x.arity != 2 || !is_whole(a) || !is_whole(b)) return {};

    const bounds of_a = about(a).whole.value_or(bounds{}),
                 of_b = about(b).whole.value_or(bounds{});
    if (x.op == &fmin || x.op == &fmax) {
      if (of_a.most <= of_b.least) return x.op == &fmin ? a : b;
      if (of_b.most <= of_a.least) return x.op == &fmin ? b : a;
    }
    const auto [u, c] = offset_form(a);
    const auto [v, d] = offset_form(b);
    if (x.op == &add && is_constant(a)) return add(b, a);
    if (x.op == &add && is_constant(b) && c != 0) return add(u, c + b->value);
    if (x.op == &subtract && is_constant(b)) return add(a, -b->value);
    if (is_same(u, v) && (x.op == &subtract || is_comparison(x.op)))
      return (*x.op)(c, d);
    return {};
  }

  static bool is_comparison(const primitive* op) {
    return op == &logical_eq || op == &logical_neq || op == &logical_lt ||
           op == &logical_lte || op == &logical_gt || op == &logical_gte;
  }

  static bool negates(arg a, arg b) {
    return (is(a, logical_negation) && is_same(a->arguments[0], b)) ||
           (is(b, logical_negation) && is_same(b->arguments[0], a));
  }

  static node simpler_logic(const node_data& x) {
    arg a = x.arguments[0], b = x.arguments[1], c = x.arguments[2];
    const auto is_truth = [](arg y) { return y->holds == type::boolean; };
    if (x.op == &select) {
      if (is_constant(a)) return a->value != 0 ? b : c;
      if (is_same(b, c)) return b;
      if (is(a, logical_negation)) return select(a->arguments[0], c, b);
      if (is(b, select) && is_same(b->arguments[0], a))
        return select(a, b->arguments[1], c);
      if (is(c, select) && is_same(c->arguments[0], a))
        return select(a, b, c->arguments[2]);
    }
    if (x.op == &logical_neq && is_constant(b, 0) && is_truth(a)) return a;
    if (x.op == &logical_eq && is_constant(b, 0) && is_truth(a)) return ~a;
    if (x.op == &logical_negation && is(a, logical_negation))
      return a->arguments[0] != 0;
    if (x.op != &logical_and && x.op != &logical_or) return {};

    const bool settles =
        x.op == &logical_or;  // the truth that decides it alone
    if (is_constant(a))
      return (a->value != 0) == settles ? node(settles) : b != 0;
    if (is_constant(b)) return (*x.op)(b, a);
    if (is_same(a, b)) return a != 0;
    if (negates(a, b)) return settles;
    // The two sides of a branch, joined again.
    if (settles && is(a, logical_and) && is(b, logical_and) &&
        is_same(a->arguments[0], b->arguments[0]) &&
        negates(a->arguments[1], b->arguments[1]))
      return a->arguments[0] != 0;
    return {};
  }

  /** The text, the bits of the value, and the arguments. */
  using identity = std::tuple<const void*, std::uint64_t,
                              std::array<const node_data*, most_arguments>>;

  std::map<identity, node> kept_;
  std::unordered_map<const node_data*, facts> facts_;
  std::map<std::vector<const node_data*>, replacements> substitutions_;
  std::vector<int> extents_;
  indices counters_;
  std::deque<table> tables_;
};

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_EXPR_LOOPS_ALGEBRA_HPP_
