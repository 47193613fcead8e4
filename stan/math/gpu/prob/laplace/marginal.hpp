// Laplace's approximation of a marginal likelihood, with its exact derivatives.
#ifndef STAN_MATH_GPU_PROB_LAPLACE_MARGINAL_HPP_
#define STAN_MATH_GPU_PROB_LAPLACE_MARGINAL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <type_traits>
#include <utility>

#include "stan/math/gpu/ad/rules/factors.hpp"
#include "stan/math/gpu/ad/var_gpu.hpp"
#include "stan/math/gpu/prob/laplace/mode.hpp"

namespace stan::math::gpu {

namespace detail {

namespace ad {

/**
 * The log marginal of a fit, as a function of K and of the likelihood's
 * parameters.
 *
 * With the posterior covariance C, the determinant's derivative by the mode is
 * s = diag(C) l''' / 2. The mode moves by (I + K W)^-1 (dK a + K dl'), so with
 * u = (I + W K)^-1 s, the derivative by K is (a a^T + a u^T + u a^T - S B^-1 S)
 * / 2, and that by a parameter is the one of l + K u . l' + diag(C) . l'' / 2.
 */
template <typename T>
term<T> laplace_marginal(stream& on, const laplace_fit<T>& fit,
                         latent_likelihood<T>& likelihood,
                         const variable<T>& K) {
  if (tape::current() == nullptr ||
      !(K.is_var() || likelihood.has_parameters()))
    return constant<T>(fit.log_marginal);
  const laplace_precision<T>& precision = fit.precision;
  const view<T> G = precision.inverse(on), v = precision.variances(on, G);
  const view<T> s = allocate_like(on, v), u = allocate_like(on, v);
  map(on, v, {"x0 / 2", v});
  map(on, s, {"x0 * x1", v, fit.third});
  precision.solve(on, s, u);
  const node of_parameters =
      likelihood.has_parameters()
          ? likelihood.weighted(fit.f,
                                product(on, precision.K().transpose(), u), v)
          : 0;
  node by_k;
  if (K.is_var()) {
    map(on, u, {"x0 + x1 / 2", u, fit.a});
    precision.subtract_from_outer(on, G, fit.a, u);
    by_k = graph::entries_of(G);
  }
  return number_result<T>(fit.log_marginal, true,
                          [to = K.adj, by_k, of_parameters](arg g) {
                            if (to) to->add_formula(chain(g, by_k));
                            pass_back<T>(of_parameters, g);
                          });
}

}  // namespace ad

/** What a user's likelihood gives for f. */
template <typename T, typename Likelihood>
using likelihood_result = std::decay_t<
    std::invoke_result_t<const Likelihood&, const gathered_gpu<T>&>>;

template <typename T, typename Likelihood>
formula_likelihood<T> traced(const device_operation& op,
                             const Likelihood& likelihood, index n) {
  static_assert(has_entries<likelihood_result<T, Likelihood>>,
                "the likelihood must give a formula with an entry for each "
                "observation, as the densities of pointwise:: do");
  const gathered_gpu<T> f(graph::unknown_column(n));
  return {op, term_of<T>(likelihood(f)).root(), n};
}

}  // namespace detail

/**
 * The logarithm of the integral of p(y | f) N(f | 0, K) over f, by Laplace's
 * approximation. `likelihood(f)` gives a formula with the log likelihood of
 * each observation, which depends on one entry of f: its own, or the one that
 * gather_rows picks. The result is a var_gpu if K or that formula has
 * variables, and else a double.
 * @throw std::domain_error if K is not symmetric and positive semidefinite, an
 * argument of the likelihood is outside its range, or no mode is found
 * @throw std::invalid_argument if the formula mixes entries of f
 */
template <typename Likelihood, typename M, detail::if_operands<M> = 0>
auto laplace_marginal(const Likelihood& likelihood, const M& K,
                      const laplace_settings& settings = {}) {
  using T = detail::precision_of<M>;
  const detail::operation named("laplace_marginal");
  const detail::ad::variable<T> prior = detail::variable_of<T>(K);
  const detail::device_operation op("laplace_marginal", prior.value);
  detail::require_square("K", prior);
  detail::formula_likelihood<T> l =
      detail::traced<T>(op, likelihood, prior.rows());
  detail::ad::term<T> value = detail::ad::constant<T>(0);
  if (prior.rows() > 0) {
    const detail::memory_advice advice(detail::laplace_advice);
    const auto fit = detail::mode_search<T>(
                         op.on(), l, detail::view_of(prior.value), settings)
                         .run();
    value = detail::ad::laplace_marginal<T>(op.on(), fit, l, prior);
  }
  if constexpr (detail::is_var<M> ||
                detail::is_var<detail::likelihood_result<T, Likelihood>>) {
    return basic_var_gpu<T>(value);
  } else {
    return value.root()->value;
  }
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::laplace_marginal;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_LAPLACE_MARGINAL_HPP_
