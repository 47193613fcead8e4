// Chooses which of a model's statements are deferred, and plans their work.
#ifndef STAN_MATH_GPU_CMDSTAN_COMPILED_TRACER_HPP_
#define STAN_MATH_GPU_CMDSTAN_COMPILED_TRACER_HPP_

#include "stan/math/gpu/cmdstan/compiled/likelihood_tracer.hpp"
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/plan/planner.hpp"
#include "stan/math/gpu/cmdstan/compiled/trace_tree.hpp"
#include "stan/math/gpu/matrix/context/current_stream.hpp"

namespace stan::math::gpu::detail::resident {

/** All of a model's threads share one. */
class tracer {
 public:
  likelihood_tracer likelihoods;

  explicit tracer(const char* source) : likelihoods(source), source_(source) {
    A_.longest_unrolled =
        std::clamp(static_cast<int>(long_from()) - 1, 3, A_.longest_unrolled);
  }

  std::shared_ptr<state> root(bool has_vars, bool propto, bool jacobian) {
    const std::lock_guard<std::mutex> lock(mutex_);
    std::shared_ptr<state>& first = roots_[{has_vars, propto, jacobian}];
    if (!first)
      first = std::make_shared<state>(state{{{has_vars, propto, jacobian}}});
    return first;
  }

  /** @throw start_again if an earlier statement is better left to the host
   * after all */
  edge& next(state& from, const step& s, references all) {
    const std::lock_guard<std::mutex> lock(mutex_);
    const pending& left = from.left;
    const bool is_offered =
        s.is != step::on_host && !std::isinf(longest_on_host(s, left));
    const auto [known, is_new] = from.exits.try_emplace({s.offset, is_offered});
    junction& ways = known->second;
    for (std::size_t k = 0; is_new && is_offered && k < all.size(); ++k) {
      const reference& r = all.begin()[k];
      if (r.use != role::data && r.use != role::declared &&
          left.scope.variables.count(r.name) == 0)
        ways.unknown.push_back(k);
    }
    std::vector<std::int64_t> signature;
    for (const std::size_t k : ways.unknown) {
      const reference& r = all.begin()[k];
      host_variable(r, left.scope.has_vars).describe(signature);
    }
    for (const auto& e : ways.edges) {
      if (e->signature == signature) return *e;
    }
    if (ways.edges.size() >= most_variants)
      leave_to_host({{s.offset, {s, {graph::infinity}, 0}}}, left);
    std::optional<edge> made =
        is_offered ? deferred(left, s, all) : std::nullopt;
    if (!made) made = on_host(left, all);
    made->signature = std::move(signature);
    return added(ways, std::move(*made));
  }

  /** The edge that adds up the summands, and makes the checks. */
  edge& settlement(state& from) {
    const std::lock_guard<std::mutex> lock(mutex_);
    junction& ways = from.exits[{0, false}];
    if (!ways.edges.empty()) return *ways.edges[0];
    edge e{{from.left}};
    pending& left = e.to.left;
    origins all = std::exchange(left.of_summands, {});
    all.insert(left.of_failures.begin(), left.of_failures.end());
    if (!all.empty())
      make_plan(e, {{}, std::exchange(left.summands, {})}, all, 0);
    return added(ways, std::move(e));
  }

  /** Whether the parameters have led evaluations along too many ways. */
  bool is_overgrown() const { return edge_count_.load() > 20000; }

 private:
  edge& added(junction& ways, edge e) {
    ++edge_count_;
    return *ways.edges.emplace_back(std::make_unique<edge>(std::move(e)));
  }

  /** Up to this many turns or entries, a statement has been found better on the
   * host. */
  double& longest_on_host(const step& s, const pending& p) {
    return declined_.try_emplace({s.offset, p.scope.has_vars}, -1)
        .first->second;
  }

  [[noreturn]] void leave_to_host(const origins& all, const pending& p) {
    for (const auto& [offset, o] : all)
      longest_on_host(o.of, p) =
          (std::max)(longest_on_host(o.of, p), o.work.widest);
    roots_.clear();
    edge_count_ = 0;
    throw start_again{};
  }

  static void explain(const step& s, const trace::workload& work,
                      const std::string& why) {
    if (s.at != nullptr && work.widest >= long_from())
      run_report::get().note_host_work(text(s.at->what, ", since ", why),
                                       work.widest);
  }

  const rewriter::statement& statement_at(std::size_t offset) {
    if (statements_.empty()) {
      model_ = rewriter::read_model(source_);
      const auto list = [&](const rewriter::statement& s) {
        statements_[s.offset] = &s;
      };
      for (const rewriter::function& f : model_.entry_points)
        f.body.visit(list);
      for (const auto& f : model_.functions) f.second.body.visit(list);
    }
    return *statements_.at(offset);
  }

