// Writes steps of a program as OpenCL C.
#ifndef STAN_MATH_GPU_EXPR_GRAPH_EMIT_HPP_
#define STAN_MATH_GPU_EXPR_GRAPH_EMIT_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "stan/math/gpu/expr/formula.hpp"
#include "stan/math/gpu/expr/graph/program.hpp"
#include "stan/math/gpu/support/floating_point.hpp"

namespace stan::math::gpu::detail::graph {

inline constexpr const char* elementary_source =
#include "stan/math/gpu/expr/operations/elementary.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* normal_source =
#include "stan/math/gpu/expr/operations/normal.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* gamma_source =
#include "stan/math/gpu/expr/operations/gamma.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* tails_source =
#include "stan/math/gpu/expr/operations/tails.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* counts_source =
#include "stan/math/gpu/expr/operations/counts.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* bessel_source =
#include "stan/math/gpu/expr/operations/bessel.cl"
    ;  // NOLINT(whitespace/semicolon)

/** What the table's operations call. Each file needs those before it. */
inline std::vector<const char*> operation_sources() {
  return {elementary_source, normal_source, gamma_source,
          tails_source,      counts_source, bessel_source};
}

/** Exactly, as a whole number times a power of two. */
template <typename T>
std::string literal(double value) {
  const auto x = static_cast<T>(value);
  if (!detail::is_finite(x))
    return is_not_a_number(x) ? "(real)NAN"
           : x > 0            ? "(real)INFINITY"
                              : "(real)-INFINITY";
  if (x == std::floor(x) && std::abs(x) < 1 << 24)
    return "((real)" + std::to_string(static_cast<int>(x)) + ")";
  int exponent = 0;
  constexpr int digits = std::numeric_limits<T>::digits;
  const auto whole = static_cast<std::uint64_t>(
      std::ldexp(std::frexp(std::abs(x), &exponent), digits));
  return text(x < 0 ? "(-0x" : "(0x", std::hex, whole, std::dec, "p",
              exponent - digits, sizeof(T) == 4 ? "f)" : ")");
}

/**
 * An operation's text, with `argument(k)` for each $k. Where rows share a call,
 * `named(call)` stands for it.
 */
template <typename Argument, typename Named>
std::string code_for(std::string_view pattern, Argument argument, Named named) {
  const std::size_t close = pattern.find(").");
  const bool shares = close != pattern.npos &&
                      pattern.find('(') == pattern.rfind('(') &&
                      pattern[0] != '$';
  std::string code;
  code.reserve(pattern.size() + 16);
  for (std::size_t c = 0; c < pattern.size(); ++c) {
    if (pattern[c] == '$') {
      code += argument(pattern[++c] - '0');
    } else {
      code += pattern[c];
    }
    if (shares && c == close) code = named(code);
  }
  return code;
}

/** Adds steps to a formula, in their order, and knows the name of each. */
template <typename T>
class emitter {
 public:
  explicit emitter(const std::vector<instruction>& steps)
      : steps_(steps), names_(steps.size()) {
    for (const char* source : operation_sources()) made.calling(source);
  }

  void add(std::size_t place) { names_[place] = name_for(steps_[place]); }

  const std::string& name(std::size_t place) const { return names_[place]; }

  formula<T> made{""};

 private:
  const std::string& table(const view<void>& A) {
    std::string& known = tables_[&A];
    if (known.empty()) known = made.add_table(A.as<T>());
    return known;
  }

  std::string expression(const instruction& step) {
    const auto argument = [&](std::size_t k) {
      const std::size_t place = step.arguments[k];
      return (steps_[place].what->holds != type::real ? "(real)" : "") +
             names_[place];
    };
    return code_for(step.what->text, argument, [&](const std::string& call) {
      std::string& known = calls_[call];
      if (known.empty()) known = made.add_step(call, step.what->varies, "jet");
      return known;
    });
  }

  std::string name_for(const instruction& step) {
    const node_data& x = *step.what.get();
    const auto named = [&](const std::string& code) {
      return made.add_step(code, x.varies,
                           x.holds == type::boolean ? "bool" : "real");
    };
    switch (x.what) {
      case kind::constant:
        return literal<T>(x.value);
      case kind::number:
        return made.add(x.value);
      case kind::entry:
        return x.holds == type::integer ? made.add(x.source->entries.as<int>())
                                        : made.add(x.source->entries.as<T>());
      case kind::scalar:
        return named("get(" + table(x.source->entries) + ", 0, 0)");
      case kind::column:
        return named("*at(" + table(x.source->entries) + ", ROW, " +
                     std::to_string(static_cast<int>(x.value)) + ")");
      case kind::gather:
        return named("get(" + table(x.source->entries) + ", " +
                     names_[step.arguments[0]] + ", COLUMN)");
      case kind::product: {
        const std::string& X = table(x.source->entries);
        return named("row_product(" + X + ", " + table(x.source->weights) +
                     ", ROW, " + std::to_string(x.source->entries.cols) + ")");
      }
      default:
        return named(expression(step));
    }
  }

  const std::vector<instruction>& steps_;
  std::vector<std::string> names_;
  std::map<const view<void>*, std::string> tables_;
  std::map<std::string, std::string> calls_;
};

}  // namespace stan::math::gpu::detail::graph

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_GRAPH_EMIT_HPP_
