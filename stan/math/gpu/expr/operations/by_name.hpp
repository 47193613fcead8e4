// The operations that other languages may ask for by name.
#ifndef STAN_MATH_GPU_EXPR_OPERATIONS_BY_NAME_HPP_
#define STAN_MATH_GPU_EXPR_OPERATIONS_BY_NAME_HPP_

#include <string_view>

#include "stan/math/gpu/expr/operations/special.hpp"

namespace stan::math::gpu::detail::graph {

inline constexpr const primitive* named_operations[] = {
    &abs,
    &acos,
    &acosh,
    &add,
    &asin,
    &asinh,
    &atan,
    &atan2,
    &atanh,
    &bessel_first_kind,
    &bessel_second_kind,
    &cbrt,
    &ceil,
    &cos,
    &cosh,
    &digamma,
    &divide,
    &elt_multiply,
    &erf,
    &erfc,
    &exp,
    &exp2,
    &expm1,
    &floor,
    &fma,
    &fmax,
    &fmin,
    &gamma_p,
    &gamma_q,
    &hypot,
    &inc_beta,
    &inv,
    &inv_cloglog,
    &inv_logit,
    &inv_Phi,
    &inv_sqrt,
    &inv_square,
    &is_inf,
    &is_nan,
    &lbeta,
    &lchoose,
    &lgamma,
    &lmultiply,
    &log,
    &log10,
    &log1m,
    &log1m_exp,
    &log1m_inv_logit,
    &log1p,
    &log1p_exp,
    &log2,
    &log_diff_exp,
    &log_inv_logit,
    &log_mix,
    &log_modified_bessel_first_kind,
    &log_sum_exp,
    &logical_and,
    &logical_eq,
    &logical_gt,
    &logical_gte,
    &logical_lt,
    &logical_lte,
    &logical_negation,
    &logical_neq,
    &logical_or,
    &logit,
    &minus,
    &modified_bessel_first_kind,
    &modified_bessel_second_kind,
    &owens_t,
    &Phi,
    &pow,
    &quotient,
    &round,
    &select,
    &sin,
    &sinh,
    &sqrt,
    &square,
    &step,
    &subtract,
    &tan,
    &tanh,
    &tgamma,
    &to_real,
    &trigamma,
    &trunc};

/** The operation of this name, or null. */
inline const primitive* find_operation(std::string_view name) {
  for (const primitive* op : named_operations) {
    if (op->name == name) return op;
  }
  return nullptr;
}

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_EXPR_OPERATIONS_BY_NAME_HPP_
