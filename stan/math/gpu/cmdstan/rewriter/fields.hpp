// Translates the body of a double loop into operations on whole grids of
// (i, j), as resident/grid.hpp has them.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_FIELDS_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_FIELDS_HPP_

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/accesses.hpp"
#include "stan/math/gpu/cmdstan/rewriter/expressions.hpp"

namespace stan::math::gpu::detail::rewriter {

/** Its text completes "this loop cannot be lifted, since ...". */
struct not_liftable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/** The names in a double loop. */
struct loop_names {
  std::string i, j;
  std::set<std::string> written = {};  ///< matrices
  std::set<std::string> of_i = {};     ///< locals of the outer loop
  std::string prologue = {};           ///< the code that sets those
};

class field_translator {
 public:
  field_translator(const model& m, expression_translator& host,
                   loop_names names)
      : model_(m), host_(host), names_(std::move(names)) {}

  /** Whether a matrix that is written is used both as [i, j] and as [j, i]. */
  bool mirrors() const { return orders_.size() > 1; }

  /** Whether the host works out a value that the loop may skip. */
  bool guesses() const { return guesses_; }

  /** `mask` names the field that says where s runs. */
  std::string translate(const statement& s, const std::string& mask) {
    if (s.kind == statement::location) return "";
    if (s.kind == statement::block) {
      std::string code = "{\n";
      for (const statement& part : s.body) code += translate(part, mask);
      return code + "}\n";
    }
    if (s.kind == statement::declaration && type_of(s.text).is(shape::scalar)) {
      if (!s.values.empty() && !s.values[0].is("DUMMY_VAR__") &&
          !starts_with(s.values[0].text, "std::numeric_limits"))
        throw not_liftable("it declares " + s.name + " in an unknown way");
      locals_[s.name] = {s.text == "int", mask};
      return "gpu__::field " + s.name + " = grid__.unset<" +
             (s.text == "int" ? "int" : "double") + ">();\n";
    }
    if (s.kind == statement::branch) return branch(s, mask);
    if (s.kind == statement::for_loop || s.kind == statement::while_loop)
      throw not_liftable("it holds a third loop");
    if (s.kind == statement::evaluation) {
      const expression& e = s.values[0];
      if (e.calls("stan::model::assign")) return write(e, mask);
      if (e.kind == expression::infix && e.text == "=")
        return set_local(e, mask);
    }
    throw not_liftable("it does more than set numbers and entries");
  }

  /** Throws unless the host may work e out as often as it likes. */
  void require_pure(const expression& e) const {
    if (e.mentions("base_rng__") || e.mentions("lp__"))
      throw not_liftable("it draws, or uses the target");
    if (!e.mentions("pstream__")) return;
    for (const auto& [name, f] : model_.functions) {
      f.body.visit([](const statement& s) {
        if (s.kind == statement::branch && s.values[0].is("pstream__"))
          throw not_liftable("it calls a function that may print");
      });
    }
  }

  enum dependence { on_neither = 0, on_i = 1, on_j = 2, on_both = 3 };

  int depends(const expression& e) const {
    if (asks_size(e)) return on_neither;
    int on = on_neither;
    for (const expression& operand : e.operands) on |= depends(operand);
    if (e.kind != expression::atom) return on;
    if (locals_.count(e.text) != 0 || names_.written.count(e.text) != 0)
      return on_both;
    return e.text == names_.j                                     ? on_j
           : e.text == names_.i || names_.of_i.count(e.text) != 0 ? on_i
                                                                  : on_neither;
  }

  /** The host's code for e, as a function of the one index that it depends on.
   */
  std::string lambda(const expression& e) {
    const bool of_j = depends(e) == on_j;
    return "[&](int " + (of_j ? names_.j : names_.i) + ") {" +
           (of_j ? "" : names_.prologue) + " return stan::math::eval(" +
           on_host(e) + "); }";
  }

 private:
  struct local {
    bool is_integer;
    std::string mask;
  };

