// A covariance function as data: its terms, and how they are combined.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_FORMULA_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_FORMULA_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "stan/math/gpu/err/domain_errors.hpp"
#include "stan/math/gpu/support/integers.hpp"

namespace stan::math::gpu::detail {

/** A term of terms.cl, or the sum or product of the two steps before it. */
struct covariance_step {
  std::string_view name;  ///< of the term, or "+" or "*"
  /** As written: an amplitude, any length scales, then what else the term has.
   */
  std::vector<double> parameters = {};
  int scales = 0;            ///< how many of them are length scales
  bool anisotropic = false;  ///< whether there must be one for each dimension
  std::optional<std::vector<int>> columns = {};  ///< of the points; all if none

  bool is_term() const { return !parameters.empty(); }
  index dimensions(index all) const {
    return columns ? static_cast<index>(columns->size()) : all;
  }
};

/** The steps in postfix order. */
using covariance_formula = std::vector<covariance_step>;

/** Throws std::domain_error for a parameter outside its range. */
inline void require_parameters(const covariance_step& term) {
  const std::vector<double>& p = term.parameters;
  if (term.name == "dot_prod") return require_nonnegative("sigma0", p[0]);
  require_positive("alpha", p[0]);
  for (int c = 1; c <= term.scales; ++c) require_positive("rho", p[c]);
  if (term.name == "rational_quadratic") require_positive("shape", p.back());
  if (term.name == "matern") require_positive("nu", p.back());
  if (term.name == "periodic") {
    require_positive("rho", p[1]);
    require_positive("period", p[2]);
  }
}

/** Throws unless each term fits points of `all` columns. */
inline void require_dimensions(const covariance_formula& steps, index all) {
  for (const covariance_step& step : steps) {
    for (const int column : step.columns.value_or(std::vector<int>())) {
      if (column >= all) {
        fail<std::invalid_argument>(step.name, " is on column ", column,
                                    " (from 0), but X has ", all, " columns");
      }
    }
    if (step.anisotropic && step.scales != step.dimensions(all)) {
      fail<std::invalid_argument>(
          step.name, " has ", step.scales, " length scales, but ",
          step.columns ? "is on " : "X has ", step.dimensions(all), " columns");
    }
  }
}

inline index parameter_count(const covariance_formula& steps) {
  index count = 0;
  for (const covariance_step& step : steps)
    count += static_cast<index>(step.parameters.size());
  return count;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_FORMULA_HPP_
