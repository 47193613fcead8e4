// Distributions of counts.
#ifndef STAN_MATH_GPU_PROB_UNIVARIATE_COUNTS_HPP_
#define STAN_MATH_GPU_PROB_UNIVARIATE_COUNTS_HPP_

#include "stan/math/gpu/prob/univariate/positive.hpp"

namespace stan::math::gpu::detail::graph {

/** A cdf takes any whole number. */
inline condition outcome(part wanted, const condition& for_mass) {
  return wanted == part::log_density ? for_mass : whole("y", for_mass.value);
}

inline condition successes(arg y, arg N) {
  return {"y", y, (y == floor(y)) & (y >= 0) & (y <= N),
          "a whole number from 0 to N"};
}

/** `inside` for y from 0 to below `last`, and else the tail's value at that
 * end. */
inline node between_ends(side s, arg y, arg last, arg inside) {
  const double none = -infinity, all = 0;
  return select(y < 0, s == side::lower ? none : all,
                select(y >= last, s == side::lower ? all : none, inside));
}

/** For y successes and z failures, whose probabilities have these logarithms.
 */
inline node log_binomial_mass(arg y, arg z, arg log_p, arg log_q) {
  return select((y == 0) | (z == 0), times(y, log_p) + times(z, log_q),
                log_beta_kernel(y, z, log_p, log_q) + log(1 / y + 1 / z));
}

struct bernoulli {
  node y, theta;
  conditions domain(part wanted) const {
    return {outcome(wanted, binary("y", y)), probability("theta", theta)};
  }
  density log_density() const {
    return {{select(y, log(theta), log1m(theta))}};
  }
  node log_tail(side s) const {
    return between_ends(s, y, 1, s == side::lower ? log1m(theta) : log(theta));
  }
};

struct bernoulli_logit {
  node y, alpha;
  conditions domain(part /*wanted*/) const {
    return {binary("y", y), not_nan("alpha", alpha)};
  }
  density log_density() const { return {{log_inv_logit((2 * y - 1) * alpha)}}; }
};

struct binomial {
  node y, N, theta;
  conditions domain(part wanted) const {
    return {count("N", N), outcome(wanted, successes(y, N)),
            probability("theta", theta)};
  }
  density log_density() const {
    return {{log_binomial_mass(y, N - y, log(theta), log1m(theta))},
            {lchoose(N, y)}};
  }
  node log_tail(side s) const {
    return between_ends(s, y, N,
                        log_beta_tail_on(s, N - y, y + 1, -logit(theta)));
  }
};

struct binomial_logit {
  node y, N, alpha;
  conditions domain(part /*wanted*/) const {
    return {count("N", N), successes(y, N), finite("alpha", alpha)};
  }
  density log_density() const {
    return {{log_binomial_mass(y, N - y, log_inv_logit(alpha),
                               log1m_inv_logit(alpha))},
            {lchoose(N, y)}};
  }
};

struct beta_binomial {
  node y, N, alpha, beta;
  conditions domain(part wanted) const {
    conditions all = {whole("y", y), count("N", N),
                      positive_finite("alpha", alpha),
                      positive_finite("beta", beta)};
    if (wanted != part::log_density)
      all.push_back(
          {"N", N, N <= 1e6,
           "at most 1,000,000, since this function adds up the masses"});
    return all;
  }
  /** Bayes's rule gives it as likelihood times prior over posterior, at any p.
   * The posterior mean keeps all three moderate. */
  node log_mass() const {
    const node z = N - y, a = y + alpha, b = z + beta,
               odds = held_fixed(log_ratio(a, b));
    return log_binomial_mass(y, z, log_inv_logit(odds), log1m_inv_logit(odds)) +
           log_beta_kernel_at(alpha, beta, odds) -
           log_beta_kernel_at(a, b, odds);
  }
  density log_density() const {
    return {{log_mass()}, {lchoose(N, y)}, (y >= 0) & (y <= N)};
  }
  /** It sums the tail that lies away from the mean. An upper tail is a lower
   * one of the failures. */
  node log_tail(side s) const {
    const node is_low = (y + 0.5) * (alpha + beta) < N * alpha;
    const beta_binomial thin{select(is_low, y, N - y - 1), N,
                             select(is_low, alpha, beta),
                             select(is_low, beta, alpha)};
    const node value =
        thin.log_mass() + log_lower_masses(thin.y, N, thin.alpha, thin.beta);
    return between_ends(s, y, N,
                        select(is_low == is_upper(s), log1m_exp(value), value));
  }
};

struct poisson {
  node y, lambda;
  conditions domain(part wanted) const {
    return {outcome(wanted, count("y", y)), nonnegative("lambda", lambda)};
  }
  density log_density() const {
    return {{select(y == 0, -lambda, log_gamma_kernel(y, lambda) - log(y))},
            {-lgamma(y + 1)}};
  }
  node log_tail(side s) const {
    return between_ends(
        s, y, infinity,
        log_gamma_tail(y + 1, lambda, s == side::lower ? 1 : 0));
  }
};

struct poisson_log {
  node y, alpha;
  conditions domain(part /*wanted*/) const {
    return {count("y", y), not_nan("alpha", alpha)};
  }
  density log_density() const {
    return {{poisson_log_mass(y, alpha)}, {-lgamma(y + 1)}};
  }
};

struct neg_binomial {
  node y, alpha, beta;
  conditions domain(part wanted) const {
    return {outcome(wanted, count("y", y)), positive_finite("alpha", alpha),
            positive_finite("beta", beta)};
  }
  density log_density() const {
    const node log_p = -log1p(beta), log_q = -log1p(1 / beta);
    return {{select(y == 0, alpha * log_q,
                    log_beta_kernel(y, alpha, log_p, log_q) - log(y))},
            {lchoose(y + alpha - 1, y)}};
  }
  node log_tail(side s) const {
    return between_ends(s, y, infinity,
                        log_beta_tail_on(s, alpha, y + 1, log(beta)));
  }
};

struct neg_binomial_2_log {
  node y, eta, phi;
  conditions domain(part /*wanted*/) const {
    return {count("y", y), finite("eta", eta), positive_finite("phi", phi)};
  }
  density log_density() const {
    return {{neg_binomial_log_mass(y, eta, phi)},
            {lchoose(y + phi - 1, y), y * eta}};
  }
};

struct neg_binomial_2 {
  node y, mu, phi;
  conditions domain(part wanted) const {
    return {outcome(wanted, count("y", y)), positive_finite("mu", mu),
            positive_finite("phi", phi)};
  }
  density log_density() const {
    return neg_binomial_2_log{y, log(mu), phi}.log_density();
  }
  node log_tail(side s) const {
    return between_ends(s, y, infinity,
                        log_beta_tail_on(s, phi, y + 1, log_ratio(phi, mu)));
  }
};

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_PROB_UNIVARIATE_COUNTS_HPP_
