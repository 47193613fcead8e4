// The log likelihood l of a latent vector f. It is a sum of terms of one entry
// each, so its higher derivatives are vectors too.
#ifndef STAN_MATH_GPU_PROB_LAPLACE_LIKELIHOOD_HPP_
#define STAN_MATH_GPU_PROB_LAPLACE_LIKELIHOOD_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/term.hpp"

namespace stan::math::gpu::detail {

/** l near one f. */
template <typename T>
struct likelihood_expansion {
  view<T> value;        ///< 1 x 1
  view<T> derivatives;  ///< n x 3

  view<T> first() const { return derivatives.col(0); }
  view<T> second() const { return derivatives.col(1); }
  view<T> third() const { return derivatives.col(2); }
};

template <typename T>
class latent_likelihood {
 public:
  virtual ~latent_likelihood() = default;

  /** Enqueues it, in fresh memory. The value is NaN where an argument is
   * outside its range. */
  virtual likelihood_expansion<T> at(const view<T>& f) = 0;

  /** Throws if it knows why the last value was NaN. */
  virtual void diagnose() const {}

  virtual bool has_parameters() const = 0;

  /** A formula whose entries add up to l + u . l' + v . l'' at f, as a function
   * of the likelihood's own parameters. */
  virtual graph::node weighted(const view<T>& f, const view<T>& u,
                               const view<T>& v) = 0;
};

/** The sum of a formula of an unknown with n entries. */
template <typename T>
class formula_likelihood : public latent_likelihood<T> {
 public:
  formula_likelihood(const device_operation& op, graph::arg formula, index n)
      : op_(op), f_(allocate<T>(op.on(), n, 1)) {
    if (formula->rows == 0) return;
    if (!formula->has_unknown)
      fail<std::invalid_argument>("the likelihood does not depend on f");
    graph::node leaf;
    const auto for_unknown = [&](graph::arg x) {
      if (leaf && x->source->rows != groups_) graph::fail_mixed_unknowns();
      groups_ = x->source->rows;
      return leaf ? leaf : leaf = by_observation(f_);
    };
    graph::node l =
        with_leaves(formula, for_unknown, [](graph::arg x) { return x; });
    for (int order = 0; order <= 3; ++order) {
      if (order > 0) l = derivative(l, leaf);
      derivatives_.push_back(filled(l, formula->rows, 1));
    }
  }

  likelihood_expansion<T> at(const view<T>& f) override {
    stream& on = op_.on();
    if (derivatives_.empty())
      return {zeros<T>(on, 1, 1), zeros<T>(on, f.rows, 3)};
    assign(on, f_, f);
    const std::vector<graph::node>& l = derivatives_;
    const view<T> each = allocate<T>(on, l[0]->rows, 3);
    const graph::outputs<T> wanted{each.rows,
                                   1,
                                   {l[1], l[2], l[3], l[0]},
                                   {each.col(0), each.col(1), each.col(2)},
                                   allocate<T>(on, 1, 1)};
    evaluate(on, program_for(op_, wanted.values), wanted);
    if (!groups_) return {wanted.totals, each};
    const view<T> by_group = allocate<T>(on, f.rows, 3);
    groups_->scatter_add(on, by_group, each);
    return {wanted.totals, by_group};
  }

  void diagnose() const override {
    if (!derivatives_.empty()) ad::diagnose<T>(derivatives_[0]);
  }

  bool has_parameters() const override {
    return !derivatives_.empty() && derivatives_[0]->has_parameters;
  }

  graph::node weighted(const view<T>& f, const view<T>& u,
                       const view<T>& v) override {
    assign(op_.on(), f_, f);
    const std::vector<graph::node>& l = derivatives_;
    return l[0] + by_observation(u) * l[1] + by_observation(v) * l[2];
  }

 private:
  graph::node by_observation(const view<T>& column) const {
    return groups_ ? graph::gather(column, groups_) : graph::entries_of(column);
  }

  const device_operation& op_;
  view<T> f_;  ///< which the formulas read
  std::shared_ptr<const grouping>
      groups_;  ///< the entry of f for each observation; none if it has its own
  std::vector<graph::node>
      derivatives_;  ///< of each observation's term, from order 0; none without
                     ///< observations
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_LAPLACE_LIKELIHOOD_HPP_
