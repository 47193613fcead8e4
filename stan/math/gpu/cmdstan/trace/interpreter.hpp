// Runs statements of stanc's C++ on formulas. A long loop is traced once, with
// a counter for its index; a short one, or a recursion, is written out turn by
// turn.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_INTERPRETER_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_INTERPRETER_HPP_

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <limits>
#include <locale>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/idioms.hpp"
#include "stan/math/gpu/cmdstan/rewriter/model.hpp"
#include "stan/math/gpu/cmdstan/trace/functions.hpp"
#include "stan/math/gpu/cmdstan/trace/independence.hpp"
#include "stan/math/gpu/cmdstan/trace/running_index.hpp"
#include "stan/math/gpu/cmdstan/trace/turns.hpp"

namespace stan::math::gpu::detail::graph::trace {

using rewriter::expression;
using rewriter::statement;

/** A function's variables, and its template arguments. */
struct frame {
  bool has_vars = false;  ///< whether its local reals are Stan's variables
  bool propto = true;
  bool jacobian = false;
  std::map<std::string, variable> variables = {};
};

class interpreter {
 public:
  interpreter(const rewriter::model& m, context& c, frame& variables,
              int depth = 0)
      : model_(m),
        c_(c),
        A_(c.A),
        frame_(variables),
        depth_(depth),
        returned_(A_(0)),
        left_(returned_),
        most_nodes_(A_.size() + most_new_nodes) {}

  /** @throw refusal */
  void run(const statement& s) {
    if (is_constant(c_.mask, 0)) return;
    if (A_.size() > most_nodes_)
      throw refusal("its formula is too long to compile");
    if (rewriter::speaks(s)) return c_.require(0);
    switch (s.kind) {
      case statement::block:
      case statement::guarded:
        for (const statement& part : s.body) run(part);
        return;
      case statement::declaration:
        return declare(s);
      case statement::evaluation:
        return perform(s);
      case statement::branch:
        return branch(s);
      case statement::for_loop:
        return for_loop(s);
      case statement::while_loop:
        return while_loop(s);
      case statement::result:
        return give_back(s);
      default:
        if (s.text == "break;") leave();
        if (s.text == "continue;") c_.mask = A_(0);
    }
  }

  /** The result of a user's function. @throw refusal */
  value result_of(const std::string& name,
                  const std::vector<value>& arguments) {
    return call_users(name, {expression::call, name}, arguments);
  }

 private:
  static constexpr std::size_t most_new_nodes = 60000;

  // Statements.

  void declare(const statement& s) {
    const bool is_inferred = s.text.find("auto") != std::string::npos;
    const stan_type type = rewriter::type_of(s.text);
    if (!is_inferred && type.element == shape::unknown)
      throw refusal("it has a tuple or a complex number");
    value first = s.values.empty() ? A_.number(0) : evaluate(s.values[0]);
    if (!is_inferred) {
      first.is_integer = rewriter::holds_integers(s.text);
      first.is_var = frame_.has_vars &&
                     s.text.find("local_scalar_t__") != std::string::npos;
    }
    frame_.variables[s.name] = {first, c_.loops.size(), c_.mask,
                                !s.values.empty()};
  }

  void perform(const statement& s) {
    const expression& e = s.values[0];
    if (const expression* draw = rewriter::draw_in(s);
        draw != nullptr && depth_ == 0 && c_.prepares_draws) {
      prepare_draw(s, *draw);
    } else if (const auto a = rewriter::assignment::in(s)) {
      // A sum is the same in any order, so a parallel loop may add to an entry
      // in every turn.
      const expression* old =
          find(a->name).depth < c_.loops.size() ? a->old_value() : nullptr;
      const picks taken = picks_of(find(a->name).first, a->indices, 0);
      if (old != nullptr) {
        const selection part(find(a->name).first, taken);
        left_out_ = {old, A_.array(
                              part.type(), part.sizes(),
                              [](const indices&) { return node(0); },
                              find(a->name).first.is_integer)};
      }
      const value y = evaluate(a->source);
      left_out_ = {};
      c_.count_work(entries_in(y.sizes), 0.1);
      assign(c_, find(a->name), taken, y, old != nullptr);
    } else if (rewriter::adds_to_target(e)) {
      const value term = evaluate(e.operands[1]);
      c_.count_work(entries_in(term.sizes), 0.5);
      c_.summands.push_back(A_(select(c_.mask, sum_of(A_, term), 0)));
    } else {
      evaluate(e);
    }
  }

