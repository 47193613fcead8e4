// Stan's entry-by-entry functions in OpenCL C, with their derivatives.
#ifndef STAN_MATH_GPU_CMDSTAN_ENTRYWISE_RULES_HPP_
#define STAN_MATH_GPU_CMDSTAN_ENTRYWISE_RULES_HPP_

#include <array>
#include <cstddef>
#include <string_view>

namespace stan::math::gpu::detail {

/** In the patterns $0, $1 and $2 are the operands, and $3 is the value. */
struct entrywise_rule {
  enum integers { never, from_integers, always };

  std::string_view name;
  const char* value;
  std::array<const char*, 3> slopes = {};  ///< none stands for zero
  integers gives = never;
  const char* offence = nullptr;  ///< true where Stan throws

  std::size_t arity() const {
    const std::string_view pattern = value;
    return pattern.find("$2") != pattern.npos   ? 3
           : pattern.find("$1") != pattern.npos ? 2
                                                : 1;
  }
};

// Slopes at kinks and poles are Stan's: it gives sqrt and pow none at zero.
// clang-format off
inline constexpr entrywise_rule entrywise_rules[] = {
    {"minus", "-$0", {"-1"}, entrywise_rule::from_integers},
    {"add", "$0 + $1", {"1", "1"}, entrywise_rule::from_integers},
    {"subtract", "$0 - $1", {"1", "-1"}, entrywise_rule::from_integers},
    {"elt_multiply", "$0 * $1", {"$1", "$0"}, entrywise_rule::from_integers},
    {"divide", "$0 / $1", {"1 / $1", "-$3 / $1"}},
    {"elt_divide", "$0 / $1", {"1 / $1", "-$3 / $1"}},
    {"quotient", "trunc($0 / $1)", {}, entrywise_rule::always},
    {"fma", "fma($0, $1, $2)", {"$1", "$0", "1"}},
    {"abs", "fabs($0)", {"sign($0)"}, entrywise_rule::from_integers},
    {"fmin", "fmin($0, $1)",
     {"$0 < $1 || isnan($1)", "!($0 < $1 || isnan($1))"}},
    {"fmax", "fmax($0, $1)",
     {"$0 > $1 || isnan($1)", "!($0 > $1 || isnan($1))"}},
    {"hypot", "hypot($0, $1)", {"$0 / $3", "$1 / $3"}},
    {"floor", "floor($0)"},
    {"ceil", "ceil($0)"},
    {"step", "!($0 < 0)"},
    {"square", "$0 * $0", {"2 * $0"}},
    {"sqrt", "sqrt($0)", {"$3 == 0 ? 0 : 1 / (2 * $3)"}},
    {"cbrt", "cbrt($0)", {"1 / (3 * $3 * $3)"}},
    {"inv", "1 / $0", {"-$3 * $3"}},
    {"inv_sqrt", "1 / sqrt($0)", {"-$3 / (2 * $0)"}},
    {"inv_square", "1 / ($0 * $0)", {"-2 * $3 / $0"}},
    {"pow", "$1 == 2 ? $0 * $0 : pow($0, $1)",
     {"$1 == 1 ? 1 : $0 == 0 ? 0 : $1 * $3 / $0",
      "$0 == 0 ? 0 : $3 * log($0)"}},
    {"exp", "exp($0)", {"$3"}},
    {"exp2", "exp2($0)", {"$3 * M_LN2"}},
    {"expm1", "expm1($0)", {"$3 + 1"}},
    {"log", "log($0)", {"1 / $0"}},
    {"log2", "log2($0)", {"M_LOG2E / $0"}},
    {"log10", "log10($0)", {"M_LOG10E / $0"}},
    {"log1p", "log1p($0)", {"1 / (1 + $0)"}, entrywise_rule::never, "$0 < -1"},
    {"log1m", "log1p(-$0)", {"1 / ($0 - 1)"}, entrywise_rule::never, "$0 > 1"},
    {"log1p_exp", "log1p_exp($0)", {"inv_logit($0)"}},
    {"logit", "logit($0)", {"1 / ($0 * (1 - $0))"}},
    {"inv_logit", "inv_logit($0)", {"$3 * (1 - $3)"}},
    {"log_inv_logit", "-log1p_exp(-$0)", {"inv_logit(-$0)"}},
    {"log1m_inv_logit", "-log1p_exp($0)", {"-inv_logit($0)"}},
    {"sin", "sin($0)", {"cos($0)"}},
    {"cos", "cos($0)", {"-sin($0)"}},
    {"tan", "tan($0)", {"1 + $3 * $3"}},
    {"asin", "asin($0)", {"1 / sqrt(1 - $0 * $0)"}},
    {"acos", "acos($0)", {"-1 / sqrt(1 - $0 * $0)"}},
    {"atan", "atan($0)", {"1 / (1 + $0 * $0)"}},
    {"sinh", "sinh($0)", {"cosh($0)"}},
    {"cosh", "cosh($0)", {"sinh($0)"}},
    {"tanh", "tanh($0)", {"1 / (cosh($0) * cosh($0))"}},
    {"erf", "erf($0)", {"M_2_SQRTPI * exp(-$0 * $0)"}},
    {"erfc", "erfc($0)", {"-M_2_SQRTPI * exp(-$0 * $0)"}},
    {"Phi", "Phi($0)", {"M_2_SQRTPI * M_SQRT1_2 / 2 * exp(-$0 * $0 / 2)"},
     entrywise_rule::never, "isnan($0)"},
    {"lgamma", "lgamma($0)", {"digamma($0)"}},
    {"logical_eq", "$0 == $1", {}, entrywise_rule::always},
    {"logical_neq", "$0 != $1", {}, entrywise_rule::always},
    {"logical_lt", "$0 < $1", {}, entrywise_rule::always},
    {"logical_lte", "$0 <= $1", {}, entrywise_rule::always},
    {"logical_gt", "$0 > $1", {}, entrywise_rule::always},
    {"logical_gte", "$0 >= $1", {}, entrywise_rule::always},
    {"logical_and", "$0 != 0 && $1 != 0", {}, entrywise_rule::always},
    {"logical_or", "$0 != 0 || $1 != 0", {}, entrywise_rule::always},
    {"logical_negation", "$0 == 0", {}, entrywise_rule::always},
    {"select", "$0 != 0 ? $1 : $2", {nullptr, "$0 != 0", "$0 == 0"},
     entrywise_rule::from_integers},
    {"to_real", "$0", {"1"}},
};
// clang-format on

/** Whether a tie gives the slope to the second operand. Stan gives it to the
 * first if the second is data. */
inline bool favours_last(std::string_view rule) {
  return rule == "fmin" || rule == "fmax";
}

/** The rule of this name, or null. */
inline const entrywise_rule* find_rule(std::string_view name) {
  for (const entrywise_rule& rule : entrywise_rules) {
    if (rule.name == name) return &rule;
  }
  return nullptr;
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_CMDSTAN_ENTRYWISE_RULES_HPP_
