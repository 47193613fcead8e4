// Translates a function's body for the model's device version.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_STATEMENTS_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_STATEMENTS_HPP_

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/diagonal_loop.hpp"
#include "stan/math/gpu/cmdstan/rewriter/loops.hpp"

namespace stan::math::gpu::detail::rewriter {

class statement_translator {
 public:
  statement_translator(const model& m, const function& f, findings& found)
      : model_(m),
        function_(f),
        found_(found),
        notes_(found.notes),
        expressions_(m, found) {
    for (const parameter& p : f.parameters)
      expressions_.variables[p.name] = {
          p.type, p.is_template && p.type.has_matrices(), p.is_integer};
  }

  std::string translate(const statement& s) {
    switch (s.kind) {
      case statement::location:
        notes_.move_to(model_.locations.at(
            std::stoi(s.text.substr(s.text.find('=') + 1))));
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
        return for_loop(s);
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

 private:
  /** The functions that have gone to the device since the last report. */
  std::string take_device_calls() {
    std::vector<std::string> distinct;
    for (const std::string& name :
         std::exchange(expressions_.device_calls, {})) {
      if (std::find(distinct.begin(), distinct.end(), name) == distinct.end())
        distinct.push_back(name);
    }
    return joined(distinct);
  }

  std::string reported(std::string code) {
    if (const std::string calls = take_device_calls(); !calls.empty())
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
    const entry_access a(e);
    if (part.has_matrices() && x.is_resident) {
      const std::string calls = take_device_calls();
      notes_.say(name + " stays on the device" +
                 (calls.empty() ? "" : ", which runs " + calls));
    } else if (part.has_matrices()) {
      if (e.operands[1].kind == expression::call &&
          !e.operands[1].calls("stan::model::rvalue"))
        notes_.say(name + " is made on the host, by " + x.subject);
    } else if (part.is(shape::scalar) && code_of(a.row) == code_of(a.column)) {
      if (!expressions_.in_explained_loop)
        notes_.say(name + " stays on the device while its diagonal is set");
    } else if (!expressions_.in_explained_loop) {
      notes_.say(
          name +
          (expressions_.loop_depth > 0
               ? " is filled on the host, since this loop cannot be lifted"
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
    const std::string head = reported(
        "for (int " + s.name + " = " + expressions_.on_host(s.values[0]) +
        "; " + s.name + " <= " + expressions_.on_host(s.values[1]) + "; ++" +
        s.name + ") ");
    return head + loop_body(s);
  }

  std::string for_loop(const statement& s) {
    const std::string line = notes_.line();
    if (const std::string call = lifted_diagonal(
            s, model_, expressions_, "the diagonal's loop at " + line);
        !call.empty())
      return "if (!" + call + ") {\n" + host_loop(s) + "}\n";
    double_loop loop(s, model_, expressions_);
    if (expressions_.in_explained_loop || !loop.fills_a_matrix())
      return host_loop(s);
    const report place = notes_;
    const std::string site = found_.site("the loop at " + line);
    std::string remark;
    try {
      std::string code;
      {
        const report::silence quiet(notes_);
        const std::string otherwise =
            host_loop(s);  // it declares the loop's names
        code =
            "if (!" +
            loop.lifted(
                site, [&](const statement& part) { return translate(part); }) +
            ") {\n" + otherwise + "}\n";
        take_device_calls();
      }
      notes_ = place;
      ++found_.device_calls;
      notes_.say(loop.written() + " stays on the device, which runs this loop");
      return code;
    } catch (const not_liftable& reason) {
      take_device_calls();
      notes_ = place;
      remark =
          "gpu__::mark_if_large(" +
          found_.reported_site(
              loop.written() +
              " is filled on the host: this loop cannot be lifted, since " +
              reason.what()) +
          ", gpu__::fate::on_host, " + loop.written() + ");\n";
    }
    expressions_.in_explained_loop = true;
    std::string code = host_loop(s);
    expressions_.in_explained_loop = false;
    return "{\n" + remark + code + "}\n";
  }

  const model& model_;
  const function& function_;
  findings& found_;
  report& notes_;
  expression_translator expressions_;
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_STATEMENTS_HPP_