  void branch(const statement& s) {
    const node outer = c_.mask, condition = c_.settled(evaluate(s.values[0])());
    c_.mask = A_(outer & condition);
    run(s.body[0]);
    const node after_first = std::exchange(c_.mask, A_(outer & ~condition));
    if (s.body.size() > 1) run(s.body[1]);
    c_.mask = A_(after_first | c_.mask);
  }

  /** A break or a return. */
  void leave() {
    if (c_.loops.size() > loops_outside_) throw dependence("it may end early");
    left_ = A_(left_ | c_.mask);
    c_.mask = A_(0);
  }

  void give_back(const statement& s) {
    if (depth_ == 0) throw refusal("it may return early");
    if (c_.loops.size() > loops_of_caller_)
      throw dependence("it may end early");
    if (!s.values.empty()) {
      const value x = evaluate(s.values[0]);
      result_ = result_ ? either(c_.mask, x, *result_) : x;
    }
    returned_ = A_(returned_ | c_.mask);
    leave();
  }

  void for_loop(const statement& s) {
    const node first = evaluate(s.values[0])(), last = evaluate(s.values[1])();
    require_steady_bound(s);
    const turns_of_loop turns(c_, first, last);
    const int n = turns.count();
    c_.count_work(n, 0);
    // Inside a parallel loop, nests are written out further, to keep a row's
    // work in registers.
    const int most_in_all = A_.longest_unrolled * (c_.loops.empty() ? 2 : 16);
    if (n > 1 &&
        (n > A_.longest_unrolled || n * c_.unrolled_turns > most_in_all) &&
        in_parallel(s, turns))
      return;
    c_.unrolled_turns *= (std::max)(n, 1);
    in_order(s, [&](int k) {
      if (k > n) return node();
      const node i = A_(turns.index_at(k));
      set_index(s, i);
      return A_(turns.includes(i));
    });
    c_.unrolled_turns /= (std::max)(n, 1);
  }

  /** Stan works the upper bound out again at each turn. */
  static void require_steady_bound(const statement& loop) {
    loop.body[0].visit([&](const statement& s) {
      const auto a = rewriter::assignment::in(s);
      if (a && rewriter::reads_entries(loop.values[1], a->name))
        throw refusal("it changes its own upper bound");
    });
  }

  void while_loop(const statement& s) {
    const node outer = c_.mask;
    node going = A_(1);
    in_order(s, [&](int k) {
      c_.mask = A_(outer & going & ~left_);
      going = c_.settled(going & ~left_ & (evaluate(s.values[0])() != 0));
      if (is_constant(going, 0)) return node();
      if (k > longest_recursion || !A_.about(going).is_fixed)
        throw refusal("it has a while loop of unknown length");
      return going;
    });
  }

  void set_index(const statement& loop, arg i) {
    frame_.variables[loop.name] = {A_.number(i, true), c_.loops.size(),
                                   c_.mask};
  }

  /** `start(k)` gives the condition for turn k, from 1, or none after the last.
   */
  template <typename Start>
  void in_order(const statement& loop, Start start) {
    const node outer = c_.mask, left_before = std::exchange(left_, A_(0)),
               returned_before = returned_;
    const std::size_t outside = std::exchange(loops_outside_, c_.loops.size());
    for (int k = 1; !implies(outer, left_); ++k) {
      const node runs = start(k);
      if (!runs) break;
      c_.mask = A_(outer & runs & ~left_);
      run(loop.body[0]);
    }
    const bool may_return = !is_same(returned_, returned_before);
    c_.mask = may_return ? A_(outer & ~returned_) : outer;
    left_ = may_return ? A_(left_before | returned_) : left_before;
    loops_outside_ = outside;
  }

  /** False, with nothing changed, if the turns depend on each other but are
   * few. */
  bool in_parallel(const statement& s, const turns_of_loop& turns) {
    const frame before = frame_;
    const context::position start = c_.here();
    const auto own = std::tuple(result_, returned_, left_, loops_outside_);
    try {
      trace_one_turn(s, turns);
      return true;
    } catch (const dependence& reason) {
      if (turns.count() > longest_recursion) throw refusal(reason.what());
      frame_ = before;
      c_.go_back(start);
      std::tie(result_, returned_, left_, loops_outside_) = own;
      return false;
    }
  }

