// Lifts the loop that adds to a diagonal.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_DIAGONAL_LOOP_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_DIAGONAL_LOOP_HPP_

#include <cstddef>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/fields.hpp"

namespace stan::math::gpu::detail::rewriter {

/**
 * For `for (i in a:b) A[i, i] += x`, a call that is true if it has done that on
 * the device; nothing for any other loop. Those fetch the diagonal.
 */
inline std::string lifted_diagonal(const statement& loop, const model& m,
                                   expression_translator& expressions,
                                   const std::string& what) {
  const std::vector<statement>& body = loop.body[0].body;
  if (body.size() != 2 || body[0].kind != statement::location ||
      body[1].kind != statement::evaluation)
    return "";
  const expression& e = body[1].values[0];
  if (!e.calls("stan::model::assign") || e.operands.size() != 5) return "";
  const entry_access target(e);
  const std::string& name = target.container.text;
  if (!target.is_entry || !target.row.is(loop.name) ||
      !target.column.is(loop.name) ||
      !expressions.variables[name].is_resident ||
      !expressions.variables[name].type.is(shape::matrix))
    return "";

  const expression& sum = e.operands[1].kind == expression::group
                              ? e.operands[1].operands[0]
                              : e.operands[1];
  if (sum.kind != expression::infix || sum.text != "+") return "";
  const std::size_t own = sum.operands[0].mentions(name) ? 0 : 1;
  const expression &old = sum.operands[own], &x = sum.operands[1 - own];
  if (!old.calls("stan::model::rvalue") || !old.operands[0].is(name) ||
      !entry_access(old).row.is(loop.name) ||
      !entry_access(old).column.is(loop.name) || x.mentions(name))
    return "";
  try {
    field_translator fields(m, expressions, {loop.name, "j__"});
    for (const expression& bound : loop.values) fields.require_pure(bound);
    return "gpu__::lift_diagonal(" +
           joined({expressions.site(what), name,
                   expressions.on_host(loop.values[0]),
                   expressions.on_host(loop.values[1]),
                   x.mentions(loop.name) ? "true" : "false",
                   fields.lambda(x)}) +
           ")";
  } catch (const not_liftable&) {
    return "";
  }
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_DIAGONAL_LOOP_HPP_
