// Translates a function's body for the model's device version.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_STATEMENTS_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_STATEMENTS_HPP_

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/diagonal_loop.hpp"
#include "stan/math/gpu/cmdstan/rewriter/draws.hpp"
#include "stan/math/gpu/cmdstan/rewriter/eigenpairs.hpp"
#include "stan/math/gpu/cmdstan/rewriter/hoisting.hpp"
#include "stan/math/gpu/cmdstan/rewriter/offers.hpp"
#include "stan/math/gpu/cmdstan/rewriter/recursion.hpp"

namespace stan::math::gpu::detail::rewriter {

class statement_translator {
 public:
  statement_translator(const model& m, const function& f, findings& found)
      : model_(m),
        function_(f),
        found_(found),
        notes_(found.notes),
        expressions_(m, found),
        offers_(m, f, expressions_) {
    for (const parameter& p : f.parameters)
      expressions_.variables[p.name] = {
          p.type, p.is_template && p.type.has_matrices(), p.is_integer};
  }

  std::string function_body() {
    std::string start, rest;
    bool has_started = false;
    for (const statement& s : function_.body.body) {
      has_started |= s.kind == statement::guarded;
      (has_started ? rest : start) += translate(s);
    }
    return "{\n" + start + offers_.declaration() + rest +
           (function_.result == "void" ? offers_.settlement() : "") + "}\n";
  }

 private:
  /** Outside the host's loops, each statement is offered to the device or
   * prepared for. */
  std::string translate(const statement& s) {
    if (is_inside_ || (s.values.empty() && s.kind != statement::result))
      return on_host(s) + (!is_inside_ && s.kind == statement::declaration
                               ? offers_.forget(s)
                               : "");
    if (flattens_any(s)) {
      statement parts{statement::block}, rest = s;
      hoist_flattened_matrices(rest.values[0], expressions_, parts.body);
      parts.body.push_back(std::move(rest));
      if (parts.body.size() > 1) return on_host(parts);
    }
    const survey whole(model_, s);
    if (const auto parts = draw_splitter(model_, expressions_).split(s)) {
      const survey rest(model_, parts->for_device);
      if (offers_.can_hold(whole) && rest.obstacle().empty())
        return with_draws(s, *parts, rest);
    }
    if (is_offered(s, whole)) return offered(s, whole);
    if (s.kind == statement::branch) {
      const std::string before = offers_.prepare(
          s, survey(model_, {statement::evaluation, "", "", s.values}));
      return before + on_host(s);
    }
    if (offers_.can_hold(whole) && offers_.may_be_long(whole) &&
        device_functions.count(whole.lacking) == 0 &&
        whole.lacking.find("laplace") == std::string::npos && !whole.returns &&
        !is_one_of(whole.lacking, {"", "stan_print"}) && !has_matrix(whole))
      notes_.say_of_long_data(
          "this runs on the host, since " + whole.obstacle(), true);
    const std::string before = offers_.prepare(s, whole);
    return before + inside(s) +
           (s.kind == statement::declaration ? offers_.forget(s) : "");
  }

  bool has_matrix(const survey& s) const {
    return offers_.has_variable(s,
                                [](stan_type t) { return t.has_matrices(); });
  }

  /** A loop is offered in spite of an obstacle, so that a run can say how long
   * it was. */
  bool is_offered(const statement& s, const survey& whole) const {
    if (!offers_.can_hold(whole) || whole.returns || whole.reads_target)
      return false;
    if (s.kind == statement::for_loop) return true;
    if (!whole.lacking.empty() || s.kind == statement::while_loop || speaks(s))
      return false;
    if (s.kind == statement::declaration)
      return is_constructor(s.values[0]) &&
             type_of(s.text).element != shape::unknown;
    if (s.kind != statement::branch)
      return offers_.may_be_long(whole) || offers_.may_read_deferred(whole);
    // The host takes a branch, unless that would cost it a pass over long data,
    // as in a truncation.
    return offers_.may_read_deferred(
               survey(model_, {statement::evaluation, "", "", s.values})) ||
           s.values[0].has([](const expression& e) {
             return is_one_of(math_name(e), {"min", "max"}) &&
                    e.operands.size() == 1;
           });
  }

