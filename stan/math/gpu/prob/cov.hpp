// Covariance functions, with Stan's formulas. They compose by + and *.
#ifndef STAN_MATH_GPU_PROB_COV_HPP_
#define STAN_MATH_GPU_PROB_COV_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "stan/math/gpu/err/domain_errors.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"

namespace stan::math::gpu {

namespace detail {

/** A term of covariance_terms.cl, or a sum or product of the two before it. */
struct covariance_step {
  std::string_view name;  ///< of the term, or "+" or "*"
  int parameters = 0;
  int scales = 0;  ///< the dimensions that it has a length scale for, if each
};

/** A covariance in postfix order, with its parameters as written. */
struct covariance_formula {
  std::vector<covariance_step> steps;
  std::vector<double> parameters;
};

}  // namespace detail

/** Covariance functions. */
namespace cov {

/** A covariance function with values for its parameters. */
class function {
 public:
  /// @cond
  explicit function(detail::covariance_formula formula)
      : formula_(std::move(formula)) {}
  friend const detail::covariance_formula& formula_of(const function& k) {
    return k.formula_;
  }
  /// @endcond

  /** The parameters as written, left to right. */
  Eigen::VectorXd parameters() const {
    Eigen::VectorXd values(formula_.parameters.size());
    std::copy(formula_.parameters.begin(), formula_.parameters.end(),
              values.data());
    return values;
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
    detail::covariance_formula both = formula_;
    const auto& [steps, values] = other.formula_;
    both.steps.insert(both.steps.end(), steps.begin(), steps.end());
    both.steps.push_back({by});
    both.parameters.insert(both.parameters.end(), values.begin(), values.end());
    return function(std::move(both));
  }

  detail::covariance_formula formula_;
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
                                  const length_scale& rho) {
    const detail::operation op(name);
    const auto count = static_cast<int>(rho.values_.size());
    if (count == 0)
      detail::fail<std::invalid_argument>(
          "rho is empty, but needs a length scale for each dimension");
    detail::require_positive("alpha", alpha);
    detail::covariance_formula term{{{name, 1 + count, rho.each_ ? count : 0}},
                                    {alpha}};
    for (const double scale : rho.values_) {
      detail::require_positive("rho", scale);
      term.parameters.push_back(scale);
    }
    return function(std::move(term));
  }
  /// @endcond

 private:
  std::vector<double> values_;
  bool each_ = false;
};

/** alpha^2 exp(-s^2 / 2), where s is the distance in units of rho. */
inline function exp_quad(double alpha, const length_scale& rho) {
  return stationary_term("exp_quad", alpha, rho);
}

/** alpha^2 exp(-s). */
inline function exponential(double alpha, const length_scale& rho) {
  return stationary_term("exponential", alpha, rho);
}

/** alpha^2 (1 + sqrt(3) s) exp(-sqrt(3) s). */
inline function matern32(double alpha, const length_scale& rho) {
  return stationary_term("matern32", alpha, rho);
}

/** alpha^2 (1 + sqrt(5) s + 5 s^2 / 3) exp(-sqrt(5) s). */
inline function matern52(double alpha, const length_scale& rho) {
  return stationary_term("matern52", alpha, rho);
}

/** alpha^2 exp(-2 sin^2(pi distance / period) / rho^2). */
inline function periodic(double alpha, double rho, double period) {
  const detail::operation op("periodic");
  detail::require_positive("alpha", alpha);
  detail::require_positive("rho", rho);
  detail::require_positive("period", period);
  return function({{{"periodic", 3}}, {alpha, rho, period}});
}

/** sigma0^2 + x . y. */
inline function dot_prod(double sigma0) {
  const detail::operation op("dot_prod");
  detail::require_nonnegative("sigma0", sigma0);
  return function({{{"dot_prod", 1}}, {sigma0}});
}

}  // namespace cov

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COV_HPP_
