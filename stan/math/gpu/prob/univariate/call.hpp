// How a public function reaches a distribution.
#ifndef STAN_MATH_GPU_PROB_UNIVARIATE_CALL_HPP_
#define STAN_MATH_GPU_PROB_UNIVARIATE_CALL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <tuple>
#include <type_traits>

#include "stan/math/gpu/ad/var_gpu.hpp"
#include "stan/math/gpu/prob/univariate/distribution.hpp"

namespace stan::math::gpu::detail {

/** The arguments as terms. Rows that stand beside columns become columns. */
template <typename T, typename... X>
std::array<ad::term<T>, sizeof...(X)> conformed(const X&... arguments) {
  std::array<ad::term<T>, sizeof...(X)> all = {term_of<T>(arguments)...};
  if (std::any_of(all.begin(), all.end(), [](const auto& x) {
        return x.rows() != 1 && x.cols() == 1;
      })) {
    for (ad::term<T>& x : all) {
      if (x.rows() == 1 && x.cols() != 1) x = transpose(x.evaluate());
    }
  }
  return all;
}

/** A distribution's log density or log tail at each entry. */
template <typename Distribution, graph::part Wanted, typename T,
          std::size_t Count>
ad::term<T> at_each_entry(const char* name,
                          const std::array<ad::term<T>, Count>& arguments,
                          bool up_to_constant = false) {
  static_assert(Count * sizeof(graph::node) == sizeof(Distribution),
                "this distribution takes another number of arguments");
  const Distribution d = std::apply(
      [](const auto&... x) { return Distribution{x.root()...}; }, arguments);
  graph::node f;
  if constexpr (Wanted == graph::part::log_density) {
    f = d.log_density().sum(up_to_constant);
  } else {
    f = d.log_tail(Wanted == graph::part::lccdf ? graph::side::upper
                                                : graph::side::lower);
  }
  const graph::conditions domain = d.domain(Wanted);
  f = within(domain, f, name);
  if (f->rows * f->cols == 0) {  // a bad number is an error even so
    for (const graph::condition& c : domain) {
      if (!c.holds->has_shape) ad::number_value<T>(graph::within({c}, 0, name));
    }
  }
  int size = 8;
  for (const ad::term<T>& x : arguments) size += x.size();
  return ad::term<T>(f, size);
}

/** The sum of f: a variable if an argument is one, and else a double. */
template <typename... X>
auto summed(const ad::term<precision_of<X...>>& f) {
  if constexpr ((is_var<X> || ...)) {
    return var_for<X...>(sum(f));
  } else {
    return ad::number_value<precision_of<X...>>(sum(f).root());
  }
}

/** f as a formula. */
template <typename... X>
auto as_formula(const ad::term<precision_of<X...>>& f) {
  if constexpr ((is_var<X> || ...)) {
    return var_array_gpu<precision_of<X...>>(f);
  } else {
    return array_gpu<precision_of<X...>>(
        f.is_number() ? graph::filled(f.root(), 1, 1) : f.root());
  }
}

/** A cdf is the exponential of its logarithm. */
template <graph::part Wanted, typename X>
auto finished(const X& x) {
  using std::exp;
  if constexpr (Wanted == graph::part::cdf) {
    return exp(x);
  } else {
    return x;
  }
}

template <typename Distribution, graph::part Wanted, typename... X>
auto over_all(const char* name, const X&... arguments) {
  const operation op(name);
  return finished<Wanted>(summed<X...>(at_each_entry<Distribution, Wanted>(
      name, conformed<precision_of<X...>>(arguments...))));
}

template <typename Distribution, graph::part Wanted, typename... X>
auto for_each_entry(const char* name, const X&... arguments) {
  const operation op(name);
  return finished<Wanted>(as_formula<X...>(at_each_entry<Distribution, Wanted>(
      name, conformed<precision_of<X...>>(arguments...))));
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_UNIVARIATE_CALL_HPP_
