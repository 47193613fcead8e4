// Makes a plan. Every value that goes to a table by an index, and so every
// derivative of a lookup, is left in a buffer of terms; lists that the data fix
// then add the terms up. One kernel finds a sum together with its derivatives.
#ifndef STAN_MATH_GPU_AD_PLAN_PLANNER_HPP_
#define STAN_MATH_GPU_AD_PLAN_PLANNER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/plan/plan.hpp"
#include "stan/math/gpu/ad/plan/stages.hpp"
#include "stan/math/gpu/blas/gemm.hpp"
#include "stan/math/gpu/expr/graph/derivative.hpp"

namespace stan::math::gpu::detail::graph {

/** What is wanted of a plan: either outputs or a sum, and in both cases the
 * checks. */
struct wishes {
  std::vector<contribution>
      outputs;  ///< each with a counter for each dimension
  std::vector<node> summands;
  std::vector<node>
      failures;  ///< truths, which may hold at any point of their counters
  std::set<int> inputs_on_device;
};

class planner {
 public:
  /** `uploaded` has the data tables that are on the device, and gains more. */
  planner(stream& on, algebra& kept, std::map<int, view<void>>& uploaded)
      : on_(on), A_(kept), uploaded_(uploaded), stages_(kept) {}

  /** @throw refusal if the device cannot do it */
  plan make(const wishes& w) {
    on_device_ = w.inputs_on_device;
    std::vector<delivery> last;
    std::vector<contribution> summands;
    for (arg x : w.summands) append(summands, stages_.parts_of({{}, A_(1), x}));
    for (const contribution& c : summands)
      last.push_back({c, {plan::totals, 0}});
    for (arg x : w.failures) {
      for (const contribution& c :
           stages_.parts_of({A_.counters_of({x}), A_(1), x}))
        last.push_back({c, {plan::totals, 1}});
    }
    if (!w.outputs.empty()) made_.to_host = new_buffer(plan::total_count);
    made_.has_totals = w.outputs.empty() || !last.empty();

    for (const delivery& d : last) provide(d.what.value);
    for (const contribution& c : w.outputs) {
      const int t = stages_.stored(c.counters, c.value);
      provide(A_.table_at(t).parts[0].value);
      last.push_back({A_.table_at(t).parts[0], place_table(t), true});
      made_.outputs.push_back({t, values_[t], adjoints_[t]});
    }
    for (const contribution& c : summands) append(last, adjoints_of(c, 1));
    add_pass(made_.forward, last);

    if (!w.outputs.empty()) {
      if (made_.has_totals) add_sums(made_.forward, plan::totals);
      std::vector<delivery> first;
      for (const plan::port& output : made_.outputs)
        append(first, adjoints_of(output.table));
      add_pass(made_.backward, first);
    }
    go_back(w.outputs.empty() ? made_.forward : made_.backward);
    return std::move(made_);
  }

 private:
  using steps = std::vector<std::function<void(plan::run&)>>;

  /** A contribution to the table at an address. */
  struct delivery {
    contribution what;
    address to;
    bool is_stored = false;  ///< point by point, so that it needs no lists
  };

  /** Terms that follow each other, one for each point, or `count` for a
   * constant place. */
  struct pending {
    contribution what;
    index offset;
    index first;
    index count;
  };

  template <typename X>
  static void append(std::vector<X>& all, const std::vector<X>& more) {
    all.insert(all.end(), more.begin(), more.end());
  }

  int new_buffer(index size) {
    made_.sizes.push_back(size);
    return static_cast<int>(made_.sizes.size()) - 1;
  }

  address extend(int buffer, index by) {
    const index offset =
        std::exchange(made_.sizes[buffer], made_.sizes[buffer] + by);
    if (made_.sizes[buffer] > largest_extent ||
        static_cast<cl_ulong>(made_.sizes[buffer]) * sizeof(double) >
            on_.device().info.largest_allocation)
      throw refusal("it needs a larger buffer than the device has");
    return {buffer, offset};
  }

  address place_table(int number) {
    const table& t = A_.table_at(number);
    const bool is_hosts = t.is == table::input && on_device_.count(number) == 0;
    if (t.is_var)
      adjoints_[number] =
          extend(is_hosts ? made_.to_host : new_buffer(0), t.size());
    return values_[number] =
               extend(is_hosts ? plan::from_host : new_buffer(0), t.size());
  }

  /** Adds the steps that make the tables that x reads. */
  void provide(arg x) {
    for (arg y : in_order({x}, [](arg) { return true; })) {
      if (y->op == &lookup) provide_table(number_of(y));
    }
  }

