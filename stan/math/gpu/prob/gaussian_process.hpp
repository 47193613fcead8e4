// Gaussian-process regression: y ~ N(0, k(X, X) + sigma^2 I), where each row of
// X is a point. Each function waits for the device once. It throws
// std::domain_error if data are not finite, sigma is negative, or the
// covariance is not positive definite.
#ifndef STAN_MATH_GPU_PROB_GAUSSIAN_PROCESS_HPP_
#define STAN_MATH_GPU_PROB_GAUSSIAN_PROCESS_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstdint>

#include "stan/math/gpu/lapack/potrf.hpp"
#include "stan/math/gpu/lapack/trtri.hpp"
#include "stan/math/gpu/prob/covariance.hpp"
#include "stan/math/gpu/prob/normal_density.hpp"

namespace stan::math::gpu {

/** A log marginal likelihood and its gradient. */
template <typename T>
struct gp_gradient {
  double value = 0;              ///< the log likelihood
  Eigen::VectorXd d_parameters;  ///< by the parameters as written, then sigma
  basic_matrix_gpu<T> d_y;       ///< by y, as a column
};

/** The posterior of the function, without noise, at new points. */
template <typename T>
struct gp_prediction {
  basic_matrix_gpu<T> mean;      ///< a column, with an entry for each point
  basic_matrix_gpu<T> variance;  ///< likewise
};

namespace detail {

template <typename T>
void require_gp_arguments(const cov::function& k, const view_gpu<T>& X,
                          const view_gpu<T>& y, double sigma) {
  require_vector("y", y, X.rows());
  require_dimensions(k, X.cols());
  require_nonnegative("sigma", sigma);
}

/** K + sigma^2 I = L L^T and z = L^-1 y, enqueued with their checks. */
template <typename T>
struct gp_factors {
  view<T> X;
  view<T> L;  ///< its upper half is not set
  view<T> z;

  gp_factors(device* on, const device_covariance<T>& k,
             const view_gpu<T>& points, const view_gpu<T>& y, double sigma,
             verdict<T>* checks)
      : X(full(view_of(points))) {
    const index n = X.rows;
    checks->require_finite("X", X);
    checks->require_finite("y", view_of(y));
    // As a row below K, y goes through the factorisation's own solves.
    const view<T> both = allocate<T>(on, n + 1, n);
    L = both.top(n);
    z = both.below(n).transpose();
    k.evaluate(L.lower(), X, X, static_cast<T>(sigma * sigma));
    assign(z, view_of(y).as_column());
    potrf(both.lower(),
          checks->require_pivots("K + sigma^2 I", "not positive definite", n));
  }
};

}  // namespace detail

/** log N(y | 0, K + sigma^2 I), constants included. */
template <typename T>
double gp_log_marginal(const cov::function& k, const view_gpu<T>& X,
                       const view_gpu<T>& y, double sigma) {
  const detail::device_operation op("gp_log_marginal", X, y);
  detail::require_gp_arguments(k, X, y, sigma);
  if (y.size() == 0) return 0;
  detail::verdict<T> checks(op.on(), 1);
  const detail::gp_factors<T> f(op.on(), {op.on(), k}, X, y, sigma, &checks);
  detail::enqueue_density(f.L, f.z, &checks);
  return detail::log_density(checks.wait(), y.size());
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
  const auto count =
      static_cast<std::int64_t>(formula_of(k).parameters.size()) + 1;
  gp_gradient<T> g{0, Eigen::VectorXd::Zero(count),
                   detail::adopt(detail::allocate<T>(op.on(), y.size(), 1))};
  if (y.size() == 0) return g;
  detail::verdict<T> checks(op.on(), 1 + count);
  const detail::device_covariance<T> on_device(op.on(), k);
  const detail::gp_factors<T> f(op.on(), on_device, X, y, sigma, &checks);
  detail::enqueue_density(f.L, f.z, &checks);

  const auto d_y = detail::view_of(g.d_y);
  const auto U = detail::inverse_transposed(f.L);
  const auto W = f.L.lower();
  detail::gemv<T>(-1, U, f.z, 0, d_y);         // d_y = -K^-1 y
  detail::gemm<T>(1, U, U.transpose(), 0, W);  // W = K^-1
  on_device.gp_gradient(checks.results().below(1), W, d_y, f.X,
                        static_cast<T>(sigma));

  const T* results = checks.wait();
  g.value = detail::log_density(results, y.size());
  std::copy(results + 1, results + 1 + count, g.d_parameters.data());
  return g;
}

/** The posterior mean and variance of the function at the rows of X_new. */
template <typename T>
gp_prediction<T> gp_predict(const cov::function& k, const view_gpu<T>& X,
                            const view_gpu<T>& y, double sigma,
                            const view_gpu<T>& X_new) {
  const detail::device_operation op("gp_predict", X, y, X_new);
  detail::require_gp_arguments(k, X, y, sigma);
  detail::require_same_dimensions(X, "X_new", X_new);
  const auto mean = detail::allocate<T>(op.on(), X_new.rows(), 1);
  const auto variance = detail::allocate_like(mean);
  if (mean.empty()) return {detail::adopt(mean), detail::adopt(variance)};
  detail::device* on = mean.owner();
  detail::verdict<T> checks(on);
  const auto points = detail::full(detail::view_of(X_new));
  checks.require_finite("X_new", points);
  const detail::device_covariance<T> on_device(on, k);
  const detail::gp_factors<T> f(on, on_device, X, y, sigma, &checks);

  const auto V = detail::allocate<T>(on, X.rows(), points.rows);
  on_device.evaluate(V, f.X, points);
  detail::trsm(detail::lower_triangle(f.L), V);     // V = L^-1 k(X, X_new)
  detail::gemv<T>(1, V.transpose(), f.z, 0, mean);  // mean = V^T z
  on_device.variances(variance, points);
  detail::sum_columns<T>(variance.transpose(), "a * a", V, {}, 0, -1, 1);
  detail::map(variance, "a < 0 ? 0 : a", variance);  // against rounding
  checks.wait();
  return {detail::adopt(mean), detail::adopt(variance)};
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::gp_gradient;
using gpu::gp_log_marginal;
using gpu::gp_log_marginal_gradient;
using gpu::gp_predict;
using gpu::gp_prediction;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_GAUSSIAN_PROCESS_HPP_
