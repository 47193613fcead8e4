// The table's operations as functions, with Stan's names and meanings. Of a
// formula each gives a formula, of a matrix or a view a new matrix, and of a
// variable a variable. Beside such an argument, another may be a number.
// Outside its domain a function gives NaN.
#ifndef STAN_MATH_GPU_FUN_FORMULAS_FUNCTIONS_HPP_
#define STAN_MATH_GPU_FUN_FORMULAS_FUNCTIONS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/fun/formulas/operands.hpp"

namespace stan::math {

// Some of Stan's functions take any one type. M<T> is more specific, and so
// wins.
#define STAN_MATH_GPU_OF_ONE(name)                           \
  namespace gpu {                                            \
  template <template <typename> class M, typename T,         \
            detail::if_operands<M<T>> = 0>                   \
  auto name(const M<T>& x) {                                 \
    return detail::entrywise(#name, detail::graph::name, x); \
  }                                                          \
  }                                                          \
  using gpu::name

#define STAN_MATH_GPU_OF_TWO(name)                                 \
  namespace gpu {                                                  \
  template <typename A, typename B, detail::if_operands<A, B> = 0> \
  auto name(const A& a, const B& b) {                              \
    return detail::entrywise(#name, detail::graph::name, a, b);    \
  }                                                                \
  }                                                                \
  using gpu::name

#define STAN_MATH_GPU_OF_THREE(name)                               \
  namespace gpu {                                                  \
  template <typename A, typename B, typename C,                    \
            detail::if_operands<A, B, C> = 0>                      \
  auto name(const A& a, const B& b, const C& c) {                  \
    return detail::entrywise(#name, detail::graph::name, a, b, c); \
  }                                                                \
  }                                                                \
  using gpu::name

/// @cond
STAN_MATH_GPU_OF_ONE(abs);
STAN_MATH_GPU_OF_ONE(inv);
STAN_MATH_GPU_OF_ONE(inv_sqrt);
STAN_MATH_GPU_OF_ONE(inv_square);
STAN_MATH_GPU_OF_ONE(sqrt);
STAN_MATH_GPU_OF_ONE(cbrt);
STAN_MATH_GPU_OF_ONE(square);
STAN_MATH_GPU_OF_ONE(floor);
STAN_MATH_GPU_OF_ONE(ceil);
STAN_MATH_GPU_OF_ONE(round);
STAN_MATH_GPU_OF_ONE(trunc);
STAN_MATH_GPU_OF_ONE(step);
STAN_MATH_GPU_OF_ONE(is_nan);
STAN_MATH_GPU_OF_ONE(is_inf);
STAN_MATH_GPU_OF_ONE(exp);
STAN_MATH_GPU_OF_ONE(exp2);
STAN_MATH_GPU_OF_ONE(expm1);
STAN_MATH_GPU_OF_ONE(log);
STAN_MATH_GPU_OF_ONE(log2);
STAN_MATH_GPU_OF_ONE(log10);
STAN_MATH_GPU_OF_ONE(log1p);
STAN_MATH_GPU_OF_ONE(log1m);
STAN_MATH_GPU_OF_ONE(logit);
STAN_MATH_GPU_OF_ONE(inv_logit);
STAN_MATH_GPU_OF_ONE(inv_cloglog);
STAN_MATH_GPU_OF_ONE(log1p_exp);
STAN_MATH_GPU_OF_ONE(log1m_exp);
STAN_MATH_GPU_OF_ONE(log_inv_logit);
STAN_MATH_GPU_OF_ONE(log1m_inv_logit);
STAN_MATH_GPU_OF_ONE(sin);
STAN_MATH_GPU_OF_ONE(cos);
STAN_MATH_GPU_OF_ONE(tan);
STAN_MATH_GPU_OF_ONE(asin);
STAN_MATH_GPU_OF_ONE(acos);
STAN_MATH_GPU_OF_ONE(atan);
STAN_MATH_GPU_OF_ONE(sinh);
STAN_MATH_GPU_OF_ONE(cosh);
STAN_MATH_GPU_OF_ONE(tanh);
STAN_MATH_GPU_OF_ONE(asinh);
STAN_MATH_GPU_OF_ONE(acosh);
STAN_MATH_GPU_OF_ONE(atanh);
STAN_MATH_GPU_OF_ONE(erf);
STAN_MATH_GPU_OF_ONE(erfc);
STAN_MATH_GPU_OF_ONE(Phi);
STAN_MATH_GPU_OF_ONE(inv_Phi);
STAN_MATH_GPU_OF_ONE(tgamma);
STAN_MATH_GPU_OF_ONE(lgamma);
STAN_MATH_GPU_OF_ONE(digamma);
STAN_MATH_GPU_OF_ONE(trigamma);

STAN_MATH_GPU_OF_TWO(pow);
STAN_MATH_GPU_OF_TWO(fmin);
STAN_MATH_GPU_OF_TWO(fmax);
STAN_MATH_GPU_OF_TWO(hypot);
STAN_MATH_GPU_OF_TWO(atan2);
STAN_MATH_GPU_OF_TWO(lmultiply);
STAN_MATH_GPU_OF_TWO(log_sum_exp);
STAN_MATH_GPU_OF_TWO(log_diff_exp);
STAN_MATH_GPU_OF_TWO(lbeta);
STAN_MATH_GPU_OF_TWO(lchoose);
STAN_MATH_GPU_OF_TWO(gamma_p);
STAN_MATH_GPU_OF_TWO(gamma_q);
STAN_MATH_GPU_OF_TWO(owens_t);
STAN_MATH_GPU_OF_TWO(bessel_first_kind);
STAN_MATH_GPU_OF_TWO(bessel_second_kind);
STAN_MATH_GPU_OF_TWO(modified_bessel_first_kind);
STAN_MATH_GPU_OF_TWO(modified_bessel_second_kind);
STAN_MATH_GPU_OF_TWO(log_modified_bessel_first_kind);

STAN_MATH_GPU_OF_THREE(select);
STAN_MATH_GPU_OF_THREE(fma);
STAN_MATH_GPU_OF_THREE(log_mix);
STAN_MATH_GPU_OF_THREE(inc_beta);
/// @endcond

#undef STAN_MATH_GPU_OF_ONE
#undef STAN_MATH_GPU_OF_TWO
#undef STAN_MATH_GPU_OF_THREE

}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_FUN_FORMULAS_FUNCTIONS_HPP_
