// The table of operations: special functions, and the parts of densities that
// would lose digits if they were made of smaller operations. The .cl files
// beside this one define each.
#ifndef STAN_MATH_GPU_EXPR_OPERATIONS_SPECIAL_HPP_
#define STAN_MATH_GPU_EXPR_OPERATIONS_SPECIAL_HPP_

#include "stan/math/gpu/expr/operations/elementary.hpp"

namespace stan::math::gpu::detail::graph {

// clang-format off

// The normal distribution.

inline node std_normal_density(arg x) {
  return exp(-0.5 * x * x - half_log_two_pi);
}

inline constexpr primitive erf{"erf", "erf($0)", [](arg x, arg) {
  return two_over_root_pi * exp(-x * x);
}};
inline constexpr primitive erfc{"erfc", "erfc($0)", [](arg x, arg) {
  return -two_over_root_pi * exp(-x * x);
}};
inline constexpr primitive Phi{
    "Phi", "Phi($0)", [](arg x, arg) { return std_normal_density(x); },
    "!isnan($0)"};
inline constexpr primitive inv_Phi{
    "inv_Phi", "inv_Phi($0)",
    [](arg, arg y) { return 1 / std_normal_density(y); }, "$0 > 0 && $0 < 1"};
extern const primitive normal_hazard;
inline constexpr primitive hazard_excess{
    "hazard_excess", "hazard_excess($0)",
    [](arg z, arg y) { return normal_hazard(z) * y - 1; }};
inline constexpr primitive normal_hazard{
    "normal_hazard", "normal_hazard($0)",
    [](arg z, arg y) { return times(y, hazard_excess(z)); }};
inline constexpr primitive log_normal_hazard{
    "log_normal_hazard", "log_normal_hazard($0)",
    [](arg z, arg) { return hazard_excess(z); }};
inline constexpr primitive log_Phi{"log_Phi", "log_Phi($0)", [](arg x, arg) {
  return normal_hazard(-x);
}};
inline constexpr primitive owens_t{
    "owens_t", "owens_t($0, $1)",
    [](arg h, arg a, arg) {
      const node r = 1 + a * a;
      return nodes{
          -0.5 * std_normal_density(h) * erf(root_half * a * h),
          exp(-0.5 * h * h * r) / (2 * pi * r)};
    },
    "isfinite($0 - $1)"};
inline constexpr primitive log_skew_Phi{
    "log_skew_Phi", "log_skew_Phi($0, $1)", [](arg z, arg alpha, arg y) {
      const node r = 1 + alpha * alpha;
      return nodes{
          exp(log_two - half_log_two_pi - 0.5 * z * z +
              log_Phi(times(alpha, z)) - y),
          -exp(-0.5 * z * z * r - y) / (pi * r)};
    }};

// The gamma and beta functions.

inline constexpr primitive polygamma{
    "polygamma", "polygamma($0, $1)", [](arg order, arg x, arg) {
      return nodes{node(), polygamma(order->value + 1, x)};
    }};
inline constexpr primitive trigamma{
    "trigamma", "polygamma(1, $0)", [](arg x, arg) { return polygamma(2, x); },
    "$0 > 0"};
inline constexpr primitive digamma{
    "digamma", "digamma($0)", [](arg x, arg) { return trigamma(x); }, "$0 > 0"};
inline constexpr primitive lgamma{"lgamma", "lgamma($0)", [](arg x, arg) {
  return digamma(x);
}};
inline constexpr primitive tgamma{
    "tgamma", "tgamma($0)", [](arg x, arg y) { return y * digamma(x); },
    "$0 > 0"};
inline constexpr primitive digamma_gap{
    "digamma_gap", "digamma_gap($0)",
    [](arg x, arg) { return 1 / x - trigamma(x); }};
inline constexpr primitive digamma_excess{
    "digamma_excess", "digamma_excess($0, $1)", [](arg x, arg d, arg) {
      return nodes{
          trigamma(x + d) - trigamma(x) + d / (x + d) / x,
          trigamma(x + d) - 1 / (x + d)};
    }};

/** digamma(x + d) - digamma(x). */
inline node digamma_difference(arg x, arg d) {
  return digamma_excess(x, d) + log1p(d / x);
}

inline constexpr primitive lbeta{
    "lbeta", "lbeta($0, $1)",
    [](arg a, arg b, arg) {
      return nodes{-digamma_difference(a, b), -digamma_difference(b, a)};
    },
    "$0 > 0 && $1 > 0 && isfinite($0 + $1)"};
inline constexpr primitive lchoose{
    "lchoose", "lchoose($0, $1)",
    [](arg n, arg k, arg) {
      return nodes{
          digamma_difference(n - k + 1, k),
          digamma(n - k + 1) - digamma(k + 1)};
    },
    "$1 > 0 && $1 < $0 && isfinite($0)"};

inline constexpr primitive log_gamma_kernel{
    "log_gamma_kernel", "log_gamma_kernel($0, $1)", [](arg a, arg x, arg) {
      return nodes{log_ratio(x, a) + digamma_gap(a), (a - x) / x};
    }};
inline constexpr primitive log_beta_kernel{
    "log_beta_kernel", "log_beta_kernel($0, $1, $2, $3)",
    [](arg a, arg b, arg log_p, arg log_q, arg) {
      return nodes{
          digamma_excess(a, b) + (log_p + log1p(b / a)),
          digamma_excess(b, a) + (log_q + log1p(a / b)), a, b};
    }};

/** The logarithm of the beta kernel at p = inv_logit(odds). */
inline node log_beta_kernel_at(arg a, arg b, arg odds) {
  return log_beta_kernel(a, b, log_inv_logit(odds), log1m_inv_logit(odds));
}

// The incomplete gamma function, of a and x. The last argument picks the upper
// tail.

extern const primitive gamma_tail_by_x;
inline constexpr primitive gamma_tail_by_a{
    "the derivative of an incomplete gamma function by its shape",
    "gamma_tail($0, $1, $2).by_a", [](arg a, arg x, arg upper, arg y) {
      return nodes{
          unknown_slope(y), gamma_tail_by_x(a, x, upper) *
                                (log_ratio(x, a) + digamma_gap(a) - y)};
    }};
inline constexpr primitive gamma_tail_by_x{
    "gamma_tail_by_x", "gamma_tail($0, $1, $2).by_x",
    [](arg a, arg x, arg upper, arg y) {
      return nodes{
          y * (log_ratio(x, a) + digamma_gap(a) - gamma_tail_by_a(a, x, upper)),
          y * ((a - 1 - x) / x - y)};
    }};
inline constexpr primitive log_gamma_tail{
    "log_gamma_tail", "gamma_tail($0, $1, $2).value",
    [](arg a, arg x, arg upper, arg) {
      return nodes{gamma_tail_by_a(a, x, upper), gamma_tail_by_x(a, x, upper)};
    }};
inline constexpr primitive gamma_p{
    "gamma_p", "exp(gamma_tail($0, $1, 0).value)",
    [](arg a, arg x, arg y) {
      return nodes{
          times(y, gamma_tail_by_a(a, x, 0)),
          times(y, gamma_tail_by_x(a, x, 0))};
    },
    "$0 > 0 && $1 > 0 && isfinite($0 + $1)"};
inline constexpr primitive gamma_q{
    "gamma_q", "exp(gamma_tail($0, $1, 1).value)",
    [](arg a, arg x, arg y) {
      return nodes{
          times(y, gamma_tail_by_a(a, x, 1)),
          times(y, gamma_tail_by_x(a, x, 1))};
    },
    "$0 > 0 && $1 > 0 && isfinite($0 + $1)"};

// The incomplete beta function, of a, b and the log odds x.

extern const primitive beta_tail_by_x;
inline constexpr primitive beta_tail_by_a{
    "the derivative of an incomplete beta function by a shape",
    "beta_tail($0, $1, $2).by_a", [](arg a, arg b, arg x, arg y) {
      return nodes{
          unknown_slope(y), unknown_slope(y),
          beta_tail_by_x(a, b, x) *
              (log_inv_logit(x) + digamma_difference(a, b) - y)};
    }};
inline constexpr primitive beta_tail_by_b{
    "the derivative of an incomplete beta function by a shape",
    "beta_tail($0, $1, $2).by_b", [](arg a, arg b, arg x, arg y) {
      return nodes{
          unknown_slope(y), unknown_slope(y),
          beta_tail_by_x(a, b, x) *
              (log1m_inv_logit(x) + digamma_difference(b, a) - y)};
    }};
inline constexpr primitive beta_tail_by_x{
    "beta_tail_by_x", "beta_tail($0, $1, $2).by_x",
    [](arg a, arg b, arg x, arg y) {
      return nodes{
          y * (log_inv_logit(x) + digamma_difference(a, b) -
               beta_tail_by_a(a, b, x)),
          y * (log1m_inv_logit(x) + digamma_difference(b, a) -
               beta_tail_by_b(a, b, x)),
          y * (a * inv_logit(-x) - b * inv_logit(x) - y)};
    }};
inline constexpr primitive log_beta_tail{
    "log_beta_tail", "beta_tail($0, $1, $2).value",
    [](arg a, arg b, arg x, arg) {
      return nodes{
          beta_tail_by_a(a, b, x), beta_tail_by_b(a, b, x),
          beta_tail_by_x(a, b, x)};
    }};
inline constexpr primitive inc_beta{
    "inc_beta", "exp(beta_tail($0, $1, logit($2)).value)",
    [](arg a, arg b, arg p, arg y) {
      const node x = logit(p);
      return nodes{
          times(y, beta_tail_by_a(a, b, x)), times(y, beta_tail_by_b(a, b, x)),
          times(y, beta_tail_by_x(a, b, x)) / (p * (1 - p))};
    },
    "$0 > 0 && $1 > 0 && isfinite($0 + $1) && $2 > 0 && $2 < 1"};

// Counts y, with the log mean eta.

inline constexpr primitive poisson_by_eta{
    "poisson_by_eta", "poisson($0, $1).by_x", [](arg, arg eta, arg) {
      return nodes{node(), -exp(eta)};
    }};
inline constexpr primitive poisson_log_mass{
    "poisson_log_mass", "poisson($0, $1).value", [](arg y, arg eta, arg) {
      return nodes{node(), poisson_by_eta(y, eta)};
    }};
inline constexpr primitive neg_binomial_by_eta{
    "neg_binomial_by_eta", "neg_binomial($0, $1, $2).by_x",
    [](arg y, arg eta, arg phi, arg slope) {
      const node odds = eta - log(phi);
      return nodes{
          node(), -(y + phi) * inv_logit(odds) * inv_logit(-odds),
          slope * inv_logit(odds) / phi};
    }};
inline constexpr primitive neg_binomial_by_phi{
    "neg_binomial_by_phi", "neg_binomial($0, $1, $2).by_a",
    [](arg y, arg eta, arg phi, arg) {
      const node p = inv_logit(eta - log(phi)),
                 slope = neg_binomial_by_eta(y, eta, phi);
      return nodes{
          node(), slope * p / phi,
          trigamma(y + phi) - trigamma(phi) +
              (p + slope * (1 - p) / phi) / phi};
    }};
inline constexpr primitive neg_binomial_log_mass{
    "neg_binomial_log_mass", "neg_binomial($0, $1, $2).value",
    [](arg y, arg eta, arg phi, arg) {
      return nodes{
          node(), neg_binomial_by_eta(y, eta, phi),
          neg_binomial_by_phi(y, eta, phi)};
    }};

inline constexpr primitive lower_masses_by_a{
    "the derivative of a beta-binomial cdf",
    "lower_masses($0, $1, $2, $3).by_a", [](arg, arg, arg, arg, arg y) {
      return nodes{node(), node(), unknown_slope(y), unknown_slope(y)};
    }};
inline constexpr primitive lower_masses_by_b{
    "the derivative of a beta-binomial cdf",
    "lower_masses($0, $1, $2, $3).by_b", lower_masses_by_a.slopes};
inline constexpr primitive log_lower_masses{
    "log_lower_masses", "lower_masses($0, $1, $2, $3).value",
    [](arg y, arg N, arg a, arg b, arg) {
      return nodes{
          node(), node(), lower_masses_by_a(y, N, a, b),
          lower_masses_by_b(y, N, a, b)};
    }};

// Bessel functions, of an order v and of x.

inline constexpr primitive bessel_first_kind{
    "bessel_first_kind", "bessel($0, $1).value",
    [](arg v, arg x, arg) {
      return nodes{
          node(),
          (bessel_first_kind(v - 1, x) - bessel_first_kind(v + 1, x)) / 2};
    },
    "isfinite($1) && fabs($0) < LARGEST_ORDER"};
inline constexpr primitive bessel_second_kind{
    "bessel_second_kind", "bessel($0, $1).by_a",
    [](arg v, arg x, arg) {
      return nodes{
          node(),
          (bessel_second_kind(v - 1, x) - bessel_second_kind(v + 1, x)) / 2};
    },
    "$1 > 0 && isfinite($1) && fabs($0) < LARGEST_ORDER"};
inline constexpr primitive modified_bessel_first_kind{
    "modified_bessel_first_kind", "bessel_i($0, $1)",
    [](arg v, arg x, arg) {
      return nodes{
          node(), (modified_bessel_first_kind(v - 1, x) +
                   modified_bessel_first_kind(v + 1, x)) /
                      2};
    },
    "isfinite($1)"};
inline constexpr primitive modified_bessel_second_kind{
    "modified_bessel_second_kind", "bessel_k($0, $1)",
    [](arg v, arg x, arg y) {
      return nodes{
          unknown_slope(y), -(modified_bessel_second_kind(v - 1, x) +
                              modified_bessel_second_kind(v + 1, x)) /
                                2};
    },
    "$1 > 0 && isfinite($1)"};
inline constexpr primitive scaled_bessel_i_by_v{
    "the derivative of a Bessel function by its order",
    "log_scaled_bessel_i($0, $1).by_a", [](arg, arg, arg y) {
      return nodes{unknown_slope(y), unknown_slope(y)};
    }};
inline constexpr primitive scaled_bessel_i_by_x{
    "the derivative of a Bessel function", "log_scaled_bessel_i($0, $1).by_x",
    [](arg v, arg x, arg y) {
      return nodes{unknown_slope(y), square(v / x) - (y + 1) / x - y * (y + 2)};
    }};
inline constexpr primitive log_scaled_bessel_i{
    "log_scaled_bessel_i", "log_scaled_bessel_i($0, $1).value",
    [](arg v, arg x, arg) {
      return nodes{scaled_bessel_i_by_v(v, x), scaled_bessel_i_by_x(v, x)};
    }};
inline constexpr primitive log_modified_bessel_first_kind{
    "log_modified_bessel_first_kind", "$1 + log_scaled_bessel_i($0, $1).value",
    [](arg v, arg x, arg) {
      return nodes{scaled_bessel_i_by_v(v, x), 1 + scaled_bessel_i_by_x(v, x)};
    },
    "$0 >= 0 && $1 > 0 && isfinite($0 + $1)"};

inline constexpr primitive arc_by_kappa{
    "the derivative of a von Mises cdf by kappa", "arc($0, $1, $2).by_a",
    [](arg, arg, arg, arg y) {
      return nodes{unknown_slope(y), unknown_slope(y), unknown_slope(y)};
    }};
inline constexpr primitive log_arc{
    "log_arc", "arc($0, $1, $2).value", [](arg from, arg to, arg kappa, arg y) {
      const auto height = [&](arg t) {
        return exp(-2 * kappa * square(sin(t / 2)) - y);
      };
      return nodes{-height(from), height(to), arc_by_kappa(from, to, kappa)};
    }};
// clang-format on

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_EXPR_OPERATIONS_SPECIAL_HPP_