  node number_in(const std::string& name) {
    return current_value(A_, name, find(name), c_.mask, c_.loops)();
  }

  /** Traces the body for counter k. The integers in `starts` are its own, and
   * get their values at its end. */
  parallel_loop trace_body(const statement& s, const turns_of_loop& turns,
                           arg k, std::map<std::string, node>& starts) {
    const context::position start = c_.here();
    const auto loop = std::make_shared<parallel_loop>(parallel_loop{k, {}});
    for (const auto& [name, x] : frame_.variables)
      loop->earlier_writes[name] = x.write_count();
    c_.loops.push_back(loop);
    c_.turns *= turns.count();
    for (const auto& [name, x] : starts)
      frame_.variables[name] = {A_.number(x, true), c_.loops.size(), c_.mask};
    const node i = A_(turns.index_at(k));
    c_.mask = A_(c_.mask & turns.includes(i));
    set_index(s, i);
    run(s.body[0]);
    c_.mask = start.mask;
    for (auto& [name, x] : starts) x = number_in(name);
    c_.loops.pop_back();
    c_.turns = start.turns;
    return *loop;
  }

  /** A rehearsal, in which each turn starts from the same values, finds the
   * steps of the running indices. */
  std::map<std::string, running_sum> running_sums_of(const statement& s,
                                                     const turns_of_loop& turns,
                                                     arg k) {
    std::map<std::string, node> ends;
    for (const std::string& name : running_indices(s, frame_.variables))
      ends[name] = number_in(name);
    std::map<std::string, running_sum> sums;
    if (ends.empty()) return sums;
    const frame before = frame_;
    const context::position start = c_.here();
    c_.is_rehearsal = true;
    trace_body(s, turns, k, ends);
    frame_ = before;
    c_.go_back(start);
    for (const auto& [name, end] : ends) {
      const node step = A_(select(c_.mask, end - number_in(name), 0));
      if (A_.about(step).is_fixed) sums.try_emplace(name, A_, step, k);
    }
    return sums;
  }

  void trace_one_turn(const statement& s, const turns_of_loop& turns) {
    const std::size_t earlier_summands = c_.summands.size();
    const node k = A_.new_counter(turns.count());
    const std::map<std::string, running_sum> sums =
        running_sums_of(s, turns, k);
    std::map<std::string, node> ends;
    for (const auto& [name, sum] : sums)
      ends[name] = number_in(name) + sum.before(k);
    const frame before = frame_;
    parallel_loop loop = trace_body(s, turns, k, ends);

    for (auto x = frame_.variables.begin(); x != frame_.variables.end();) {
      const bool is_local = x->second.depth > c_.loops.size();
      if (!is_local) extend_to_all_turns(A_, x->first, x->second, loop);
      x = is_local ? frame_.variables.erase(x) : std::next(x);
    }
    for (const auto& [name, sum] : sums) {
      frame_.variables[name] = before.variables.at(name);
      const node first = number_in(name);
      // If each turn ends where the next starts, the rehearsal was right.
      if (!c_.is_rehearsal &&
          may_hold(A_, A_(c_.mask & (ends[name] != first + sum.before(k + 1)))))
        throw dependence("a turn reads a value of " + name +
                         " that an earlier turn set");
      assign(c_, find(name), {},
             A_.number(first + sum.before(turns.count() + 1), true));
    }
    node sum = 0;
    for (std::size_t j = earlier_summands; j < c_.summands.size(); ++j)
      sum = sum + c_.summands[j];
    c_.summands.resize(earlier_summands);
    if (!is_constant(sum, 0)) c_.summands.push_back(A_.sum_over(sum, k));
  }

