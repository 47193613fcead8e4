// How stanc's C++ spells the constructs of the Stan language.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_IDIOMS_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_IDIOMS_HPP_

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/types.hpp"

namespace stan::math::gpu::detail::rewriter {

/** The name of a function without its template arguments. */
inline std::string plain_name(const expression& e) {
  return e.text.substr(0, e.text.find('<'));
}

/** The variable that a name stands for: --use-opencl gives data a second one,
 * for Stan's own backend. */
inline std::string variable_named(const std::string& name) {
  return name.substr(0, name.rfind("_opencl__"));
}

/** Whether a call only passes its one operand on. */
inline bool is_transparent(const expression& e) {
  return e.kind == expression::group || e.calls("stan::model::deep_copy") ||
         is_one_of(math_name(e),
                   {"to_ref", "eval", "primitive_value", "to_matrix_cl"});
}

inline const expression& bare(const expression& e) {
  return is_transparent(e) ? bare(e.operands[0]) : e;
}

inline bool is_size_function(const std::string& name) {
  return is_one_of(name, {"rows", "cols", "size", "num_elements", "dims"});
}

/** Whether e uses more of a variable than its sizes. */
inline bool reads_entries(const expression& e, const std::string& name) {
  if (is_size_function(math_name(e)) &&
      bare(e.operands[0]).kind == expression::atom)
    return false;
  return e.is(name) || std::any_of(e.operands.begin(), e.operands.end(),
                                   [&](const expression& x) {
                                     return reads_entries(x, name);
                                   });
}

/** `x = y` or `x[...] = y`. */
struct assignment {
  const std::string& name;
  const expression& source;
  std::vector<expression> indices;

  static std::optional<assignment> in(const statement& s) {
    if (s.kind != statement::evaluation) return std::nullopt;
    const expression& e = s.values[0];
    const bool is_plain = e.kind == expression::infix && e.text == "=";
    if (!is_plain && !e.calls("stan::model::assign")) return std::nullopt;
    // A part of a tuple is reached through calls, whose first operands lead to
    // the variable.
    const expression* target = e.operands.data();
    while (!target->operands.empty()) target = target->operands.data();
    return assignment{
        target->text,
        e.operands[1],
        {e.operands.begin() + (is_plain ? 2 : 3), e.operands.end()}};
  }

  /** Whether e reads the very entries that are set. */
  bool is_read_by(const expression& whole) const {
    const expression& e = bare(whole);
    if (!e.calls("stan::model::rvalue")) return indices.empty() && e.is(name);
    return bare(e.operands[0]).is(name) &&
           std::equal(indices.begin(), indices.end(), e.operands.begin() + 2,
                      e.operands.end(),
                      [](const expression& a, const expression& b) {
                        return code_of(a) == code_of(b);
                      });
  }

  /** The place in the source where the old value is added to the rest, if it
   * is. */
  const expression* old_value() const {
    const bool may_repeat =
        std::any_of(indices.begin(), indices.end(), [](const expression& i) {
          return i.calls("stan::model::index_multi");
        });
    return may_repeat ? nullptr : old_value_in(source);
  }

 private:
  const expression* old_value_in(const expression& whole) const {
    const expression& e = bare(whole);
    if (is_read_by(e)) return &e;
    const std::string sign =
        e.kind == expression::infix ? e.text : math_name(e);
    if (!is_one_of(sign, {"+", "-", "add", "subtract"})) return nullptr;
    const expression* found = old_value_in(e.operands[0]);
    return found != nullptr || is_one_of(sign, {"-", "subtract"})
               ? found
               : old_value_in(e.operands[1]);
  }
};

/** The call of one of Stan's `_rng` functions that e is, but for a conversion;
 * else null. */
template <typename Expression>
Expression* draw_within(Expression& e) {
  if (ends_with(math_name(e), "_rng")) return &e;
  const bool converts =
      e.calls("static_cast<double>") ||
      is_one_of(math_name(e), {"promote_scalar", "to_vector", "to_row_vector"});
  return converts ? draw_within(e.operands[0]) : nullptr;
}

/** The call in `x = f_rng(...)`; else null. */
inline const expression* draw_in(const statement& s) {
  const auto a = assignment::in(s);
  return a ? draw_within(a->source) : nullptr;
}

/** The variable that brings argument k of a statement's draws from the device.
 */
inline std::string holder_of(const statement& s, std::size_t k) {
  return "for_draw_" + std::to_string(s.offset) + "_" + std::to_string(k) +
         "__";
}

/** Whether a call makes a vector or an array of a matrix's entries. */
inline bool flattens(const expression& e) {
  return is_one_of(math_name(e), {"to_vector", "to_row_vector", "to_array_1d"});
}

inline bool flattens_any(const statement& s) {
  return s.kind == statement::evaluation && s.values[0].has(flattens);
}

/** The variable that holds a call's result, if that is worked out before its
 * statement. */
inline std::string result_holder(const expression& call) {
  return "sym_result_" + std::to_string(call.offset) + "__";
}

/** Whether s is a print, a reject or a fatal_error. */
inline bool speaks(const statement& s) {
  if (s.kind == statement::branch) return s.values[0].is("pstream__");
  return s.kind == statement::block && !s.body.empty() &&
         s.body[0].name == "errmsg_stream__";
}

inline bool adds_to_target(const expression& e) {
  return e.kind == expression::method && e.text == "add" &&
         e.operands[0].is("lp_accum__");
}

/** Whether an argument is a name for a message, or one that only stanc's C++
 * has. */
inline bool is_plumbing(const expression& e) {
  return e.kind == expression::atom &&
         (e.text[0] == '"' ||
          is_one_of(e.text, {"function__", "pstream__", "lp__", "lp_accum__"}));
}

/** Whether a call makes a new variable's first value. */
inline bool is_constructor(const expression& e) {
  return e.kind == expression::call && (starts_with(e.text, "std::vector<") ||
                                        starts_with(e.text, "Eigen::Matrix<"));
}

/** The function that a call of reduce_sum sums; nothing for another call. */
inline std::string summed_function(const expression& e) {
  if (!is_one_of(math_name(e), {"reduce_sum", "reduce_sum_static"})) return "";
  const std::string functor = template_arguments(e.text).substr(1);
  return functor.substr(0, functor.rfind("_rsfunctor__"));
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_IDIOMS_HPP_
