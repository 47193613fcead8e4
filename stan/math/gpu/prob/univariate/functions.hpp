// The distributions as functions, with Stan's names and order of arguments.
// Each gives a sum over all entries, or for a cdf a product. Its namesake in
// pointwise:: gives a formula.
#ifndef STAN_MATH_GPU_PROB_UNIVARIATE_FUNCTIONS_HPP_
#define STAN_MATH_GPU_PROB_UNIVARIATE_FUNCTIONS_HPP_

#include "stan/math/gpu/prob/univariate/names.hpp"
#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/prob/univariate/call.hpp"
#include "stan/math/gpu/prob/univariate/counts.hpp"
#include "stan/math/gpu/prob/univariate/real.hpp"

namespace stan::math {

#define STAN_MATH_GPU_FUNCTION(name, distribution, wanted)                   \
  namespace gpu {                                                            \
  template <typename... X, detail::if_operands<X...> = 0>                    \
  auto name(const X&... x) {                                                 \
    return detail::over_all<detail::graph::distribution,                     \
                            detail::graph::part::wanted>(#name, x...);       \
  }                                                                          \
  namespace pointwise {                                                      \
  template <typename... X, detail::if_operands<X...> = 0>                    \
  auto name(const X&... x) {                                                 \
    return detail::for_each_entry<detail::graph::distribution,               \
                                  detail::graph::part::wanted>(#name, x...); \
  }                                                                          \
  } /* namespace pointwise */                                                \
  } /* namespace gpu */                                                      \
  using gpu::name

/// @cond
STAN_MATH_GPU_EACH_UNIVARIATE(STAN_MATH_GPU_FUNCTION);
/// @endcond

#undef STAN_MATH_GPU_FUNCTION

namespace pointwise = gpu::pointwise;

}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_UNIVARIATE_FUNCTIONS_HPP_