  static std::string apply(const std::string& rule,
                           const std::vector<std::string>& operands) {
    return "grid__.apply(\"" + rule + "\", {" + joined(operands) + "})";
  }

  static expression with_checked_division(expression e) {
    for (expression& operand : e.operands)
      operand = with_checked_division(std::move(operand));
    if (e.kind != expression::infix || e.text != "/") return e;
    return {expression::call, "gpu__::checked_divide", std::move(e.operands)};
  }

  /**
   * Whether working e out leaves nothing on the autodiff stack. A node that the
   * loop would have skipped could make the gradient NaN, even with no adjoint.
   */
  bool makes_no_node(const expression& e) const {
    if (e.kind == expression::atom || asks_size(e)) return true;
    const auto is_data = [&](const expression& part) {
      return asks_size(part) || !part.has([&](const expression& name) {
        const auto found = host_.variables.find(name.text);
        return name.kind == expression::atom &&
               found != host_.variables.end() && !found->second.is_data;
      });
    };
    if (e.calls("stan::model::rvalue"))
      return makes_no_node(e.operands[0]) &&
             std::all_of(e.operands.begin() + 1, e.operands.end(), is_data);
    return std::all_of(e.operands.begin(), e.operands.end(), is_data);
  }

  /** Under a condition, e is worked out even where the loop would not. */
  std::string on_host(const expression& e) {
    require_pure(e);
    if (conditions_ == 0) return host_.on_host(e);
    if (e.mentions("pstream__"))
      throw not_liftable("it calls a function under a condition");
    guesses_ = true;
    return host_.on_host(with_checked_division(e));
  }

  std::string branch(const statement& s, const std::string& mask) {
    const expression& test = s.values[0];
    const std::string name = "mask" + std::to_string(++masks_) + "__";
    std::string code =
        "const gpu__::field if_" + name + " = " + field(test) + ";\n";
    for (std::size_t side = 0; side < s.body.size(); ++side) {
      const std::string holds =
          side == 0 ? "if_" + name : apply("logical_negation", {"if_" + name});
      const bool was = on_diagonal_;
      on_diagonal_ |=
          math_name(test) == (side == 0 ? "logical_eq" : "logical_neq") &&
          order_of(test.operands[0], test.operands[1]) != nullptr;
      code += "{\nconst gpu__::field " + name + " = " +
              apply("logical_and", {mask, holds}) + ";\n";
      ++conditions_;
      code += translate(s.body[side], name) + "}\n";
      --conditions_;
      on_diagonal_ = was;
    }
    return code;
  }

  std::string set_local(const expression& e, const std::string& mask) {
    const std::string name = code_of(e.operands[0]);
    const auto found = locals_.find(name);
    if (found == locals_.end())
      throw not_liftable("it sets " + name + ", which is declared outside it");
    std::string value = field(e.operands[1]);
    if (!found->second.is_integer) value = apply("to_real", {value});
    return name + " = " +
           (mask == found->second.mask ? value
                                       : apply("select", {mask, value, name})) +
           ";\n";
  }

  const char* order_of(const expression& row, const expression& column) const {
    const auto is_index = [&](const expression& e) {
      return locals_.count(e.text) == 0 && (e.is(names_.i) || e.is(names_.j));
    };
    if (!is_index(row) || !is_index(column) ||
        (row.text == column.text && !on_diagonal_))
      return nullptr;
    return row.is(names_.j) && column.is(names_.i) ? "gpu__::at::ji"
                                                   : "gpu__::at::ij";
  }

  std::string order_of(const entry_access& a) {
    const char* order = a.is_entry ? order_of(a.row, a.column) : nullptr;
    const bool is_fixed = std::all_of(
        a.leading.begin(), a.leading.end(),
        [&](const expression& e) { return depends(e) == on_neither; });
    const bool is_written = names_.written.count(a.container.text) != 0;
    if (order == nullptr || !is_fixed ||
        (!is_written && depends(a.container) != on_neither)) {
      throw not_liftable("it indexes " +
                         (a.container.kind == expression::atom
                              ? a.container.text
                              : "a value") +
                         " by other than [" + names_.i + ", " + names_.j +
                         "] or [" + names_.j + ", " + names_.i + "]");
    }
    for (const expression& index : a.leading) {
      require_pure(index);
      if (conditions_ > 0 && !makes_no_node(index.operands[0]))
        throw not_liftable(
            "it works out an index from parameters, under a condition");
    }
    if (is_written && !on_diagonal_) orders_.insert(order);
    return order;
  }

