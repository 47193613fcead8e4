// Calls a function's device version, or else Stan's own.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_CALL_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_CALL_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <array>
#include <cmath>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/argument.hpp"
#include "stan/math/gpu/support/floating_point.hpp"

namespace stan::math::gpu::detail::resident {

// The rewriter's code names these.
using detail::entry_point;
using detail::fate;
using detail::mark;
using detail::site;

/**
 * The device version's outcome. It leaves to Stan all bad arguments, and all
 * numbers that are not finite, so Stan decides what is an error, and words it.
 */
template <typename Function>
outcome try_on_device(site& at, const Function& f, const arguments& all) {
  try {
    balance::get().time_saved -= time_of::declining_a_call;
    outcome found = f(all);
    if (!found) {
      if (all.involve_large_matrix()) mark(at, fate::declined);
      return found;
    }
    if (found->rows() > 0 || is_finite(found->number().value)) {
      mark(at, fate::on_device);
      return found;
    }
  } catch (const std::domain_error&) {
  } catch (const std::invalid_argument&) {
  }
  leave_to_stan(at);
  return std::nullopt;
}

template <typename Function, typename... A>
outcome attempt(site& at, const Function& f, A&... a) {
  const std::array<argument, sizeof...(A)> all = {argument::of(a)...};
  return resident::try_on_device(at, f, arguments(all.data(), all.size()));
}

/** The table's operation of this name, entry by entry. */
struct entrywise {
  const char* name;
  outcome operator()(const arguments& a) const;
};

/** A density's device version, with or without its constants. */
template <bool Propto, outcome (*Function)(const arguments&, bool)>
outcome density(const arguments& a) {
  return Function(a, Propto);
}

/** The type that holds a result for which Stan's function has the type R. */
template <typename R, typename T = stan::scalar_type_t<R>>
using held_as = std::conditional_t<
    is_matrix<R>::value, matrix<T>,
    std::conditional_t<stan::is_eigen_col_vector<R>::value,
                       Eigen::Matrix<T, -1, 1>,
                       std::conditional_t<stan::is_eigen<R>::value,
                                          Eigen::Matrix<T, 1, -1>, R>>>;

template <typename R>
R from_term(const term& f) {
  using T = stan::scalar_type_t<R>;
  if constexpr (is_real<R>) {
    return f.number().as<R>();
  } else if constexpr (is_resident<R>) {
    return R(f);
  } else {
    const host_matrix<T> all = to_host<T>(f);
    if constexpr (is_array<R>) {
      R vectors(all.cols());
      for (index j = 0; j < all.cols(); ++j) vectors[j] = all.col(j);
      return vectors;
    } else {
      return Eigen::Map<const R>(all.data(), all.size());
    }
  }
}

template <typename R, typename... A>
constexpr bool has_device_version() {
  if constexpr (std::is_void_v<R>) {
    return has_device_version<double, A...>();
  } else {
    return form_of<R>() && (form_of<A>() && ...) &&
           (is_matrix<R>::value || ... || is_matrix<A>::value);
  }
}

template <typename Function, typename Stans, typename... A>
decltype(auto) call(site& at, const Function& f, Stans stans, A&&... a) {
  using R =
      std::decay_t<decltype(stans(resident::host(std::forward<A>(a))...))>;
  if constexpr (!has_device_version<R, std::decay_t<A>...>()) {
    return stans(resident::host(std::forward<A>(a))...);
  } else if constexpr (std::is_void_v<R>) {
    if (!resident::attempt(at, f, a...))
      stans(resident::host(std::forward<A>(a))...);
  } else {
    if (const outcome found = resident::attempt(at, f, a...))
      return resident::from_term<held_as<R>>(*found);
    return held_as<R>(stans(resident::host(std::forward<A>(a))...));
  }
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_CALL_HPP_
