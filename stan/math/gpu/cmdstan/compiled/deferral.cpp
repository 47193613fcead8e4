// Takes one call of a function along the tracer's edges.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/compiled/plan_run.hpp"
#include "stan/math/gpu/cmdstan/compiled/tracer.hpp"

namespace stan::math::gpu::detail::resident {

std::shared_ptr<tracer> make_tracer(const char* source) {
  return std::make_shared<tracer>(source);
}

class deferral::work {
 public:
  work(tracer& traces, std::shared_ptr<state> root)
      : traces_(traces), root_(std::move(root)), at_(root_.get()) {}

  ~work() {
    if (std::uncaught_exceptions() > exceptions_ && !at_->left.failures.empty())
      evaluation_.skipped_checks = true;
  }

  bool has_run = false;

  bool follow(const step& s, references all) {
    return watched([&] {
      edge& e = traces_.next(*at_, s, all);
      for (const capture& c : e.captures) {
        if (!add_input(inputs_, all.begin()[c.reference], c))
          evaluation_.repeat_on_host();
      }
      const std::shared_ptr<plan_run> run = started(e);
      if (run && !run->passes_checks()) evaluation_.repeat_on_host();
      for (const delivery& d : e.deliveries)
        set(all.begin()[d.reference], d, run.get());
      return e.defers;
    });
  }

  scalar total() {
    return watched([&] {
      const std::shared_ptr<plan_run> run = started(traces_.settlement(*at_));
      const std::optional<scalar> sum = run ? run->sum() : scalar(0);
      if (!sum) evaluation_.repeat_on_host();
      return sum.value_or(0.0);
    });
  }

 private:
  /** A fault of the device stops the run: it is no rejection, for the host to
   * repeat. */
  template <typename F>
  std::invoke_result_t<F> watched(F f) {
    try {
      return f();
    } catch (const std::exception&) {
      evaluation_.device_failed = true;
      throw;
    }
  }

  /** Moves along the edge, and runs its plan if it has one. */
  std::shared_ptr<plan_run> started(edge& e) {
    at_ = &e.to;
    balance::get().time_saved += e.time_saved - time_of::declining_a_call;
    if (!e.plan) return nullptr;
    has_run = true;
    charge_step();
    return std::make_shared<plan_run>(e.plan, inputs_);
  }

  static void set(const reference& r, const delivery& d, plan_run* run) {
    const auto write = [&](const contents& from) {
      r.write(const_cast<void*>(r.object), from, {d.sizes.data()});
    };
    if (d.fill) {
      double value = *d.fill;
      vari* node = r.type->is_var ? var(value).vi_ : nullptr;
      write({&value, r.type->is_var ? &node : nullptr, 0});
    } else if (d.matrices > 0) {
      std::vector<term> matrices;
      for (index k = 0; k < d.matrices; ++k)
        matrices.emplace_back(run->output(d.sizes.end()[-2], d.sizes.back()));
      write({nullptr, nullptr, 1, matrices.data()});
    } else if (const term all = run->output(entries_in(d.sizes), 1);
               r.type->is_var) {
      write({nullptr, resident::gather(to_host<var>(all)).nodes});
    } else {
      write({to_host<double>(all).data()});
    }
  }

  model_state::evaluation& evaluation_ = model_state::evaluation::innermost();
  int exceptions_ = std::uncaught_exceptions();
  tracer& traces_;
  std::shared_ptr<state>
      root_;  ///< which keeps the tree, even if the tracer drops it
  state* at_;
  plan_inputs inputs_;
};

void deferral::start(bool has_vars, bool propto, bool jacobian) {
  tracer* traces = model_state::evaluation::traces();
  if (traces != nullptr && !traces->is_overgrown())
    work_ = new work(*traces, traces->root(has_vars, propto, jacobian));
}

void deferral::end() {
  idle_ = work_->has_run || std::uncaught_exceptions() > 0 ? 0 : idle_ + 1;
  delete work_;
}

bool deferral::follow(const step& s, references all) {
  return work_->follow(s, all);
}

scalar deferral::total() { return work_->total(); }

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
