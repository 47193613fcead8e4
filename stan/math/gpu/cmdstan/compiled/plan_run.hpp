// Runs a plan on one evaluation's inputs, and joins its derivatives to Stan's.
#ifndef STAN_MATH_GPU_CMDSTAN_COMPILED_PLAN_RUN_HPP_
#define STAN_MATH_GPU_CMDSTAN_COMPILED_PLAN_RUN_HPP_

#include "stan/math/gpu/cmdstan/compiled/host_variables.hpp"
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/plan/plan.hpp"
#include "stan/math/gpu/cmdstan/compiled/bridge.hpp"
#include "stan/math/gpu/runtime/queued_upload.hpp"

namespace stan::math::gpu::detail::resident {

/** The copy of a host variable, or one matrix on the device. */
struct plan_input {
  index size = 0;
  double* values = nullptr;  ///< in Stan's arena, as the nodes are
  vari** nodes = nullptr;
  std::optional<variable> on_device = {};
};

using plan_inputs = std::map<int, plan_input>;  // by table

template <typename T>
T* in_arena(index count) {
  return ChainableStack::instance_->memalloc_.alloc_array<T>(count);
}

/** False if an array's elements differ in size. */
inline bool add_input(plan_inputs& inputs, const reference& r,
                      const capture& c) {
  const index size = entries_in(c.sizes);
  std::vector<term> matrices(c.is_on_device ? c.tables.size() : 0, term(0.0));
  const contents to =
      c.is_on_device
          ? contents{nullptr, nullptr, 1, matrices.data()}
          : contents{in_arena<double>(size),
                     r.type->is_var ? in_arena<vari*>(size) : nullptr};
  if (!r.type->read(r.object, to, {c.sizes.data()})) return false;
  for (std::size_t k = 0; k < c.tables.size(); ++k)
    inputs[c.tables[k]] =
        c.is_on_device ? plan_input{0, nullptr, nullptr, matrices[k].evaluate()}
                       : plan_input{size, to.values, to.nodes};
  return true;
}

class plan_run : public std::enable_shared_from_this<plan_run> {
 public:
  /** It runs the forward part. */
  plan_run(std::shared_ptr<const graph::plan> p, const plan_inputs& given)
      : plan_(std::move(p)), run_(current_stream(), *plan_) {
    for (const graph::plan::port& port : plan_->inputs) {
      const plan_input& x = inputs_.emplace_back(given.at(port.table));
      if (x.on_device)
        assign(run_.on(), matrix_at(port.value, *x.on_device),
               full(run_.on(), view_of(x.on_device->value)));
    }
    if (const index count = plan_->sizes[graph::plan::from_host]; count > 0) {
      sending_.emplace(run_.on(), run_[graph::plan::from_host].buffer(), count,
                       [&](double* all) {
                         for (std::size_t k = 0; k < inputs_.size(); ++k)
                           std::copy_n(inputs_[k].values, inputs_[k].size,
                                       all + plan_->inputs[k].value.offset);
                       });
    }
    run_.forward();
  }

  /** The sum of a plan that has no outputs; nothing if Stan is to judge it. */
  std::optional<scalar> sum() {
    receive(graph::plan::totals);
    const double value = received_[0];
    // A density of 0 is an answer, whatever its slopes.
    const bool is_sound =
        value == -graph::infinity ||
        std::all_of(received_, received_ + plan_->sizes[graph::plan::totals],
                    [](double x) { return is_finite(x); });
    if (!is_sound || received_[1] != 0) return std::nullopt;
    if (!has_variables()) return scalar(value);
    const var result(value);
    ad::tape::current()->record([self = shared_from_this(), node = result.vi_] {
      if (node->adj_ != 0) self->pass_back(node->adj_);
    });
    return scalar(result);
  }

  bool passes_checks() {
    if (plan_->has_totals) receive(graph::plan::totals);
    sending_.reset();
    return !plan_->has_totals || received_[1] == 0;
  }

  /** The next output. */
  variable output(index rows, index cols) {
    const graph::plan::port& port = plan_->outputs.at(adjoints_.size());
    if (adjoints_.empty() && has_variables())
      ad::tape::current()->record(
          [self = shared_from_this()] { self->go_back(); });
    const bool is_var = port.adjoint.buffer != graph::buffer_of_terms;
    adjoints_.push_back(
        is_var ? std::make_shared<ad::adjoint<double>>(rows, cols) : nullptr);
    return {entries(run_[port.value.buffer].reshaped(rows, cols)),
            adjoints_.back()};
  }

 private:
  void receive(int buffer) {
    received_ = in_arena<double>(plan_->sizes[buffer]);
    download(run_.on(), received_, plan_->sizes[buffer], run_[buffer]);
    sending_.reset();
  }

  bool has_variables() const {
    return std::any_of(inputs_.begin(), inputs_.end(), [](const plan_input& x) {
      return x.nodes != nullptr || (x.on_device && x.on_device->is_var());
    });
  }

  view<double> matrix_at(graph::address a, const variable& like) {
    return run_[a.buffer].reshaped(like.rows(), like.cols());
  }

  void go_back() {
    if (std::all_of(adjoints_.begin(), adjoints_.end(),
                    [](const auto& adj) { return !adj || adj->is_zero(); }))
      return;
    for (std::size_t k = 0; k < adjoints_.size(); ++k) {
      if (!adjoints_[k]) continue;
      const entries G = adjoints_[k]->take();
      assign(
          run_.on(),
          run_[plan_->outputs[k].adjoint.buffer].reshaped(G.rows(), G.cols()),
          view_of(G));
    }
    run_.backward();
    receive(plan_->to_host);
    pass_back(1);
  }

  /** Adds `factor` times the derivatives to the inputs' adjoints. */
  void pass_back(double factor) {
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      const plan_input& x = inputs_[k];
      const graph::address from = plan_->inputs[k].adjoint;
      if (x.on_device && x.on_device->is_var())
        x.on_device->adj->add_formula(
            graph::number(factor) *
            graph::entries_of(clone(run_.on(), matrix_at(from, *x.on_device))));
      for (index i = 0; x.nodes != nullptr && i < x.size; ++i)
        x.nodes[i]->adj_ += factor * received_[from.offset + i];
    }
  }

  std::shared_ptr<const graph::plan> plan_;
  graph::plan::run run_;
  std::vector<plan_input> inputs_;
  std::vector<ad::shared_adjoint<double>> adjoints_;  ///< of the outputs
  std::optional<queued_upload> sending_;
  double* received_ = nullptr;
};

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_COMPILED_PLAN_RUN_HPP_
