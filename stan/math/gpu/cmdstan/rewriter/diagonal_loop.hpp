// Finds the loop that adds to a diagonal, which needs no pass over the matrix.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_DIAGONAL_LOOP_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_DIAGONAL_LOOP_HPP_

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/expressions.hpp"
#include "stan/math/gpu/cmdstan/rewriter/idioms.hpp"

namespace stan::math::gpu::detail::rewriter {

/** For `for (i in a:b) A[i, i] += x`, where A is resident, x. Else null. */
inline const expression* added_to_diagonal(
    const statement& loop, const expression_translator& expressions) {
  const std::vector<statement>& body = loop.body[0].body;
  const auto a = body.size() == 2 ? assignment::in(body[1]) : std::nullopt;
  const auto is_counter = [&](const expression& i) {
    return is_single_index(i) && i.operands[0].is(loop.name);
  };
  if (!a || a->indices.size() != 2 ||
      !std::all_of(a->indices.begin(), a->indices.end(), is_counter))
    return nullptr;
  const auto A = expressions.variables.find(a->name);
  const expression& sum = bare(a->source);
  if (A == expressions.variables.end() || !A->second.is_resident ||
      !A->second.type.is(shape::matrix) || sum.kind != expression::infix ||
      sum.text != "+")
    return nullptr;
  const std::size_t old = a->is_read_by(sum.operands[0]) ? 0 : 1;
  const expression& x = sum.operands[1 - old];
  // It may be worked out once for all turns, so it must not draw, print or add
  // to the target.
  const bool has_effects = loop.values[0].mentions("pstream__") ||
                           loop.values[1].mentions("pstream__") ||
                           x.mentions("pstream__") ||
                           x.mentions("base_rng__") || x.mentions("lp__");
  return a->is_read_by(sum.operands[old]) && !x.mentions(a->name) &&
                 !has_effects
             ? &x
             : nullptr;
}

/** A call that is true if it has done that loop's work on the device. */
inline std::string diagonal_call(const statement& loop, const expression& x,
                                 expression_translator& expressions,
                                 const std::string& site) {
  return "gpu__::add_to_diagonal(" +
         joined({site, loop.body[0].body[1].values[0].operands[0].text,
                 expressions.on_host(loop.values[0]),
                 expressions.on_host(loop.values[1]),
                 x.mentions(loop.name) ? "true" : "false",
                 "[&](int " + loop.name + ") { return stan::math::eval(" +
                     expressions.on_host(x) + "); }"}) +
         ")";
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_DIAGONAL_LOOP_HPP_
