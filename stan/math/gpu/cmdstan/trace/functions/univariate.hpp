// Stan's univariate densities and tails, and the regressions that are made of
// them.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_UNIVARIATE_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_UNIVARIATE_HPP_

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "stan/math/gpu/cmdstan/trace/functions/products.hpp"
#include "stan/math/gpu/prob/univariate/counts.hpp"
#include "stan/math/gpu/prob/univariate/positive.hpp"
#include "stan/math/gpu/prob/univariate/real.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** A function of a distribution at one entry, and what it requires of the
 * arguments. */
struct at_one_entry {
  node value;
  conditions domain;
};

/**
 * The sum over all entries. `formula` gets stand-ins for the arguments, which
 * are variables by Stan's types and not by their values, so it drops the terms
 * that Stan does.
 */
inline node sum_of_terms(
    const call& f, const std::function<at_one_entry(const indices&)>& formula) {
  static const auto any_parameter = std::make_shared<parameter>();
  indices stand_ins;
  for (const value& x : f.arguments) {
    call::require_form(x.sizes.size() <= 1);
    stand_ins.push_back(graph::number(0, x.is_var ? any_parameter : nullptr));
  }
  const at_one_entry general = formula(stand_ins);
  const dimensions sizes = widest(f.c, f.arguments).sizes;
  constexpr double operations = 2;
  f.c.count_work(entries_in(sizes), operations);
  const auto made_at = [&](const indices& at) {
    algebra::replacements made;
    for (std::size_t k = 0; k < f.size(); ++k)
      made[stand_ins[k].get()] = f[k](at);
    return made;
  };
  for (const condition& c : general.domain) {
    const auto holds = [&](const indices& at) {
      algebra::replacements made = made_at(at);
      return f.A(c.holds, made);
    };
    // Stan checks a number even beside an empty container.
    if (!sizes.empty() && !is_constant(f.A(sizes[0].size > 0), 1)) {
      for (std::size_t k = 0; k < f.size(); ++k) {
        if (f[k].is_number() && is_same(c.value, stand_ins[k]))
          f.c.require(holds({1}));
      }
    }
    f.c.require_each(sizes, holds);
  }
  return f.A.sum(sizes, [&](const indices& at) {
    algebra::replacements made = made_at(at);
    return f.A(general.value, made);
  });
}

template <typename Distribution>
Distribution made_of(const indices& x) {
  std::array<node, sizeof(Distribution) / sizeof(node)> all;
  call::require_form(x.size() == all.size());
  std::copy(x.begin(), x.end(), all.begin());
  return std::apply([](const auto&... each) { return Distribution{each...}; },
                    all);
}

template <typename Distribution>
value log_density_of(const call& f) {
  return f.A.number(sum_of_terms(f, [&](const indices& x) {
    const auto d = made_of<Distribution>(x);
    return at_one_entry{d.log_density().sum(f.propto),
                        d.domain(part::log_density)};
  }));
}

/** Where Stan's tails are not the true ones, which it is left to give. */
template <typename Distribution>
conditions where_tails_agree(const Distribution& /*d*/) {
  return {};
}
inline conditions where_tails_agree(const uniform& d) {
  return {{"y", d.y, (d.y >= d.alpha) & (d.y <= d.beta), ""}};
}
inline conditions where_tails_agree(const bernoulli& d) {
  return {{"theta", d.theta, d.theta < 1, ""}};
}

template <typename Distribution>
node log_tail_of(const call& f, part wanted) {
  return sum_of_terms(f, [&](const indices& x) {
    const auto d = made_of<Distribution>(x);
    at_one_entry tail{
        d.log_tail(wanted == part::lccdf ? side::upper : side::lower),
        d.domain(wanted)};
    for (const condition& c : where_tails_agree(d)) tail.domain.push_back(c);
    return tail;
  });
}

template <typename Distribution>
void add_with_tails(builtins& all, const std::string& name,
                    const char* density = "_lpdf") {
  all[name + density] = log_density_of<Distribution>;
  all[name + "_cdf"] = [](const call& f) {
    return f.A.number(exp(log_tail_of<Distribution>(f, part::cdf)));
  };
  all[name + "_lcdf"] = [](const call& f) {
    return f.A.number(log_tail_of<Distribution>(f, part::lcdf));
  };
  all[name + "_lccdf"] = [](const call& f) {
    return f.A.number(log_tail_of<Distribution>(f, part::lccdf));
  };
}