  /** Gives the edge's scope a copy of each variable that it lacks. */
  void copy_variables(edge& e, references all, origin& own) {
    pending& p = e.to.left;
    for (const reference& r : all) {
      if (r.use == role::declared) p.forget(r.name);
      if (r.use == role::declared || p.scope.variables.count(r.name) != 0)
        continue;
      const host_variable x(r, p.scope.has_vars);
      capture copy{static_cast<std::size_t>(&r - all.begin()),
                   x.seen.sizes,
                   {},
                   x.held == x.on_device};
      p.scope.variables[r.name] = {tables_.value_of(x, copy.tables), 0, A_(1)};
      if (copy.tables.empty()) continue;
      const index entries = entries_in(x.seen.sizes);
      own.transfers +=
          copy.is_on_device
              ? time_of::a_pass_on_a_gpu * static_cast<double>(entries)
              : time_to_move(entries, r.type->is_var);
      if (copy.is_on_device) {
        p.on_device.insert(r.name);
        p.tables_on_device.insert(copy.tables.begin(), copy.tables.end());
      }
      e.captures.push_back(std::move(copy));
    }
  }

  /** Nothing, if the statement stays on the host. */
  std::optional<edge> deferred(const pending& before, const step& s,
                               references all) {
    edge e{{before}};
    pending& p = e.to.left;
    const auto any = [&](auto test) {
      return std::any_of(all.begin(), all.end(), test);
    };
    origin own{s, {}, 0};
    trace::context c(A_);
    try {
      copy_variables(e, all, own);
      // Matrices on the device have functions of their own, but no loops and no
      // long vectors.
      if (s.is != step::loop &&
          !rewriter::flattens_any(statement_at(s.offset)) &&
          any([&](const reference& r) {
            return p.on_device.count(r.name) != 0;
          }))
        return std::nullopt;
      trace::frame scope = p.scope;
      c.prepares_draws = s.leaves_draws;
      for (const reference& r : all) {
        if (s.leaves_draws && r.use == role::declared) c.draw_arguments[r.name];
      }
      const std::size_t earlier_nodes = A_.size();
      trace::interpreter(model_, c, scope).run(statement_at(s.offset));
      const auto nodes = static_cast<double>(A_.size() - earlier_nodes);
      if (!threshold::get().is_users && nodes > 2000 &&
          nodes > c.work.operations / 4)
        throw graph::refusal("too little of its work can run side by side");
      for (const auto& [name, x] : c.draw_arguments) {
        if (!x) return std::nullopt;
        scope.variables[name] = {*x, 0, A_(1)};
      }
      for (const reference& r : all)
        p.scope.variables[r.name] = scope.variables.at(r.name);
    } catch (const graph::refusal& why) {
      if (s.is == step::loop || !any([](const reference& r) {
            return r.type->element == form::matrix;
          }))
        explain(s, c.work, why.what());
      return std::nullopt;
    }

    origins sources;
    for (const reference& r : all) {
      if (const auto known = p.deferred.find(r.name); known != p.deferred.end())
        sources.insert(known->second.begin(), known->second.end());
    }
    const bool gains =
        c.work.widest >= (std::max)(long_from(), 2.0) && !c.has_faster_kernel;
    if ((sources.empty() && !gains) || c.work.widest <= longest_on_host(s, p))
      return std::nullopt;
    own.work = c.work;
    sources[s.offset] = own;
    for (const reference& r : all) {
      if (r.use != role::assigned && r.use != role::declared) continue;
      p.deferred[r.name] = sources;
      p.on_device.erase(r.name);
    }
    p.summands.insert(p.summands.end(), c.summands.begin(), c.summands.end());
    p.failures.insert(p.failures.end(), c.failures.begin(), c.failures.end());
    if (!c.summands.empty())
      p.of_summands.insert(sources.begin(), sources.end());
    if (!c.failures.empty())
      p.of_failures.insert(sources.begin(), sources.end());
    e.defers = true;
    return e;
  }

  /** The edge that gives the host the deferred variables among `all`. */
  edge on_host(const pending& before, references all) {
    edge e{{before}};
    pending& p = e.to.left;
    graph::wishes wanted;
    origins sources;
    double transfers = 0;
    for (const reference& r : all) {
      const auto known = before.deferred.find(r.name);
      if (known != before.deferred.end() && r.use != role::declared) {
        const delivery d = deliver(r, before, wanted.outputs);
        e.deliveries.push_back(d);
        e.deliveries.back().reference = &r - all.begin();
        if (!d.fill) sources.insert(known->second.begin(), known->second.end());
        const index entries = d.fill ? 0 : entries_in(d.sizes);
        transfers += d.matrices > 0 ? time_of::a_pass_on_a_gpu *
                                          static_cast<double>(entries)
                                    : time_to_move(entries, r.type->is_var);
      }
      if (known != before.deferred.end() || r.use == role::assigned ||
          r.use == role::declared)
        p.forget(r.name);
    }
    if (!wanted.outputs.empty())
      make_plan(e, std::move(wanted), sources, transfers);
    return e;
  }

