// Writes the calls that offer a function's statements to resident/deferral.hpp.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_OFFERS_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_OFFERS_HPP_

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/expressions.hpp"
#include "stan/math/gpu/cmdstan/rewriter/survey.hpp"

namespace stan::math::gpu::detail::rewriter {

class offers {
 public:
  offers(const model& m, const function& f,
         const expression_translator& expressions)
      : model_(m), function_(f), variables_(expressions.variables) {}

  /** Whether the tracer can hold all that a statement uses. */
  bool can_hold(const survey& s) const {
    return std::all_of(
        s.mentioned.begin(), s.mentioned.end(), [&](const std::string& name) {
          return !is_one_of(name, {"in__", "out__"}) &&
                 (!is_users(name) ||
                  variables_.at(name).type.element != shape::unknown);
        });
  }

  template <typename Test>
  bool has_variable(const survey& s, Test test) const {
    return std::any_of(
        s.mentioned.begin(), s.mentioned.end(), [&](const std::string& name) {
          return is_users(name) && test(variables_.at(name).type);
        });
  }

  bool may_be_long(const survey& s) const {
    return s.has_loop || s.makes_containers ||
           has_variable(s, [](stan_type t) { return !t.is(shape::scalar); });
  }

  bool may_read_deferred(const survey& s) const {
    return std::any_of(
        s.mentioned.begin(), s.mentioned.end(),
        [&](const std::string& name) { return deferred_.count(name) != 0; });
  }

  /** A condition that holds if the statement is deferred. `step` is its kind
   * and site. */
  std::string offer(const statement& whole, const survey& s,
                    const std::string& step,
                    const std::vector<std::string>& declared = {}) {
    std::vector<std::string> all =
        references(s, [](const std::string&) { return true; });
    known_.insert(s.mentioned.begin(), s.mentioned.end());
    deferred_.insert(s.assigned.begin(), s.assigned.end());
    for (const std::string& name : declared) {
      all.push_back(reference(name, "declared"));
      known_.insert(name);
      deferred_.insert(name);
    }
    has_offered_ = true;
    return "deferred__.takes(" + arguments(whole, step, all) + ")";
  }

  /** The same for a loop inside one of the host's, which runs at once. */
  std::string offer_alone(const statement& loop, const survey& s,
                          const std::string& step) const {
    return "gpu__::deferral(" + settings() + ").runs(" +
           arguments(loop, step,
                     references(s, [](const std::string&) { return true; })) +
           (has_target() ? ", lp_accum__)" : ")");
  }

  /** The code that must come before a statement of the host's. */
  std::string prepare(const statement& whole, const survey& s) const {
    const std::vector<std::string> all =
        references(s, [&](const std::string& name) {
          return deferred_.count(name) != 0 ||
                 (s.assigned.count(name) != 0 && known_.count(name) != 0);
        });
    return (all.empty()
                ? ""
                : "deferred__.takes(" + arguments(whole, "", all) + ");\n") +
           (s.returns || s.reads_target ? settlement() : "");
  }

  /** For a declaration of the host's, whose name an earlier block may have
   * used. */
  std::string forget(const statement& s) {
    deferred_.erase(s.name);
    if (known_.count(s.name) == 0) return "";
    return "deferred__.takes({" + std::to_string(s.offset + 1) + "}, {{" +
           literal(s.name) + ", gpu__::role::declared}});\n";
  }

  std::string settlement() const {
    return !has_offered_  ? ""
           : has_target() ? "deferred__.settle(lp_accum__);\n"
                          : "deferred__.settle();\n";
  }

  /** It comes before all the rest. */
  std::string declaration() const {
    return has_offered_ ? "gpu__::deferral deferred__(" + settings() + ");\n"
                        : "";
  }

 private:
  bool is_users(const std::string& name) const {
    return variables_.count(name) != 0 &&
           (!ends_with(name, "__") || starts_with(name, "sym") ||
            starts_with(name, "for_draw") || model_.data.count(name) != 0);
  }

  bool is_entry_point() const { return ends_with(function_.name, "__"); }

  bool has_target() const {
    return is_entry_point() ||
           function_.parameter_list.find("lp_accum__") != std::string::npos;
  }

  std::string settings() const {
    const auto has = [&](const char* flag) {
      return function_.templates.find(flag) != std::string::npos;
    };
    return joined({"[]() -> int& { thread_local int idle = 0; return idle; }()",
                   "stan::is_var<local_scalar_t__>::value",
                   has("propto__") ? "propto__" : "true",
                   has("jacobian__") ? "jacobian__" : "false"});
  }

  static std::string reference(const std::string& name,
                               const std::string& role) {
    return "gpu__::refer<gpu__::role::" + role + ">(" + literal(name) + ", " +
           name + ")";
  }

  template <typename Wanted>
  std::vector<std::string> references(const survey& s, Wanted is_wanted) const {
    std::vector<std::string> all;
    for (const std::string& name : s.mentioned) {
      if (!is_users(name) || !is_wanted(name)) continue;
      all.push_back(reference(
          name, s.assigned.count(name) != 0                        ? "assigned"
                : deferred_.count(name) != 0                       ? "read"
                : is_entry_point() && model_.data.count(name) != 0 ? "data"
                                                                   : "given"));
    }
    return all;
  }

  static std::string arguments(const statement& s, const std::string& step,
                               const std::vector<std::string>& all) {
    return "{" + std::to_string(s.offset) +
           (step.empty() ? "" : ", gpu__::step::" + step) + "}, {" +
           joined(all) + "}";
  }

  const model& model_;
  const function& function_;
  const std::map<std::string, variable>& variables_;
  std::set<std::string> known_;     ///< the names that offered statements use
  std::set<std::string> deferred_;  ///< and those that they set
  bool has_offered_ = false;
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_OFFERS_HPP_
