// Stan's gp_*_cov. Each takes one or two arrays of points, and then parameters.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#include "stan/math/gpu/prob/covariance/by_name.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/compiled/bridge.hpp"
#include "stan/math/gpu/prob/covariance/covariance_rule.hpp"

namespace stan::math::gpu::detail::resident {

STAN_MATH_GPU_SHARED cov::var_function<double> covariance_of(
    std::string_view name, const argument* first, const argument* last) {
  std::vector<scalar> all;
  bool has_a_scale_each = false;
  for (; first != last; ++first) {
    if (first->kind == form::number) {
      all.push_back(first->number);
      continue;
    }
    has_a_scale_each = true;
    const host_entries each = first->on_host();
    for (index d = 0; d < first->size(); ++d) all.push_back(each.get(d));
  }
  std::vector<double> values;
  std::vector<expression> parameters;
  for (const scalar& x : all) {
    values.push_back(x.value);
    parameters.push_back(from_stan(x));
  }
  return {covariance_named(name, std::move(values), has_a_scale_each),
          parameters};
}

namespace functions {

/** For a covariance with `count` arguments after its points. */
inline outcome gp_covariance(const arguments& a, std::string_view name,
                             std::size_t count) {
  const bool is_square = a.size() == count + 1;
  const argument &x = a[0], &y = a[is_square ? 0 : 1];
  if (!a.suit_device(x.rows, y.rows, 50.0 * x.rows * y.rows)) return {};
  const cov::var_function<double> k =
      covariance_of(name, a.end() - count, a.end());
  const variable X = x.on_device();
  return ad::covariance(k, X, is_square ? X : y.on_device(), is_square);
}

STAN_MATH_GPU_SHARED outcome gp_exp_quad_cov(const arguments& a) {
  return gp_covariance(a, "exp_quad", 2);
}
STAN_MATH_GPU_SHARED outcome gp_exponential_cov(const arguments& a) {
  return gp_covariance(a, "exponential", 2);
}
STAN_MATH_GPU_SHARED outcome gp_matern32_cov(const arguments& a) {
  return gp_covariance(a, "matern32", 2);
}
STAN_MATH_GPU_SHARED outcome gp_matern52_cov(const arguments& a) {
  return gp_covariance(a, "matern52", 2);
}
STAN_MATH_GPU_SHARED outcome gp_periodic_cov(const arguments& a) {
  return gp_covariance(a, "periodic", 3);
}
STAN_MATH_GPU_SHARED outcome gp_dot_prod_cov(const arguments& a) {
  return gp_covariance(a, "dot_prod", 1);
}

}  // namespace functions

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
