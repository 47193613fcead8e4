// Gaussian-process regression: y ~ N(0, k(X, X) + sigma^2 I), where each row of
// X is a point. Each function waits for the device once. It throws
// std::domain_error if data are not finite, sigma is negative, or the
// covariance is singular or not positive definite.
#ifndef STAN_MATH_GPU_PROB_GAUSSIAN_PROCESS_HPP_
#define STAN_MATH_GPU_PROB_GAUSSIAN_PROCESS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/prob/gp_posterior.hpp"

namespace stan::math::gpu {

namespace detail {

template <typename T>
void require_gp_arguments(const cov::function& k, const view_gpu<T>& X,
                          const view_gpu<T>& y, double sigma) {
  require_vector("y", y, X.rows());
  require_dimensions(formula_of(k), X.cols());
  require_nonnegative("sigma", sigma);
}

template <typename T>
gp_factors<T> factor_gp(deferred_checks<T>& checks,
                        const device_covariance<T>& k, const view_gpu<T>& X,
                        const view_gpu<T>& y, double sigma) {
  return factor_gp(checks, k, full(k.on(), view_of(X)), view_of(y).as_column(),
                   {sigma});
}

}  // namespace detail

/** log N(y | 0, K + sigma^2 I), constants included. */
template <typename T>
double gp_log_marginal(const cov::function& k, const view_gpu<T>& X,
                       const view_gpu<T>& y, double sigma) {
  const detail::device_operation op("gp_log_marginal", X, y);
  detail::require_gp_arguments(k, X, y, sigma);
  if (y.size() == 0) return 0;
  const detail::device_covariance<T> on_device(op.on(), formula_of(k), X.cols(),
                                               sigma);
  detail::deferred_checks<T> checks(op.on(), 1);
  const auto f = factor_gp(checks, on_device, X, y, sigma);
  enqueue_density(checks, f.L(), f.z());
  return gp_log_density(on_device, checks.wait(), y.size());
}

/**
 * gp_log_marginal and its gradient. It takes n^3 operations and two n x n
 * buffers, whatever the number of parameters.
 */
template <typename T>
gp_gradient<T> gp_log_marginal_gradient(const cov::function& k,
                                        const view_gpu<T>& X,
                                        const view_gpu<T>& y, double sigma) {
  const detail::device_operation op("gp_log_marginal_gradient", X, y);
  detail::require_gp_arguments(k, X, y, sigma);
  const auto count = detail::eigen_index(parameter_count(formula_of(k)) + 1);
  if (y.size() == 0) return {0, Eigen::VectorXd::Zero(count), {0, 1}};
  const detail::device_covariance<T> on_device(op.on(), formula_of(k), X.cols(),
                                               sigma);
  detail::deferred_checks<T> checks(op.on(), 1 + count);
  const auto f = factor_gp(checks, on_device, X, y, sigma);
  return await_gp_gradient(checks, on_device, f, {sigma}, f.L());
}

/**
 * The posterior mean and variance of the function at the rows of X_new.
 * @throw std::domain_error if a variance is negative by more than rounding
 */
template <typename T>
gp_prediction<T> gp_predict(const cov::function& k, const view_gpu<T>& X,
                            const view_gpu<T>& y, double sigma,
                            const view_gpu<T>& X_new) {
  const detail::device_operation op("gp_predict", X, y, X_new);
  detail::require_gp_arguments(k, X, y, sigma);
  detail::require_same_dimensions(X, "X_new", X_new);
  if (X_new.rows() == 0) return {{0, 1}, {0, 1}};
  const detail::device_covariance<T> on_device(op.on(), formula_of(k), X.cols(),
                                               sigma);
  detail::deferred_checks<T> checks(op.on());
  return await_gp_prediction(checks, on_device,
                             factor_gp(checks, on_device, X, y, sigma),
                             detail::view_of(X_new));
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::gp_log_marginal;
using gpu::gp_log_marginal_gradient;
using gpu::gp_predict;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_GAUSSIAN_PROCESS_HPP_