  /** The host makes the draws, from arguments that have an entry for each. */
  void prepare_draw(const statement& s, const expression& draw) {
    const bool is_for_each_turn = c_.loops.size() == 1;
    if (c_.loops.size() > 1 || c_.unrolled_turns > 1 ||
        !is_constant(c_.mask, 1))
      throw refusal("it draws random numbers");
    for (std::size_t k = 0; k < draw.operands.size(); ++k) {
      const auto wanted = c_.draw_arguments.find(rewriter::holder_of(s, k));
      if (wanted == c_.draw_arguments.end()) continue;
      value x = evaluate(draw.operands[k]);
      call::require_form(x.sizes.size() == (is_for_each_turn ? 0 : 1));
      if (is_for_each_turn) {
        const node turn = c_.loops[0]->counter;
        x = A_.array({}, {A_.of_size(A_.extent(turn))},
                     [turn, entry = x(), &A = A_](const indices& at) {
                       return A.substituted(entry, {{turn, at[0]}});
                     });
      }
      wanted->second = as_type(x, {shape::scalar, 1});
    }
  }

  // Expressions.

  variable& find(const std::string& name) {
    const auto found = frame_.variables.find(name);
    if (found == frame_.variables.end())
      throw refusal(name == "base_rng__" ? "it draws random numbers"
                                         : "the device cannot hold " + name);
    return found->second;
  }

  value evaluate(const expression& e) {
    if (&e == left_out_.first) return left_out_.second;
    if (rewriter::is_transparent(e)) return evaluate(e.operands[0]);
    switch (e.kind) {
      case expression::atom:
        return atom(e.text);
      case expression::call:
        return call_of(e);
      case expression::braces:
        return of_declared_type(e.text, listed(c_, values_of(e.operands)));
      case expression::element: {
        const value x = evaluate(e.operands[0]);
        return element_from_zero(x, evaluate(e.operands[1])());
      }
      case expression::choice:
        return choose(e);
      case expression::method:
        return row_of_entries(e);
      default:
        return operation(e);
    }
  }

  std::vector<value> values_of(const std::vector<expression>& all) {
    std::vector<value> found;
    for (const expression& e : all) {
      if (!rewriter::is_plumbing(e)) found.push_back(evaluate(e));
    }
    return found;
  }

  value atom(const std::string& text) {
    if (text == "DUMMY_VAR__")
      return A_.number(std::numeric_limits<double>::quiet_NaN());
    if (text == "jacobian__") return A_.number(frame_.jacobian ? 1 : 0, true);
    if (const std::string name = rewriter::variable_named(text);
        rewriter::is_word(name))
      return current_value(A_, name, find(name), c_.mask, c_.loops);
    std::istringstream digits(text);
    digits.imbue(std::locale::classic());
    double x = 0;
    if (!(digits >> x)) throw refusal("the device cannot hold " + text);
    return A_.number(x, text.find_first_of(".eE") == std::string::npos);
  }

  value of_declared_type(const std::string& code, value x) const {
    x.is_integer &= rewriter::holds_integers(code);
    x.is_var =
        frame_.has_vars && code.find("local_scalar_t__") != std::string::npos;
    return x;
  }

  /** `x[k]` of C++, which counts a matrix's entries column by column. */
  value element_from_zero(const value& x, arg k) {
    value entry = element(
        A_, x.type.is(shape::matrix) ? flattened(c_, x, {shape::column}) : x,
        A_(k + 1));
    entry.is_var = x.is_var;
    return entry;
  }

  /** `(row(3) << a, b, c).finished()`. */
  value row_of_entries(const expression& e) {
    if (e.text != "finished") throw refusal("the device has no " + e.text);
    std::vector<value> entries;
    const expression* rest = &rewriter::bare(e.operands[0]);
    for (; rest->kind == expression::infix; rest = rest->operands.data())
      entries.insert(entries.begin(), evaluate(rest->operands[1]));
    return of_declared_type(rest->text, as_type(listed(c_, entries),
                                                rewriter::type_of(rest->text)));
  }

  value either(arg condition, const value& a, const value& b) {
    call::require_form(a.sizes.size() == b.sizes.size());
    dimensions sizes;
    for (std::size_t d = 0; d < a.sizes.size(); ++d)
      sizes.push_back({A_(select(condition, a.sizes[d].size, b.sizes[d].size)),
                       (std::max)(a.sizes[d].most, b.sizes[d].most)});
    value x = A_.array(
        a.type, sizes,
        [=](const indices& at) { return select(condition, a(at), b(at)); },
        a.is_integer && b.is_integer);
    x.is_var = a.is_var || b.is_var;
    return x;
  }

