#ifndef STAN_MATH_GPU_AD_VAR_GPU_HPP_
#define STAN_MATH_GPU_AD_VAR_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/ad/rules/algebra.hpp"
#include "stan/math/gpu/fun/formulas/functions.hpp"
#include "stan/math/gpu/fun/formulas/operators.hpp"

namespace stan::math::gpu {

namespace detail {

/** An operand as a term. A variable of 1 x 1 is a number. */
template <typename T, typename X>
ad::term<T> term_of(const X& x) {
  if constexpr (is_var<X>) {
    return in_formula(x);
  } else if constexpr (is_on_device<X>) {
    return ad::variable<T>{x};
  } else {
    return ad::term<T>(node_of(x));
  }
}

/** An operand in device memory. */
template <typename T, typename X>
ad::variable<T> variable_of(const X& x) {
  if constexpr (is_var<X>) {
    return in_memory(x);
  } else {
    return term_of<T>(x).evaluate();
  }
}

/** What a matrix and a formula of variables share. */
template <typename T>
class var_base {
 public:
  /** The type of an entry. */
  using value_type = T;

  /** The number of rows. */
  std::int64_t rows() const { return term_.rows(); }
  /** The number of columns. */
  std::int64_t cols() const { return term_.cols(); }
  /** The number of entries. */
  std::int64_t size() const { return rows() * cols(); }

  /** A copy of its entries, which has no derivative. @throw std::domain_error
   * if one is NaN because an argument of a density was outside its range */
  basic_matrix_gpu<T> value() const {
    const operation op("value");
    const ad::node f = term_.root();
    basic_matrix_gpu<T> entries = in_memory(*this).value;
    if (is_not_a_number((gpu::max)(entries))) ad::diagnose<T>(f);
    return entries;
  }

  /// @cond
  /** A variable is worked out once, however often it is asked for. A constant
   * stays as it is, since threads may share it. */
  friend ad::variable<T> in_memory(const var_base& x) {
    ad::variable<T> A = x.term_.evaluate();
    if (A.is_var() && !x.term_.is_number() && !x.term_.is_evaluated())
      x.term_ = A;
    return A;
  }

  friend bool has_unknown(const var_base& x) {
    return x.term_.root()->has_unknown;
  }

  /** A long formula is worked out, so that a loop cannot make a kernel of any
   * size. */
  friend ad::term<T> in_formula(const var_base& x) {
    if (has_unknown(x)) return x.term_;
    constexpr int longest = 100;
    const ad::term<T> f = x.term_.size() > longest ? in_memory(x) : x.term_;
    return x.size() == 1 ? f.as_number() : f;
  }
  /// @endcond

 protected:
  /// @cond
  explicit var_base(ad::term<T> f) : term_(std::move(f)) {}
  mutable ad::term<T> term_;
  /// @endcond
};

}  // namespace detail

/** An entry-by-entry formula of variables, which `x.array()` starts. */
template <typename T>
class var_array_gpu : public detail::var_base<T> {
 public:
  /** The same as a matrix. */
  basic_var_gpu<T> matrix() const { return basic_var_gpu<T>(this->term_); }
  /** Itself, for code that takes matrices too. */
  var_array_gpu array() const { return *this; }

  /// @cond
  explicit var_array_gpu(detail::ad::term<T> f)
      : detail::var_base<T>(std::move(f)) {}
  /// @endcond
};

/**
 * A matrix or a number that value_and_gradient differentiates by, or that is
 * made from such. A number is 1 x 1, and goes wherever a number does. A var_gpu
 * never changes, though its name can be given to another. One that is made from
 * a matrix refers to that, which must not change while the gradient is taken.
 * @tparam T double or float
 */
template <typename T>
class basic_var_gpu : public detail::var_base<T> {
 public:
  /** A constant number. */
  basic_var_gpu(double x = 0)  // NOLINT(runtime/explicit)
      : basic_var_gpu(detail::ad::constant<T>(x)) {}
  /** A constant matrix. */
  basic_var_gpu(const view_gpu<T>& A)  // NOLINT(runtime/explicit)
      : basic_var_gpu(detail::term_of<T>(A)) {}
  /** A constant formula. */
  basic_var_gpu(const array_gpu<T>& f)  // NOLINT(runtime/explicit)
      : basic_var_gpu(detail::term_of<T>(f)) {}
  /** A formula of variables. */
  basic_var_gpu(const var_array_gpu<T>& f)  // NOLINT(runtime/explicit)
      : basic_var_gpu(f.matrix()) {}