  std::string write(const expression& e, const std::string& mask) {
    const entry_access a(e);
    if (names_.written.count(a.container.text) == 0)
      throw not_liftable("it also sets " + code_of(a.container));
    const std::string order = order_of(a);
    if (!indexed(host_.variables[a.container.text].type, e.operands, 3)
             .is(shape::scalar))
      throw not_liftable("it sets more than an entry at a time");
    std::vector<std::string> target = {a.container.text};
    for (const expression& index : a.leading)
      target.push_back(on_host(index.operands[0]));
    return "grid__.write(gpu__::element(" + joined(target) + "), " +
           joined({order, mask, field(e.operands[1])}) + ");\n";
  }

  std::string read(const expression& e) {
    const entry_access a(e);
    const std::string order = order_of(a);
    if (!is_number(e))
      throw not_liftable(a.container.text +
                         " holds more than a number for each pair of indices");
    std::vector<std::string> source = {a.container.text, "\"\""};
    for (const expression& index : a.leading) source.push_back(on_host(index));
    return "grid__.read(gpu__::rvalue(" + joined(source) + "), " + order + ")";
  }

  std::string field(const expression& e) {
    const int on = depends(e);
    if (on != on_both && (conditions_ == 0 || makes_no_node(e))) {
      if (on == on_neither) return "grid__.constant(" + on_host(e) + ")";
      return (on == on_i ? "grid__.of_i(" : "grid__.of_j(") + lambda(e) + ")";
    }
    if (e.kind == expression::atom) return e.text;
    if (e.calls("stan::model::rvalue")) return read(e);

    const std::string name = math_name(e);
    if (e.kind == expression::group || name == "primitive_value")
      return field(e.operands[0]);
    if (is_one_of(name, {"sum", "dot_self", "dot_product", "squared_distance",
                         "distance"}))
      return sum(e, name);
    if (name == "multiply" &&
        (is_number(e.operands[0]) || is_number(e.operands[1])))
      return apply("elt_multiply",
                   {field(e.operands[0]), field(e.operands[1])});
    const std::string rule = rule_of(e);
    const bool is_users =
        e.kind == expression::call && model_.functions.count(e.text) != 0;
    if (!is_users && !is_in_table(rule, e.operands.size()))
      throw not_liftable("the device has no " + (name.empty() ? e.text : name));
    std::vector<std::string> operands;
    const int conditional =
        is_one_of(rule, {"select", "logical_and", "logical_or"}) ? 1 : 0;
    conditions_ += conditional;
    for (const expression& operand : e.operands) {
      if (!operand.is("pstream__")) operands.push_back(field(operand));
    }
    conditions_ -= conditional;
    return is_users ? inlined(e.text) + "(" + joined(operands) + ")"
                    : apply(rule, operands);
  }

  static std::string rule_of(const expression& e) {
    static const std::map<std::string, std::string> operators = {
        {"+", "add"},    {"-", "subtract"},     {"*", "elt_multiply"},
        {"/", "divide"}, {"&&", "logical_and"}, {"||", "logical_or"}};
    if (e.kind == expression::choice) return "select";
    if (e.kind == expression::prefix) return e.text == "-" ? "minus" : "";
    if (e.kind == expression::infix)
      return operators.count(e.text) != 0 ? operators.at(e.text) : "";
    return math_name(e) == "promote_scalar" || e.text == "static_cast<double>"
               ? "to_real"
               : math_name(e);
  }

  bool is_number(const expression& e) {
    return host_.translate(e).type.is(shape::scalar);
  }

