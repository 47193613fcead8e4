// Adjoints of covariance matrices. K_adj is the adjoint of all of K, and need
// not be symmetric. They throw std::domain_error if a point is not finite.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_ADJOINTS_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_ADJOINTS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <stdexcept>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/adjoints/contribution.hpp"
#include "stan/math/gpu/prob/covariance/covariance_matrix.hpp"
#include "stan/math/gpu/prob/covariance/derivatives.hpp"

namespace stan::math::gpu {

namespace detail {

template <typename T>
void require_covariance_adjoint(const cov::function& k, const view_gpu<T>& X,
                                const view_gpu<T>& X2,
                                const view_gpu<T>& K_adj) {
  require_same_dimensions(X, "X2", X2);
  require_dimensions(formula_of(k), X.cols());
  if (K_adj.rows() != X.rows() || K_adj.cols() != X2.rows())
    fail<std::invalid_argument>("K_adj is ", shape(K_adj), ", but K is ",
                                shape(X.rows(), X2.rows()));
}

template <typename T>
Eigen::VectorXd parameter_adjoint(weighting kind, const cov::function& k,
                                  const view_gpu<T>& X, const view_gpu<T>& X2,
                                  const view_gpu<T>& K_adj) {
  const device_operation op("covariance_adjoint", X, X2, K_adj);
  require_covariance_adjoint(k, X, X2, K_adj);
  const Eigen::Index count = eigen_index(parameter_count(formula_of(k)));
  if (K_adj.size() == 0) return Eigen::VectorXd::Zero(count);
  stream& on = op.on();
  const device_covariance<T> on_device(on, formula_of(k), X.cols());
  deferred_checks<T> checks(on, count + 1);
  checks.require_finite("X", view_of(X));
  if (kind == weighting::general) checks.require_finite("X2", view_of(X2));
  enqueue_parameter_sums(on_device, checks.results(), {kind, view_of(K_adj)},
                         full(on, view_of(X)), full(on, view_of(X2)));
  const std::vector<double> d = parameter_derivatives(
      on_device.program(), checks.wait(), 2 * on_device.unit());
  return Eigen::Map<const Eigen::VectorXd>(d.data(), count);
}

/** The adjoint of Y, where W is that of the covariances of X with Y. */
template <typename T>
contribution<T> points_adjoint(const device_operation& op,
                               const cov::function& k, const view_gpu<T>& X,
                               const char* name, const view_gpu<T>& Y,
                               const view_gpu<T>& W) {
  if (W.size() == 0 || Y.size() == 0)
    return computed(basic_matrix_gpu<T>(Y.rows(), Y.cols()));
  stream& on = op.on();
  deferred_checks<T> checks(on);
  checks.require_finite(name, view_of(Y));
  const view<T> Y_adj =
      point_derivatives(device_covariance<T>(on, formula_of(k), X.cols()),
                        view_of(W), full(on, view_of(X)), full(on, view_of(Y)));
  checks.wait();
  return {1, Y_adj};
}

}  // namespace detail

/** For K = covariance(k, X): the adjoints of k's parameters, in their order. */
template <typename T>
Eigen::VectorXd covariance_adjoint(const cov::function& k, const view_gpu<T>& X,
                                   const view_gpu<T>& K_adj) {
  return parameter_adjoint(detail::weighting::symmetric, k, X, X, K_adj);
}

/** The same for K = covariance(k, X, X2). */
template <typename T>
Eigen::VectorXd covariance_adjoint(const cov::function& k, const view_gpu<T>& X,
                                   const view_gpu<T>& X2,
                                   const view_gpu<T>& K_adj) {
  return parameter_adjoint(detail::weighting::general, k, X, X2, K_adj);
}

/**
 * For K = covariance(k, X): the adjoint of X. Where `exponential` has its kink,
 * between equal points, the slope counts as 0.
 */
template <typename T>
basic_matrix_gpu<T> covariance_points_adjoint(const cov::function& k,
                                              const view_gpu<T>& X,
                                              const view_gpu<T>& K_adj) {
  const detail::device_operation op("covariance_points_adjoint", X, K_adj);
  detail::require_covariance_adjoint(k, X, X, K_adj);
  return contribute(
      op, points_adjoint(op, k, X, "X", X, K_adj + K_adj.transpose()));
}

/** For K = covariance(k, X, X2): the adjoints of X and of X2. */
template <typename T>
std::pair<basic_matrix_gpu<T>, basic_matrix_gpu<T>> covariance_points_adjoint(
    const cov::function& k, const view_gpu<T>& X, const view_gpu<T>& X2,
    const view_gpu<T>& K_adj) {
  const detail::device_operation op("covariance_points_adjoint", X, X2, K_adj);
  detail::require_covariance_adjoint(k, X, X2, K_adj);
  return contribute_both(op,
                         points_adjoint(op, k, X2, "X", X, K_adj.transpose()),
                         points_adjoint(op, k, X, "X2", X2, K_adj));
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::covariance_adjoint;
using gpu::covariance_points_adjoint;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_ADJOINTS_HPP_