  value evaluate_under(arg condition, const expression& e) {
    return c_.under(condition, [&] { return evaluate(e); });
  }

  /** stanc gives both sides one type. */
  value choose(const expression& e) {
    const node condition = c_.settled(evaluate(e.operands[0])());
    if (is_constant(condition))
      return evaluate(e.operands[condition->value != 0 ? 1 : 2]);
    const value first = evaluate_under(condition, e.operands[1]);
    return either(condition, first, evaluate_under(~condition, e.operands[2]));
  }

  value operation(const expression& e) {
    if (e.text == "&&" || e.text == "||") {
      const bool is_or = e.text == "||";
      const node first = A_(evaluate(e.operands[0])() != 0),
                 goes_on = A_(is_or ? ~first : first);
      if (is_constant(goes_on, 0)) return A_.number(first, true);
      return A_.number((is_or ? logical_or : logical_and)(
                           first, evaluate_under(goes_on, e.operands[1])()),
                       true);
    }
    if (e.kind == expression::prefix && e.text == "+")
      return evaluate(e.operands[0]);
    static const std::map<std::string, std::string> names = {
        {"+", "add"}, {"-", "subtract"}, {"*", "multiply"}, {"/", "divide"}};
    const auto name = names.find(e.text);
    return call_builtin(name == names.end()            ? e.text
                        : e.kind == expression::prefix ? "minus"
                                                       : name->second,
                        e);
  }

  picks picks_of(const value& x, const std::vector<expression>& all,
                 std::size_t first) {
    picks taken;
    for (std::size_t k = first; k < all.size(); ++k) {
      call::require_form(taken.size() < x.sizes.size());
      const dimension& d = x.sizes[taken.size()];
      const std::string kind =
          all[k].text.substr(all[k].text.find("index_") + 6);
      const std::vector<value> i = values_of(all[k].operands);
      if (kind == "min") c_.require(is_within(i[0](), d));
      taken.push_back(
          kind == "uni"     ? pick_one(c_, d, i[0]())
          : kind == "multi" ? pick_listed(c_, d, i[0])
          : kind == "omni"  ? pick_all(d)
          : kind == "max"
              ? pick_run(c_, d, 1, fmax(i[0](), 0))
              : pick_run(
                    c_, d, i[0](),
                    fmax((kind == "min" ? d.size : i[1]()) - i[0]() + 1, 0)));
    }
    return taken;
  }

  value call_of(const expression& e) {
    if (const std::string held = rewriter::result_holder(e);
        frame_.variables.count(held) != 0)
      return atom(held);
    const std::string name = rewriter::math_name(e);
    if (e.calls("stan::model::rvalue")) {
      const value x = evaluate(e.operands[0]);
      const value part = part_of(A_, x, picks_of(x, e.operands, 2));
      c_.count_work(entries_in(part.sizes), 0.2);
      return part;
    }
    if (rewriter::is_constructor(e)) return construct(e);
    if (e.calls("std::numeric_limits<int>::min"))
      return A_.number(std::numeric_limits<int>::min(), true);
    if (e.calls("std::numeric_limits<double>::quiet_NaN"))
      return atom("DUMMY_VAR__");
    if (e.calls("static_cast<double>") || name == "promote_scalar") {
      if (e.text.find("complex") != std::string::npos)
        throw refusal("it has a tuple or a complex number");
      return of_declared_type(e.text, evaluate(e.operands[0]));
    }
    if (const std::string summed = rewriter::summed_function(e);
        !summed.empty())
      return sum_whole_slice(summed, e);
    if (!name.empty()) return call_builtin(name, e);
    return call_users(rewriter::plain_name(e), e, values_of(e.operands));
  }

  value construct(const expression& e) {
    const std::vector<value> all = values_of(e.operands);
    call::require_form(all.size() > 1);
    value x = all.back();
    for (std::size_t k = all.size() - 1; k-- > 0;)
      x = repeated(A_, x, c_.dimension_of(all[k]()));
    c_.count_work(entries_in(x.sizes), 0.1);
    return of_declared_type(e.text, as_type(x, rewriter::type_of(e.text)));
  }

  bool is_on(const expression& e, const char* flag, bool inherited) const {
    return e.text.find(flag) != std::string::npos
               ? inherited
               : e.text.find("<true>") != std::string::npos;
  }

