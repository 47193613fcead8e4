// Stan's generalised linear models.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include "stan/math/gpu/cmdstan/compiled/bridge.hpp"
#include "stan/math/gpu/prob/regression/glm_rule.hpp"

namespace stan::math::gpu::detail::resident::functions {

/** What Stan leaves out of the density when it is wanted up to a constant. */
inline double dropped_terms(glm_family family, const arguments& a,
                            const entries& y, const entries& X,
                            const expression& alpha, const variable& beta,
                            const expression& dispersion) {
  const auto each = [&](const expression& x) {
    return array_gpu<double>(graph::filled(x.root(), X.rows(), 1));
  };
  if (family == glm_family::bernoulli_logit) return 0;
  const bool is_fixed = a.size() > 4 && !a[4].is_var;
  const array_gpu<double> s = is_fixed ? each(dispersion) : y.array();
  if (family == glm_family::normal_id)
    return -normal_constant(y.size()) - (is_fixed ? gpu::sum(gpu::log(s)) : 0);
  const array_gpu<double> factorials = -gpu::lgamma(y.array() + 1);
  if (!a[2].is_var && !a[3].is_var) {  // phi is the only parameter
    const matrix_gpu product = X * beta.value;
    return gpu::sum(factorials + y.array() * (each(alpha) + product.array()));
  }
  return gpu::sum(is_fixed ? factorials + s * gpu::log(s) - gpu::lgamma(s) +
                                 gpu::lgamma(y.array() + s)
                           : factorials);
}

/** For data y and X, in one pass over X. The arguments are y, X, alpha, beta,
 * and any dispersion. */
inline outcome fused_glm(const arguments& a, glm_family family, bool propto) {
  if (a[0].kind == form::number || a[0].is_var || a[1].is_var ||
      a[3].kind == form::number || (propto && !a.any_var()) ||
      !a.suit_device(1, 1, 2.0 * a[1].size() + 60.0 * a[1].rows, 4))
    return {};
  const entries y = a[0].on_device().value, X = a[1].on_device().value;
  const variable beta = as_column(a[3].on_device());
  const expression alpha = number_or_column(a[2]),
                   dispersion = a.size() > 4 ? number_or_column(a[4])
                                             : ad::constant<double>(1);
  const expression value =
      ad::fused_glm("a GLM", family, y, X, alpha, beta, dispersion);
  return value -
         ad::constant<double>(
             propto ? dropped_terms(family, a, y, X, alpha, beta, dispersion)
                    : 0);
}

outcome normal_id_glm_lpdf(const arguments& a, bool propto) {
  return fused_glm(a, glm_family::normal_id, propto);
}
outcome bernoulli_logit_glm_lpmf(const arguments& a, bool propto) {
  return fused_glm(a, glm_family::bernoulli_logit, propto);
}
outcome poisson_log_glm_lpmf(const arguments& a, bool propto) {
  return fused_glm(a, glm_family::poisson_log, propto);
}
outcome neg_binomial_2_log_glm_lpmf(const arguments& a, bool propto) {
  return fused_glm(a, glm_family::neg_binomial_2_log, propto);
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
