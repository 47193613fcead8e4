// What the syntax of a statement shows, before its sizes are known.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_SURVEY_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_SURVEY_HPP_

#include <algorithm>
#include <set>
#include <string>
#include <tuple>

#include "stan/math/gpu/cmdstan/rewriter/idioms.hpp"
#include "stan/math/gpu/cmdstan/rewriter/model.hpp"
#include "stan/math/gpu/cmdstan/trace/functions.hpp"

namespace stan::math::gpu::detail::rewriter {

/** Of a statement and the user's functions that it calls. */
class survey {
 public:
  survey(const model& m, const statement& s) : model_(m) {
    std::set<std::string> locals;
    s.visit([&](const statement& part) {
      if (part.kind == statement::declaration ||
          part.kind == statement::for_loop)
        locals.insert(part.name);
      if (const auto a = assignment::in(part)) assigned.insert(a->name);
      returns |= part.kind == statement::result;
      for (const expression& e : part.values) {
        e.has([&](const expression& x) {
          if (x.kind == expression::atom && is_word(x.text))
            mentioned.insert(variable_named(x.text));
          return false;
        });
      }
    });
    for (const std::string& name : locals) {
      mentioned.erase(name);
      assigned.erase(name);
    }
    look_at(s);
  }

  // Variables that are declared outside it.
  std::set<std::string> mentioned;
  std::set<std::string> assigned;

  bool returns = false;
  bool has_loop = false;
  bool makes_containers = false;
  bool reads_target = false;
  std::string lacking;  ///< the first function that the tracer does not have

  /** Why it cannot be traced, to follow "since"; or nothing. */
  std::string obstacle() const {
    return returns                      ? "it may return early"
           : lacking.empty()            ? ""
           : ends_with(lacking, "_rng") ? "it draws random numbers"
                                        : "the device has no " + lacking;
  }

 private:
  void look_at(const statement& s) {
    if (speaks(s)) {
      s.visit([&](const statement& part) {
        for (const expression& e : part.values)
          reads_target |= e.mentions("lp__");
      });
      return;
    }
    has_loop |=
        s.kind == statement::for_loop || s.kind == statement::while_loop;
    for (const expression& e : s.values) look_at(e);
    for (const statement& part : s.body) look_at(part);
  }

  void look_at(const expression& e) {
    for (const expression& operand : e.operands) look_at(operand);
    if (e.kind != expression::call || is_transparent(e)) return;
    const std::string name = math_name(e), summed = summed_function(e);
    reads_target |= name == "get_lp";
    makes_containers |= is_constructor(e) || starts_with(name, "rep_") ||
                        starts_with(name, "zeros_") ||
                        starts_with(name, "ones_");
    if (!summed.empty() || model_.functions.count(plain_name(e)) != 0)
      return look_into(summed.empty() ? plain_name(e) : summed);
    if (!name.empty() && name != "promote_scalar" &&
        graph::trace::find_builtin(name) == nullptr)
      lack(name);
    if (starts_with(e.text, "std::get") || starts_with(e.text, "std::tuple"))
      lack("tuples");
  }

  void look_into(const std::string& name) {
    if (!visited_.insert(name).second) return;
    const auto [first, last] = model_.functions.equal_range(name);
    if (std::none_of(first, last,
                     [](const auto& f) { return f.second.is_defined(); }))
      lack(name);
    for (auto overload = first; overload != last; ++overload)
      look_at(overload->second.body);
  }

  void lack(const std::string& name) {
    if (lacking.empty()) lacking = name;
  }

  const model& model_;
  std::set<std::string> visited_;
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_SURVEY_HPP_
