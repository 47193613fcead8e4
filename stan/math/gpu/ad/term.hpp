// Entry-by-entry formulas of variables and numbers, which wait until something
// needs their entries.
#ifndef STAN_MATH_GPU_AD_TERM_HPP_
#define STAN_MATH_GPU_AD_TERM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/sweep.hpp"
#include "stan/math/gpu/fun/formulas/guards.hpp"

namespace stan::math::gpu::detail::ad {

/** Lets a NaN in a later result lead back to the requirements in f. Outside a
 * gradient it checks them now. */
template <typename T>
void watch(arg f) {
  if (!f->has_guards) return;
  if (tape::current() == nullptr) return diagnose_guards<T>(f);
  tape::current()->watch([f] { diagnose_guards<T>(f); });
}

/** For a result that holds NaN. */
template <typename T>
void diagnose(arg f) {
  if (tape::current() != nullptr) tape::current()->diagnose();
  diagnose_guards<T>(f);
}

/** The value of a node that has one entry. It waits, unless the host knows it.
 */
template <typename T>
double number_value(arg x) {
  if (const std::optional<double> known = host_value(x)) return *known;
  const T value = worked_out<T>(x, 1, 1)(0, 0);
  if (is_not_a_number(value)) diagnose<T>(x);
  return value;
}

/** A number, which has no shape; a variable; or an operation on other terms. */
template <typename T>
class term {
 public:
  /** `size` counts the operations that a user wrote in it. */
  explicit term(node f, int size = 1)
      : root_(std::move(f)), size_(size), is_symmetric_(!root_->varies) {}

  term(variable<T> A)  // NOLINT(runtime/explicit)
      : root_(graph::entries_of(view_of(A.value), A.adj)),
        is_symmetric_(A.is_symmetric),
        matrix_(std::move(A)) {}

  /** @throw std::invalid_argument if the shapes of the operands differ */
  term(const graph::primitive& f, const std::vector<term>& operands)
      : is_symmetric_(true) {
    graph::nodes arguments;
    for (std::size_t k = 0; k < operands.size(); ++k) {
      arguments[k] = operands[k].root_;
      size_ = (std::min)(size_ + operands[k].size_, 1 << 20);
      is_symmetric_ &= operands[k].is_symmetric_;
    }
    root_ = node(f.with(std::move(arguments)));
  }

  arg root() const { return root_; }
  index rows() const { return root_->rows; }
  index cols() const { return root_->cols; }
  int size() const { return size_; }
  bool is_var() const { return root_->has_parameters; }
  bool is_number() const { return !root_->has_shape; }
  bool is_evaluated() const { return matrix_.has_value(); }

  /** Its entries in memory. */
  variable<T> evaluate() const {
    if (matrix_) return *matrix_;
    watch<T>(root_);
    variable<T> A = matrix_result(
        worked_out<T>(root_, rows(), cols()), is_var(),
        [f = root_](adjoint<T>& adj) { pass_back<T>(f, adj.take_formula()); });
    A.is_symmetric = is_symmetric_ && rows() == cols();
    return A;
  }

  /** A 1 x 1 matrix as a number. */
  term as_number() const {
    if (is_number()) return *this;
    const variable<T> A = evaluate();
    return term(graph::scalar_of(view_of(A.value), A.adj));
  }

  friend term operator+(const term& a, const term& b) {
    return {graph::add, {a, b}};
  }
  friend term operator-(const term& a, const term& b) {
    return {graph::subtract, {a, b}};
  }
  friend term operator*(const term& a, const term& b) {
    return {graph::elt_multiply, {a, b}};
  }

 private:
  node root_;
  int size_ = 1;
  bool is_symmetric_;
  std::optional<variable<T>> matrix_;
};

template <typename T>
term<T> constant(double x) {
  return term<T>(graph::number(x));
}

/** A result that the host knows. `back(node)` passes its adjoint on. */
template <typename T, typename Back>
term<T> number_result(double value, bool is_var, Back back) {
  return term<T>(graph::number(
      value,
      recorded<T>(1, 1, is_var, [back = std::move(back)](adjoint<T>& adj) {
        back(adj.take_formula());
      })));
}

/**
 * The sum of f's entries. Its derivatives by the variables in f are found in
 * the same pass. If the sum `has_other_sources` too, `back(node)` passes its
 * adjoint to those.
 */
template <typename T, typename Back>
term<T> total(arg f, bool has_other_sources, Back back) {
  if (f->rows == 0 || f->cols == 0) return constant<T>(0);
  const bool is_var = f->has_parameters || has_other_sources;
  const bool to_host =
      !is_var || tape::current() == nullptr || tape::current()->wants_numbers();
  sweep<T> pass(tape::current() != nullptr ? f : graph::held_fixed(f), 1);
  pass.add_total(f);
  const shared_adjoint<T> adj = recorded<T>(
      1, 1, is_var,
      [shares = pass.run(to_host), back = std::move(back)](adjoint<T>& own) {
        const node g = own.take_formula();
        pay(shares, g);
        back(g);
      });
  const node value = pass.total(0, adj);
  if (!to_host) {
    watch<T>(f);
  } else if (is_not_a_number(value->value)) {
    diagnose<T>(f);
  }
  return term<T>(value);
}

template <typename T>
term<T> sum(const term<T>& f) {
  return f.is_number() ? f : total<T>(f.root(), false, [](arg) {});
}

}  // namespace stan::math::gpu::detail::ad

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_TERM_HPP_
