// The expressions and statements of stanc's C++, as trees.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_SYNTAX_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_SYNTAX_HPP_

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/tokens.hpp"

namespace stan::math::gpu::detail::rewriter {

struct expression {
  enum form {
    atom,     ///< text
    call,     ///< text(operands)
    braces,   ///< text{operands}
    method,   ///< operands[0].text(the others)
    element,  ///< operands[0][operands[1]]
    prefix,   ///< text operands[0]
    infix,    ///< operands[0] text operands[1]
    choice,   ///< operands[0] ? operands[1] : operands[2]
    group,    ///< (operands[0])
  };

  form kind = atom;
  std::string text = {};
  std::vector<expression> operands = {};
  std::size_t offset = 0;  ///< of a call, in the source

  bool calls(std::string_view name) const {
    return kind == call && text == name;
  }
  bool is(std::string_view name) const { return kind == atom && text == name; }

  /** Whether `test` holds for this expression or any within it. */
  template <typename Test>
  bool has(const Test& test) const {
    return test(*this) ||
           std::any_of(operands.begin(), operands.end(),
                       [&](const expression& e) { return e.has(test); });
  }

  bool mentions(std::string_view name) const {
    return has([&](const expression& e) { return e.is(name); });
  }
};

struct statement {
  enum form {
    verbatim,     ///< text
    evaluation,   ///< values[0];
    declaration,  ///< text name = values[0]; the value may be absent
    location,     ///< current_statement__ = text;
    block,        ///< {body}
    branch,       ///< text (values[0]) body[0] else body[1]
    for_loop,     ///< for name in values[0]:values[1] body[0]
    while_loop,   ///< while (values[0]) body[0]
    result,       ///< return values[0]; the value may be absent
    guarded,      ///< try body[0] text
  };

  form kind = verbatim;
  std::string text = {};
  std::string name = {};
  std::vector<expression> values = {};
  std::vector<statement> body = {};
  std::size_t offset = 0;  ///< in the source, which tells it from all others

  /** Calls f for this statement and each within it. */
  template <typename F>
  void visit(const F& f) const {
    f(*this);
    for (const statement& s : body) s.visit(f);
  }
};

inline std::string joined(const std::vector<std::string>& parts,
                          std::size_t first = 0) {
  std::string text;
  for (std::size_t k = first; k < parts.size(); ++k)
    text += (k > first ? ", " : "") + parts[k];
  return text;
}

/** The code of e, with `parts` for its operands. */
inline std::string compose(const expression& e,
                           const std::vector<std::string>& parts) {
  switch (e.kind) {
    case expression::atom:
      return e.text;
    case expression::call:
      return e.text + "(" + joined(parts) + ")";
    case expression::braces:
      return e.text + "{" + joined(parts) + "}";
    case expression::method:
      return parts[0] + "." + e.text + "(" + joined(parts, 1) + ")";
    case expression::element:
      return parts[0] + "[" + parts[1] + "]";
    case expression::prefix:
      return e.text + " " + parts[0];
    case expression::infix:
      return parts[0] + " " + e.text + " " + parts[1];
    case expression::choice:
      return parts[0] + " ? " + parts[1] + " : " + parts[2];
    default:
      return "(" + parts[0] + ")";
  }
}

inline std::string code_of(const expression& e) {
  std::vector<std::string> parts;
  parts.reserve(e.operands.size());
  for (const expression& operand : e.operands)
    parts.push_back(code_of(operand));
  return compose(e, parts);
}

/** "f" for "stan::math::f<true>"; nothing for a name outside Stan Math. */
inline std::string math_name(const expression& e) {
  constexpr std::string_view home = "stan::math::";
  if (e.kind != expression::call || !starts_with(e.text, home)) return "";
  return e.text.substr(home.size(), e.text.find('<') - home.size());
}

/** "<true>" for "f<true>". */
inline std::string template_arguments(const std::string& name) {
  return name.substr(std::min(name.find('<'), name.size()));
}

inline bool is_single_index(const expression& e) {
  return e.calls("stan::model::index_uni");
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_SYNTAX_HPP_
