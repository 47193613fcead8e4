// The functions of stan_math_gpu.stanfunctions.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <string_view>

#include "stan/math/gpu/cmdstan/compiled/bridge.hpp"
#include "stan/math/gpu/cmdstan/points.hpp"
#include "stan/math/gpu/cmdstan/resident/gpu_functions.hpp"
#include "stan/math/gpu/prob/gp_rule.hpp"

namespace stan::math::gpu::detail::resident {

namespace {

/** Takes `prefix` off the start of a name, if it is there. */
bool consume(std::string_view& name, std::string_view prefix) {
  const bool is_there = name.substr(0, prefix.size()) == prefix;
  if (is_there) name.remove_prefix(prefix.size());
  return is_there;
}

/** For gpu_gp_<name>. The arguments are y, x, the number of neighbours if it
 * has one, sigma, and the parameters. */
term gaussian_process(std::string_view name, bool propto, const arguments& a) {
  const bool is_vecchia = consume(name, "vecchia_");
  const argument* sigma = a.begin() + (is_vecchia ? 3 : 2);
  const cov::var_function<double> k =
      covariance_of(name.substr(0, name.rfind('_')), sigma + 1, a.end());
  const variable y = a[0].on_device();
  require_vector("y", y.value, a[1].rows);
  if (propto && !a.any_var()) return term(0.0);
  const ad::kept terms =
      constants_for(*std::max_element(sigma, a.end(),
                                      [](const argument& p, const argument& q) {
                                        return p.is_var < q.is_var;
                                      }),
                    propto);
  // Only the square of sigma counts.
  const expression noise =
      ad::constant<double>(sigma->number.value < 0 ? -1 : 1) *
      from_stan(sigma->number);
  if (!is_vecchia)
    return ad::gp_density<double, view_gpu<double>>(k, a[1].on_device().value,
                                                    y, noise, terms);
  const auto m = static_cast<int>(a[2].number.value);
  const auto near = remembered_neighbours(
      a[1].on_host().values, m,
      [m](const Eigen::MatrixXd& X) { return vecchia_gpu<>(X, m); });
  return ad::gp_density<double>(k, *near, y, noise, terms);
}

}  // namespace

STAN_MATH_GPU_SHARED term gpu_function(const char* name, bool propto,
                                       const arguments& a) {
  const operation op(name);
  use_device();
  run_report::get().note_function(name);
  std::string_view rest = name;
  if (consume(rest, "gpu_gp_")) return gaussian_process(rest, propto, a);
  if (propto && !a.any_var()) return term(0.0);
  const variable A = a[0].on_device();
  if (rest == "gpu_cholesky_decompose") return ad::cholesky(A);
  if (rest == "gpu_inverse_spd") return ad::inverse_spd(A);
  if (rest == "gpu_multiply") return ad::multiply(A, a[1].on_device());
  const variable Sigma = a[2].on_device(),
                 R = ad::residual(A, a[1].on_device(), "Sigma", Sigma);
  return ad::normal_density(R, ad::cholesky(Sigma),
                            constants_for(a[2], propto));
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
