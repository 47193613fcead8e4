// One pass over the entries of a formula, for its sum and its derivatives by
// all the variables in it.
#ifndef STAN_MATH_GPU_AD_SWEEP_HPP_
#define STAN_MATH_GPU_AD_SWEEP_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/variable.hpp"
#include "stan/math/gpu/expr/graph/derivative.hpp"
#include "stan/math/gpu/expr/graph/evaluate.hpp"

namespace stan::math::gpu::detail::ad {

/** What one variable's adjoint is owed, up to a factor. */
template <typename T>
struct share {
  shared_adjoint<T> to;
  node amount;
};

template <typename T>
void pay(const std::vector<share<T>>& shares, arg factor) {
  for (const share<T>& s : shares) s.to->add_formula(chain(factor, s.amount));
}

template <typename T>
class sweep {
 public:
  /** For `seed` times the derivatives of f, which is not empty. */
  sweep(arg f, arg seed) : wanted_{f->rows, f->cols}, has_shape_(f->has_shape) {
    if (!f->has_parameters) return;
    for (graph::partial& p : partials(f, seed)) {
      auto to = std::static_pointer_cast<adjoint<T>>(p.leaf->owner.lock());
      if (!to) fail_foreign_variable();
      const auto alike =
          std::find_if(jobs_.begin(), jobs_.end(), [&](const job& other) {
            return other.to == to && other.leaf->what == p.leaf->what &&
                   p.leaf->what != graph::kind::product &&
                   (p.leaf->what != graph::kind::gather ||
                    other.leaf->source->rows == p.leaf->source->rows);
          });
      if (alike != jobs_.end()) {
        alike->slope = alike->slope + p.slope;
      } else {
        jobs_.push_back({std::move(to), std::move(p.leaf), std::move(p.slope)});
      }
    }
  }

  /** Also sums f over the entries. */
  void add_total(arg f) { sums_.push_back(f); }

  /** Enqueues the pass. With `to_host` it waits, and sums become numbers. */
  std::vector<share<T>> run(bool to_host) {
    for (job& j : jobs_) plan(j);
    const device_operation op("a formula");
    if (!wanted_.values.empty() || !sums_.empty()) launch(op, to_host);
    std::vector<share<T>> shares;
    for (const job& j : jobs_) shares.push_back({j.to, amount_of(op, j)});
    return shares;
  }

  /** Total number k, after the run. */
  node total(std::size_t k, const shared_adjoint<T>& owner = {}) const {
    if (!on_host_.empty()) return graph::number(on_host_[k], owner);
    return graph::scalar_of(
        wanted_.totals.block(static_cast<index>(k), 0, 1, 1), owner);
  }

 private:
  static constexpr std::size_t nowhere = -1;

  struct job {
    shared_adjoint<T> to;
    node leaf;
    node slope;
    std::size_t place = nowhere;  ///< among the sums or the stores, unless the
                                  ///< slope stays a formula
  };

  void plan(job& j) {
    using graph::kind;
    constexpr int cheap_to_repeat = 8;  // nodes
    const kind what = j.leaf->what;
    if (!has_shape_ ||
        (what == kind::entry && j.slope->weight <= cheap_to_repeat))
      return;
    if (what == kind::gather && j.slope->what == kind::entry) return;
    if (what == kind::entry || what == kind::gather) {
      std::vector<node>& stored = wanted_.values;
      j.place = std::find_if(stored.begin(), stored.end(),
                             [&](arg x) { return x.get() == j.slope.get(); }) -
                stored.begin();
      if (j.place == stored.size()) stored.push_back(j.slope);
      return;
    }
    j.place = sums_.size();
    if (what != kind::product) return sums_.push_back(j.slope);
    for (index k = 0; k < j.to->rows(); ++k)
      sums_.push_back(j.slope * column_of(j.leaf, k));
  }

  void launch(const device_operation& op, bool to_host) {
    const std::size_t stores = wanted_.values.size();
    wanted_.values.insert(wanted_.values.end(), sums_.begin(), sums_.end());
    graph::program p = program_for(op, wanted_.values);
    for (std::size_t k = 0; k < stores; ++k)
      wanted_.stores.push_back(
          allocate<T>(op.on(), wanted_.rows, wanted_.cols));
    wanted_.totals = allocate<T>(op.on(), static_cast<index>(sums_.size()), 1);
    evaluate(op.on(), std::move(p), wanted_);
    if (to_host) on_host_ = download(op.on(), wanted_.totals);
  }

  node amount_of(const device_operation& op, const job& j) const {
    using graph::kind;
    switch (j.leaf->what) {
      case kind::product:
        return graph::entries_of(wanted_.totals.block(
            static_cast<index>(j.place), 0, j.to->rows(), 1));
      case kind::entry:
        return j.place == nowhere ? j.slope
                                  : graph::entries_of(wanted_.stores[j.place]);
      case kind::gather: {
        const view<T> by_row = j.place == nowhere
                                   ? j.slope->source->entries.template as<T>()
                                   : wanted_.stores[j.place];
        op.reads(by_row);
        const view<T> by_group =
            allocate<T>(op.on(), j.to->rows(), j.to->cols());
        j.leaf->source->rows->scatter_add(op.on(), by_group, by_row);
        return graph::entries_of(by_group);
      }
      default:
        return j.place == nowhere ? j.slope : total(j.place);
    }
  }

  graph::outputs<T> wanted_;
  bool has_shape_;
  std::vector<job> jobs_;
  std::vector<node> sums_;
  std::vector<T> on_host_;
};

/** Gives the variables in f their adjoints, from that of f. */
template <typename T>
void pass_back(arg f, arg adj) {
  pay(sweep<T>(f, adj).run(tape::current()->wants_numbers()), 1);
}

}  // namespace stan::math::gpu::detail::ad

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_SWEEP_HPP_