  void provide_table(int number) {
    if (values_.count(number) != 0) return;
    const table& t = A_.table_at(number);
    constexpr int most_stages = 48;  // each has a kernel or two to compile
    if (t.is != table::data && t.is != table::input &&
        ++stage_count_ > most_stages)
      throw refusal("too many of its sums wait for each other");
    if (t.is == table::product) {
      provide_table(t.left);
      provide_table(t.right);
    }
    std::vector<contribution>& parts = parts_[number];
    for (const contribution& c : t.parts)
      append(parts, t.is == table::stored ? t.parts : stages_.parts_of(c));
    for (const contribution& c : parts) {
      provide(c.value);
      if (t.is_var)
        provide(c.place);  // the reverse pass reads an adjoint there
    }
    const address to = place_table(number);
    if (t.is == table::data) {
      made_.data[to.buffer] = upload_once(number);
    } else if (t.is == table::input) {
      made_.inputs.push_back({number, to, adjoints_[number]});
    } else if (t.is == table::product) {
      add_product(made_.forward, number, false);
    } else {
      std::vector<delivery> all;
      all.reserve(parts.size());
      for (const contribution& c : parts)
        all.push_back({c, to, t.is == table::stored});
      add_pass(made_.forward, all);
      if (t.is == table::summed) add_sums(made_.forward, to.buffer);
    }
    if (t.is_var && t.is != table::input) derived_.push_back(number);
  }

  view<void> upload_once(int number) {
    view<void>& copy = uploaded_[number];
    if (copy.memory) return copy;
    const table& t = A_.table_at(number);
    const double* entries = t.entries.get();
    if (t.holds_integers)
      return copy = send_indices(on_,
                                 std::vector<int>(entries, entries + t.size()))
                        .as<void>();
    const view<double> column = allocate<double>(on_, t.size(), 1);
    upload(on_, column, entries, t.size());
    return copy = column.as<void>();
  }

  /** What a contribution passes back to the tables that it reads, given its own
   * adjoint. */
  std::vector<delivery> adjoints_of(const contribution& c, arg seed) {
    const std::vector<node> order =
        in_order({c.value}, [](arg x) { return x->has_parameters; });
    std::vector<node> leaves;
    std::copy_if(order.begin(), order.end(), std::back_inserter(leaves),
                 [](arg x) { return x->op == &lookup; });
    std::vector<node> slopes;
    try {
      slopes = adjoints_along(order, c.value, leaves, seed);
    } catch (const std::invalid_argument& e) {
      throw refusal(e.what());
    }
    std::vector<delivery> all;
    algebra::replacements kept;
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      if (!slopes[k]) continue;
      const int t = number_of(leaves[k]);
      const nodes& at = leaves[k]->arguments;
      const node place = A_.place(
          A_.table_at(t).sizes,
          {at.begin(),
           at.begin() + static_cast<std::ptrdiff_t>(leaves[k]->arity)});
      all.push_back(
          {{c.counters, place, A_(slopes[k], kept)}, adjoints_.at(t)});
    }
    return all;
  }

  std::vector<delivery> adjoints_of(int number) {
    const table& t = A_.table_at(number);
    std::vector<delivery> all;
    if (!t.is_var) return all;
    const int seeds = A_.add_table({table::input, {narrow(t.size())}});
    values_[seeds] = adjoints_.at(number);
    for (const contribution& c :
         t.is == table::stored ? t.parts : parts_[number])
      append(all,
             adjoints_of(c, A_.entry(seeds, {t.is == table::stored
                                                 ? A_.place(t.sizes, c.counters)
                                                 : c.place})));
    return all;
  }

  /** Each table's adjoint is whole once all later tables have passed theirs
   * back. */
  void go_back(steps& list) {
    std::set<int> of_products;
    for (auto t = derived_.rbegin(); t != derived_.rend(); ++t) {
      if (of_products.count(*t) == 0) add_sums(list, adjoints_.at(*t).buffer);
      if (A_.table_at(*t).is == table::product) {
        add_product(list, *t, true);
        of_products.insert(A_.table_at(*t).right);
      } else {
        add_pass(list, adjoints_of(*t));
      }
    }
    for (const plan::port& input : made_.inputs) {
      if (A_.table_at(input.table).is_var &&
          input.adjoint.buffer != made_.to_host)
        add_sums(list, input.adjoint.buffer);
    }
    add_sums(list, made_.to_host);
  }

  /** C = X B; or `backwards`, B's adjoint is X^T times C's. */
  void add_product(steps& list, int number, bool backwards) {
    const table &C = A_.table_at(number), &B = A_.table_at(C.right),
                &left = A_.table_at(C.left);
    view<double> X = uploaded_.at(C.left).as<double>().reshaped(left.sizes[0],
                                                                left.sizes[1]);
    X = (C.transposes_left ? X.transpose() : X).left(B.sizes[0]);
    list.emplace_back(
        [X = backwards ? X.transpose() : X, cols = B.size() / B.sizes[0],
         from = (backwards ? adjoints_.at(number) : values_.at(C.right)).buffer,
         to = (backwards ? adjoints_.at(C.right) : values_.at(number)).buffer](
            plan::run& r) {
          gemm<double>(r.on(), 1, X, r[from].reshaped(X.cols, cols), 0,
                       r[to].reshaped(X.rows, cols), workspace::ample);
        });
  }

