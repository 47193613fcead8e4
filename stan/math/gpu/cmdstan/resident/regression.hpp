// The way into Stan's generalised linear models.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_REGRESSION_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_REGRESSION_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cstddef>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/cmdstan/resident/call.hpp"

namespace stan::math::gpu::detail::resident::functions {

outcome multiply(const arguments& a);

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
        return R(with_predictor<X, Beta>(stans, to_host<T>(*eta), all,
                                         std::index_sequence_for<A...>()));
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
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_REGRESSION_HPP_
