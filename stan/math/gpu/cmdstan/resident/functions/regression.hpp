// Stan's generalised linear models.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_REGRESSION_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_REGRESSION_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/cmdstan/resident/algebra.hpp"
#include "stan/math/gpu/cmdstan/resident/call.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/products.hpp"
#include "stan/math/gpu/prob/normal_density.hpp"
#include "stan/math/gpu/prob/regression/glm.hpp"

namespace stan::math::gpu::detail::resident::functions {

/** An intercept or a dispersion: one number, or one for each observation. */
class glm_operand {
 public:
  glm_operand() = default;
  glm_operand(const argument& a, index n) : number_(a.number), n_(n) {
    if (a.kind != form::number) each_ = as_column(a.on_device());
  }

  /** Calls f with a double or a view. */
  template <typename F>
  scalar visit(F f) const {
    return each_ ? f(view_gpu<double>(each_->value)) : f(number_.value);
  }

  variable each() const {
    return each_ ? *each_ : term(number_, n_, 1).evaluate();
  }

  void add(double g, double slope) const {
    if (number_.node != nullptr) number_.node->adj_ += g * slope;
  }

  void add(double g, const matrix_gpu& slopes) const {
    if (each_->adj) each_->adj->add(g * slopes.array());
  }

 private:
  scalar number_;
  index n_ = 0;
  std::optional<variable> each_;
};

/** What Stan leaves out of the density when it is wanted up to a constant. */
inline double dropped_terms(glm_family family, const arguments& a,
                            const entries& y, const entries& X,
                            const glm_operand& alpha, const variable& beta,
                            const glm_operand& dispersion) {
  if (family == glm_family::bernoulli_logit) return 0;
  const bool is_fixed = a.size() > 4 && !a[4].is_var;
  const array_gpu<double> s = (is_fixed ? dispersion.each().value : y).array();
  if (family == glm_family::normal_id)
    return -normal_constant(y.size()) - (is_fixed ? gpu::sum(gpu::log(s)) : 0);
  const array_gpu<double> factorials = -gpu::lgamma(y.array() + 1);
  if (!a[2].is_var && !a[3].is_var) {  // phi is the only parameter
    const matrix_gpu product = X * beta.value;
    return gpu::sum(factorials +
                    y.array() * (alpha.each().value.array() + product.array()));
  }
  return gpu::sum(is_fixed ? factorials + s * gpu::log(s) - gpu::lgamma(s) +
                                 gpu::lgamma(y.array() + s)
                           : factorials);
}

/** For data y and X, in one pass over X. The arguments are y, X, alpha, beta,
 * and any dispersion. */
template <bool Propto, glm_family Family>
outcome fused_glm(const arguments& a) {
  constexpr bool is_dispersed = Family == glm_family::normal_id ||
                                Family == glm_family::neg_binomial_2_log;
  if (a[0].kind == form::number || a[0].is_var || a[1].is_var ||
      a[3].kind == form::number || (Propto && !a.any_var()) ||
      !a.suit_device(1, 1, 2.0 * a[1].size() + 60.0 * a[1].rows, 4))
    return {};
  const entries y = a[0].on_device().value, X = a[1].on_device().value;
  const variable beta = as_column(a[3].on_device());
  const glm_operand alpha(a[2], X.rows()),
      dispersion = is_dispersed ? glm_operand(a[4], X.rows()) : glm_operand();
  const double dropped =
      Propto ? dropped_terms(Family, a, y, X, alpha, beta, dispersion) : 0;
  const auto run = [&](const auto& intercept, const auto& scale) {
    auto found = glm<double>("a GLM", Family,
                             a.any_var() ? wanted::gradient : wanted::value, y,
                             X, intercept, beta.value, scale);
    const double value = found.value - dropped;
    return scalar_result(
        value, a.any_var(),
        [d = std::move(found), alpha, dispersion, to = beta.adj](double g) {
          alpha.add(g, d.d_alpha);
          if (is_dispersed) dispersion.add(g, d.d_dispersion);
          if (to)
            to->add(g == 1 ? entries(d.d_beta) : entries(g * d.d_beta.array()));
        });
  };
  return term(alpha.visit([&](const auto& intercept) {
    if constexpr (is_dispersed) {
      return dispersion.visit(
          [&](const auto& scale) { return run(intercept, scale); });
    } else {
      return run(intercept, 1.0);
    }
  }));
}

template <bool Propto>
outcome normal_id_glm_lpdf(const arguments& a) {
  return fused_glm<Propto, glm_family::normal_id>(a);
}

template <bool Propto>
outcome bernoulli_logit_glm_lpmf(const arguments& a) {
  return fused_glm<Propto, glm_family::bernoulli_logit>(a);
}

template <bool Propto>
outcome poisson_log_glm_lpmf(const arguments& a) {
  return fused_glm<Propto, glm_family::poisson_log>(a);
}

template <bool Propto>
outcome neg_binomial_2_log_glm_lpmf(const arguments& a) {
  return fused_glm<Propto, glm_family::neg_binomial_2_log>(a);
}

inline outcome not_fused(const arguments& /*a*/) { return {}; }

/** Stan's function with `eta` for X, and for beta the identity. */
template <std::size_t X, std::size_t Beta, typename Stans, typename Eta,
          typename Tuple, std::size_t... K>
auto with_predictor(Stans stans, const Eta& eta, const Tuple& all,
                    std::index_sequence<K...> /*each*/) {
  using beta =
      std::conditional_t<is_matrix<std::tuple_element_t<Beta, Tuple>>::value,
                         Eigen::MatrixXd, Eigen::VectorXd>;
  const beta identity = Eigen::MatrixXd::Identity(eta.cols(), eta.cols());
  const auto pick = [&](auto k) -> decltype(auto) {
    if constexpr (k == X) {
      return (eta);
    } else if constexpr (k == Beta) {
      return (identity);
    } else {
      return resident::host(std::get<k>(all));
    }
  };
  return stans(pick(std::integral_constant<std::size_t, K>())...);
}

/**
 * A GLM whose arguments number X and Beta are those. Failing the fused kernel,
 * the device makes X beta, and Stan does the rest.
 */
template <std::size_t X, std::size_t Beta, typename Stans, typename... A>
auto regression(site& whole, site& product, outcome (*fused)(const arguments&),
                Stans stans, A&&... a) {
  using R = decltype(stans(resident::host(a)...));
  const std::tuple<A&...> all(a...);
  using design = std::decay_t<decltype(std::get<X>(all))>;
  using weights = std::decay_t<decltype(std::get<Beta>(all))>;
  if constexpr (is_matrix<design>::value && !is_real<weights>) {
    if constexpr (is_real<R>) {
      if (const outcome found = resident::attempt(whole, fused, a...))
        return found->number().template as<R>();
    }
    if (const outcome eta = resident::attempt(
            product, multiply, std::get<X>(all), std::get<Beta>(all))) {
      using T = stan::return_type_t<stan::scalar_type_t<design>,
                                    stan::scalar_type_t<weights>>;
      try {
        return R(with_predictor<X, Beta>(stans, to_host<T>(eta->evaluate()),
                                         all, std::index_sequence_for<A...>()));
      } catch (const std::logic_error&) {
        // The message is to speak of the caller's own arguments.
        leave_to_stan(product);
      }
    }
  }
  return stans(resident::host(a)...);
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_REGRESSION_HPP_
