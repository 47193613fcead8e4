// Parses function bodies. stanc puts brackets round every operation and spells
// comparisons as calls, so precedence is not needed, and "<" opens a template.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_PARSER_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_PARSER_HPP_

#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/syntax.hpp"

namespace stan::math::gpu::detail::rewriter {

class parser {
 public:
  explicit parser(cursor& in) : in_(in) {}

  /** A qualified name or a type, with its template arguments. */
  std::string name() {
    const std::size_t first = in_.place;
    do {
      in_.accept("template");
      if (!is_word(in_.next()))
        throw not_understood("\"" + in_.since(first) + "\" is no name");
      if (in_.peek() == "<") in_.skip_brackets();
    } while (in_.accept("::"));
    // --O1 gives some matrices a type with one node on the host, to the same
    // end as ours.
    std::string text = in_.since(first);
    const std::string theirs = "stan::math::var_value<Eigen::Matrix<double,";
    const std::string plain = "Eigen::Matrix<local_scalar_t__,";
    text = replace_all(text, theirs + "-1,-1>>", plain + "-1,-1>");
    text = replace_all(text, theirs + "-1,1>>", plain + "-1,1>");
    text = replace_all(text, theirs + "1,-1>>", plain + "1,-1>");
    return text;
  }

  statement next_statement() {
    const std::size_t offset = in_.offset();
    statement s = any_statement();
    s.offset = offset;
    return s;
  }

 private:
  statement any_statement() {
    const std::size_t first = in_.place;
    if (in_.accept("{")) {
      statement all{statement::block};
      while (!in_.accept("}")) all.body.push_back(next_statement());
      return all;
    }
    if (in_.accept("if")) {
      statement s{statement::branch,
                  in_.accept("constexpr") ? "if constexpr" : "if"};
      s.values = {condition()};
      s.body = {next_statement()};
      if (in_.accept("else")) s.body.push_back(next_statement());
      return s;
    }
    if (in_.accept("for")) return for_loop();
    if (in_.accept("while"))
      return {statement::while_loop, "", "", {condition()}, {next_statement()}};
    if (in_.accept("try")) return guarded();
    if (in_.accept("return")) {
      statement s{statement::result};
      if (in_.peek() != ";") s.values = {value()};
      in_.expect(";");
      return s;
    }
    if (in_.peek() == "current_statement__" && in_.peek(1) == "=") {
      in_.place += 4;
      return {statement::location, in_.since(first)};
    }
    if (is_one_of(in_.peek(), {"using", "static", "constexpr", "break",
                               "continue", "throw", "new", ";"}) ||
        (in_.peek() == "(" && in_.peek(1) == "void"))
      return verbatim(first);
    return declaration_or_evaluation();
  }

  statement verbatim(std::size_t first) {
    in_.seek(";");
    in_.next();
    return {statement::verbatim, in_.since(first)};
  }

  statement declaration_or_evaluation() {
    const std::size_t first = in_.place;
    if (is_word(in_.peek())) {
      std::string type = in_.accept("const") ? "const " : "";
      type += name();
      if (in_.accept("&")) type += "&";
      if (is_word(in_.peek())) {
        statement s{statement::declaration, type, in_.next()};
        if (in_.peek() == "(") return verbatim(first);
        if (in_.accept("=")) s.values = {value()};
        in_.expect(";");
        return s;
      }
      in_.place = first;
    }
    statement s{statement::evaluation, "", "", {value()}};
    in_.expect(";");
    return s;
  }

  statement for_loop() {
    in_.expect("(");
    in_.expect("int");
    statement s{statement::for_loop, "", in_.next()};
    in_.expect("=");
    s.values.push_back(value());
    for (const std::string& text :
         {std::string(";"), s.name, std::string("<=")})
      in_.expect(text);
    s.values.push_back(value());
    for (const std::string& text :
         {std::string(";"), std::string("++"), s.name, std::string(")")})
      in_.expect(text);
    s.body = {next_statement()};
    return s;
  }

  statement guarded() {
    statement s{statement::guarded};
    s.body = {next_statement()};
    const std::size_t first = in_.place;
    in_.expect("catch");
    in_.skip_brackets();
    in_.skip_brackets();
    s.text = in_.since(first);
    return s;
  }

  expression condition() {
    in_.expect("(");
    expression e = value();
    in_.expect(")");
    return e;
  }

  expression value() {
    expression e = operand();
    while (is_one_of(in_.peek(), {"+", "-", "*", "/", "%", "&&", "||", "<<",
                                  "==", "!=", "<=", ">="})) {
      const std::string sign = in_.next();
      e = {expression::infix, sign, {std::move(e), operand()}};
    }
    if (is_one_of(in_.peek(), {"=", "+="}))
      return {expression::infix, in_.next(), {std::move(e), value()}};
    if (!in_.accept("?")) return e;
    expression if_true = value();
    in_.expect(":");
    return {
        expression::choice, "", {std::move(e), std::move(if_true), value()}};
  }

  std::vector<expression> list(const char* close,
                               std::vector<expression> all = {}) {
    if (in_.accept(close)) return all;
    do {
      all.push_back(value());
    } while (in_.accept(","));
    in_.expect(close);
    return all;
  }

  expression operand() {
    if (is_one_of(in_.peek(), {"-", "+", "!", "*", "&"}))
      return {expression::prefix, in_.next(), {operand()}};
    expression e = primary();
    for (;;) {
      if (in_.accept(".")) {
        const std::string member = name();
        in_.expect("(");
        e = {expression::method, member, list(")", {std::move(e)})};
      } else if (in_.accept("[")) {
        e = {expression::element, "", list("]", {std::move(e)})};
      } else {
        return e;
      }
    }
  }

  expression primary() {
    if (in_.accept("(")) {
      // The commas are those of a vector's entries, after "<<".
      std::vector<expression> all = list(")");
      if (all.empty()) throw not_understood("there are empty brackets");
      expression e = all[0];
      for (std::size_t k = 1; k < all.size(); ++k)
        e = {expression::infix, ",", {std::move(e), all[k]}};
      return {expression::group, "", {std::move(e)}};
    }
    if (!is_word(in_.peek())) return {expression::atom, in_.next()};
    const std::size_t offset = in_.offset();
    const std::string text = name();
    if (in_.accept("(")) return {expression::call, text, list(")"), offset};
    if (in_.accept("{")) return {expression::braces, text, list("}")};
    return {expression::atom, text};
  }

  cursor& in_;
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_PARSER_HPP_
