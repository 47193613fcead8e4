// Entry-by-entry functions. Of a formula each gives a formula, and of a matrix
// or a view a new matrix. Outside its domain a function gives NaN.
#ifndef STAN_MATH_GPU_FUN_FORMULAS_FUNCTIONS_HPP_
#define STAN_MATH_GPU_FUN_FORMULAS_FUNCTIONS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/fun/formulas/operands.hpp"

namespace stan::math::gpu {

/** The exponential. */
template <typename T>
array_gpu<T> exp(const array_gpu<T>& x) {
  return detail::lazy("exp", "exp($0)", x);
}

/** The natural logarithm. */
template <typename T>
array_gpu<T> log(const array_gpu<T>& x) {
  return detail::lazy("log", "log($0)", x);
}

/** The square root. */
template <typename T>
array_gpu<T> sqrt(const array_gpu<T>& x) {
  return detail::lazy("sqrt", "sqrt($0)", x);
}

/** x^2. */
template <typename T>
array_gpu<T> square(const array_gpu<T>& x) {
  return detail::lazy("square", "$0 * $0", x);
}

/** |x|. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto abs(const M<T>& x) {
  return detail::entrywise("abs", "fabs($0)", x);
}

/** 1 / x. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto inv(const M<T>& x) {
  return detail::entrywise("inv", "1 / $0", x);
}

/** 1 / sqrt(x). */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto inv_sqrt(const M<T>& x) {
  return detail::entrywise("inv_sqrt", "1 / sqrt($0)", x);
}

/** exp(x) - 1, accurate near 0. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto expm1(const M<T>& x) {
  return detail::entrywise("expm1", "expm1($0)", x);
}

/** log(1 + x), accurate near 0. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto log1p(const M<T>& x) {
  return detail::entrywise("log1p", "log1p($0)", x);
}

/** log(1 - x), accurate near 0. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto log1m(const M<T>& x) {
  return detail::entrywise("log1m", "log1p(-$0)", x);
}

/** The sine. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto sin(const M<T>& x) {
  return detail::entrywise("sin", "sin($0)", x);
}

/** The cosine. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto cos(const M<T>& x) {
  return detail::entrywise("cos", "cos($0)", x);
}

/** The hyperbolic tangent. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto tanh(const M<T>& x) {
  return detail::entrywise("tanh", "tanh($0)", x);
}

/** The error function. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto erf(const M<T>& x) {
  return detail::entrywise("erf", "erf($0)", x);
}

/** 1 - erf(x), accurate in the tail. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto erfc(const M<T>& x) {
  return detail::entrywise("erfc", "erfc($0)", x);
}

/** The standard normal distribution function. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto Phi(const M<T>& x) {
  return detail::entrywise("Phi", "Phi($0)", x);
}

/** The standard normal quantile. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto inv_Phi(const M<T>& x) {
  return detail::entrywise("inv_Phi", "inv_Phi($0)", x);
}

/** log |Gamma(x)|. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto lgamma(const M<T>& x) {
  return detail::entrywise("lgamma", "lgamma($0)", x);
}

/** The derivative of lgamma. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto digamma(const M<T>& x) {
  return detail::entrywise("digamma", "digamma($0)", x);
}

/** log(x / (1 - x)). */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto logit(const M<T>& x) {
  return detail::entrywise("logit", "logit($0)", x);
}

/** 1 / (1 + exp(-x)). */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto inv_logit(const M<T>& x) {
  return detail::entrywise("inv_logit", "inv_logit($0)", x);
}

/** log(inv_logit(x)), without underflow. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto log_inv_logit(const M<T>& x) {
  return detail::entrywise("log_inv_logit", "-log1p_exp(-$0)", x);
}

/** log(1 + exp(x)), without overflow. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto log1p_exp(const M<T>& x) {
  return detail::entrywise("log1p_exp", "log1p_exp($0)", x);
}

/** The whole number at or below x. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto floor(const M<T>& x) {
  return detail::entrywise("floor", "floor($0)", x);
}

/** The whole number at or above x. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto ceil(const M<T>& x) {
  return detail::entrywise("ceil", "ceil($0)", x);
}

/** 1 for a NaN, and else 0. */
template <template <typename> class M, typename T,
          detail::if_operands<M<T>> = 0>
auto is_nan(const M<T>& x) {
  return detail::entrywise("is_nan", "isnan($0) ? 1 : 0", x);
}

/** a^b; either may be a number. */
template <typename A, typename B, detail::if_operands<A, B> = 0>
auto pow(const A& a, const B& b) {
  return detail::entrywise("pow", "pow($0, $1)", a, b);
}

/** The smaller of a and b, or the one that is not NaN. */
template <typename A, typename B, detail::if_operands<A, B> = 0>
auto fmin(const A& a, const B& b) {
  return detail::entrywise("fmin", "fmin($0, $1)", a, b);
}

/** The larger of a and b, or the one that is not NaN. */
template <typename A, typename B, detail::if_operands<A, B> = 0>
auto fmax(const A& a, const B& b) {
  return detail::entrywise("fmax", "fmax($0, $1)", a, b);
}

/** a where the condition is not 0, and else b. Either may be a number. */
template <typename C, typename A, typename B, detail::if_operands<C, A, B> = 0>
auto select(const C& condition, const A& a, const B& b) {
  return detail::entrywise("select", "$0 != 0 ? $1 : $2", condition, a, b);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::abs;
using gpu::ceil;
using gpu::cos;
using gpu::digamma;
using gpu::erf;
using gpu::erfc;
using gpu::exp;
using gpu::expm1;
using gpu::floor;
using gpu::fmax;
using gpu::fmin;
using gpu::inv;
using gpu::inv_logit;
using gpu::inv_Phi;
using gpu::inv_sqrt;
using gpu::is_nan;
using gpu::lgamma;
using gpu::log;
using gpu::log1m;
using gpu::log1p;
using gpu::log1p_exp;
using gpu::log_inv_logit;
using gpu::logit;
using gpu::Phi;
using gpu::pow;
using gpu::select;
using gpu::sin;
using gpu::sqrt;
using gpu::square;
using gpu::tanh;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_FORMULAS_FUNCTIONS_HPP_
