// Traces the likelihoods of a model's Laplace approximations, and keeps their
// plans.
#ifndef STAN_MATH_GPU_CMDSTAN_COMPILED_LIKELIHOOD_TRACER_HPP_
#define STAN_MATH_GPU_CMDSTAN_COMPILED_LIKELIHOOD_TRACER_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/compiled/host_variables.hpp"
#include "stan/math/gpu/cmdstan/resident/laplace.hpp"
#include "stan/math/gpu/cmdstan/trace/interpreter.hpp"
#include "stan/math/gpu/cmdstan/trace/latent.hpp"
#include "stan/math/gpu/matrix/context/current_stream.hpp"

namespace stan::math::gpu::detail::resident {

struct likelihood_plans {
  std::vector<capture> captures;
  int f, u, v;  ///< the tables that latent_terms names
  std::shared_ptr<const graph::plan> expansion = {};
  std::shared_ptr<const graph::plan> weighted =
      {};  ///< none without parameters
};

/** All of a model's threads share one. */
class likelihood_tracer {
 public:
  explicit likelihood_tracer(const char* source) : source_(source) {}

  /** For n latent values. Null, with a note in the run's report, if the device
   * cannot run it. */
  const likelihood_plans* plans_for(const latent_model& m, int n) {
    const std::lock_guard<std::mutex> lock(mutex_);
    std::vector<std::int64_t> signature = {n};
    for (const reference& r : m.given)
      host_variable(r, true).describe(signature);
    auto& variants = known_[{&m.at, m.likelihood}];
    if (variants.size() >= most_variants && variants.count(signature) == 0)
      return nullptr;
    const auto [found, is_new] = variants.try_emplace(std::move(signature));
    try {
      if (is_new) found->second = make(m, n);
    } catch (const graph::refusal& why) {
      run_report::get().note_host_work(
          text(m.at.line, ": ", m.at.what, ", since ", why.what()), cube(n));
    }
    return found->second ? &*found->second : nullptr;
  }

 private:
  likelihood_plans make(const latent_model& m, int n) {
    const auto new_vector = [&] {
      return A_.add_table({graph::table::input, {n}});
    };
    likelihood_plans made{{}, new_vector(), new_vector(), new_vector()};
    graph::wishes wanted;
    wanted.inputs_on_device = {made.f, made.u, made.v};
    std::vector<trace::value> given = {
        A_.array({rewriter::shape::column}, {A_.of_size(n)},
                 [this, f = made.f](const graph::indices& at) {
                   return A_.entry(f, at);
                 })};
    given[0].is_var = true;
    bool has_parameters = false;
    for (const reference& r : m.given) {
      const host_variable x(r, true);
      capture copy{given.size() - 1, x.seen.sizes, {}, x.held == x.on_device};
      given.push_back(tables_.value_of(x, copy.tables));
      has_parameters |= r.type->is_var;
      if (copy.is_on_device)
        wanted.inputs_on_device.insert(copy.tables.begin(), copy.tables.end());
      if (!copy.tables.empty()) made.captures.push_back(std::move(copy));
    }

    trace::context c(A_);
    trace::frame none;
    if (!model_) model_ = rewriter::read_model(source_);
    trace::latent_terms terms(
        A_, made.f,
        m.is_users ? trace::interpreter(*model_, c, none)
                         .result_of(m.likelihood, given)()
                   : trace::built_in_likelihood(c, m.likelihood, given));
    const auto planned = [&] {
      return std::make_shared<const graph::plan>(
          graph::planner(current_stream(), A_, uploaded_).make(wanted));
    };
    wanted.outputs = {terms.expansion(c.failures)};
    made.expansion = planned();
    if (!has_parameters) return made;
    wanted.outputs.clear();
    wanted.summands = terms.weighted(made.u, made.v);
    made.weighted = planned();
    return made;
  }

  const char* source_;
  std::mutex mutex_;  ///< for the rest
  std::optional<rewriter::model> model_;
  trace::array_algebra A_;
  variable_tables tables_{A_};
  std::map<int, view<void>> uploaded_;
  std::map<std::pair<const site*, std::string>,
           std::map<std::vector<std::int64_t>, std::optional<likelihood_plans>>>
      known_;
};

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_COMPILED_LIKELIHOOD_TRACER_HPP_
