// Covariance matrices. Each row of X is a point.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_COVARIANCE_MATRIX_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_COVARIANCE_MATRIX_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <stdexcept>

#include "stan/math/gpu/err/deferred_checks.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"
#include "stan/math/gpu/prob/covariance/device_covariance.hpp"
#include "stan/math/gpu/prob/covariance/function.hpp"

namespace stan::math::gpu {

namespace detail {

template <typename Points, typename Others>
void require_same_dimensions(const Points& X, const char* name,
                             const Others& other) {
  if (X.cols() != other.cols()) {
    fail<std::invalid_argument>(
        "X is ", shape(X), " and ", name, " is ", shape(other),
        ", but their points must have the same number of columns");
  }
}

}  // namespace detail

/**
 * The covariances of the rows of X with the rows of X2.
 * @throw std::domain_error if a point is not finite
 */
template <typename T>
basic_matrix_gpu<T> covariance(const cov::function& k, const view_gpu<T>& X,
                               const view_gpu<T>& X2) {
  const detail::device_operation op("covariance", X, X2);
  detail::require_same_dimensions(X, "X2", X2);
  require_dimensions(formula_of(k), X.cols());
  if (X.rows() == 0 || X2.rows() == 0) return {X.rows(), X2.rows()};
  detail::stream& on = op.on();
  const auto K = detail::allocate<T>(on, X.rows(), X2.rows());
  detail::deferred_checks<T> checks(on);
  checks.require_finite("X", detail::view_of(X));
  if (&X2 != &X) checks.require_finite("X2", detail::view_of(X2));
  const detail::device_covariance<T> on_device(on, formula_of(k), X.cols());
  on_device.evaluate(K, full(on, detail::view_of(X)),
                     full(on, detail::view_of(X2)));
  rescale(on, K, 2 * on_device.unit());
  checks.wait();
  return adopt(K);
}

/** The covariance matrix of the rows of X. It is exactly symmetric. */
template <typename T>
basic_matrix_gpu<T> covariance(const cov::function& k, const view_gpu<T>& X) {
  return covariance(k, X, X);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::covariance;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_COVARIANCE_MATRIX_HPP_
