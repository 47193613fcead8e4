// Prints where a distribution differs from Stan Math's: in its value or
// gradient, in the constants that it drops for each choice of parameters, or at
// its arguments' edges.
#include <array>
#include <cmath>
#include <cstddef>
#include <iostream>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_BESIDE_STAN
#include "stan/math/gpu.hpp"

namespace {

namespace gpu = stan::math::gpu;
namespace graph = gpu::detail::graph;
using graph::part;
using stan::math::var;

/** A value and its derivatives, or none for an error. */
using outcome = std::optional<std::vector<double>>;
using point = std::vector<double>;

/** The arguments whose bits are in `parameters` are variables. */
template <typename D, part Wanted, std::size_t... K>
outcome ours(const point& x, unsigned parameters, bool propto,
             std::index_sequence<K...> /*each*/) {
  const auto f = [&](const gpu::var_gpu& all) {
    const std::array terms = {gpu::detail::term_of<double>(
        (parameters >> K & 1) != 0 ? all(K) : gpu::var_gpu(x[K]))...};
    return gpu::var_gpu(
        gpu::detail::at_each_entry<D, Wanted>("ours", terms, propto));
  };
  try {
    const auto [value, d] = gpu::value_and_gradient(
        f, Eigen::Map<const Eigen::VectorXd>(x.data(), sizeof...(K)));
    return point{value, d(K)...};
  } catch (const std::domain_error&) {
    return {};
  }
}

template <unsigned Parameters, typename... X, typename F, std::size_t... K>
outcome stans(F f, const point& x, std::index_sequence<K...> /*each*/) {
  const stan::math::nested_rev_autodiff nested;
  const std::tuple<std::conditional_t<(Parameters >> K & 1) != 0, var, X>...>
  all(static_cast<X>(x[K])...);
  const auto slope = [](const auto& a) {
    if constexpr (stan::is_var<decltype(a)>::value) return a.adj();
    return 0.0;
  };
  try {
    var value = std::apply(f, all);
    value.grad();
    return point{value.val(), slope(std::get<K>(all))...};
  } catch (const std::domain_error&) {
    return {};
  }
}

/** Where Stan gives NaN, anything will do. Some of its cdfs' derivatives are
 * approximations. */
void compare(const char* name, const point& x, unsigned parameters,
             const outcome& found, const outcome& wanted) {
  bool agrees = found.has_value() == wanted.has_value() ||
                (wanted && std::isnan((*wanted)[0]));
  for (std::size_t k = 0; found && wanted && k < wanted->size(); ++k) {
    const double a = (*found)[k], b = (*wanted)[k];
    agrees &= a == b || std::isnan(b) ||
              (std::isfinite(b) &&
               std::abs(a - b) <= (k == 0 ? 1e-10 : 1e-4) * (1 + std::abs(b)));
  }
  if (agrees) return;
  std::cout << name << " at";
  for (const double value : x) std::cout << " " << value;
  std::cout << ", parameters " << parameters << ":";
  for (const outcome& o : {found, wanted})
    std::cout << " " << (o ? gpu::detail::number((*o)[0]) : "error");
  std::cout << std::endl;
}

template <typename... X>
constexpr unsigned reals() {
  unsigned bits = 0, next = 1;
  ((bits |= std::is_integral_v<X> ? 0 : next, next *= 2), ...);
  return bits;
}

template <typename D, part Wanted, typename F, typename... X>
void check_values(const char* name, F f, X... usual) {
  const auto each = std::index_sequence_for<X...>();
  const point x = {static_cast<double>(usual)...};
  constexpr unsigned all = reals<X...>();
  compare(name, x, all, ours<D, Wanted>(x, all, false, each),
          stans<all, X...>(f, x, each));
  constexpr double inf = std::numeric_limits<double>::infinity();
  for (std::size_t k = 0; k < x.size(); ++k) {
    for (const double edge : (all >> k & 1) != 0
                                 ? point{-inf, -1, 0, 1, inf, std::nan("")}
                                 : point{-1, 0, 1, 8, 9}) {
      point moved = x;
      moved[k] = edge;
      compare(name, moved, 0, ours<D, Wanted>(moved, 0, false, each),
              stans<0, X...>(f, moved, each));
    }
  }
}

template <typename D, unsigned Parameters = 0, typename F, typename... X>
void check_constants(const char* name, F f, X... usual) {
  const auto each = std::index_sequence_for<X...>();
  const point x = {static_cast<double>(usual)...};
  if constexpr ((Parameters & ~reals<X...>()) == 0)
    compare(name, x, Parameters,
            ours<D, part::log_density>(x, Parameters, true, each),
            stans<Parameters, X...>(f, x, each));
  if constexpr (Parameters < reals<X...>())
    check_constants<D, Parameters + 1>(name, f, usual...);
}

#define STANS(function) \
#function, [](const auto&... x) { return stan::math::function(x...); }

#define DENSITY(D, density, ...)                                            \
  all[#D].push_back([] {                                                    \
    check_values<graph::D, part::log_density>(STANS(density), __VA_ARGS__); \
    check_constants<graph::D>(STANS(density<true>), __VA_ARGS__);           \
  })

#define WITH_TAILS(D, density, lower, upper, ...)                   \
  DENSITY(D, density, __VA_ARGS__);                                 \
  all[#D].push_back([] {                                            \
    check_values<graph::D, part::lcdf>(STANS(lower), __VA_ARGS__);  \
    check_values<graph::D, part::lccdf>(STANS(upper), __VA_ARGS__); \
  })

}  // namespace

