// The covariance functions that other languages ask for by name.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_BY_NAME_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_BY_NAME_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "stan/math/gpu/prob/covariance/function.hpp"

namespace stan::math::gpu::detail {

/**
 * The function of cov:: that has this name, with its parameters in one list. A
 * stationary one has a length scale for each dimension if it has several, or
 * `has_a_scale_each`.
 */
inline cov::function covariance_named(std::string_view name,
                                      std::vector<double> parameters,
                                      bool has_a_scale_each = false) {
  struct family {
    std::string_view name;
    int others;  ///< its parameters that are no length scales of dimensions
    bool is_stationary = true;
  };
  for (const family& f : {family{"exp_quad", 1},
                          {"exponential", 1},
                          {"matern32", 1},
                          {"matern52", 1},
                          {"matern", 2},
                          {"rational_quadratic", 2},
                          {"periodic", 3, false},
                          {"dot_prod", 1, false},
                          {"constant", 1, false}}) {
    const int scales = static_cast<int>(parameters.size()) - f.others;
    if (f.name == name && (f.is_stationary ? scales > 0 : scales == 0))
      return cov::function({f.name, std::move(parameters), scales,
                            scales > 1 || has_a_scale_each});
  }
  fail<std::invalid_argument>("there is no covariance function ", name, " of ",
                              parameters.size(), " parameters");
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_BY_NAME_HPP_