  std::string offered(const statement& s, const survey& whole) {
    if (s.kind == statement::declaration) {
      const std::string code = declaration(s);
      const std::size_t sign = code.find(" = ");
      return code.substr(0, sign) + ";\nif (!" +
             offers_.offer(s, whole, "single", {s.name}) + ") " + s.name +
             code.substr(sign) + ";\n";
    }
    const bool is_loop = s.kind == statement::for_loop &&
                         added_to_diagonal(s, expressions_) == nullptr;
    const bool is_work = s.kind != statement::evaluation || assignment::in(s) ||
                         adds_to_target(s.values[0]) ||
                         math_name(s.values[0]).empty();
    const std::string step = is_loop ? loop_step()
                             : is_work
                                 ? "single, &" + found_.site(notes_.line())
                                 : "single";
    const bool is_explained = is_loop && report_loop(s, whole);
    if (!is_loop && is_work && offers_.may_be_long(whole)) {
      ++found_.device_calls;
      if (s.kind != statement::for_loop) notes_.say_of_long_data("", false);
    }
    const std::string condition = offers_.offer(s, whole, step);
    const bool was_explained =
        std::exchange(expressions_.in_explained_loop, is_explained);
    const std::optional<report> said =
        flattens_any(s) ? std::optional(notes_) : std::nullopt;
    std::string code = "if (!" + condition + ") {\n" + inside(s) + "}\n";
    if (said) notes_ = *said;  // the host's version would bring the matrix back
    expressions_.in_explained_loop = was_explained;
    return code;
  }

  std::string with_draws(const statement& s, const split_draws& parts,
                         const survey& rest) {
    std::string code = "{\n";
    for (const std::string& name : parts.holders) {
      code += "std::vector<double> " + name + ";\n";
      expressions_.variables[name] = {{shape::scalar, 1}};
    }
    const bool is_loop = s.kind == statement::for_loop;
    if (is_loop) report_loop(parts.for_device, rest);
    if (!is_loop) notes_.say_of_long_data("", false);
    ++found_.device_calls;
    const std::string step =
        (is_loop ? loop_step() : "single, &" + found_.site(notes_.line())) +
        ", true";
    code += "if (" + offers_.offer(s, rest, step, parts.holders) + ") {\n";
    const auto host_step = [&](statement part, std::size_t number) {
      part.offset += number;  // which makes it a step of its own
      const std::string before = offers_.prepare(part, survey(model_, part));
      return before + inside(part);
    };
    code += host_step(parts.for_host, 1) + "} else {\n";
    return code + host_step(s, 2) + "}\n}\n";
  }

  std::string loop_step() {
    return "loop, &" + found_.site("the loop at " + notes_.line());
  }

  /** Whether the device may run it. */
  bool report_loop(const statement& s, const survey& whole) {
    std::set<std::string>
        carriers;  // the tracer works out the values of a running index
    for (const std::string& name : whole.assigned) {
      const variable& x = expressions_.variables[name];
      if (!x.is_integer || !x.type.is(shape::scalar)) carriers.insert(name);
    }
    const std::string obstacle = whole.obstacle(),
                      carried = carried_by(s, carriers);
    found_.device_calls += obstacle.empty() ? 1 : 0;
    notes_.say_of_long_data(
        !obstacle.empty() ? "this loop runs on the host, since " + obstacle
        : carried.empty()
            ? "this loop runs on the device"
            : "this loop runs on the host if it has over " +
                  std::to_string(graph::trace::longest_recursion) +
                  " turns, since each reads " + carried +
                  ", which an earlier turn set",
        !obstacle.empty() || !carried.empty());
    return obstacle.empty();
  }

  /** The host's code for a statement whose parts are not offered, but for its
   * loops. */
  std::string inside(const statement& s) {
    is_inside_ = true;
    std::string code =
        s.kind == statement::for_loop ? host_loop(s) : on_host(s);
    is_inside_ = false;
    return code;
  }