  void add_pass(steps& list, const std::vector<delivery>& all) {
    std::vector<std::vector<delivery>> by_shape;
    for (const delivery& d : all) {
      if (!d.is_stored && is_constant(d.what.value, 0)) continue;
      const indices& axes = d.what.counters;
      const auto alike = std::find_if(
          by_shape.begin(), by_shape.end(), [&](const auto& others) {
            const indices& theirs = others[0].what.counters;
            return std::equal(axes.begin(), axes.end(), theirs.begin(),
                              theirs.end(), is_same);
          });
      (alike == by_shape.end() ? by_shape.emplace_back() : *alike).push_back(d);
    }
    if (by_shape.empty()) return;
    std::vector<section> sections;
    sections.reserve(by_shape.size());
    for (const std::vector<delivery>& alike : by_shape)
      sections.push_back(section_of(alike));
    const auto p = pass_writer(
                       A_, [&](int t) { return values_.at(t); }, made_.steps)
                       .write(on_.device(), sections);
    made_.steps += p->steps;
    list.emplace_back([p](plan::run& r) { r.launch(*p); });
  }

  section section_of(const std::vector<delivery>& alike) {
    section s = section_for(on_.device(), A_, alike[0].what.counters);
    std::vector<delivery> merged;
    std::map<std::tuple<int, index, const node_data*>, std::size_t> known;
    for (const delivery& d : alike) {
      const auto [first, is_new] = known.try_emplace(
          {d.to.buffer, d.to.offset, d.what.place.get()}, merged.size());
      if (is_new) {
        merged.push_back(d);
      } else {
        node& sum = merged[first->second].what.value;
        sum = A_(sum->holds == type::boolean && d.to.offset == 1 &&
                         d.to.buffer == plan::totals
                     ? sum | d.what.value
                     : sum + d.what.value);
      }
    }
    s.first_sum = made_.sizes[buffer_of_terms];
    for (const delivery& d : merged) {
      if (d.is_stored) s.stores.emplace_back(d.what.value, d.to);
      if (d.is_stored || !is_constant(d.what.place)) continue;
      s.sums.push_back(d.what.value);
      pending_[d.to.buffer].push_back({d.what, d.to.offset,
                                       extend(buffer_of_terms, s.groups).offset,
                                       s.groups});
    }
    const index points = A_.points(s.axes);
    std::map<const node_data*, index> columns;
    for (const delivery& d : merged) {
      if (d.is_stored || is_constant(d.what.place)) continue;
      if (!A_.about(d.what.place).is_fixed)
        throw refusal("an index depends on the parameters");
      const auto [column, is_new] =
          columns.try_emplace(d.what.value.get(), made_.sizes[buffer_of_terms]);
      if (is_new)
        s.stores.emplace_back(d.what.value, extend(buffer_of_terms, points));
      pending_[d.to.buffer].push_back(
          {d.what, d.to.offset, column->second, points});
    }
    return s;
  }

  /** Fills a buffer with the sums of the terms that have been left for it. */
  void add_sums(steps& list, int buffer) {
    const auto each_term = [&](const auto& f) {
      for (const pending& p : pending_[buffer]) {
        auto row = static_cast<int>(p.first);
        const auto take = [&](double place) {
          f({row++,
             static_cast<int>(p.offset + static_cast<index>(place) - 1)});
        };
        if (is_constant(p.what.place)) {
          for (index k = 0; k < p.count; ++k) take(p.what.place->value);
          continue;
        }
        for_each_run(A_, p.what.place, p.what.counters,
                     [&](const double* places, index count) {
                       std::for_each(places, places + count, take);
                       return true;
                     });
      }
    };
    list.emplace_back(
        [buffer, lists = std::make_shared<const row_lists>(
                     on_, made_.sizes[buffer], each_term)](plan::run& r) {
          lists->sum(r.on(), r[buffer], r[buffer_of_terms]);
        });
    pending_.erase(buffer);
  }

  stream& on_;
  algebra& A_;
  std::map<int, view<void>>& uploaded_;
  staging stages_;
  std::set<int> on_device_;
  plan made_;
  int stage_count_ = 0;
  std::map<int, address> values_, adjoints_;  ///< of the tables
  std::map<int, std::vector<contribution>> parts_;
  std::vector<int> derived_;  ///< the variables among the tables that the plan
                              ///< makes, in its order
  std::map<int, std::vector<pending>>
      pending_;  ///< by the buffer that they go to
};

}  // namespace stan::math::gpu::detail::graph

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_PLAN_PLANNER_HPP_
