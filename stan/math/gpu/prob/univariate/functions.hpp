// The distributions as functions, with Stan's names and order of arguments.
// Each gives a sum over all entries, or for a cdf a product. Its namesake in
// pointwise:: gives a formula.
#ifndef STAN_MATH_GPU_PROB_UNIVARIATE_FUNCTIONS_HPP_
#define STAN_MATH_GPU_PROB_UNIVARIATE_FUNCTIONS_HPP_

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

#define STAN_MATH_GPU_WITH_CDFS(distribution, density, plain, lower, upper) \
  STAN_MATH_GPU_FUNCTION(density, distribution, log_density);               \
  STAN_MATH_GPU_FUNCTION(plain, distribution, cdf);                         \
  STAN_MATH_GPU_FUNCTION(lower, distribution, lcdf);                        \
  STAN_MATH_GPU_FUNCTION(upper, distribution, lccdf)

/// @cond
STAN_MATH_GPU_WITH_CDFS(normal, normal_lpdf, normal_cdf, normal_lcdf,
                        normal_lccdf);
STAN_MATH_GPU_WITH_CDFS(std_normal, std_normal_lpdf, std_normal_cdf,
                        std_normal_lcdf, std_normal_lccdf);
STAN_MATH_GPU_WITH_CDFS(student_t, student_t_lpdf, student_t_cdf,
                        student_t_lcdf, student_t_lccdf);
STAN_MATH_GPU_WITH_CDFS(cauchy, cauchy_lpdf, cauchy_cdf, cauchy_lcdf,
                        cauchy_lccdf);
STAN_MATH_GPU_WITH_CDFS(logistic, logistic_lpdf, logistic_cdf, logistic_lcdf,
                        logistic_lccdf);
STAN_MATH_GPU_WITH_CDFS(double_exponential, double_exponential_lpdf,
                        double_exponential_cdf, double_exponential_lcdf,
                        double_exponential_lccdf);
STAN_MATH_GPU_WITH_CDFS(gumbel, gumbel_lpdf, gumbel_cdf, gumbel_lcdf,
                        gumbel_lccdf);
STAN_MATH_GPU_WITH_CDFS(skew_normal, skew_normal_lpdf, skew_normal_cdf,
                        skew_normal_lcdf, skew_normal_lccdf);
STAN_MATH_GPU_WITH_CDFS(exp_mod_normal, exp_mod_normal_lpdf, exp_mod_normal_cdf,
                        exp_mod_normal_lcdf, exp_mod_normal_lccdf);
STAN_MATH_GPU_WITH_CDFS(von_mises, von_mises_lpdf, von_mises_cdf,
                        von_mises_lcdf, von_mises_lccdf);
STAN_MATH_GPU_WITH_CDFS(uniform, uniform_lpdf, uniform_cdf, uniform_lcdf,
                        uniform_lccdf);
STAN_MATH_GPU_WITH_CDFS(lognormal, lognormal_lpdf, lognormal_cdf,
                        lognormal_lcdf, lognormal_lccdf);
STAN_MATH_GPU_WITH_CDFS(exponential, exponential_lpdf, exponential_cdf,
                        exponential_lcdf, exponential_lccdf);
STAN_MATH_GPU_WITH_CDFS(gamma, gamma_lpdf, gamma_cdf, gamma_lcdf, gamma_lccdf);
STAN_MATH_GPU_WITH_CDFS(inv_gamma, inv_gamma_lpdf, inv_gamma_cdf,
                        inv_gamma_lcdf, inv_gamma_lccdf);
STAN_MATH_GPU_WITH_CDFS(chi_square, chi_square_lpdf, chi_square_cdf,
                        chi_square_lcdf, chi_square_lccdf);
STAN_MATH_GPU_WITH_CDFS(weibull, weibull_lpdf, weibull_cdf, weibull_lcdf,
                        weibull_lccdf);
STAN_MATH_GPU_WITH_CDFS(frechet, frechet_lpdf, frechet_cdf, frechet_lcdf,
                        frechet_lccdf);
STAN_MATH_GPU_WITH_CDFS(loglogistic, loglogistic_lpdf, loglogistic_cdf,
                        loglogistic_lcdf, loglogistic_lccdf);
STAN_MATH_GPU_WITH_CDFS(rayleigh, rayleigh_lpdf, rayleigh_cdf, rayleigh_lcdf,
                        rayleigh_lccdf);
STAN_MATH_GPU_WITH_CDFS(pareto, pareto_lpdf, pareto_cdf, pareto_lcdf,
                        pareto_lccdf);
STAN_MATH_GPU_WITH_CDFS(beta, beta_lpdf, beta_cdf, beta_lcdf, beta_lccdf);
STAN_MATH_GPU_WITH_CDFS(beta_proportion, beta_proportion_lpdf,
                        beta_proportion_cdf, beta_proportion_lcdf,
                        beta_proportion_lccdf);
STAN_MATH_GPU_WITH_CDFS(bernoulli, bernoulli_lpmf, bernoulli_cdf,
                        bernoulli_lcdf, bernoulli_lccdf);
STAN_MATH_GPU_WITH_CDFS(binomial, binomial_lpmf, binomial_cdf, binomial_lcdf,
                        binomial_lccdf);
STAN_MATH_GPU_WITH_CDFS(beta_binomial, beta_binomial_lpmf, beta_binomial_cdf,
                        beta_binomial_lcdf, beta_binomial_lccdf);
STAN_MATH_GPU_WITH_CDFS(poisson, poisson_lpmf, poisson_cdf, poisson_lcdf,
                        poisson_lccdf);
STAN_MATH_GPU_WITH_CDFS(neg_binomial, neg_binomial_lpmf, neg_binomial_cdf,
                        neg_binomial_lcdf, neg_binomial_lccdf);
STAN_MATH_GPU_WITH_CDFS(neg_binomial_2, neg_binomial_2_lpmf, neg_binomial_2_cdf,
                        neg_binomial_2_lcdf, neg_binomial_2_lccdf);
STAN_MATH_GPU_FUNCTION(bernoulli_logit_lpmf, bernoulli_logit, log_density);
STAN_MATH_GPU_FUNCTION(binomial_logit_lpmf, binomial_logit, log_density);
STAN_MATH_GPU_FUNCTION(poisson_log_lpmf, poisson_log, log_density);
STAN_MATH_GPU_FUNCTION(neg_binomial_2_log_lpmf, neg_binomial_2_log,
                       log_density);
/// @endcond

#undef STAN_MATH_GPU_WITH_CDFS
#undef STAN_MATH_GPU_FUNCTION

namespace pointwise = gpu::pointwise;

}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_UNIVARIATE_FUNCTIONS_HPP_