  value call_builtin(const std::string& name, const expression& e) {
    const builtin* f = find_builtin(name);
    if (f == nullptr)
      throw refusal(rewriter::ends_with(name, "_rng")
                        ? "it draws random numbers"
                        : "the device has no " + name);
    const std::vector<value> arguments = values_of(e.operands);
    const call made{c_, A_, arguments, is_on(e, "<propto__>", frame_.propto)};
    if (!rewriter::is_size_function(name)) {
      double entries = 1;
      for (const value& x : arguments)
        entries = (std::max)(entries, entries_in(x.sizes));
      const bool only_moves =
          name == "multiply" ? !made[0].is_number() && !made[1].is_number()
                             : rewriter::ends_with(name, "_glm_lpmf") ||
                                   rewriter::ends_with(name, "_glm_lpdf") ||
                                   name == "transpose";
      c_.count_work(entries, only_moves ? 0 : made.any_var() ? 1 : 0.2);
    }
    value x = (*f)(made);
    c_.count_work(entries_in(x.sizes), 0);
    x.is_var = made.any_var() && !x.is_integer;
    return x;
  }

  /** The arguments of reduce_sum are the slice, a grain size, and those to pass
   * on. */
  value sum_whole_slice(const std::string& name, const expression& e) {
    std::vector<value> all = values_of(e.operands);
    const node size = all[0].sizes.at(0).size;
    c_.require((all[1]() > 0) & (size > 0));
    all[1] = A_.number(size, true);
    all.insert(all.begin() + 1, A_.number(1, true));
    return call_users(name, e, all);
  }

  /** The overload whose parameters have the arguments' types. */
  const rewriter::function& overload_for(
      const std::string& name, const std::vector<value>& arguments) const {
    const rewriter::function* found = nullptr;
    const auto [first, last] = model_.functions.equal_range(name);
    for (auto next = first; next != last; ++next) {
      const rewriter::function& f = next->second;
      bool fits = f.is_defined() && f.users_parameters() == arguments.size(),
           is_exact = true;
      for (std::size_t k = 0; fits && k < arguments.size(); ++k) {
        const rewriter::parameter& p = f.parameters[k];
        fits = p.type.element == arguments[k].type.element &&
               p.type.dimensions == arguments[k].type.dimensions &&
               (!p.is_integer || arguments[k].is_integer);
        is_exact &= p.is_integer == arguments[k].is_integer;
      }
      if (fits && (is_exact || found == nullptr)) found = &f;
    }
    if (found == nullptr) throw refusal("the device has no " + name);
    return *found;
  }

  value call_users(const std::string& name, const expression& e,
                   const std::vector<value>& arguments) {
    if (depth_ > 32) throw refusal(name + " calls itself");
    const rewriter::function& f = overload_for(name, arguments);
    frame inner{false, is_on(e, "<propto__>", frame_.propto),
                is_on(e, "<jacobian__>", frame_.jacobian)};
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      inner.has_vars |= arguments[k].is_var;
      inner.variables[f.parameters[k].name] = {arguments[k], c_.loops.size(),
                                               c_.mask};
    }
    const node outer = c_.mask;
    interpreter callee(model_, c_, inner, depth_ + 1);
    callee.most_nodes_ = most_nodes_;
    callee.run(f.body);
    c_.mask = outer;
    if (f.result == "void") return A_.number(0);
    if (!callee.result_) throw refusal(name + " gives no result");
    value x = *callee.result_;
    x.is_integer = rewriter::holds_integers(f.result);
    x.is_var = inner.has_vars && !x.is_integer;
    return x;
  }

  const rewriter::model& model_;
  context& c_;
  array_algebra& A_;
  frame& frame_;
  int depth_;  ///< of calls

  std::optional<value> result_;
  node returned_;  ///< where the function has ended
  node left_;      ///< where the innermost loop has
  std::size_t loops_of_caller_ = c_.loops.size();
  std::size_t loops_outside_ =
      c_.loops
          .size();  ///< the parallel ones, around the innermost unrolled loop
  std::pair<const expression*, value> left_out_ =
      {};  ///< the old value in `x += y`, and zeros for it
  std::size_t most_nodes_;
};

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_INTERPRETER_HPP_
