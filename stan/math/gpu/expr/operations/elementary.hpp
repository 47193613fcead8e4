// The table of operations: arithmetic, logic and the elementary functions. A
// row's derivative is made of other rows, from its arguments and its value y.
// The slopes at kinks and poles are Stan's.
#ifndef STAN_MATH_GPU_EXPR_OPERATIONS_ELEMENTARY_HPP_
#define STAN_MATH_GPU_EXPR_OPERATIONS_ELEMENTARY_HPP_

#include <limits>
#include <utility>

#include "stan/math/gpu/expr/graph/node.hpp"

namespace stan::math::gpu::detail::graph {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double pi = 3.141592653589793;
inline constexpr double log_two = 0.6931471805599453;
inline constexpr double log_ten = 2.302585092994046;
inline constexpr double log_pi = 1.1447298858494002;
inline constexpr double half_log_two_pi = 0.9189385332046728;
inline constexpr double root_half = 0.7071067811865476;
inline constexpr double two_over_root_pi = 1.1283791670955126;

inline constexpr const char* any_real = nullptr;

inline node operator-(arg x);
inline node operator+(arg a, arg b);
inline node operator-(arg a, arg b);
inline node operator*(arg a, arg b);
inline node operator/(arg a, arg b);

// clang-format off
inline constexpr primitive logical_eq{
    "logical_eq", "$0 == $1", {}, any_real, gives::truth};
inline constexpr primitive logical_neq{
    "logical_neq", "$0 != $1", {}, any_real, gives::truth};
inline constexpr primitive logical_lt{
    "logical_lt", "$0 < $1", {}, any_real, gives::truth};
inline constexpr primitive logical_lte{
    "logical_lte", "$0 <= $1", {}, any_real, gives::truth};
inline constexpr primitive logical_gt{
    "logical_gt", "$0 > $1", {}, any_real, gives::truth};
inline constexpr primitive logical_gte{
    "logical_gte", "$0 >= $1", {}, any_real, gives::truth};
inline constexpr primitive logical_and{
    "logical_and", "$0 != 0 && $1 != 0", {}, any_real, gives::truth};
inline constexpr primitive logical_or{
    "logical_or", "$0 != 0 || $1 != 0", {}, any_real, gives::truth};
inline constexpr primitive logical_negation{
    "logical_negation", "$0 == 0", {}, any_real, gives::truth};
inline constexpr primitive is_nan{
    "is_nan", "isnan($0) != 0", {}, any_real, gives::truth};
inline constexpr primitive is_inf{
    "is_inf", "isinf($0) != 0", {}, any_real, gives::truth};
inline constexpr primitive is_finite{
    "is_finite", "isfinite($0) != 0", {}, any_real, gives::truth};

inline node operator==(arg a, arg b) { return logical_eq(a, b); }
inline node operator!=(arg a, arg b) { return logical_neq(a, b); }
inline node operator<(arg a, arg b) { return logical_lt(a, b); }
inline node operator<=(arg a, arg b) { return logical_lte(a, b); }
inline node operator>(arg a, arg b) { return logical_gt(a, b); }
inline node operator>=(arg a, arg b) { return logical_gte(a, b); }
inline node operator&(arg a, arg b) { return logical_and(a, b); }
inline node operator|(arg a, arg b) { return logical_or(a, b); }

inline constexpr primitive minus{
    "minus", "-$0", [](arg, arg) { return node(-1); }, any_real,
    gives::integers_of_integers};
inline constexpr primitive add{
    "add", "$0 + $1",
    [](arg, arg, arg) {
      return nodes{1, 1};
    },
    any_real, gives::integers_of_integers};
inline constexpr primitive subtract{
    "subtract", "$0 - $1",
    [](arg, arg, arg) {
      return nodes{1, -1};
    },
    any_real, gives::integers_of_integers};
inline constexpr primitive elt_multiply{
    "elt_multiply", "$0 * $1",
    [](arg a, arg b, arg) {
      return nodes{b, a};
    },
    any_real, gives::integers_of_integers};
inline constexpr primitive divide{"divide", "$0 / $1", [](arg, arg b, arg y) {
  return nodes{1 / b, -y / b};
}};
inline constexpr primitive quotient{
    "quotient", "trunc($0 / $1)", {}, any_real, gives::integers};
inline constexpr primitive fma{
    "fma", "fma($0, $1, $2)", [](arg a, arg b, arg, arg) {
      return nodes{b, a, 1};
    }};
inline constexpr primitive select{
    "select", "$0 != 0 ? $1 : $2",
    [](arg c, arg, arg, arg) {
      return nodes{node(), c != 0, c == 0};
    },
    any_real, gives::integers_of_integers};
inline constexpr primitive to_real{"to_real", "$0", [](arg, arg) {
  return node(1);
}};

/** A product that is 0 if either factor is, even beside infinity or NaN. */
inline constexpr primitive times{
    "times", "$0 == 0 || $1 == 0 ? 0 : $0 * $1", [](arg a, arg b, arg) {
      return nodes{b, a};
    }};
/** Its argument, which derivatives treat as a constant. */
inline constexpr primitive held_fixed{"held_fixed", "$0"};
/** Its last argument if the first holds, and else NaN. The second is what a
 * message would show. */
inline constexpr primitive guard{
    "guard", "$0 != 0 ? $2 : NAN", [](arg, arg, arg, arg) {
      return nodes{node(), node(), 1};
    }};
/** A slope that the table lacks. Asking for it is an error. */
inline constexpr primitive unknown_slope{"unknown_slope", "$0"};

inline constexpr primitive sign{"sign", "sign($0)"};
inline constexpr primitive floor{"floor", "floor($0)"};
inline constexpr primitive ceil{"ceil", "ceil($0)"};
inline constexpr primitive round{"round", "round($0)"};
inline constexpr primitive trunc{"trunc", "trunc($0)"};
inline constexpr primitive step{"step", "$0 < 0 ? 0 : 1"};
inline constexpr primitive abs{
    "abs", "fabs($0)", [](arg x, arg) { return sign(x); }, any_real,
    gives::integers_of_integers};
inline constexpr primitive fmin{"fmin", "fmin($0, $1)", [](arg a, arg b, arg) {
  const node first = (a < b) | is_nan(b);
  return nodes{first, first == 0};
}};
inline constexpr primitive fmax{"fmax", "fmax($0, $1)", [](arg a, arg b, arg) {
  const node first = (a > b) | is_nan(b);
  return nodes{first, first == 0};
}};
inline constexpr primitive hypot{
    "hypot", "hypot($0, $1)", [](arg a, arg b, arg y) {
      return nodes{a / y, b / y};
    }};

inline constexpr primitive square{"square", "$0 * $0", [](arg x, arg) {
  return 2 * x;
}};
inline constexpr primitive sqrt{"sqrt", "sqrt($0)", [](arg, arg y) {
  return select(y == 0, 0, 0.5 / y);
}};
inline constexpr primitive cbrt{"cbrt", "cbrt($0)", [](arg, arg y) {
  return 1 / (3 * y * y);
}};
inline constexpr primitive inv{"inv", "1 / $0", [](arg, arg y) {
  return -y * y;
}};
inline constexpr primitive inv_sqrt{
    "inv_sqrt", "1 / sqrt($0)", [](arg x, arg y) { return -y / (2 * x); }};
inline constexpr primitive inv_square{
    "inv_square", "1 / ($0 * $0)", [](arg x, arg y) { return -2 * y / x; }};

inline constexpr primitive exp{"exp", "exp($0)", [](arg, arg y) { return y; }};
inline constexpr primitive exp2{"exp2", "exp2($0)", [](arg, arg y) {
  return log_two * y;
}};
inline constexpr primitive expm1{"expm1", "expm1($0)", [](arg x, arg) {
  return exp(x);
}};
inline constexpr primitive log{"log", "log($0)", [](arg x, arg) {
  return 1 / x;
}};
inline constexpr primitive log2{"log2", "log2($0)", [](arg x, arg) {
  return 1 / (log_two * x);
}};
inline constexpr primitive log10{"log10", "log10($0)", [](arg x, arg) {
  return 1 / (log_ten * x);
}};
inline constexpr primitive log1p{
    "log1p", "log1p($0)", [](arg x, arg) { return 1 / (1 + x); }, "!($0 < -1)"};
inline constexpr primitive log1m{
    "log1m", "log1p(-$0)", [](arg x, arg) { return 1 / (x - 1); }, "!($0 > 1)"};
inline constexpr primitive pow{
    "pow", "$1 == 2 ? $0 * $0 : $1 == 1 ? $0 : pow($0, $1)",
    [](arg a, arg b, arg y) {
      return nodes{
          select((a == 0) & (b < 1), 0, times(b, pow(a, b - 1))),
          select(a == 0, 0, y * log(a))};
    }};
inline constexpr primitive lmultiply{
    "lmultiply", "$0 == 0 && $1 == 0 ? 0 : $0 * log($1)",
    [](arg a, arg b, arg) {
      return nodes{log(b), times(a, 1 / b)};
    },
    "$1 > 0"};
/** log(a / b), where a / b may be near 1, or out of range. */
inline constexpr primitive log_ratio{
    "log_ratio", "log_ratio($0, $1)", [](arg a, arg b, arg) {
      return nodes{1 / a, -1 / b};
    }};

inline constexpr primitive logit{"logit", "logit($0)", [](arg p, arg) {
  return 1 / (p * (1 - p));
}};
inline constexpr primitive inv_logit{
    "inv_logit", "inv_logit($0)",
    [](arg x, arg y) { return y * inv_logit(-x); }};
inline constexpr primitive log1p_exp{
    "log1p_exp", "log1p_exp($0)", [](arg x, arg) { return inv_logit(x); }};
inline constexpr primitive log_inv_logit{
    "log_inv_logit", "-log1p_exp(-$0)",
    [](arg x, arg) { return inv_logit(-x); }};
inline constexpr primitive log1m_inv_logit{
    "log1m_inv_logit", "-log1p_exp($0)",
    [](arg x, arg) { return -inv_logit(x); }};
inline constexpr primitive inv_cloglog{
    "inv_cloglog", "-expm1(-exp($0))",
    [](arg x, arg) { return exp(x - exp(x)); }};
inline constexpr primitive log1m_exp{
    "log1m_exp", "log1m_exp($0)", [](arg x, arg) { return -1 / expm1(-x); },
    "$0 < 0"};
/** log(1 - exp(-exp(x))), which is x far to the left. */
inline constexpr primitive log_inv_cloglog{
    "log_inv_cloglog", "$0 < -40 ? $0 : log1m_exp(-exp($0))",
    [](arg x, arg y) { return select(x < -40, 1, exp(x - y - exp(x))); }};
inline constexpr primitive log_sum_exp{
    "log_sum_exp", "log_sum_exp($0, $1)",
    [](arg a, arg b, arg) {
      return nodes{inv_logit(a - b), inv_logit(b - a)};
    },
    "isfinite($0 - $1)"};
inline constexpr primitive log_diff_exp{
    "log_diff_exp", "$1 == -INFINITY ? $0 : $0 + log1m_exp($1 - $0)",
    [](arg a, arg b, arg) {
      return nodes{-1 / expm1(b - a), -1 / expm1(a - b)};
    },
    "$0 > $1 && isfinite($0 - $1)"};
inline constexpr primitive log_mix{
    "log_mix", "log_sum_exp(log($0) + $1, log1p(-$0) + $2)",
    [](arg theta, arg a, arg b, arg y) {
      return nodes{
          exp(a - y) - exp(b - y), times(theta, exp(a - y)),
          times(1 - theta, exp(b - y))};
    },
    "$0 > 0 && $0 < 1 && isfinite($1 - $2)"};

extern const primitive cos, cosh;
inline constexpr primitive sin{"sin", "sin($0)", [](arg x, arg) {
  return cos(x);
}};
inline constexpr primitive cos{"cos", "cos($0)", [](arg x, arg) {
  return -sin(x);
}};
inline constexpr primitive tan{"tan", "tan($0)", [](arg, arg y) {
  return 1 + y * y;
}};
inline constexpr primitive asin{"asin", "asin($0)", [](arg x, arg) {
  return inv_sqrt((1 - x) * (1 + x));
}};
inline constexpr primitive acos{"acos", "acos($0)", [](arg x, arg) {
  return -inv_sqrt((1 - x) * (1 + x));
}};
inline constexpr primitive atan{"atan", "atan($0)", [](arg x, arg) {
  return 1 / (1 + x * x);
}};
inline constexpr primitive atan2{
    "atan2", "atan2($0, $1)", [](arg a, arg b, arg) {
      const node r = hypot(a, b);
      return nodes{b / r / r, -a / r / r};
    }};
inline constexpr primitive sinh{"sinh", "sinh($0)", [](arg x, arg) {
  return cosh(x);
}};
inline constexpr primitive cosh{"cosh", "cosh($0)", [](arg x, arg) {
  return sinh(x);
}};
inline constexpr primitive tanh{"tanh", "tanh($0)", [](arg x, arg) {
  return inv_square(cosh(x));
}};
inline constexpr primitive asinh{"asinh", "asinh($0)", [](arg x, arg) {
  return 1 / hypot(x, 1);
}};
inline constexpr primitive acosh{
    "acosh", "acosh($0)",
    [](arg x, arg) { return inv_sqrt(x - 1) * inv_sqrt(x + 1); }, "$0 > 1"};
inline constexpr primitive atanh{
    "atanh", "atanh($0)", [](arg x, arg) { return 1 / ((1 - x) * (1 + x)); },
    "fabs($0) < 1"};
// clang-format on

inline node operator-(arg x) {
  return x->what == kind::constant ? node(-x->value) : minus(x);
}
inline node operator+(arg a, arg b) {
  return is_constant(a, 0) ? b : is_constant(b, 0) ? a : add(a, b);
}
inline node operator-(arg a, arg b) {
  return is_constant(b, 0) ? a : subtract(a, b);
}
inline node operator*(arg a, arg b) {
  return is_constant(a, 1) ? b : is_constant(b, 1) ? a : elt_multiply(a, b);
}
inline node operator/(arg a, arg b) {
  return is_constant(b, 1) ? a : divide(a, b);
}

/** f where an argument's `value` meets a requirement, and else NaN. A NaN in a
 * result leads back to it. */
inline node guarded(arg f, arg value, arg holds, const requirement& what) {
  node_data made = guard.with({holds, value, f});
  made.guards = what;
  made.has_guards = true;
  made.has_parameters = f->has_parameters;
  return node(std::move(made));
}

/** A rows x cols matrix that is full of x, which has that shape or none. */
inline node filled(arg x, index rows, index cols) {
  node_data made = to_real.with({x});
  made.has_shape = true;
  made.rows = rows;
  made.cols = cols;
  return node(std::move(made));
}

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_EXPR_OPERATIONS_ELEMENTARY_HPP_
