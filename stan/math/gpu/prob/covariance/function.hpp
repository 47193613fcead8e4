// Covariance functions, with Stan's formulas. They compose by + and *.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_FUNCTION_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_FUNCTION_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <initializer_list>
#include <set>
#include <stdexcept>
#include <utility>
#include <vector>

#include "stan/math/gpu/matrix/eigen.hpp"
#include "stan/math/gpu/prob/covariance/formula.hpp"

namespace stan::math::gpu {

/** Covariance functions. */
namespace cov {

/** A covariance function with values for its parameters. */
class function {
 public:
  /// @cond
  explicit function(detail::covariance_step term) : steps_{std::move(term)} {
    const detail::operation op(steps_[0].name.data());
    require_parameters(steps_[0]);
  }
  friend const detail::covariance_formula& formula_of(const function& k) {
    return k.steps_;
  }
  /// @endcond

  /** The parameters as written, left to right. */
  Eigen::VectorXd parameters() const {
    Eigen::VectorXd values(detail::parameter_count(steps_));
    double* next = values.data();
    for (const auto& step : steps_)
      next = std::copy(step.parameters.begin(), step.parameters.end(), next);
    return values;
  }

  /**
   * The same function with other values, in the order of parameters().
   * @throw std::invalid_argument if their number differs
   * @throw std::domain_error if one is outside its range
   */
  function with_parameters(
      const Eigen::Ref<const Eigen::VectorXd>& theta) const {
    const detail::operation op("with_parameters");
    if (theta.size() != detail::parameter_count(steps_)) {
      detail::fail<std::invalid_argument>(
          "theta has ", theta.size(), " entries, but the covariance has ",
          detail::parameter_count(steps_), " parameters");
    }
    function k = *this;
    Eigen::Index next = 0;
    for (auto& step : k.steps_) {
      for (double& p : step.parameters) p = theta(next++);
      if (step.is_term()) require_parameters(step);
    }
    return k;
  }

  /**
   * The function of these columns of the points alone, counted from 0. Its
   * length scales follow their order.
   * @throw std::invalid_argument if there is none, or one is negative or
   * repeated
   */
  function on(const std::vector<int>& columns) const {
    const detail::operation op("on");
    const std::set<int> distinct(columns.begin(), columns.end());
    if (columns.empty() || *distinct.begin() < 0 ||
        distinct.size() < columns.size())
      detail::fail<std::invalid_argument>(
          "the columns must be distinct, from 0, and at least one");
    require_dimensions(steps_, static_cast<detail::index>(columns.size()));
    function k = *this;
    for (auto& step : k.steps_) {
      if (step.columns) {
        for (int& column : *step.columns) column = columns[column];
      } else if (step.is_term()) {
        step.columns = columns;
      }
    }
    return k;
  }

  /** The sum of two covariances. */
  friend function operator+(const function& a, const function& b) {
    return a.joined("+", b);
  }

  /** The product of two covariances. */
  friend function operator*(const function& a, const function& b) {
    return a.joined("*", b);
  }

 private:
  function joined(const char* by, const function& other) const {
    function both = *this;
    both.steps_.insert(both.steps_.end(), other.steps_.begin(),
                       other.steps_.end());
    both.steps_.push_back({by});
    return both;
  }

  detail::covariance_formula steps_;
};

/** One length scale, or from an Eigen vector one for each dimension. */
class length_scale {
 public:
  /** The same scale in all dimensions. */
  length_scale(double rho) : values_{rho} {}  // NOLINT(runtime/explicit)

  /** A scale for each dimension. */
  template <typename Derived>
  length_scale(
      const Eigen::DenseBase<Derived>& rho)  // NOLINT(runtime/explicit)
      : values_(rho.size()), each_(true) {
    Eigen::Map<Eigen::VectorXd>(values_.data(), rho.size()) =
        rho.derived().matrix().template cast<double>();
  }

  /// @cond
  friend function stationary_term(const char* name, double alpha,
                                  const length_scale& rho,
                                  std::initializer_list<double> more) {
    const detail::operation op(name);
    if (rho.values_.empty())
      detail::fail<std::invalid_argument>(
          "rho is empty, but needs a length scale for each dimension");
    std::vector<double> all = {alpha};
    all.insert(all.end(), rho.values_.begin(), rho.values_.end());
    all.insert(all.end(), more);
    return function({name, std::move(all), static_cast<int>(rho.values_.size()),
                     rho.each_});
  }
  /// @endcond

 private:
  std::vector<double> values_;
  bool each_ = false;
};

/** alpha^2 exp(-s^2 / 2), where s is the distance in units of rho. */
inline function exp_quad(double alpha, const length_scale& rho) {
  return stationary_term("exp_quad", alpha, rho, {});
}

/** alpha^2 exp(-s). */
inline function exponential(double alpha, const length_scale& rho) {
  return stationary_term("exponential", alpha, rho, {});
}

/** alpha^2 (1 + sqrt(3) s) exp(-sqrt(3) s). */
inline function matern32(double alpha, const length_scale& rho) {
  return stationary_term("matern32", alpha, rho, {});
}

/** alpha^2 (1 + sqrt(5) s + 5 s^2 / 3) exp(-sqrt(5) s). */
inline function matern52(double alpha, const length_scale& rho) {
  return stationary_term("matern52", alpha, rho, {});
}

/** alpha^2 2^(1 - nu) z^nu K_nu(z) / Gamma(nu), where z = sqrt(2 nu) s:
 * Matern's function of any smoothness nu. */
inline function matern(double alpha, const length_scale& rho, double nu) {
  return stationary_term("matern", alpha, rho, {nu});
}

/** alpha^2 (1 + s^2 / (2 shape))^-shape. */
inline function rational_quadratic(double alpha, const length_scale& rho,
                                   double shape) {
  return stationary_term("rational_quadratic", alpha, rho, {shape});
}

/** alpha^2 exp(-2 sin^2(pi distance / period) / rho^2). */
inline function periodic(double alpha, double rho, double period) {
  return function(detail::covariance_step{"periodic", {alpha, rho, period}});
}

/** sigma0^2 + x . y. */
inline function dot_prod(double sigma0) {
  return function(detail::covariance_step{"dot_prod", {sigma0}});
}

/** alpha^2, for all pairs of points. */
inline function constant(double alpha) {
  return function(detail::covariance_step{"constant", {alpha}});
}

}  // namespace cov

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_FUNCTION_HPP_
