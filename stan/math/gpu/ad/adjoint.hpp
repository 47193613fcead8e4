// The derivative of the final result by one matrix or number, while it is
// summed.
#ifndef STAN_MATH_GPU_AD_ADJOINT_HPP_
#define STAN_MATH_GPU_AD_ADJOINT_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <utility>

#include "stan/math/gpu/ad/entries.hpp"
#include "stan/math/gpu/ad/tape.hpp"
#include "stan/math/gpu/expr/graph/host_value.hpp"
#include "stan/math/gpu/fun/operators.hpp"

namespace stan::math::gpu::detail::ad {

[[noreturn]] inline void fail_foreign_variable() {
  fail<std::invalid_argument>(
      "a var_gpu comes from another call of value_and_gradient. Use its "
      "value() as a constant");
}

/** It keeps contributions as formulas while they are few, so that one kernel
 * adds them all. */
template <typename T>
class adjoint : public graph::parameter {
 public:
  /** The product U V^T. */
  struct outer {
    entries<T> U, V;
  };

  /** For this thread's tape. */
  adjoint(index rows, index cols)
      : rows_(rows), cols_(cols), tape_(tape::current()->id()) {}

  index rows() const { return rows_; }
  index cols() const { return cols_; }
  bool is_zero() const { return sum_.size() == 0 && !formula_ && !outer_; }

  void add(entries<T> G) {
    require_own_tape();
    if (sum_.size() == 0) {
      sum_ = std::move(G);
    } else {
      sum_.writable() += G;
    }
  }

  /** f has this matrix's shape, or none. */
  void add_formula(arg f) {
    require_own_tape();
    if (rows_ == 0 || cols_ == 0) return;
    const bool is_number = rows_ * cols_ == 1;
    const node part =
        is_number && f->has_shape ? leaf_of(worked_out<T>(f, 1, 1)) : f;
    formula_ = formula_ ? formula_ + part : part;
    if (++terms_ < (is_number ? 12 : 4) && formula_->weight < 200) return;
    const std::optional<double> known =
        is_number ? host_value(formula_) : std::nullopt;
    if (known) {
      formula_ = graph::number(*known);
      terms_ = 1;
    } else {
      sum_ = take();
    }
  }

  /** Keeps U and V, so that a consumer can avoid forming U V^T. */
  void add_outer(const entries<T>& U, const entries<T>& V) {
    require_own_tape();
    form_outer();
    if (rows_ > 0 && cols_ > 0) outer_ = {U, V};
  }

  /** All the entries, to add to some. */
  block_gpu<T> writable() {
    require_own_tape();
    if (sum_.size() == 0) sum_ = basic_matrix_gpu<T>(rows_, cols_);
    return sum_.writable();
  }

  /** Gives the sum, and starts again from zero. That of a number has no shape.
   */
  node take_formula() {
    form_outer();
    terms_ = 0;
    const node rest = formula_ ? std::exchange(formula_, {}) : 0;
    return sum_.size() == 0 ? rest
                            : leaf_of(entries<T>(std::move(sum_))) + rest;
  }

  /** The same, as a matrix. */
  entries<T> take() { return worked_out<T>(take_formula(), rows_, cols_); }

  /** The same, if the sum is one product of thin matrices. */
  std::optional<outer> take_thin_outer() {
    if (sum_.size() > 0 || formula_ || !outer_ || 4 * outer_->U.cols() > rows_)
      return {};
    return std::exchange(outer_, {});
  }

 private:
  void form_outer() {
    if (const auto last = std::exchange(outer_, {}))
      add(last->U * last->V.transpose());
  }

  void require_own_tape() const {
    if (tape::current()->id() != tape_) fail_foreign_variable();
  }

  index rows_;
  index cols_;
  std::uint64_t tape_;
  entries<T> sum_;
  node formula_;
  int terms_ = 0;  ///< of the formula
  std::optional<outer> outer_;
};

}  // namespace stan::math::gpu::detail::ad

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_ADJOINT_HPP_
