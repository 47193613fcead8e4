// A Gaussian process's marginal likelihood, as a function of variables.
#ifndef STAN_MATH_GPU_PROB_GP_RULE_HPP_
#define STAN_MATH_GPU_PROB_GP_RULE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/prob/covariance/covariance_rule.hpp"
#include "stan/math/gpu/prob/gaussian_process.hpp"
#include "stan/math/gpu/prob/normal_rule.hpp"
#include "stan/math/gpu/prob/vecchia/vecchia.hpp"

namespace stan::math::gpu {

namespace detail::ad {

/** The density as a number that passes back these derivatives. */
template <typename T>
term<T> gp_result(double value, const gp_gradient<T>& d,
                  const cov::var_function<T>& k, const variable<T>& y,
                  const term<T>& sigma, const variable<T>& X = {},
                  const node& d_x = {}) {
  return number_result<T>(
      value, k.is_var() || sigma.is_var() || y.is_var() || X.is_var(),
      [k, of_sigma = sigma.root(), to_y = as_column(y).adj, to_x = X.adj,
       slopes = d.d_parameters, d_y = node_of(d.d_y), d_x](arg g) {
        k.pass_back(slopes.data(), g);
        pass_back<T>(of_sigma,
                     chain(g, graph::number(slopes(slopes.size() - 1))));
        if (to_y) to_y->add_formula(chain(g, d_y));
        if (to_x) to_x->add_formula(chain(g, d_x));
      });
}

/** For constant points X, which may be a vecchia_gpu. */
template <typename T, typename Points>
term<T> gp_density(const cov::var_function<T>& k, const Points& X,
                   const variable<T>& y, const term<T>& sigma,
                   kept terms = kept::all) {
  require_vector("sigma", sigma, 1);
  const double noise = number_value<T>(sigma.root());
  const view_gpu<T>& observed = y.value;
  const bool is_var = k.is_var() || sigma.is_var() || y.is_var();
  if (!is_var && terms == kept::all)
    return constant<T>(gpu::gp_log_marginal(k.values(), X, observed, noise));
  const gp_gradient<T> d =
      gpu::gp_log_marginal_gradient(k.values(), X, observed, noise);
  const double value =
      terms == kept::exponent
          ? gpu::dot_product(observed, d.d_y) / 2
          : d.value +
                (terms == kept::all ? 0 : normal_constant(observed.size()));
  return gp_result(value, d, k, y, sigma);
}

/** For variable points, at least one. Their weights are a a^T - K^-1, both of
 * which the parameters' gradient leaves behind. */
template <typename T>
term<T> gp_density_of_points(const cov::var_function<T>& k,
                             const variable<T>& X, const variable<T>& y,
                             const term<T>& sigma) {
  require_vector("sigma", sigma, 1);
  const double noise = number_value<T>(sigma.root());
  const device_operation op("gp_log_marginal", X.value, y.value);
  require_gp_arguments<T>(k.values(), X.value, y.value, noise);
  stream& on = op.on();
  const device_covariance<T> kernel(on, formula_of(k.values()), X.cols(),
                                    noise);
  deferred_checks<T> checks(on, 2 + parameter_count(formula_of(k.values())));
  const gp_factors<T> f = factor_gp<T>(checks, kernel, X.value, y.value, noise);
  const view<T> W = f.L();
  const gp_gradient<T> d = await_gp_gradient(checks, kernel, f, {noise}, W);
  const view<T> a = view_of(d.d_y).repeat(X.rows()), G = allocate_like(on, a);
  map(on, G,
      {"x0 * x1 - ldexp(i < j ? x3 : x2, (int)s0)", a, a.transpose(), W.lower(),
       W.lower().transpose(), -2 * kernel.unit()});
  return gp_result(d.value, d, k, y, sigma, X,
                   graph::entries_of(point_derivatives(kernel, G, f.X, f.X)));
}

}  // namespace detail::ad

/** gp_log_marginal, where y, sigma, the function's parameters or the rows of X
 * are variables. */
template <typename K, typename M, typename Y, typename S,
          detail::if_var_model<K, M, Y, S> = 0, detail::if_operands<M> = 0>
detail::var_for<M> gp_log_marginal(const K& k, const M& X, const Y& y,
                                   const S& sigma) {
  using T = detail::precision_of<M>;
  const detail::operation op("gp_log_marginal");
  const detail::ad::variable<T> points = detail::variable_of<T>(X),
                                observed = detail::variable_of<T>(y);
  const detail::ad::term<T> noise = detail::term_of<T>(sigma);
  return basic_var_gpu<T>(
      points.is_var() && points.rows() > 0
          ? detail::ad::gp_density_of_points<T>(k, points, observed, noise)
          : detail::ad::gp_density<T, view_gpu<T>>(k, points.value, observed,
                                                   noise));
}

/** The same by Vecchia's approximation. */
template <typename K, typename T, typename Y, typename S,
          detail::if_var_model<K, Y, S> = 0>
basic_var_gpu<T> gp_log_marginal(const K& k, const vecchia_gpu<T>& points,
                                 const Y& y, const S& sigma) {
  const detail::operation op("gp_log_marginal");
  return basic_var_gpu<T>(detail::ad::gp_density<T>(
      k, points, detail::variable_of<T>(y), detail::term_of<T>(sigma)));
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::gp_log_marginal;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_GP_RULE_HPP_