  std::string on_host(const statement& s) {
    switch (s.kind) {
      case statement::location:
        notes_.move_to(model_.location_of(s));
        return s.text + "\n";
      case statement::block: {
        std::string code = "{\n";
        for (const statement& part : s.body) code += translate(part);
        return code + "}\n";
      }
      case statement::evaluation:
        return reported(evaluation(s.values[0])) + ";\n";
      case statement::declaration:
        return reported(declaration(s)) + ";\n";
      case statement::result:
        return reported("return " +
                        (s.values.empty() ? "" : result(s.values[0]))) +
               ";\n";
      case statement::branch: {
        std::string code =
            s.text + " (" + reported(expressions_.on_host(s.values[0])) + ") ";
        code += translate(s.body[0]);
        return s.body.size() == 1 ? code
                                  : code + "else " + translate(s.body[1]);
      }
      case statement::for_loop:
        return inner_loop(s);
      case statement::while_loop: {
        const std::string head =
            "while (" + reported(expressions_.on_host(s.values[0])) + ") ";
        return head + loop_body(s);
      }
      case statement::guarded:
        return "try " + translate(s.body[0]) + s.text + "\n";
      default:
        return s.text + "\n";
    }
  }

  std::string reported(std::string code) {
    if (const std::string calls = expressions_.take_device_calls();
        !calls.empty())
      notes_.say("the device runs " + calls);
    return code;
  }

  /** The constructors with which stanc fills a new variable. */
  std::string initial_value(const expression& e) {
    if (e.kind != expression::call || !type_of(e.text).has_matrices())
      return expressions_.on_host(e);
    std::vector<std::string> parts;
    parts.reserve(e.operands.size());
    for (const expression& operand : e.operands)
      parts.push_back(initial_value(operand));
    return compose({e.kind, resident_type(e.text)}, parts);
  }

  std::string converted(const std::string& type, const translation& x) {
    return "gpu__::convert<" + resident_type(type) + ">(" + x.code + ")";
  }

  std::string declaration(const statement& s) {
    const std::string head = s.text + " " + s.name;
    if (s.text == "auto" || s.text == "const auto&") {
      const translation x = expressions_.translate(s.values.at(0));
      expressions_.variables[s.name] = {x.type, x.is_resident};
      return head + " = " + x.code;
    }
    if (found_.any_signs && starts_with(s.text, "std::tuple") &&
        is_for_eigenpairs(s, function_.body)) {
      expressions_.variables[s.name] = {{}, false, false, true};
      return resident_tuple(head) +
             (s.values.empty() ? ""
                               : " = " + resident_tuple(code_of(s.values[0])));
    }
    const stan_type type = type_of(s.text);
    expressions_.variables[s.name] = {type, type.has_matrices(),
                                      holds_integers(s.text)};
    if (!type.has_matrices())
      return s.values.empty()
                 ? head
                 : head + " = " + expressions_.on_host(s.values[0]);
    if (s.values.empty()) return resident_type(head);
    const expression& e = s.values[0];
    const bool constructs =
        e.kind == expression::call && type_of(e.text).has_matrices();
    return resident_type(head) + " = " +
           (constructs ? initial_value(e)
                       : converted(s.text, expressions_.translate(e)));
  }

  std::string result(const expression& e) {
    const translation x = expressions_.translate(e);
    return type_of(function_.result).has_matrices()
               ? converted(function_.result, x)
               : expressions_.on_host(x, "the result");
  }

  std::string evaluation(const expression& e) {
    const bool is_plain = e.kind == expression::infix && e.text == "=";
    if (!is_plain && !e.calls("stan::model::assign"))
      return expressions_.translate(e).code;
    const std::string& name = e.operands[0].text;
    if (expressions_.holds_eigenpairs(e.operands[0])) {
      const translation A =
          expressions_.translate(e.operands[1].operands.at(0));
      expressions_.device_calls.emplace_back("eigendecompose_sym");
      ++found_.device_calls;
      return "gpu__::assign_eigenpairs(" +
             joined({found_.site("eigendecompose_sym"), name, A.code,
                     e.operands[2].text}) +
             ")";
    }
    const auto target = expressions_.variables.find(name);
    const bool is_resident = e.operands[0].kind == expression::atom &&
                             target != expressions_.variables.end() &&
                             target->second.is_resident;
    const translation x = expressions_.translate(e.operands[1]);
    if (is_resident && is_plain)
      return name + " = gpu__::convert<decltype(" + name + ")>(" + x.code + ")";

    std::vector<std::string> parts = {
        is_resident ? name : expressions_.on_host(e.operands[0]),
        is_resident ? x.code : expressions_.on_host(x, "this assignment")};
    for (std::size_t k = 2; k < e.operands.size(); ++k)
      parts.push_back(expressions_.on_host(e.operands[k]));
    if (!is_resident) return compose(e, parts);
    report_assignment(e, indexed(target->second.type, e.operands, 3), x);
    return compose({e.kind, "gpu__::assign"}, parts);
  }

