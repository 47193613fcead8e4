// The probability of an ordered category, from the cut points on its two sides.
#ifndef STAN_MATH_GPU_PROB_UNIVARIATE_ORDINAL_HPP_
#define STAN_MATH_GPU_PROB_UNIVARIATE_ORDINAL_HPP_

#include "stan/math/gpu/prob/univariate/distribution.hpp"

namespace stan::math::gpu::detail::graph {

struct category_between_cuts {
  node is_first, is_last;
  node below, above;  ///< the cut points, of which the first and the last
                      ///< category use one
  node location;

  node logistic_log_mass() const {
    return within_ends(log_inv_logit, log_inv_logit(high()) +
                                          log1m_inv_logit(low()) +
                                          log1m_exp(below - above));
  }

  node probit_log_mass() const {
    const node is_upper = low() + high() > 0;
    return within_ends(log_Phi,
                       log_diff_exp(log_Phi(select(is_upper, -low(), high())),
                                    log_Phi(select(is_upper, -high(), low()))));
  }

  node low() const { return below - location; }
  node high() const { return above - location; }

  node within_ends(const primitive& log_cdf, arg between) const {
    return select(is_first, log_cdf(high()),
                  select(is_last, log_cdf(-low()), between));
  }
};

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_PROB_UNIVARIATE_ORDINAL_HPP_
