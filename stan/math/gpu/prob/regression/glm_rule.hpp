// The four regressions of variables.
#ifndef STAN_MATH_GPU_PROB_REGRESSION_GLM_RULE_HPP_
#define STAN_MATH_GPU_PROB_REGRESSION_GLM_RULE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/ad/var_gpu.hpp"
#include "stan/math/gpu/prob/regression/glm_call.hpp"
#include "stan/math/gpu/prob/univariate/call.hpp"

namespace stan::math::gpu {

namespace detail::ad {

/** In one pass over X, for a constant y and X. alpha and the dispersion are
 * numbers or vectors. */
template <typename T>
term<T> fused_glm(const char* name, glm_family family, const entries<T>& y,
                  const entries<T>& X, const term<T>& alpha,
                  const variable<T>& beta, const term<T>& dispersion) {
  const bool is_var = alpha.is_var() || beta.is_var() || dispersion.is_var();
  const variable<T> b = as_column(beta);
  // Calls f with a double or a view, and with what has the adjoint of that.
  const auto visit = [](const term<T>& x, auto f) {
    if (x.is_number()) return f(number_value<T>(x.root()), x.root());
    const variable<T> each = as_column(x.evaluate());
    return f(view_gpu<T>(each.value), term<T>(each).root());
  };
  return visit(alpha, [&](const auto& intercept, arg of_alpha) {
    return visit(dispersion, [&](const auto& scale, arg of_dispersion) {
      const auto found =
          glm<T>(name, family, is_var ? wanted::gradient : wanted::value, y, X,
                 intercept, b.value, scale);
      if (!is_var) return constant<T>(found.value);
      return number_result<T>(found.value, true,
                              [of_alpha, of_dispersion, to = b.adj,
                               d_alpha = node_of(found.d_alpha),
                               d_dispersion = node_of(found.d_dispersion),
                               d_beta = node_of(found.d_beta)](arg g) {
                                if (of_alpha->rows > 0)
                                  pass_back<T>(of_alpha, chain(g, d_alpha));
                                if (of_dispersion->rows > 0)
                                  pass_back<T>(of_dispersion,
                                               chain(g, d_dispersion));
                                if (to) to->add_formula(chain(g, d_beta));
                              });
    });
  });
}

/** The same for any operands. If y or X has a derivative, the product comes
 * first. */
template <typename... X>
var_for<X...> any_glm(const char* name, glm_family family,
                      const X&... operands) {
  using T = precision_of<X...>;
  return on_terms(
      name,
      [&](const term<T>& y, const term<T>& design, const term<T>& alpha,
          const term<T>& beta, const term<T>& dispersion) {
        if (!y.is_var() && !design.is_var())
          return fused_glm<T>(name, family, y.evaluate().value,
                              design.evaluate().value, alpha, beta.evaluate(),
                              dispersion);
        const auto each = [](const term<T>& x) {
          return x.cols() == 1 ? x.root()
                               : term<T>(transpose(x.evaluate())).root();
        };
        const node eta =
            each(alpha) +
            term<T>(multiply(design.evaluate(), as_column(beta.evaluate())))
                .root();
        return with_family(
            family, each(y), eta, each(dispersion), [&](const auto& d) {
              return sum(term<T>(within(d.domain(graph::part::log_density),
                                        d.log_density().sum(false), name)));
            });
      },
      operands...);
}

}  // namespace detail::ad

/** normal_id_glm_lpdf of variables. */
template <typename Y, typename M, typename A, typename B, typename S,
          detail::if_vars<Y, M, A, B, S> = 0>
auto normal_id_glm_lpdf(const Y& y, const M& X, const A& alpha, const B& beta,
                        const S& sigma) {
  return detail::ad::any_glm("normal_id_glm_lpdf",
                             detail::glm_family::normal_id, y, X, alpha, beta,
                             sigma);
}

/** bernoulli_logit_glm_lpmf of variables. */
template <typename Y, typename M, typename A, typename B,
          detail::if_vars<Y, M, A, B> = 0>
auto bernoulli_logit_glm_lpmf(const Y& y, const M& X, const A& alpha,
                              const B& beta) {
  return detail::ad::any_glm("bernoulli_logit_glm_lpmf",
                             detail::glm_family::bernoulli_logit, y, X, alpha,
                             beta, 1.0);
}

/** poisson_log_glm_lpmf of variables. */
template <typename Y, typename M, typename A, typename B,
          detail::if_vars<Y, M, A, B> = 0>
auto poisson_log_glm_lpmf(const Y& y, const M& X, const A& alpha,
                          const B& beta) {
  return detail::ad::any_glm("poisson_log_glm_lpmf",
                             detail::glm_family::poisson_log, y, X, alpha, beta,
                             1.0);
}

/** neg_binomial_2_log_glm_lpmf of variables. */
template <typename Y, typename M, typename A, typename B, typename S,
          detail::if_vars<Y, M, A, B, S> = 0>
auto neg_binomial_2_log_glm_lpmf(const Y& y, const M& X, const A& alpha,
                                 const B& beta, const S& phi) {
  return detail::ad::any_glm("neg_binomial_2_log_glm_lpmf",
                             detail::glm_family::neg_binomial_2_log, y, X,
                             alpha, beta, phi);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::bernoulli_logit_glm_lpmf;
using gpu::neg_binomial_2_log_glm_lpmf;
using gpu::normal_id_glm_lpdf;
using gpu::poisson_log_glm_lpmf;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_REGRESSION_GLM_RULE_HPP_