/** Stan's GLM leaves out other constants than its neg_binomial_2_log does. */
struct neg_binomial_2_log_glm {
  node y, eta, phi;
  conditions domain(part wanted) const {
    return neg_binomial_2_log{y, eta, phi}.domain(wanted);
  }
  density log_density() const {
    return {{neg_binomial_log_mass(y, eta, phi)},
            {-lgamma(y + 1), phi * log(phi) - lgamma(phi) + lgamma(y + phi),
             y * eta}};
  }
};

/** A GLM whose X, alpha and beta start at argument `First`. */
template <typename Distribution, std::size_t First = 1>
value regression(const call& f) {
  const value &X = f[First], &alpha = f[First + 1], &beta = f[First + 2];
  call::require_form(!X.is_number() && !beta.is_number());
  f.c.has_faster_kernel |= X.sizes.back().most > longest_inner_product(f.A);
  const std::vector<value> terms = {
      product(f.c, X, as_type(beta, {shape::column})), alpha};
  value eta = apply({f.c, f.A, terms, false}, add);
  eta.is_var = X.is_var || alpha.is_var || beta.is_var;
  f.c.require_each(eta.sizes,
                   [&](const indices& i) { return is_finite(eta(i)); });
  std::vector<value> rest = f.arguments;
  rest.erase(rest.begin() + First, rest.begin() + First + 2);
  rest[First] = eta;
  return log_density_of<Distribution>({f.c, f.A, rest, f.propto});
}

inline void add_univariate(builtins& all) {
  add_with_tails<graph::beta>(all, "beta");
  add_with_tails<beta_proportion>(all, "beta_proportion");
  add_with_tails<cauchy>(all, "cauchy");
  add_with_tails<chi_square>(all, "chi_square");
  add_with_tails<double_exponential>(all, "double_exponential");
  add_with_tails<exp_mod_normal>(all, "exp_mod_normal");
  add_with_tails<exponential>(all, "exponential");
  add_with_tails<frechet>(all, "frechet");
  add_with_tails<graph::gamma>(all, "gamma");
  add_with_tails<gumbel>(all, "gumbel");
  add_with_tails<inv_gamma>(all, "inv_gamma");
  add_with_tails<logistic>(all, "logistic");
  add_with_tails<loglogistic>(all, "loglogistic");
  add_with_tails<lognormal>(all, "lognormal");
  add_with_tails<normal>(all, "normal");
  add_with_tails<pareto>(all, "pareto");
  add_with_tails<rayleigh>(all, "rayleigh");
  add_with_tails<skew_normal>(all, "skew_normal");
  add_with_tails<std_normal>(all, "std_normal");
  add_with_tails<student_t>(all, "student_t");
  add_with_tails<uniform>(all, "uniform");
  add_with_tails<weibull>(all, "weibull");
  add_with_tails<bernoulli>(all, "bernoulli", "_lpmf");
  add_with_tails<binomial>(all, "binomial", "_lpmf");
  add_with_tails<neg_binomial>(all, "neg_binomial", "_lpmf");
  add_with_tails<neg_binomial_2>(all, "neg_binomial_2", "_lpmf");
  add_with_tails<poisson>(all, "poisson", "_lpmf");
  all["von_mises_lpdf"] = log_density_of<von_mises>;
  all["bernoulli_logit_lpmf"] = log_density_of<bernoulli_logit>;
  all["beta_binomial_lpmf"] = log_density_of<beta_binomial>;
  all["binomial_logit_lpmf"] = log_density_of<binomial_logit>;
  all["neg_binomial_2_log_lpmf"] = log_density_of<neg_binomial_2_log>;
  all["poisson_log_lpmf"] = log_density_of<poisson_log>;

  all["bernoulli_logit_glm_lpmf"] = regression<bernoulli_logit>;
  all["binomial_logit_glm_lpmf"] = regression<binomial_logit, 2>;
  all["neg_binomial_2_log_glm_lpmf"] = regression<neg_binomial_2_log_glm>;
  all["normal_id_glm_lpdf"] = regression<normal>;
  all["poisson_log_glm_lpmf"] = regression<poisson_log>;
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_UNIVARIATE_HPP_
