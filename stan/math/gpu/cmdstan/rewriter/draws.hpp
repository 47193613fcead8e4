// Splits a statement that draws random numbers. The device works out the
// arguments and all else, and then the host makes the draws, in Stan's order.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_DRAWS_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_DRAWS_HPP_

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/expressions.hpp"
#include "stan/math/gpu/cmdstan/rewriter/survey.hpp"

namespace stan::math::gpu::detail::rewriter {

struct split_draws {
  statement for_device;  ///< with the held arguments in place of each draw
  statement for_host;
  std::vector<std::string> holders;
};

class draw_splitter {
 public:
  draw_splitter(const model& m, const expression_translator& expressions)
      : model_(m), variables_(expressions.variables) {}

  /** For `x = f_rng(...)`, and for a loop with such statements in its body's
   * top level. */
  std::optional<split_draws> split(const statement& s) {
    split_draws parts{s, s, {}};
    if (s.kind != statement::for_loop) {
      if (draw_in(s) == nullptr ||
          !hold_arguments(parts.for_device, parts.for_host, nullptr,
                          parts.holders))
        return std::nullopt;
      return parts.holders.empty() ? std::nullopt : std::optional(parts);
    }
    s.visit([&](const statement& part) {
      if (const auto a = assignment::in(part)) changing_.insert(a->name);
      if (part.kind == statement::declaration)
        changing_.insert(*locals_.insert(part.name).first);
    });
    std::vector<statement>&body = parts.for_device.body[0].body,
    &draws = parts.for_host.body[0].body;
    draws.clear();
    std::set<std::string> drawn;
    bool has_other_work = false;
    for (std::size_t k = 1; k < body.size(); ++k) {
      has_other_work |=
          body[k].kind != statement::location && draw_in(body[k]) == nullptr;
      if (draw_in(body[k]) == nullptr) continue;
      drawn.insert(assignment::in(body[k])->name);
      draws.insert(draws.end(), {body[k - 1], body[k]});
      if (draws.end()[-2].kind != statement::location ||
          !hold_arguments(body[k], draws.back(), &s, parts.holders))
        return std::nullopt;
    }
    const survey whole(model_, s), rest(model_, parts.for_device.body[0]);
    const bool is_apart =
        std::all_of(drawn.begin(), drawn.end(), [&](const std::string& name) {
          return rest.mentioned.count(name) == 0 &&
                 whole.assigned.count(name) != 0;
        });
    if (drawn.empty() || !is_apart || !is_steady(s.values[0]) ||
        !is_steady(s.values[1]) || (parts.holders.empty() && !has_other_work))
      return std::nullopt;
    return parts;
  }

 private:
  /** Whether e is the same after the loop as in it, and has no effects. */
  bool is_steady(const expression& e) const {
    return !e.mentions("base_rng__") && !e.mentions("pstream__") &&
           std::none_of(changing_.begin(), changing_.end(),
                        [&](const std::string& name) {
                          return locals_.count(name) != 0
                                     ? e.mentions(name)
                                     : reads_entries(e, name);
                        });
  }

  static bool has_arithmetic(const expression& e) {
    return e.has([](const expression& x) {
      return x.kind == expression::infix ||
             (!math_name(x).empty() && !is_transparent(x));
    });
  }

  /** Whether e would be worth the device's time: in a loop it varies, and
   * outside one it has a container. */
  bool is_long(const expression& e, const statement* loop) const {
    if (loop != nullptr) return e.mentions(loop->name);
    if (e.calls("stan::model::rvalue") &&
        std::all_of(e.operands.begin() + 2, e.operands.end(), is_single_index))
      return false;
    const auto x =
        e.kind == expression::atom ? variables_.find(e.text) : variables_.end();
    return (x != variables_.end() && !x->second.type.is(shape::scalar)) ||
           std::any_of(
               e.operands.begin(), e.operands.end(),
               [&](const expression& part) { return is_long(part, nullptr); });
  }

  /** Both statements start as the draw. False if it is not one of numbers from
   * numbers. */
  bool hold_arguments(statement& for_device, statement& for_host,
                      const statement* loop,
                      std::vector<std::string>& holders) const {
    const assignment a = *assignment::in(for_host);
    expression& draw = *draw_within(for_host.values[0].operands[1]);
    const std::string name = math_name(draw),
                      family = name.substr(0, name.size() - 4);
    const bool is_univariate =
        graph::trace::find_builtin(family + "_lpdf") != nullptr ||
        graph::trace::find_builtin(family + "_lpmf") != nullptr;
    const auto target = variables_.find(a.name);
    if (!is_univariate || target == variables_.end() ||
        starts_with(family, "multi") || starts_with(family, "categorical") ||
        family == "dirichlet" || ends_with(family, "_glm") ||
        !std::all_of(a.indices.begin(), a.indices.end(),
                     [&](const expression& i) { return is_steady(i); }) ||
        (loop != nullptr) !=
            indexed(target->second.type, a.indices, 0).is(shape::scalar))
      return false;
    std::vector<expression> held;
    for (std::size_t k = 0; k + 1 < draw.operands.size(); ++k) {
      expression& x = draw.operands[k];
      const bool may_be_held =
          !(k == 0 && is_one_of(family, {"binomial", "beta_binomial"})) &&
          !(k == 1 && starts_with(family, "ordered"));
      if (is_steady(x) &&
          !(may_be_held && has_arithmetic(x) && is_long(x, loop)))
        continue;
      if (!may_be_held) return false;
      held.push_back(x);
      x = {expression::atom, holders.emplace_back(holder_of(for_host, k))};
      if (loop != nullptr)
        x = {expression::element,
             "",
             {x,
              {expression::infix,
               "-",
               {{expression::atom, loop->name},
                {expression::group, "", {loop->values[0]}}}}}};
    }
    for_device.values = {{expression::braces, "", held}};
    return true;
  }

  const model& model_;
  const std::map<std::string, variable>& variables_;
  std::set<std::string> changing_;  ///< in the loop
  std::set<std::string> locals_;
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_DRAWS_HPP_
