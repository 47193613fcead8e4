// Generalised linear models with the predictor alpha + X beta: Stan's log
// densities, constants included, and their gradients. Each reads X once and
// waits once.
//
// y and beta are vectors. alpha, sigma and phi are numbers, or vectors with an
// entry for each row of X; a derivative is a double or a column to match. Sizes
// that do not fit throw std::invalid_argument, and values outside their range
// std::domain_error.
#ifndef STAN_MATH_GPU_PROB_REGRESSION_GLM_HPP_
#define STAN_MATH_GPU_PROB_REGRESSION_GLM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/fun/formulas/operands.hpp"
#include "stan/math/gpu/prob/regression/glm_call.hpp"

namespace stan::math::gpu {

/** A regression's log density and its gradient. */
template <typename T, typename Alpha = double>
struct glm_gradient {
  double value = 0;            ///< the log density
  Alpha d_alpha = {};          ///< by the intercept
  basic_matrix_gpu<T> d_beta;  ///< by beta, as a column
};

/** The same for the normal model. */
template <typename T, typename Alpha = double, typename Sigma = double>
struct normal_glm_gradient : glm_gradient<T, Alpha> {
  Sigma d_sigma = {};  ///< by the scale
};

/** The same for the negative binomial model. */
template <typename T, typename Alpha = double, typename Phi = double>
struct neg_binomial_glm_gradient : glm_gradient<T, Alpha> {
  Phi d_phi = {};  ///< by the precision
};

/** y ~ normal(alpha + X beta, sigma). */
template <template <typename> class Y, template <typename> class M,
          template <typename> class B, typename T, typename Alpha,
          typename Sigma, detail::if_views_of<T, Y<T>, M<T>, B<T>> = 0,
          detail::if_constants<Y<T>, Alpha, Sigma> = 0>
double normal_id_glm_lpdf(const Y<T>& y, const M<T>& X, const Alpha& alpha,
                          const B<T>& beta, const Sigma& sigma) {
  return detail::glm<T>("normal_id_glm_lpdf", detail::glm_family::normal_id,
                        detail::wanted::value, y, X, alpha, beta, sigma)
      .value;
}

/** normal_id_glm_lpdf and its gradient. */
template <typename T, typename Alpha, typename Sigma>
auto normal_id_glm_lpdf_gradient(const view_gpu<T>& y, const view_gpu<T>& X,
                                 const Alpha& alpha, const view_gpu<T>& beta,
                                 const Sigma& sigma) {
  auto g = detail::glm<T>("normal_id_glm_lpdf_gradient",
                          detail::glm_family::normal_id,
                          detail::wanted::gradient, y, X, alpha, beta, sigma);
  return normal_glm_gradient<T, decltype(g.d_alpha), decltype(g.d_dispersion)>{
      {g.value, std::move(g.d_alpha), std::move(g.d_beta)},
      std::move(g.d_dispersion)};
}

/** y ~ bernoulli(inv_logit(alpha + X beta)). */
template <template <typename> class Y, template <typename> class M,
          template <typename> class B, typename T, typename Alpha,
          detail::if_views_of<T, Y<T>, M<T>, B<T>> = 0,
          detail::if_constants<Y<T>, Alpha> = 0>
double bernoulli_logit_glm_lpmf(const Y<T>& y, const M<T>& X,
                                const Alpha& alpha, const B<T>& beta) {
  return detail::glm<T>("bernoulli_logit_glm_lpmf",
                        detail::glm_family::bernoulli_logit,
                        detail::wanted::value, y, X, alpha, beta)
      .value;
}

/** bernoulli_logit_glm_lpmf and its gradient. */
template <typename T, typename Alpha>
auto bernoulli_logit_glm_lpmf_gradient(const view_gpu<T>& y,
                                       const view_gpu<T>& X, const Alpha& alpha,
                                       const view_gpu<T>& beta) {
  auto g = detail::glm<T>("bernoulli_logit_glm_lpmf_gradient",
                          detail::glm_family::bernoulli_logit,
                          detail::wanted::gradient, y, X, alpha, beta);
  return glm_gradient<T, decltype(g.d_alpha)>{g.value, std::move(g.d_alpha),
                                              std::move(g.d_beta)};
}

/** y ~ poisson(exp(alpha + X beta)). */
template <template <typename> class Y, template <typename> class M,
          template <typename> class B, typename T, typename Alpha,
          detail::if_views_of<T, Y<T>, M<T>, B<T>> = 0,
          detail::if_constants<Y<T>, Alpha> = 0>
double poisson_log_glm_lpmf(const Y<T>& y, const M<T>& X, const Alpha& alpha,
                            const B<T>& beta) {
  return detail::glm<T>("poisson_log_glm_lpmf", detail::glm_family::poisson_log,
                        detail::wanted::value, y, X, alpha, beta)
      .value;
}

/** poisson_log_glm_lpmf and its gradient. */
template <typename T, typename Alpha>
auto poisson_log_glm_lpmf_gradient(const view_gpu<T>& y, const view_gpu<T>& X,
                                   const Alpha& alpha,
                                   const view_gpu<T>& beta) {
  auto g = detail::glm<T>("poisson_log_glm_lpmf_gradient",
                          detail::glm_family::poisson_log,
                          detail::wanted::gradient, y, X, alpha, beta);
  return glm_gradient<T, decltype(g.d_alpha)>{g.value, std::move(g.d_alpha),
                                              std::move(g.d_beta)};
}

/** y ~ neg_binomial_2(exp(alpha + X beta), phi). */
template <template <typename> class Y, template <typename> class M,
          template <typename> class B, typename T, typename Alpha, typename Phi,
          detail::if_views_of<T, Y<T>, M<T>, B<T>> = 0,
          detail::if_constants<Y<T>, Alpha, Phi> = 0>
double neg_binomial_2_log_glm_lpmf(const Y<T>& y, const M<T>& X,
                                   const Alpha& alpha, const B<T>& beta,
                                   const Phi& phi) {
  return detail::glm<T>("neg_binomial_2_log_glm_lpmf",
                        detail::glm_family::neg_binomial_2_log,
                        detail::wanted::value, y, X, alpha, beta, phi)
      .value;
}

/** neg_binomial_2_log_glm_lpmf and its gradient. */
template <typename T, typename Alpha, typename Phi>
auto neg_binomial_2_log_glm_lpmf_gradient(const view_gpu<T>& y,
                                          const view_gpu<T>& X,
                                          const Alpha& alpha,
                                          const view_gpu<T>& beta,
                                          const Phi& phi) {
  auto g = detail::glm<T>("neg_binomial_2_log_glm_lpmf_gradient",
                          detail::glm_family::neg_binomial_2_log,
                          detail::wanted::gradient, y, X, alpha, beta, phi);
  return neg_binomial_glm_gradient<T, decltype(g.d_alpha),
                                   decltype(g.d_dispersion)>{
      {g.value, std::move(g.d_alpha), std::move(g.d_beta)},
      std::move(g.d_dispersion)};
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::bernoulli_logit_glm_lpmf;
using gpu::bernoulli_logit_glm_lpmf_gradient;
using gpu::glm_gradient;
using gpu::neg_binomial_2_log_glm_lpmf;
using gpu::neg_binomial_2_log_glm_lpmf_gradient;
using gpu::neg_binomial_glm_gradient;
using gpu::normal_glm_gradient;
using gpu::normal_id_glm_lpdf;
using gpu::normal_id_glm_lpdf_gradient;
using gpu::poisson_log_glm_lpmf;
using gpu::poisson_log_glm_lpmf_gradient;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_REGRESSION_GLM_HPP_
