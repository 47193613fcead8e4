// The functions of the univariate distributions, for C++ and for the bindings.
#ifndef STAN_MATH_GPU_PROB_UNIVARIATE_NAMES_HPP_
#define STAN_MATH_GPU_PROB_UNIVARIATE_NAMES_HPP_

#define STAN_MATH_GPU_WITH_CDFS(F, distribution, density, plain, lower, upper) \
  F(density, distribution, log_density);                                       \
  F(plain, distribution, cdf);                                                 \
  F(lower, distribution, lcdf);                                                \
  F(upper, distribution, lccdf)

/** Applies `F(name, distribution, part)` to each. */
#define STAN_MATH_GPU_EACH_UNIVARIATE(F)                                       \
  STAN_MATH_GPU_WITH_CDFS(F, normal, normal_lpdf, normal_cdf, normal_lcdf,     \
                          normal_lccdf);                                       \
  STAN_MATH_GPU_WITH_CDFS(F, std_normal, std_normal_lpdf, std_normal_cdf,      \
                          std_normal_lcdf, std_normal_lccdf);                  \
  STAN_MATH_GPU_WITH_CDFS(F, student_t, student_t_lpdf, student_t_cdf,         \
                          student_t_lcdf, student_t_lccdf);                    \
  STAN_MATH_GPU_WITH_CDFS(F, cauchy, cauchy_lpdf, cauchy_cdf, cauchy_lcdf,     \
                          cauchy_lccdf);                                       \
  STAN_MATH_GPU_WITH_CDFS(F, logistic, logistic_lpdf, logistic_cdf,            \
                          logistic_lcdf, logistic_lccdf);                      \
  STAN_MATH_GPU_WITH_CDFS(F, double_exponential, double_exponential_lpdf,      \
                          double_exponential_cdf, double_exponential_lcdf,     \
                          double_exponential_lccdf);                           \
  STAN_MATH_GPU_WITH_CDFS(F, gumbel, gumbel_lpdf, gumbel_cdf, gumbel_lcdf,     \
                          gumbel_lccdf);                                       \
  STAN_MATH_GPU_WITH_CDFS(F, skew_normal, skew_normal_lpdf, skew_normal_cdf,   \
                          skew_normal_lcdf, skew_normal_lccdf);                \
  STAN_MATH_GPU_WITH_CDFS(F, exp_mod_normal, exp_mod_normal_lpdf,              \
                          exp_mod_normal_cdf, exp_mod_normal_lcdf,             \
                          exp_mod_normal_lccdf);                               \
  STAN_MATH_GPU_WITH_CDFS(F, von_mises, von_mises_lpdf, von_mises_cdf,         \
                          von_mises_lcdf, von_mises_lccdf);                    \
  STAN_MATH_GPU_WITH_CDFS(F, uniform, uniform_lpdf, uniform_cdf, uniform_lcdf, \
                          uniform_lccdf);                                      \
  STAN_MATH_GPU_WITH_CDFS(F, lognormal, lognormal_lpdf, lognormal_cdf,         \
                          lognormal_lcdf, lognormal_lccdf);                    \
  STAN_MATH_GPU_WITH_CDFS(F, exponential, exponential_lpdf, exponential_cdf,   \
                          exponential_lcdf, exponential_lccdf);                \
  STAN_MATH_GPU_WITH_CDFS(F, gamma, gamma_lpdf, gamma_cdf, gamma_lcdf,         \
                          gamma_lccdf);                                        \
  STAN_MATH_GPU_WITH_CDFS(F, inv_gamma, inv_gamma_lpdf, inv_gamma_cdf,         \
                          inv_gamma_lcdf, inv_gamma_lccdf);                    \
  STAN_MATH_GPU_WITH_CDFS(F, chi_square, chi_square_lpdf, chi_square_cdf,      \
                          chi_square_lcdf, chi_square_lccdf);                  \
  STAN_MATH_GPU_WITH_CDFS(F, weibull, weibull_lpdf, weibull_cdf, weibull_lcdf, \
                          weibull_lccdf);                                      \
  STAN_MATH_GPU_WITH_CDFS(F, frechet, frechet_lpdf, frechet_cdf, frechet_lcdf, \
                          frechet_lccdf);                                      \
  STAN_MATH_GPU_WITH_CDFS(F, loglogistic, loglogistic_lpdf, loglogistic_cdf,   \
                          loglogistic_lcdf, loglogistic_lccdf);                \
  STAN_MATH_GPU_WITH_CDFS(F, rayleigh, rayleigh_lpdf, rayleigh_cdf,            \
                          rayleigh_lcdf, rayleigh_lccdf);                      \
  STAN_MATH_GPU_WITH_CDFS(F, pareto, pareto_lpdf, pareto_cdf, pareto_lcdf,     \
                          pareto_lccdf);                                       \
  STAN_MATH_GPU_WITH_CDFS(F, beta, beta_lpdf, beta_cdf, beta_lcdf,             \
                          beta_lccdf);                                         \
  STAN_MATH_GPU_WITH_CDFS(F, beta_proportion, beta_proportion_lpdf,            \
                          beta_proportion_cdf, beta_proportion_lcdf,           \
                          beta_proportion_lccdf);                              \
  STAN_MATH_GPU_WITH_CDFS(F, bernoulli, bernoulli_lpmf, bernoulli_cdf,         \
                          bernoulli_lcdf, bernoulli_lccdf);                    \
  STAN_MATH_GPU_WITH_CDFS(F, binomial, binomial_lpmf, binomial_cdf,            \
                          binomial_lcdf, binomial_lccdf);                      \
  STAN_MATH_GPU_WITH_CDFS(F, beta_binomial, beta_binomial_lpmf,                \
                          beta_binomial_cdf, beta_binomial_lcdf,               \
                          beta_binomial_lccdf);                                \
  STAN_MATH_GPU_WITH_CDFS(F, poisson, poisson_lpmf, poisson_cdf, poisson_lcdf, \
                          poisson_lccdf);                                      \
  STAN_MATH_GPU_WITH_CDFS(F, neg_binomial, neg_binomial_lpmf,                  \
                          neg_binomial_cdf, neg_binomial_lcdf,                 \
                          neg_binomial_lccdf);                                 \
  STAN_MATH_GPU_WITH_CDFS(F, neg_binomial_2, neg_binomial_2_lpmf,              \
                          neg_binomial_2_cdf, neg_binomial_2_lcdf,             \
                          neg_binomial_2_lccdf);                               \
  F(bernoulli_logit_lpmf, bernoulli_logit, log_density);                       \
  F(binomial_logit_lpmf, binomial_logit, log_density);                         \
  F(poisson_log_lpmf, poisson_log, log_density);                               \
  F(neg_binomial_2_log_lpmf, neg_binomial_2_log, log_density)
#endif  // STAN_MATH_GPU_PROB_UNIVARIATE_NAMES_HPP_