  void report_assignment(const expression& e, stan_type part,
                         const translation& x) {
    const std::string& name = e.operands[0].text;
    const std::size_t count = e.operands.size();
    if (part.has_matrices() && x.is_resident) {
      const std::string calls = expressions_.take_device_calls();
      notes_.say(name + " stays on the device" +
                 (calls.empty() ? "" : ", which runs " + calls));
    } else if (part.has_matrices()) {
      if (e.operands[1].kind == expression::call &&
          !e.operands[1].calls("stan::model::rvalue"))
        notes_.say(name + " is made on the host, by " + x.subject);
    } else if (part.is(shape::scalar) && code_of(e.operands[count - 2]) ==
                                             code_of(e.operands[count - 1])) {
      if (!expressions_.in_explained_loop)
        notes_.say(name + " stays on the device while its diagonal is set");
    } else if (!expressions_.in_explained_loop) {
      notes_.say(name + (expressions_.loop_depth > 0
                             ? " is filled on the host, by this loop"
                         : part.is(shape::scalar)
                             ? " comes back to the host, to have an entry set"
                             : " gets a row or column from the host"));
    }
  }

  std::string loop_body(const statement& s) {
    ++expressions_.loop_depth;
    std::string code = translate(s.body[0]);
    --expressions_.loop_depth;
    return code;
  }

  std::string host_loop(const statement& s) {
    expressions_.variables[s.name] = {{shape::scalar}, false, true};
    const expression* added = added_to_diagonal(s, expressions_);
    const std::string shortcut =
        added == nullptr
            ? ""
            : "if (!" +
                  diagonal_call(
                      s, *added, expressions_,
                      found_.site("the diagonal's loop at " + notes_.line())) +
                  ") ";
    const std::string head = reported(
        "for (int " + s.name + " = " + expressions_.on_host(s.values[0]) +
        "; " + s.name + " <= " + expressions_.on_host(s.values[1]) + "; ++" +
        s.name + ") ");
    outer_loops_.push_back(&s);
    const std::string body = loop_body(s);
    outer_loops_.pop_back();
    return shortcut + head + body;
  }

  /** A loop inside a statement that the host runs. */
  std::string inner_loop(const statement& s) {
    const survey whole(model_, s);
    if (!offers_.can_hold(whole) || !whole.obstacle().empty() ||
        added_to_diagonal(s, expressions_) != nullptr)
      return host_loop(s);
    std::string condition = "(";
    for (const statement* outer : outer_loops_) {
      // Each value of an outer index would need kernels of its own.
      const survey bounds(model_,
                          {statement::evaluation, "", "", outer->values});
      if (whole.mentioned.count(outer->name) != 0 && bounds.lacking.empty() &&
          bounds.mentioned.count("pstream__") == 0)
        condition += expressions_.on_host(outer->values[1]) + " < " +
                     expressions_.on_host(outer->values[0]) +
                     " + gpu__::most_variants && ";
    }
    condition += offers_.offer_alone(s, whole, loop_step()) + ")";
    const bool is_explained =
        expressions_.in_explained_loop ||
        (survey(model_, s.body[0]).has_loop && report_loop(s, whole));
    const bool was_explained =
        std::exchange(expressions_.in_explained_loop, is_explained);
    std::string code = "if (!" + condition + ") {\n" + host_loop(s) + "}\n";
    expressions_.in_explained_loop = was_explained;
    return code;
  }

  const model& model_;
  const function& function_;
  findings& found_;
  report& notes_;
  expression_translator expressions_;
  offers offers_;
  bool is_inside_ = false;
  std::vector<const statement*> outer_loops_;
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_STATEMENTS_HPP_