  /** A function that sums over the components of vectors. */
  std::string sum(const expression& e, const std::string& name) {
    std::vector<std::string> of;
    of.reserve(e.operands.size());
    for (const expression& operand : e.operands) of.push_back(field(operand));
    const std::string summand =
        name == "sum"           ? of[0]
        : name == "dot_product" ? apply("elt_multiply", of)
        : name == "dot_self"    ? apply("square", of)
                                : apply("square", {apply("subtract", of)});
    const std::string total = "grid__.sum([&] { return " + summand + "; })";
    return name == "distance" ? apply("sqrt", {total}) : total;
  }

  /** The statements that are left once blocks are opened, and locations
   * dropped. */
  static std::vector<statement> flattened(const statement& s) {
    if (s.kind == statement::location) return {};
    if (s.kind != statement::block) return {s};
    std::vector<statement> all;
    for (const statement& part : s.body) {
      for (statement& inner : flattened(part)) all.push_back(std::move(inner));
    }
    return all;
  }

  /** A user's function of numbers, as a lambda of fields. */
  std::string inlined(const std::string& name) {
    const function& f = std::prev(model_.functions.upper_bound(name))->second;
    const not_liftable refusal(name + " is not one formula of numbers");
    if (model_.functions.count(name) != 2 || !f.is_defined() ||
        callers_.count(name) != 0)
      throw not_liftable(refusal);

    field_translator inner(model_, host_, {"i__", "j__"});
    inner.callers_ = callers_;
    inner.callers_.insert(name);
    std::vector<std::string> parameters;
    for (const parameter& p : f.parameters) {
      if (p.name == "pstream__") continue;
      if (!p.type.is(shape::scalar)) throw not_liftable(refusal);
      inner.locals_[p.name] = {};
      parameters.push_back("const gpu__::field& " + p.name);
    }
    inner.conditions_ = 1;
    const std::string code = inner.returned(
        flattened(f.body.body.back().body.at(0)), f.result == "int");
    if (code.empty()) throw not_liftable(refusal);
    return "[&](" + joined(parameters) + ") {\n" + code + "}";
  }

  /** A function's statements. Each `return` but the last must be alone under an
   * `if`. */
  std::string returned(std::vector<statement> body, bool is_integer) {
    std::string code;
    std::vector<std::pair<std::string, std::string>> cases;
    for (std::size_t k = 0; k < body.size(); ++k) {
      const statement s = body[k];
      const std::vector<statement> first =
          s.kind == statement::branch ? flattened(s.body[0]) : flattened(s);
      if (first.size() != 1 || first[0].kind != statement::result) {
        code += translate(s, "grid__.inside()");
        continue;
      }
      std::string value = field(first[0].values.at(0));
      if (s.kind == statement::branch) {
        const std::string name = "case" + std::to_string(k) + "__";
        code.append("const gpu__::field if_")
            .append(name)
            .append(" = ")
            .append(field(s.values[0]));
        code.append(", ").append(name).append(" = ").append(value).append(
            ";\n");
        cases.emplace_back("if_" + name, name);
        const std::vector<statement> rest = flattened(
            s.body.size() > 1 ? s.body[1] : statement{statement::block});
        body.insert(body.begin() + static_cast<std::ptrdiff_t>(k) + 1,
                    rest.begin(), rest.end());
        continue;
      }
      for (auto c = cases.rbegin(); c != cases.rend(); ++c)
        value = apply("select", {c->first, c->second, value});
      return code.append("return ")
          .append(is_integer ? value : apply("to_real", {value}))
          .append(";\n");
    }
    return "";
  }

  const model& model_;
  expression_translator& host_;
  loop_names names_;
  std::map<std::string, local> locals_;
  std::set<std::string> orders_;
  std::set<std::string> callers_;
  bool on_diagonal_ = false;
  bool guesses_ = false;
  int conditions_ = 0;  ///< that the code in hand is under
  int masks_ = 0;
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_FIELDS_HPP_