/** An argument names one distribution. */
int main(int argc, char** argv) {
  std::map<std::string, std::vector<void (*)()>> all;
  WITH_TAILS(normal, normal_lpdf, normal_lcdf, normal_lccdf, 0.7, 0.2, 1.5);
  WITH_TAILS(std_normal, std_normal_lpdf, std_normal_lcdf, std_normal_lccdf,
             0.7);
  WITH_TAILS(student_t, student_t_lpdf, student_t_lcdf, student_t_lccdf, 0.7,
             4.5, 0.2, 1.5);
  WITH_TAILS(cauchy, cauchy_lpdf, cauchy_lcdf, cauchy_lccdf, 0.7, 0.2, 1.5);
  WITH_TAILS(logistic, logistic_lpdf, logistic_lcdf, logistic_lccdf, 0.7, 0.2,
             1.5);
  WITH_TAILS(double_exponential, double_exponential_lpdf,
             double_exponential_lcdf, double_exponential_lccdf, 0.7, 0.2, 1.5);
  WITH_TAILS(gumbel, gumbel_lpdf, gumbel_lcdf, gumbel_lccdf, 0.7, 0.2, 1.5);
  WITH_TAILS(skew_normal, skew_normal_lpdf, skew_normal_lcdf, skew_normal_lccdf,
             0.7, 0.2, 1.5, -0.8);
  WITH_TAILS(exp_mod_normal, exp_mod_normal_lpdf, exp_mod_normal_lcdf,
             exp_mod_normal_lccdf, 0.7, 0.2, 1.5, 0.8);
  WITH_TAILS(von_mises, von_mises_lpdf, von_mises_lcdf, von_mises_lccdf, 0.7,
             0.2, 1.5);
  WITH_TAILS(uniform, uniform_lpdf, uniform_lcdf, uniform_lccdf, 0.7, -1.2,
             1.5);
  WITH_TAILS(lognormal, lognormal_lpdf, lognormal_lcdf, lognormal_lccdf, 0.7,
             0.2, 1.5);
  WITH_TAILS(exponential, exponential_lpdf, exponential_lcdf, exponential_lccdf,
             0.7, 1.5);
  WITH_TAILS(gamma, gamma_lpdf, gamma_lcdf, gamma_lccdf, 0.7, 2.5, 1.5);
  WITH_TAILS(inv_gamma, inv_gamma_lpdf, inv_gamma_lcdf, inv_gamma_lccdf, 0.7,
             2.5, 1.5);
  WITH_TAILS(chi_square, chi_square_lpdf, chi_square_lcdf, chi_square_lccdf,
             0.7, 3.5);
  WITH_TAILS(weibull, weibull_lpdf, weibull_lcdf, weibull_lccdf, 0.7, 2.5, 1.5);
  WITH_TAILS(frechet, frechet_lpdf, frechet_lcdf, frechet_lccdf, 0.7, 2.5, 1.5);
  DENSITY(loglogistic, loglogistic_lpdf, 0.7, 2.5, 1.5);
  WITH_TAILS(rayleigh, rayleigh_lpdf, rayleigh_lcdf, rayleigh_lccdf, 0.7, 1.5);
  WITH_TAILS(pareto, pareto_lpdf, pareto_lcdf, pareto_lccdf, 2.7, 0.6, 1.5);
  WITH_TAILS(beta, beta_lpdf, beta_lcdf, beta_lccdf, 0.7, 2.5, 1.5);
  WITH_TAILS(beta_proportion, beta_proportion_lpdf, beta_proportion_lcdf,
             beta_proportion_lccdf, 0.7, 0.4, 6.5);
  WITH_TAILS(bernoulli, bernoulli_lpmf, bernoulli_lcdf, bernoulli_lccdf, 0,
             0.3);
  DENSITY(bernoulli_logit, bernoulli_logit_lpmf, 1, 0.3);
  WITH_TAILS(binomial, binomial_lpmf, binomial_lcdf, binomial_lccdf, 3, 8, 0.3);
  DENSITY(binomial_logit, binomial_logit_lpmf, 3, 8, 0.3);
  WITH_TAILS(beta_binomial, beta_binomial_lpmf, beta_binomial_lcdf,
             beta_binomial_lccdf, 3, 8, 2.5, 1.5);
  WITH_TAILS(poisson, poisson_lpmf, poisson_lcdf, poisson_lccdf, 3, 1.5);
  DENSITY(poisson_log, poisson_log_lpmf, 3, 1.5);
  WITH_TAILS(neg_binomial, neg_binomial_lpmf, neg_binomial_lcdf,
             neg_binomial_lccdf, 3, 2.5, 1.5);
  WITH_TAILS(neg_binomial_2, neg_binomial_2_lpmf, neg_binomial_2_lcdf,
             neg_binomial_2_lccdf, 3, 2.5, 1.5);
  DENSITY(neg_binomial_2_log, neg_binomial_2_log_lpmf, 3, 0.5, 1.5);
  for (const auto& [name, checks] : all) {
    if (argc > 1 && name != argv[1]) continue;
    for (const auto check : checks) check();
  }
}

#endif  // STAN_MATH_GPU_BESIDE_STAN
