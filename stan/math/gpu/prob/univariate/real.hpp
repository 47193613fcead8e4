// Distributions on the real line, the circle and an interval.
#ifndef STAN_MATH_GPU_PROB_UNIVARIATE_REAL_HPP_
#define STAN_MATH_GPU_PROB_UNIVARIATE_REAL_HPP_

#include "stan/math/gpu/prob/univariate/distribution.hpp"

namespace stan::math::gpu::detail::graph {

struct normal {
  node y, mu, sigma;
  node z() const { return (y - mu) / sigma; }
  conditions domain(part /*wanted*/) const {
    return {not_nan("y", y), finite("mu", mu), positive("sigma", sigma)};
  }
  density log_density() const {
    return {{-0.5 * square(z()), -log(sigma), -half_log_two_pi}};
  }
  node log_tail(side s) const { return log_Phi(mirrored(s, z())); }
};

struct std_normal {
  node y;
  conditions domain(part /*wanted*/) const { return {not_nan("y", y)}; }
  density log_density() const { return {{-0.5 * square(y), -half_log_two_pi}}; }
  node log_tail(side s) const { return log_Phi(mirrored(s, y)); }
};

struct student_t {
  node y, nu, mu, sigma;
  node z() const { return (y - mu) / sigma; }
  node log_peak() const { return -lbeta(nu / 2, 0.5) - log(nu) / 2; }
  conditions domain(part /*wanted*/) const {
    return {not_nan("y", y), positive_finite("nu", nu), finite("mu", mu),
            positive_finite("sigma", sigma)};
  }
  density log_density() const {
    return {{-(nu + 1) / 2 * log1p(square(z()) / nu), log_peak() + log_pi / 2,
             -log(sigma), -log_pi / 2}};
  }
  /** At the centre the log odds are infinite, so a series takes over there. */
  node log_tail(side s) const {
    const node t = mirrored(s, z());
    const node thin =
        log_beta_tail(nu / 2, 0.5, log(nu) - 2 * log(abs(t))) - log_two;
    const node central =
        log1p(2 * exp(log_peak()) * t * (1 - (nu + 1) / (6 * nu) * t * t)) -
        log_two;
    return select(t * t < 1e-8 * fmin(nu, 1), central,
                  select(t < 0, thin, log1m_exp(thin)));
  }
};

struct cauchy {
  node y, mu, sigma;
  node z() const { return (y - mu) / sigma; }
  conditions domain(part /*wanted*/) const {
    return {not_nan("y", y), finite("mu", mu), positive_finite("sigma", sigma)};
  }
  density log_density() const {
    return {{-log1p(square(z())), -log(sigma), -log_pi}};
  }
  node log_tail(side s) const {
    const node t = mirrored(s, z()), thin = atan2(1, select(t < 0, -t, t)) / pi;
    return select(t < 0, log(thin), log1m(thin));
  }
};

struct logistic {
  node y, mu, sigma;
  node z() const { return (y - mu) / sigma; }
  conditions domain(part wanted) const {
    return {(wanted == part::log_density ? finite : not_nan)("y", y),
            finite("mu", mu), positive_finite("sigma", sigma)};
  }
  density log_density() const {
    const node t = z();
    return {{log_inv_logit(t) + log1m_inv_logit(t), -log(sigma)}};
  }
  node log_tail(side s) const { return log_inv_logit(mirrored(s, z())); }
};

struct double_exponential {
  node y, mu, sigma;
  node z() const { return (y - mu) / sigma; }
  conditions domain(part wanted) const {
    return {(wanted == part::log_density ? finite : not_nan)("y", y),
            finite("mu", mu), positive_finite("sigma", sigma)};
  }
  density log_density() const { return {{-abs(z()), -log(sigma), -log_two}}; }
  node log_tail(side s) const {
    const node t = mirrored(s, z());
    return select(t < 0, t - log_two, log1m(exp(-t) / 2));
  }
};

struct gumbel {
  node y, mu, beta;
  node minus_z() const { return (mu - y) / beta; }
  conditions domain(part /*wanted*/) const {
    return {not_nan("y", y), finite("mu", mu), positive("beta", beta)};
  }
  density log_density() const {
    const node t = minus_z();
    return {{t - exp(t), -log(beta)}, {}, t < infinity};
  }
  node log_tail(side s) const {
    return s == side::lower ? -exp(minus_z()) : log_inv_cloglog(minus_z());
  }
};

struct skew_normal {
  node y, mu, sigma, alpha;
  node z() const { return (y - mu) / sigma; }
  conditions domain(part /*wanted*/) const {
    return {not_nan("y", y), finite("mu", mu), positive("sigma", sigma),
            finite("alpha", alpha)};
  }
  density log_density() const {
    const node t = z();
    return {{log_Phi(times(alpha, t)) + log_two, -0.5 * square(t), -log(sigma),
             -half_log_two_pi}};
  }
  node log_tail(side s) const {
    return log_skew_Phi(mirrored(s, z()), mirrored(s, alpha));
  }
};

struct exp_mod_normal {
  node y, mu, sigma, lambda;
  node z() const { return (y - mu) / sigma; }
  /** The logarithm of exp(u^2 / 2 - u z) Phi(z - u), which is the density over
   * lambda. */
  node log_shifted(arg t) const {
    const node u = lambda * sigma;
    return select(t < u,
                  -0.5 * square(t) - half_log_two_pi - log_normal_hazard(u - t),
                  u * (u / 2 - t) + log_Phi(t - u));
  }
  conditions domain(part /*wanted*/) const {
    return {not_nan("y", y), finite("mu", mu), positive_finite("sigma", sigma),
            positive_finite("lambda", lambda)};
  }
  density log_density() const {
    return {{log_shifted(z()) + log_two, log(lambda), -log_two}};
  }
  node log_tail(side s) const {
    const node t = z();
    if (s == side::upper)
      return select(
          t == infinity, -infinity,
          select(t == -infinity, 0, log_sum_exp(log_Phi(-t), log_shifted(t))));
    const node log_share = select(
        t < 0, log_normal_hazard(-t) - log_normal_hazard(lambda * sigma - t),
        log_shifted(t) - log_Phi(t));
    return select(t == -infinity, -infinity, log_Phi(t) + log1m_exp(log_share));
  }
};

struct von_mises {
  node y, mu, kappa;
  conditions domain(part wanted) const {
    const condition angle = {"y", y, abs(y) <= pi, "from -pi to pi"};
    return {wanted == part::log_density ? finite("y", y) : angle,
            finite("mu", mu),
            {"kappa", kappa, (kappa >= 0) & is_finite(kappa),
             "finite and at least 0"}};
  }
  density log_density() const {
    const node scaled = log_scaled_bessel_i(0, kappa);
    return {
        {-2 * kappa * square(sin((y - mu) / 2)) - scaled, -2 * half_log_two_pi},
        {-scaled - kappa}};
  }
  /** The circle is cut at pi. */
  node log_arc_on(side s) const {
    const node centre = mirrored(s, mu - 2 * pi * round(mu / (2 * pi)));
    return log_arc(-pi - centre, mirrored(s, y) - centre, kappa);
  }
  node log_tail(side s) const {
    return log_inv_logit(
        mirrored(s, log_arc_on(side::lower) - log_arc_on(side::upper)));
  }
};

struct uniform {
  node y, alpha, beta;
  conditions domain(part /*wanted*/) const {
    return {not_nan("y", y),
            finite("alpha", alpha),
            finite("beta", beta),
            {"beta", beta, beta > alpha, "above alpha"}};
  }
  density log_density() const {
    return {{-log(beta - alpha)}, {}, (y >= alpha) & (y <= beta)};
  }
  node log_tail(side s) const {
    const node length = s == side::lower ? y - alpha : beta - y;
    return select(
        length <= 0, -infinity,
        select(length > beta - alpha, 0, log_ratio(length, beta - alpha)));
  }
};

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_PROB_UNIVARIATE_REAL_HPP_