  /** Starts an entry-by-entry formula. */
  var_array_gpu<T> array() const { return var_array_gpu<T>(this->term_); }

  /** The `height` x `width` block whose first entry is (i, j). */
  basic_var_gpu block(std::int64_t i, std::int64_t j, std::int64_t height,
                      std::int64_t width) const {
    return basic_var_gpu(
        detail::ad::block(in_memory(*this), {i, height}, {j, width}));
  }
  /** Row i. */
  basic_var_gpu row(std::int64_t i) const {
    return block(i, 0, 1, this->cols());
  }
  /** Column j. */
  basic_var_gpu col(std::int64_t j) const {
    return block(0, j, this->rows(), 1);
  }
  /** `count` entries of a row or column vector, from number `first`. */
  basic_var_gpu segment(std::int64_t first, std::int64_t count) const {
    const detail::operation op("segment");
    detail::require_vector("the matrix", *this, this->size());
    return this->cols() == 1 ? block(first, 0, count, 1)
                             : block(0, first, this->rows(), count);
  }
  /** The first `count` entries of a vector. */
  basic_var_gpu head(std::int64_t count) const { return segment(0, count); }
  /** The last `count` entries of a vector. */
  basic_var_gpu tail(std::int64_t count) const {
    return segment(count < 0 ? 0 : this->size() - count, count);
  }
  /** Entry (i, j). */
  basic_var_gpu operator()(std::int64_t i, std::int64_t j) const {
    return block(i, j, 1, 1);
  }
  /** Entry i of a vector. */
  basic_var_gpu operator()(std::int64_t i) const { return segment(i, 1); }
  /** The diagonal, as a column. */
  basic_var_gpu diagonal() const {
    return basic_var_gpu(detail::ad::diagonal(in_memory(*this)));
  }
  /** The transpose. */
  basic_var_gpu transpose() const {
    return basic_var_gpu(detail::ad::transpose(in_memory(*this)));
  }
  /** A triangle with its diagonal, and zeros elsewhere. */
  template <TriangularViewGPU Part>
  basic_var_gpu triangular() const {
    return basic_var_gpu(detail::ad::triangle_part<Part>(in_memory(*this)));
  }

  /** Becomes the sum. */
  template <typename X>
  basic_var_gpu& operator+=(const X& x) {
    return *this = *this + x;
  }
  /** Becomes the difference. */
  template <typename X>
  basic_var_gpu& operator-=(const X& x) {
    return *this = *this - x;
  }
  /** Becomes the product. */
  template <typename X>
  basic_var_gpu& operator*=(const X& x) {
    return *this = *this * x;
  }
  /** Becomes the quotient. */
  template <typename X>
  basic_var_gpu& operator/=(const X& x) {
    return *this = *this / x;
  }

  /// @cond
  explicit basic_var_gpu(detail::ad::term<T> f)
      : detail::var_base<T>(std::move(f)) {}
  explicit basic_var_gpu(detail::ad::variable<T> A)
      : detail::var_base<T>(std::move(A)) {}

  /** What detail::entrywise does with variables. */
  template <typename... X>
  static detail::ad::term<T> apply(const char* name,
                                   const detail::graph::primitive& f,
                                   const X&... operands) {
    const detail::operation op(name);
    return {f, {detail::term_of<T>(operands)...}};
  }
  /// @endcond
};

/** A variable of doubles. */
using var_gpu = basic_var_gpu<double>;

/** A variable of floats. */
using var_gpu_f = basic_var_gpu<float>;

namespace detail {

template <typename... X>
using var_for = basic_var_gpu<precision_of<X...>>;

/** The public function `name`, which is `rule` of its operands in device
 * memory. */
template <typename Rule, typename... X>
var_for<X...> on_variables(const char* name, Rule rule, const X&... operands) {
  const operation op(name);
  return var_for<X...>(rule(variable_of<precision_of<X...>>(operands)...));
}

/** The same for a rule that takes formulas. */
template <typename Rule, typename... X>
var_for<X...> on_terms(const char* name, Rule rule, const X&... operands) {
  const operation op(name);
  return var_for<X...>(rule(term_of<precision_of<X...>>(operands)...));
}

}  // namespace detail
}  // namespace stan::math::gpu

namespace stan::math {
using gpu::basic_var_gpu;
using gpu::var_array_gpu;
using gpu::var_gpu;
using gpu::var_gpu_f;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_VAR_GPU_HPP_
