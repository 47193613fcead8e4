// Lifts a double loop that fills a matrix:
//
//   for (i in a:b) { before; for (j in c(i):d(i)) inner; after; }
//
// becomes a host loop of `before`, then `inner` on the whole grid, and then a
// host loop of `after`. That keeps the order of all uses of each entry, since
// `before` and `after` may touch only entry [i, i], and `inner` only [i, j], or
// within one triangle also [j, i].
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_LOOPS_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_LOOPS_HPP_

#include <algorithm>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/fields.hpp"

namespace stan::math::gpu::detail::rewriter {

class double_loop {
 public:
  using host_code = std::function<std::string(const statement&)>;

  double_loop(const statement& outer, const model& m,
              expression_translator& expressions)
      : outer_(outer), model_(m), expressions_(expressions) {
    for (const statement& s : outer.body[0].body) {
      if (inner_ == nullptr && s.kind == statement::for_loop) {
        inner_ = &s;
      } else {
        (inner_ == nullptr ? before_ : after_).push_back(&s);
      }
    }
    if (inner_ == nullptr) return;
    names_ = {outer.name, inner_->name};
    outer.visit([&](const statement& s) {
      if (sets_matrix(s)) names_.written.insert(s.values[0].operands[0].text);
    });
  }

  /** Whether the inner loop sets entries that the outer index picks. */
  bool fills_a_matrix() const {
    bool found = false;
    if (inner_ == nullptr) return false;
    inner_->visit([&](const statement& s) {
      if (!sets_matrix(s)) return;
      const entry_access a(s.values[0]);
      found |= a.is_entry &&
               (a.row.mentions(names_.i) || a.column.mentions(names_.i));
    });
    return found;
  }

  std::string written() const {
    return joined({names_.written.begin(), names_.written.end()});
  }

  /** A call that is true if it has done the loop's work. @throw not_liftable */
  std::string lifted(const std::string& site, const host_code& translate) {
    std::string before, after;
    bool writes_before = false;
    for (const statement* s : before_) {
      const bool writes = touches_diagonal(*s);
      const std::string code = translate(*s);
      before += code;
      if (!writes) names_.prologue += code;
      writes_before |= writes;
    }
    for (const statement* s : after_) {
      touches_diagonal(*s);
      after += translate(*s);
    }

    field_translator fields(model_, expressions_, names_);
    const std::string body =
        fields.translate(inner_->body[0], "grid__.inside()");
    int bounds_depend = 0;
    for (const statement* loop : {&outer_, inner_}) {
      for (const expression& bound : loop->values) {
        fields.require_pure(bound);
        bounds_depend |= fields.depends(bound);
      }
    }
    if (bounds_depend > field_translator::on_i)
      throw not_liftable("its bounds read " + written());
    if (fields.mirrors() && bounds_depend == 0)
      throw not_liftable(
          "it uses an entry and its mirror image, in more than one triangle");

    const auto bound = [&](const statement& loop, int k) {
      return expressions_.on_host(loop.values[k]);
    };
    const std::string& i = names_.i;
    const std::string each_i = "for (int " + i + " = " + bound(outer_, 0) +
                               "; " + i + " <= " + bound(outer_, 1) + "; ++" +
                               i + ") {\n";
    const std::string inner_bounds =
        "[&](int " + i + ") {" + names_.prologue +
        " return std::pair<int, int>(" +
        joined({bound(*inner_, 0), bound(*inner_, 1)}) + "); }";
    return "gpu__::lift(" + site +
           ", [&](gpu__::grid& grid__) {\nif (!grid__.span(" +
           joined({bound(outer_, 0), bound(outer_, 1), inner_bounds,
                   fields.mirrors() ? "true" : "false",
                   fields.guesses() ? "true" : "false"}) +
           ")) return false;\n" +
           (writes_before ? each_i + before + "}\n" : "") + body +
           (after.empty() ? "" : each_i + names_.prologue + after + "}\n") +
           "return true;\n}, " + written() + ")";
  }

 private:
  bool sets_matrix(const statement& s) const {
    if (s.kind != statement::evaluation ||
        !s.values[0].calls("stan::model::assign"))
      return false;
    const auto found =
        expressions_.variables.find(s.values[0].operands[0].text);
    return found != expressions_.variables.end() && found->second.is_resident;
  }

  /** Whether e uses a written matrix, which it may do only as [i, i]. */
  bool touches_diagonal(const expression& e) const {
    if (asks_size(e)) return false;
    const bool assigns = e.calls("stan::model::assign");
    if (assigns || e.calls("stan::model::rvalue")) {
      const entry_access a(e);
      const bool is_fixed = std::none_of(
          a.leading.begin(), a.leading.end(), [&](const expression& index) {
            return field_translator(model_, expressions_, names_)
                       .depends(index) != 0;
          });
      if (a.is_entry && is_fixed && a.row.is(names_.i) &&
          a.column.is(names_.i) &&
          names_.written.count(a.container.text) != 0) {
        if (assigns) touches_diagonal(e.operands[1]);
        return true;
      }
      if (assigns)
        throw not_liftable("its outer loop sets more than a diagonal entry");
    }
    if (e.kind == expression::atom && names_.written.count(e.text) != 0)
      throw not_liftable("its outer loop reads more of " + e.text +
                         " than a diagonal entry");
    bool touches = false;
    for (const expression& operand : e.operands)
      touches |= touches_diagonal(operand);
    return touches;
  }

  /** The same for a statement of the outer loop, which may otherwise only set
   * its own numbers. */
  bool touches_diagonal(const statement& whole) {
    bool touches = false, sets_local = false;
    whole.visit([&](const statement& s) {
      const bool evaluates = s.kind == statement::evaluation;
      if (s.kind == statement::declaration &&
          type_of(s.text).is(shape::scalar)) {
        names_.of_i.insert(s.name);
      } else if (evaluates && s.values[0].text == "=" &&
                 names_.of_i.count(s.values[0].operands[0].text) != 0) {
        sets_local = true;
      } else if (s.kind != statement::location && s.kind != statement::block &&
                 s.kind != statement::branch &&
                 !(evaluates && s.values[0].calls("stan::model::assign"))) {
        throw not_liftable(
            "its outer loop does more than set its own numbers and the "
            "diagonal");
      }
      for (const expression& e : s.values) {
        field_translator(model_, expressions_, names_).require_pure(e);
        touches |= touches_diagonal(e);
      }
    });
    if (touches && sets_local)
      throw not_liftable("its outer loop takes a number from " + written());
    return touches;
  }

  const statement& outer_;
  const statement* inner_ = nullptr;
  std::vector<const statement*> before_, after_;
  const model& model_;
  expression_translator& expressions_;
  loop_names names_;
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_LOOPS_HPP_
