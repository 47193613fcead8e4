// Covariance matrices of variables.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_COVARIANCE_RULE_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_COVARIANCE_RULE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <memory>
#include <optional>
#include <type_traits>

#include "stan/math/gpu/prob/covariance/adjoints.hpp"
#include "stan/math/gpu/prob/covariance/var_function.hpp"

namespace stan::math::gpu {

namespace detail {

template <typename K>
inline constexpr bool is_var_function = is_a<cov::var_function, K>;

/** Enables a function of a covariance function and of operands, where one of
 * them is a variable. */
template <typename K, typename... X>
using if_var_model =
    std::enable_if_t<is_var_function<K> || (std::is_same_v<K, cov::function> &&
                                            (is_var<X> || ...)),
                     int>;

namespace ad {

/** The covariances of the rows of X with those of Y. If `is_square`, Y is X. */
template <typename T>
variable<T> covariance(const cov::var_function<T>& k, const variable<T>& X,
                       const variable<T>& Y, bool is_square) {
  const device_operation op("covariance", X.value, Y.value);
  require_same_dimensions(X, "X2", Y);
  require_dimensions(formula_of(k.values()), X.cols());
  if (X.rows() == 0 || Y.rows() == 0)
    return {basic_matrix_gpu<T>(X.rows(), Y.rows())};
  stream& on = op.on();
  const view<T> x = full(on, view_of(X.value)), y = full(on, view_of(Y.value));
  std::optional<deferred_checks<T>> checks;
  if (!X.is_known_finite || !Y.is_known_finite) {
    checks.emplace(on).require_finite("X", x);
    if (!is_square) checks->require_finite("X2", y);
  }
  const auto kernel = std::make_shared<device_covariance<T>>(
      on, formula_of(k.values()), X.cols());
  const view<T> C = allocate<T>(on, X.rows(), Y.rows());
  kernel->evaluate(C, x, y);
  rescale(on, C, 2 * kernel->unit());
  if (checks) checks->wait();

  variable<T> K = matrix_result(
      entries<T>(C), k.is_var() || X.is_var() || Y.is_var(),
      [=](adjoint<T>& adj) {
        const entries<T> G = adj.take();
        if (k.is_var()) {
          deferred_checks<T> sums(kernel->on(),
                                  parameter_count(formula_of(k.values())) + 1);
          enqueue_parameter_sums(
              *kernel, sums.results(),
              {is_square ? weighting::symmetric : weighting::general,
               view_of(G)},
              x, y);
          k.pass_back(parameter_derivatives(kernel->program(), sums.wait(),
                                            2 * kernel->unit())
                          .data(),
                      1);
        }
        if (is_square) {
          if (X.adj)
            X.adj->add(covariance_points_adjoint(k.values(), X.value, G));
        } else if (X.adj || Y.adj) {
          const auto [d_x, d_y] =
              covariance_points_adjoint(k.values(), X.value, Y.value, G);
          if (X.adj) X.adj->add(d_x);
          if (Y.adj) Y.adj->add(d_y);
        }
      });
  K.is_symmetric = is_square;
  return K;
}

}  // namespace ad
}  // namespace detail

/** The covariance matrix, where the points or the function's parameters are
 * variables. */
template <typename K, typename M, detail::if_var_model<K, M> = 0>
detail::var_for<M> covariance(const K& k, const M& X) {
  return detail::on_variables(
      "covariance",
      [&](const auto& x) {
        return detail::ad::covariance<detail::precision_of<M>>(k, x, x, true);
      },
      X);
}

/** The same between two sets of points. */
template <typename K, typename M, typename Others,
          detail::if_var_model<K, M, Others> = 0>
detail::var_for<M, Others> covariance(const K& k, const M& X,
                                      const Others& X2) {
  return detail::on_variables(
      "covariance",
      [&](const auto& x, const auto& y) {
        return detail::ad::covariance<detail::precision_of<M>>(k, x, y, false);
      },
      X, X2);
}

/** Stan's function, with a point in each row of X. Any argument may be a
 * variable. */
template <template <typename> class M, typename T, typename Alpha, typename Rho,
          detail::if_operands<M<T>> = 0>
auto gp_exp_quad_cov(const M<T>& X, const Alpha& alpha, const Rho& rho) {
  const detail::operation op("gp_exp_quad_cov");
  return gpu::covariance(cov::exp_quad(alpha, rho), X);
}

/** The same between two sets of points. */
template <template <typename> class M, typename T, typename Others,
          typename Alpha, typename Rho, detail::if_operands<M<T>, Others> = 0>
auto gp_exp_quad_cov(const M<T>& X, const Others& X2, const Alpha& alpha,
                     const Rho& rho) {
  const detail::operation op("gp_exp_quad_cov");
  return gpu::covariance(cov::exp_quad(alpha, rho), X, X2);
}

/** Stan's function, with a point in each row of X. Any argument may be a
 * variable. */
template <template <typename> class M, typename T, typename Alpha, typename Rho,
          detail::if_operands<M<T>> = 0>
auto gp_exponential_cov(const M<T>& X, const Alpha& alpha, const Rho& rho) {
  const detail::operation op("gp_exponential_cov");
  return gpu::covariance(cov::exponential(alpha, rho), X);
}

/** The same between two sets of points. */
template <template <typename> class M, typename T, typename Others,
          typename Alpha, typename Rho, detail::if_operands<M<T>, Others> = 0>
auto gp_exponential_cov(const M<T>& X, const Others& X2, const Alpha& alpha,
                        const Rho& rho) {
  const detail::operation op("gp_exponential_cov");
  return gpu::covariance(cov::exponential(alpha, rho), X, X2);
}

/** Stan's function, with a point in each row of X. Any argument may be a
 * variable. */
template <template <typename> class M, typename T, typename Alpha, typename Rho,
          detail::if_operands<M<T>> = 0>
auto gp_matern32_cov(const M<T>& X, const Alpha& alpha, const Rho& rho) {
  const detail::operation op("gp_matern32_cov");
  return gpu::covariance(cov::matern32(alpha, rho), X);
}

/** The same between two sets of points. */
template <template <typename> class M, typename T, typename Others,
          typename Alpha, typename Rho, detail::if_operands<M<T>, Others> = 0>
auto gp_matern32_cov(const M<T>& X, const Others& X2, const Alpha& alpha,
                     const Rho& rho) {
  const detail::operation op("gp_matern32_cov");
  return gpu::covariance(cov::matern32(alpha, rho), X, X2);
}

/** Stan's function, with a point in each row of X. Any argument may be a
 * variable. */
template <template <typename> class M, typename T, typename Alpha, typename Rho,
          detail::if_operands<M<T>> = 0>
auto gp_matern52_cov(const M<T>& X, const Alpha& alpha, const Rho& rho) {
  const detail::operation op("gp_matern52_cov");
  return gpu::covariance(cov::matern52(alpha, rho), X);
}

/** The same between two sets of points. */
template <template <typename> class M, typename T, typename Others,
          typename Alpha, typename Rho, detail::if_operands<M<T>, Others> = 0>
auto gp_matern52_cov(const M<T>& X, const Others& X2, const Alpha& alpha,
                     const Rho& rho) {
  const detail::operation op("gp_matern52_cov");
  return gpu::covariance(cov::matern52(alpha, rho), X, X2);
}

/** Stan's function, with a point in each row of X. Any argument may be a
 * variable. */
template <template <typename> class M, typename T, typename Alpha, typename Rho,
          typename Period, detail::if_operands<M<T>> = 0>
auto gp_periodic_cov(const M<T>& X, const Alpha& alpha, const Rho& rho,
                     const Period& period) {
  const detail::operation op("gp_periodic_cov");
  return gpu::covariance(cov::periodic(alpha, rho, period), X);
}

/** The same between two sets of points. */
template <template <typename> class M, typename T, typename Others,
          typename Alpha, typename Rho, typename Period,
          detail::if_operands<M<T>, Others> = 0>
auto gp_periodic_cov(const M<T>& X, const Others& X2, const Alpha& alpha,
                     const Rho& rho, const Period& period) {
  const detail::operation op("gp_periodic_cov");
  return gpu::covariance(cov::periodic(alpha, rho, period), X, X2);
}

/** Stan's function, with a point in each row of X. Any argument may be a
 * variable. */
template <template <typename> class M, typename T, typename Sigma,
          detail::if_operands<M<T>> = 0>
auto gp_dot_prod_cov(const M<T>& X, const Sigma& sigma) {
  const detail::operation op("gp_dot_prod_cov");
  return gpu::covariance(cov::dot_prod(sigma), X);
}

/** The same between two sets of points. */
template <template <typename> class M, typename T, typename Others,
          typename Sigma, detail::if_operands<M<T>, Others> = 0>
auto gp_dot_prod_cov(const M<T>& X, const Others& X2, const Sigma& sigma) {
  const detail::operation op("gp_dot_prod_cov");
  return gpu::covariance(cov::dot_prod(sigma), X, X2);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::covariance;
using gpu::gp_dot_prod_cov;
using gpu::gp_exp_quad_cov;
using gpu::gp_exponential_cov;
using gpu::gp_matern32_cov;
using gpu::gp_matern52_cov;
using gpu::gp_periodic_cov;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_COVARIANCE_RULE_HPP_
