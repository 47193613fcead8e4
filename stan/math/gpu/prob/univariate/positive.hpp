// Distributions of positive and of bounded numbers.
#ifndef STAN_MATH_GPU_PROB_UNIVARIATE_POSITIVE_HPP_
#define STAN_MATH_GPU_PROB_UNIVARIATE_POSITIVE_HPP_

#include "stan/math/gpu/prob/univariate/distribution.hpp"

namespace stan::math::gpu::detail::graph {

struct lognormal {
  node y, mu, sigma;
  node z() const { return (log(y) - mu) / sigma; }
  conditions domain(part /*wanted*/) const {
    return {nonnegative("y", y), finite("mu", mu),
            positive_finite("sigma", sigma)};
  }
  density log_density() const {
    return {{-0.5 * square(z()) - half_log_two_pi, -log(sigma), -log(y)},
            {},
            y > 0};
  }
  node log_tail(side s) const { return log_Phi(mirrored(s, z())); }
};

struct exponential {
  node y, beta;
  conditions domain(part /*wanted*/) const {
    return {nonnegative("y", y), positive_finite("beta", beta)};
  }
  density log_density() const { return {{-beta * y, log(beta)}}; }
  node log_tail(side s) const {
    return s == side::upper ? -beta * y : log1m_exp(-beta * y);
  }
};

struct gamma {
  node y, alpha, beta;
  conditions domain(part wanted) const {
    return {
        (wanted == part::log_density ? positive_finite : nonnegative)("y", y),
        positive_finite("alpha", alpha), positive_finite("beta", beta)};
  }
  density log_density() const {
    return {
        {log_gamma_kernel(alpha, beta * y) - log(y)},
        {-lgamma(alpha), alpha * log(beta), (alpha - 1) * log(y), -beta * y}};
  }
  node log_tail(side s) const {
    return log_gamma_tail(alpha, beta * y, is_upper(s));
  }
};

struct inv_gamma {
  node y, alpha, beta;
  conditions domain(part wanted) const {
    return {(wanted == part::log_density ? not_nan : nonnegative)("y", y),
            positive_finite("alpha", alpha), positive_finite("beta", beta)};
  }
  density log_density() const {
    return {
        {log_gamma_kernel(alpha, beta / y) - log(y)},
        {-lgamma(alpha), alpha * log(beta), -(alpha + 1) * log(y), -beta / y},
        y > 0};
  }
  node log_tail(side s) const {
    return log_gamma_tail(alpha, beta / y, s == side::lower ? 1 : 0);
  }
};

struct chi_square {
  node y, nu;
  conditions domain(part /*wanted*/) const {
    return {nonnegative("y", y), positive_finite("nu", nu)};
  }
  density log_density() const {
    const node at_zero = times(nu - 2, -infinity) - log_two;
    return {{select(y == 0, at_zero, log_gamma_kernel(nu / 2, y / 2) - log(y))},
            {-nu / 2 * log_two - lgamma(nu / 2), -y / 2}};
  }
  node log_tail(side s) const {
    return log_gamma_tail(nu / 2, y / 2, is_upper(s));
  }
};

struct weibull {
  node y, alpha, sigma;
  conditions domain(part wanted) const {
    return {(wanted == part::log_density ? finite : nonnegative)("y", y),
            positive_finite("alpha", alpha), positive_finite("sigma", sigma)};
  }
  density log_density() const {
    const node t = log_ratio(y, sigma);
    return {{times(alpha - 1, t) - exp(alpha * t) - log(sigma), log(alpha)},
            {(alpha - 1) * log(y), -alpha * log(sigma)},
            y >= 0};
  }
  node log_tail(side s) const {
    const node t = alpha * log_ratio(y, sigma);
    return s == side::upper ? -exp(t) : log_inv_cloglog(t);
  }
};

struct frechet {
  node y, alpha, sigma;
  node t() const { return alpha * log_ratio(sigma, y); }
  conditions domain(part /*wanted*/) const {
    return {positive("y", y), positive_finite("alpha", alpha),
            positive_finite("sigma", sigma)};
  }
  density log_density() const {
    const node u = t();
    return {{u - exp(u) - log(y), log(alpha)},
            {-(alpha + 1) * log(y), alpha * log(sigma)}};
  }
  node log_tail(side s) const {
    return s == side::lower ? -exp(t()) : log_inv_cloglog(t());
  }
};

struct loglogistic {
  node y, alpha, beta;
  node odds() const { return beta * log_ratio(y, alpha); }
  conditions domain(part wanted) const {
    return {
        (wanted == part::log_density ? positive_finite : nonnegative)("y", y),
        positive_finite("alpha", alpha), positive_finite("beta", beta)};
  }
  density log_density() const {
    const node t = odds();
    return {{log_inv_logit(t) + log1m_inv_logit(t) + log(beta) - log(y)},
            {log(beta) - beta * log(alpha)}};
  }
  node log_tail(side s) const { return log_inv_logit(mirrored(s, odds())); }
};

struct rayleigh {
  node y, sigma;
  conditions domain(part wanted) const {
    return {(wanted == part::log_density ? positive : nonnegative)("y", y),
            positive("sigma", sigma)};
  }
  density log_density() const {
    return {
        {-0.5 * square(y / sigma), -2 * log(sigma), log(y)}, {}, y < infinity};
  }
  node log_tail(side s) const {
    return s == side::upper
               ? -0.5 * square(y / sigma)
               : log_inv_cloglog(2 * log_ratio(y, sigma) - log_two);
  }
};

struct pareto {
  node y, y_min, alpha;
  conditions domain(part wanted) const {
    return {(wanted == part::log_density ? not_nan : nonnegative)("y", y),
            positive_finite("y_min", y_min), positive_finite("alpha", alpha)};
  }
  density log_density() const {
    return {{-alpha * log_ratio(y, y_min) - log(y), log(alpha)},
            {-(alpha + 1) * log(y), alpha * log(y_min)},
            y >= y_min};
  }
  node log_tail(side s) const {
    const node upper = select(y < y_min, 0, -alpha * log_ratio(y, y_min));
    return s == side::upper ? upper : log1m_exp(upper);
  }
};

/** At 0 and 1 it is the limit, which is finite for a shape of 1. */
inline node log_beta_density(arg y, arg a, arg b) {
  const node log_p = log(y), log_q = log1m(y);
  const node at_an_end =
      times(a - 1, log_p) + times(b - 1, log_q) + log(select(y == 0, b, a));
  return select((y == 0) | (y == 1), at_an_end,
                log_beta_kernel(a, b, log_p, log_q) - log_p - log_q);
}

inline node log_beta_tail_on(side s, arg a, arg b, arg odds) {
  return s == side::lower ? log_beta_tail(a, b, odds)
                          : log_beta_tail(b, a, -odds);
}

struct beta {
  node y, a, b;
  conditions domain(part /*wanted*/) const {
    return {probability("y", y), positive_finite("alpha", a),
            positive_finite("beta", b)};
  }
  density log_density() const {
    return {{log_beta_density(y, a, b)},
            {-lgamma(a), -lgamma(b), lgamma(a + b), (a - 1) * log(y),
             (b - 1) * log1m(y)}};
  }
  node log_tail(side s) const { return log_beta_tail_on(s, a, b, logit(y)); }
};

struct beta_proportion {
  node y, mu, kappa;
  conditions domain(part /*wanted*/) const {
    return {probability("y", y),
            {"mu", mu, (mu > 0) & (mu < 1), "between 0 and 1"},
            positive_finite("kappa", kappa)};
  }
  density log_density() const {
    const node a = mu * kappa, b = (1 - mu) * kappa;
    return {{log_beta_density(y, a, b)},
            {lgamma(kappa), -lgamma(a) - lgamma(b)}};
  }
  node log_tail(side s) const {
    return log_beta_tail_on(s, mu * kappa, (1 - mu) * kappa, logit(y));
  }
};

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_PROB_UNIVARIATE_POSITIVE_HPP_
