// A regression's family: its distribution's graph, written out for families.cl.
#ifndef STAN_MATH_GPU_PROB_REGRESSION_FAMILIES_HPP_
#define STAN_MATH_GPU_PROB_REGRESSION_FAMILIES_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <cstddef>
#include <string>

#include "stan/math/gpu/expr/graph/derivative.hpp"
#include "stan/math/gpu/expr/graph/emit.hpp"
#include "stan/math/gpu/prob/univariate/counts.hpp"
#include "stan/math/gpu/prob/univariate/real.hpp"

namespace stan::math::gpu::detail {

enum class glm_family {
  normal_id,
  bernoulli_logit,
  poisson_log,
  neg_binomial_2_log
};

/** Calls f with the family's distribution. */
template <typename F>
auto with_family(glm_family family, graph::arg y, graph::arg eta,
                 graph::arg dispersion, F f) {
  switch (family) {
    case glm_family::normal_id:
      return f(graph::normal{y, eta, dispersion});
    case glm_family::bernoulli_logit:
      return f(graph::bernoulli_logit{y, eta});
    case glm_family::poisson_log:
      return f(graph::poisson_log{y, eta});
    default:
      return f(graph::neg_binomial_2_log{y, eta, dispersion});
  }
}

/** The statements that set an observation's members. */
template <typename T>
const std::string& observation_code(glm_family family) {
  const auto write = [](glm_family one) {
    static constexpr graph::primitive inputs[] = {
        {"y", "y"}, {"eta", "eta"}, {"dispersion", "dispersion"}};
    const graph::node y = inputs[0]({}), eta = inputs[1]({}),
                      dispersion = inputs[2]({});
    return with_family(one, y, eta, dispersion, [&](const auto& distribution) {
      const graph::node value = distribution.log_density().sum(false);
      graph::node is_valid = graph::is_finite(y) & graph::is_finite(eta) &
                             graph::is_finite(dispersion);
      for (const graph::condition& c :
           distribution.domain(graph::part::log_density))
        is_valid = is_valid & c.holds;
      const graph::program p({value, derivative(value, eta),
                              derivative(value, dispersion), is_valid == 0});
      graph::emitter<T> code(p.steps);
      for (std::size_t k = 0; k < p.steps.size(); ++k) code.add(k);
      return text(code.made.shared_steps(),
                  "o.value = ", code.name(p.results[0]),
                  "; o.d_eta = ", code.name(p.results[1]),
                  "; o.d_dispersion = GRADIENT ? ", code.name(p.results[2]),
                  " : 0; o.offences = ", code.name(p.results[3]), ";");
    });
  };
  static const std::array<std::string, 4> all = {
      write(glm_family::normal_id), write(glm_family::bernoulli_logit),
      write(glm_family::poisson_log), write(glm_family::neg_binomial_2_log)};
  return all[static_cast<int>(family)];
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_REGRESSION_FAMILIES_HPP_
