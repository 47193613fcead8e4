// Covariance functions whose parameters are variables.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_VAR_FUNCTION_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_VAR_FUNCTION_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/var_gpu.hpp"
#include "stan/math/gpu/matrix/copy.hpp"
#include "stan/math/gpu/prob/covariance/function.hpp"

namespace stan::math::gpu {

namespace cov {

/** A covariance function of which some parameters are variables. It composes
 * with others by + and *. */
template <typename T>
class var_function {
 public:
  /** One that has only constants. */
  var_function(function k)  // NOLINT(runtime/explicit)
      : values_(std::move(k)), count_(values_.parameters().size()) {}

  /** The function at its parameters' present values. */
  const function& values() const { return values_; }

  /** The same on these columns of the points alone. */
  var_function on(const std::vector<int>& columns) const {
    var_function k = *this;
    k.values_ = values_.on(columns);
    return k;
  }

  /** The sum of two covariances. */
  friend var_function operator+(const var_function& a, const var_function& b) {
    return a.joined(b, a.values_ + b.values_);
  }
  /** The product of two covariances. */
  friend var_function operator*(const var_function& a, const var_function& b) {
    return a.joined(b, a.values_ * b.values_);
  }

  /// @cond
  /** `parameters` are all of k's, in their order: numbers, or vectors of length
   * scales. */
  var_function(function k, const std::vector<detail::ad::term<T>>& parameters)
      : values_(std::move(k)) {
    for (const detail::ad::term<T>& p : parameters) {
      if (p.is_var()) variables_.emplace_back(count_, p.root());
      count_ += p.rows() * p.cols();
    }
  }

  bool is_var() const { return !variables_.empty(); }

  /** Gives the parameters g times these derivatives. */
  void pass_back(const double* slopes, detail::graph::arg g) const {
    for (const auto& [place, p] : variables_) {
      const detail::graph::node d =
          p->has_shape ? detail::node_of(basic_matrix_gpu<T>(
                             Eigen::Map<const Eigen::MatrixXd>(
                                 slopes + place, p->rows, p->cols)))
                       : detail::graph::number(slopes[place]);
      detail::ad::pass_back<T>(p, chain(g, d));
    }
  }
  /// @endcond

 private:
  var_function joined(const var_function& other, const function& both) const {
    var_function k = *this;
    k.values_ = both;
    for (const auto& [place, p] : other.variables_)
      k.variables_.emplace_back(count_ + place, p);
    k.count_ += other.count_;
    return k;
  }

  function values_;
  detail::index count_ = 0;
  std::vector<std::pair<detail::index, detail::graph::node>>
      variables_;  ///< with their places among the parameters
};

}  // namespace cov

namespace detail {

/** A parameter that the host needs, which is a number or else a vector. */
class host_parameter {
 public:
  template <typename T>
  explicit host_parameter(const ad::term<T>& x) : is_number_(x.is_number()) {
    require_vector("a parameter", x, x.rows() * x.cols());
    if (is_number_) {
      values_ = Eigen::VectorXd::Constant(1, ad::number_value<T>(x.root()));
    } else {
      const auto all = from_matrix_gpu(array_gpu<T>(x.root()));
      values_ = Eigen::Map<const Eigen::Matrix<T, Eigen::Dynamic, 1>>(
                    all.data(), all.size())
                    .template cast<double>();
    }
  }

  operator double() const {  // NOLINT(runtime/explicit)
    require_vector("a parameter that is no length scale", values_, 1);
    return values_(0);
  }

  operator cov::length_scale() const {  // NOLINT(runtime/explicit)
    return is_number_ ? cov::length_scale(values_(0))
                      : cov::length_scale(values_);
  }

 private:
  bool is_number_;
  Eigen::VectorXd values_;
};

/** A number, a variable or a matrix as it is, and an Eigen vector on the
 * device. */
template <typename T, typename X>
ad::term<T> parameter_term(const X& x) {
  if constexpr (is_operand<X>) {
    return term_of<T>(x);
  } else {
    return term_of<T>(basic_matrix_gpu<T>(x));
  }
}

/** `make(parameters)`, where those may be variables. */
template <typename T, typename Make, typename... X>
cov::var_function<T> with_variables(Make make, const X&... parameters) {
  return [&](const auto&... p) {
    return cov::var_function<T>(make(host_parameter(p)...), {p...});
  }(parameter_term<T>(parameters)...);
}

template <typename... X>
using if_any_var = std::enable_if_t<(is_var<X> || ...), int>;

using stationary_maker = cov::function (*)(double, const cov::length_scale&);

}  // namespace detail

namespace cov {

/** exp_quad of variables. */
template <typename A, typename R, detail::if_any_var<A, R> = 0>
auto exp_quad(const A& alpha, const R& rho) {
  return detail::with_variables<detail::precision_of<A, R>>(
      detail::stationary_maker{exp_quad}, alpha, rho);
}

/** exponential of variables. */
template <typename A, typename R, detail::if_any_var<A, R> = 0>
auto exponential(const A& alpha, const R& rho) {
  return detail::with_variables<detail::precision_of<A, R>>(
      detail::stationary_maker{exponential}, alpha, rho);
}

/** matern32 of variables. */
template <typename A, typename R, detail::if_any_var<A, R> = 0>
auto matern32(const A& alpha, const R& rho) {
  return detail::with_variables<detail::precision_of<A, R>>(
      detail::stationary_maker{matern32}, alpha, rho);
}

/** matern52 of variables. */
template <typename A, typename R, detail::if_any_var<A, R> = 0>
auto matern52(const A& alpha, const R& rho) {
  return detail::with_variables<detail::precision_of<A, R>>(
      detail::stationary_maker{matern52}, alpha, rho);
}

/** matern of variables. */
template <typename A, typename R, typename Nu, detail::if_any_var<A, R, Nu> = 0>
auto matern(const A& alpha, const R& rho, const Nu& nu) {
  return detail::with_variables<detail::precision_of<A, R, Nu>>(
      [](double a, const length_scale& r, double n) { return matern(a, r, n); },
      alpha, rho, nu);
}

/** rational_quadratic of variables. */
template <typename A, typename R, typename S, detail::if_any_var<A, R, S> = 0>
auto rational_quadratic(const A& alpha, const R& rho, const S& shape) {
  return detail::with_variables<detail::precision_of<A, R, S>>(
      [](double a, const length_scale& r, double s) {
        return rational_quadratic(a, r, s);
      },
      alpha, rho, shape);
}

/** periodic of variables. */
template <typename A, typename R, typename P, detail::if_any_var<A, R, P> = 0>
auto periodic(const A& alpha, const R& rho, const P& period) {
  return detail::with_variables<detail::precision_of<A, R, P>>(
      [](double a, double r, double p) { return periodic(a, r, p); }, alpha,
      rho, period);
}

/** dot_prod of a variable. */
template <typename S, detail::if_any_var<S> = 0>
auto dot_prod(const S& sigma0) {
  return detail::with_variables<detail::precision_of<S>>(
      [](double s) { return dot_prod(s); }, sigma0);
}

/** constant of a variable. */
template <typename A, detail::if_any_var<A> = 0>
auto constant(const A& alpha) {
  return detail::with_variables<detail::precision_of<A>>(
      [](double a) { return constant(a); }, alpha);
}

}  // namespace cov
}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_VAR_FUNCTION_HPP_