  /** Adds the outputs that a variable is made of. */
  delivery deliver(const reference& r, const pending& p,
                   std::vector<graph::contribution>& outputs) {
    const origins& sources = p.deferred.at(r.name);
    try {
      const trace::value x =
          trace::current_value(A_, r.name, p.scope.variables.at(r.name), A_(1));
      delivery d{0, trace::sizes_of(x.sizes)};
      if (!std::all_of(x.sizes.begin(), x.sizes.end(),
                       [](const trace::dimension& n) {
                         return graph::is_constant(n.size);
                       }))
        throw graph::refusal("a size depends on the parameters");
      graph::indices at;
      for (const int n : d.sizes) at.push_back(A_.new_counter(n));
      const graph::node entry = entries_in(d.sizes) == 0 ? A_(0) : x(at);
      if (graph::is_constant(entry)) return {0, d.sizes, entry->value};

      const int inner = x.type.dimensions;
      const index count =
          entries_in({d.sizes.begin(), d.sizes.begin() + inner});
      if (!x.type.has_matrices() || count > 64 ||
          !is_large(d.sizes[inner], d.sizes[inner + 1])) {
        outputs.push_back({at, {}, entry});
        return d;
      }
      // The functions of whole matrices know more of their results, such as
      // symmetry.
      if (std::none_of(sources.begin(), sources.end(), [](const auto& o) {
            return o.second.of.is == step::loop;
          }))
        leave_to_host(sources, p);
      for (; d.matrices < count; ++d.matrices) {
        for (index k = 0, rest = d.matrices; k < inner; rest /= d.sizes[k++])
          at[k] = A_(static_cast<double>(rest % d.sizes[k] + 1));
        outputs.push_back({{at.begin() + inner, at.end()}, {}, x(at)});
      }
      return d;
    } catch (const graph::refusal& why) {
      give_up(sources, p, why.what());
    }
  }

  /** Leaves the latest loop, or else the latest statement, to the host. */
  [[noreturn]] void give_up(const origins& sources, const pending& p,
                            const std::string& why) {
    const auto is_loop = [](const auto& o) {
      return o.second.of.is == step::loop;
    };
    const auto loop = std::find_if(sources.rbegin(), sources.rend(), is_loop);
    const auto& latest = loop != sources.rend() ? *loop : *sources.rbegin();
    explain(latest.second.of, latest.second.work, why);
    leave_to_host({latest}, p);
  }

  /** Gives the edge a plan, which also makes all checks so far. */
  void make_plan(edge& e, graph::wishes wanted, origins sources,
                 double transfers) {
    pending& p = e.to.left;
    estimate cost;
    cost.transfers = transfers;
    cost.is_on_rows =
        std::none_of(e.deliveries.begin(), e.deliveries.end(),
                     [](const delivery& d) { return d.matrices > 0; });
    cost.steps = wanted.outputs.empty() ? 4 : 8;
    for (const auto& [offset, o] : sources) {
      cost.entries =
          (std::max)(cost.entries, static_cast<index>(o.work.widest));
      cost.autodiff += time_of::a_traced_operation * o.work.operations;
      cost.transfers += o.transfers;
    }
    const double saved_before = balance::get().time_saved;
    if (!goes_to_device(cost)) leave_to_host(sources, p);
    e.time_saved =
        std::exchange(balance::get().time_saved, saved_before) - saved_before;

    const origins needed = sources;
    sources.merge(std::exchange(p.of_failures, {}));
    wanted.failures = std::exchange(p.failures, {});
    wanted.inputs_on_device = p.tables_on_device;
    try {
      e.plan = std::make_shared<const graph::plan>(
          graph::planner(current_stream(), A_, uploaded_).make(wanted));
    } catch (const graph::refusal& why) {
      give_up(sources, p, why.what());
    }
    const auto launches =
        static_cast<double>(e.plan->forward.size() + e.plan->backward.size());
    e.time_saved -=
        cost.transfers + launches * time_of::a_queued_launch +
        static_cast<double>(e.plan->steps) * time_of::a_kernels_step;
    if (e.time_saved <= 0 && !threshold::get().is_users)
      leave_to_host(needed, p);
    std::multimap<double, site*, std::greater<>> by_cost;
    for (const auto& [offset, o] : sources)
      by_cost.emplace(o.work.operations, o.of.at);
    for (const auto& [operations, at] : by_cost) {
      if (at != nullptr) mark(*at, fate::on_device);
    }
  }

  const char* source_;
  std::atomic<int> edge_count_{0};

  std::mutex mutex_;  ///< for the rest
  rewriter::model model_;
  std::map<std::size_t, const rewriter::statement*> statements_;
  trace::array_algebra A_;
  variable_tables tables_{A_};
  std::map<int, view<void>> uploaded_;
  std::map<std::pair<std::size_t, bool>, double> declined_;
  std::map<std::array<bool, 3>, std::shared_ptr<state>> roots_;
};

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_COMPILED_TRACER_HPP_
