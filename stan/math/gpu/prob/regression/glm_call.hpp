// What the four regressions share: their checks, and their results' types.
#ifndef STAN_MATH_GPU_PROB_REGRESSION_GLM_CALL_HPP_
#define STAN_MATH_GPU_PROB_REGRESSION_GLM_CALL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/err/diagnose.hpp"
#include "stan/math/gpu/matrix/basic_matrix_gpu.hpp"
#include "stan/math/gpu/prob/regression/glm_pass.hpp"

namespace stan::math::gpu::detail {

/** The type of a derivative by an argument that is a number or a device vector.
 */
template <typename T, typename Argument>
using derivative_by = std::conditional_t<std::is_arithmetic_v<Argument>, double,
                                         basic_matrix_gpu<T>>;

/** Enables a regression for these types of y, X and beta. */
template <typename T, typename... M>
using if_views_of =
    std::enable_if_t<(std::is_base_of_v<view_gpu<T>, M> && ...), int>;

template <typename T, typename Alpha, typename Dispersion>
struct glm_result {
  double value = 0;
  derivative_by<T, Alpha> d_alpha = {};
  basic_matrix_gpu<T> d_beta;
  derivative_by<T, Dispersion> d_dispersion = {};
};

enum class wanted { value, gradient };

inline const char* dispersion_name(glm_family family) {
  return family == glm_family::normal_id ? "sigma" : "phi";
}

/** Throws for the first entry of a vector at which `offence` is true. */
template <typename T>
void diagnose_range(stream& on, const char* name, const view<T>& v,
                    const std::string& offence, const char* range) {
  if (const auto at =
          find_first<T>(on, {"(" + offence + ") ? 1 : 0", full(on, v)})) {
    fail<std::domain_error>(name, "(", at->i + 1, ") is ",
                            number(download_entry(on, v, at->i)),
                            ", but must be ", range);
  }
}

template <typename T>
[[noreturn]] void diagnose_glm(stream& on, const glm_problem<T>& p) {
  if (p.family == glm_family::normal_id) {
    diagnose_range(on, "y", p.y, "!isfinite(x0)", "finite");
  } else if (p.family == glm_family::bernoulli_logit) {
    diagnose_range(on, "y", p.y, "x0 != 0 && x0 != 1", "0 or 1");
  } else {
    diagnose_range(on, "y", p.y, "!isfinite(x0) || x0 < 0 || x0 != floor(x0)",
                   "a whole number from 0");
  }
  diagnose_range(on, dispersion_name(p.family), p.dispersion.each,
                 "!isfinite(x0) || x0 <= 0", "positive and finite");
  diagnose_range(on, "alpha", p.alpha.each, "!isfinite(x0)", "finite");
  diagnose_range(on, "beta", p.beta, "!isfinite(x0)", "finite");
  diagnose_not_finite(on, "X", p.X);
  fail<std::domain_error>("alpha + X beta overflows");
}

template <typename T, typename Argument>
glm_parameter<T> glm_argument(const device_operation& op, const char* name,
                              const Argument& x, index n, bool gradient) {
  if constexpr (std::is_arithmetic_v<Argument>) {
    return {static_cast<T>(x)};
  } else {
    static_assert(std::is_base_of_v<view_gpu<T>, Argument>,
                  "alpha, sigma and phi must be numbers, or device vectors of "
                  "X's precision");
    require_vector(name, x, n);
    op.reads(x);
    if (n == 0) return {};
    return {0, view_of(x).as_column(),
            allocate<T>(op.on(), gradient ? n : 0, 1)};
  }
}

template <typename Argument, typename T>
derivative_by<T, Argument> glm_derivative(const glm_parameter<T>& p, T sum) {
  if constexpr (std::is_arithmetic_v<Argument>) {
    return sum;
  } else {
    return adopt(p.d_each.empty() ? empty_view<T>(0, 1) : p.d_each);
  }
}

template <typename T, typename Alpha, typename Dispersion = double>
glm_result<T, Alpha, Dispersion> glm(const char* name, glm_family family,
                                     wanted parts, const view_gpu<T>& y,
                                     const view_gpu<T>& X, const Alpha& alpha,
                                     const view_gpu<T>& beta,
                                     const Dispersion& dispersion = 1) {
  const device_operation op(name, y, X, beta);
  const bool gradient = parts == wanted::gradient;
  require_vector("y", y, X.rows());
  require_vector("beta", beta, X.cols());
  glm_problem<T> p{family,
                   gradient,
                   view_of(y).as_column(),
                   view_of(X),
                   view_of(beta).as_column(),
                   glm_argument<T>(op, "alpha", alpha, X.rows(), gradient),
                   glm_argument<T>(op, dispersion_name(family), dispersion,
                                   X.rows(), gradient)};
  if constexpr (std::is_arithmetic_v<Dispersion>)
    require_positive(dispersion_name(family), p.dispersion.common);
  if (!is_finite(p.alpha.common))
    fail<std::domain_error>("alpha is ", number(p.alpha.common),
                            ", but must be finite");
  std::array<T, glm_totals> totals{};
  basic_matrix_gpu<T> d_beta;
  if (X.rows() > 0) {
    stream& on = op.on();
    p.X = full(on, p.X);
    const view<T> sums = glm_pass(on, p);
    download(on, totals.data(), glm_totals, sums.below(sums.rows - glm_totals));
    if (totals[3] != 0) diagnose_glm(on, p);
    d_beta = adopt(sums.rows > glm_totals ? sums.top(X.cols())
                                          : empty_view<T>(0, 1));
  } else if (gradient) {
    d_beta = basic_matrix_gpu<T>(X.cols(), 1);
  }
  return {totals[0], glm_derivative<Alpha>(p.alpha, totals[1]),
          std::move(d_beta),
          glm_derivative<Dispersion>(p.dispersion, totals[2])};
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_REGRESSION_GLM_CALL_HPP_
