// The transformed data's work on whole matrices. Their variables stay on the
// host, since the block runs once.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_TRANSFORMED_DATA_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_TRANSFORMED_DATA_HPP_

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/expressions.hpp"

namespace stan::math::gpu::detail::rewriter {

/** Whether a call may take more than a pass over its matrices. */
inline bool may_be_costly(const model& m, const expression& e) {
  const std::string name = math_name(e);
  const auto [first, last] = m.functions.equal_range(plain_name(e));
  const auto is_of_matrices = [](const auto& f) {
    const std::vector<parameter>& all = f.second.parameters;
    return type_of(f.second.result).has_matrices() ||
           std::any_of(all.begin(), all.end(), [](const parameter& p) {
             return p.type.has_matrices();
           });
  };
  if (e.kind == expression::call && std::any_of(first, last, is_of_matrices))
    return true;
  return is_cubic(name);
}

/** Code to put before some of the block's assignments, by their offsets. */
inline std::map<std::size_t, std::string> device_versions_of_transformed_data(
    const model& m, findings& found) {
  std::map<std::size_t, std::string> additions;
  expression_translator expressions(m, found);
  m.constructor.visit([&](const statement& s) {
    if (s.kind == statement::location) found.notes.move_to(m.location_of(s));
    if (s.kind == statement::declaration)
      expressions.variables[s.name] = {type_of(s.text)};
    if (s.kind == statement::for_loop)
      expressions.variables[s.name] = {{shape::scalar}};
    const auto a = assignment::in(s);
    if (!a || !a->source.has(
                  [&](const expression& e) { return may_be_costly(m, e); }))
      return;
    const translation x = expressions.translate(a->source);
    if (x.code == code_of(a->source)) return;
    std::vector<std::string> parts;
    for (const expression& operand : s.values[0].operands)
      parts.push_back(code_of(operand));
    parts[1] = "gpu__::host(" + x.code + ")";
    additions[s.offset] = "if (gpu__::tries_device_once()) " +
                          compose(s.values[0], parts) + ";\nelse ";
    if (const std::string calls = expressions.take_device_calls();
        !calls.empty())
      found.notes.say("the device runs " + calls + ", if that saves a second");
  });
  return additions;
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_TRANSFORMED_DATA_HPP_
