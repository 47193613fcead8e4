// The parts of a model's C++ that the rewriter needs.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_MODEL_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_MODEL_HPP_

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/parser.hpp"
#include "stan/math/gpu/cmdstan/rewriter/types.hpp"

namespace stan::math::gpu::detail::rewriter {

struct parameter {
  std::string name;
  stan_type type;
  bool is_template;  ///< and so can be resident
  bool is_integer;   ///< or an array of them
};

struct function {
  std::string name;
  std::string templates;  ///< "template<...>", or nothing
  std::string result;
  std::string parameter_list;
  std::vector<parameter> parameters;
  statement body;
  std::size_t body_start =
      0;  ///< offsets in the source, just inside the braces
  std::size_t body_end = 0;

  bool is_defined() const { return body.kind == statement::block; }

  /** The count of the parameters before those that stanc adds. */
  std::size_t users_parameters() const {
    return std::count_if(
        parameters.begin(), parameters.end(), [](const parameter& p) {
          return !is_one_of(p.name,
                            {"base_rng__", "lp__", "lp_accum__", "pstream__"});
        });
  }
};

struct model {
  std::vector<std::string> locations;  ///< in the Stan program, by statement
  std::multimap<std::string, function>
      functions;  ///< declarations, and then definitions
  std::map<std::string, stan_type> data;
  std::vector<function>
      entry_points;  ///< for the value, the gradient and the outputs
  statement
      constructor;  ///< which reads the data, and runs the transformed data
  std::size_t namespace_start = 0;
  std::size_t class_start = 0;
  std::size_t members_end = 0;
  std::size_t constructor_end = 0;

  /** For `current_statement__ = k;`. */
  const std::string& location_of(const statement& s) const {
    return locations.at(std::stoi(s.text.substr(s.text.find('=') + 1)));
  }
};

/** How stanc's constraints name the elements of a template parameter that may
 * be an array. */
inline std::string innermost(std::string name, const std::string& templates) {
  while (templates.find("is_std_vector<" + name + ">") != std::string::npos)
    name.insert(0, "stan::value_type_t<").append(">");
  return name;
}

/** What stanc's constraints on a template parameter say of its type. */
inline stan_type constrained_type(std::string name,
                                  const std::string& templates) {
  const auto has = [&](const char* test) {
    return templates.find(test + ("<" + name + ">")) != std::string::npos;
  };
  stan_type type;
  for (; has("is_std_vector"); ++type.dimensions)
    name.insert(0, "stan::value_type_t<").append(">");
  if (has("is_vt_complex") || has("is_complex") ||
      templates.find("is_tuple_of_size<" + name) != std::string::npos)
    return {};
  type.element = has("is_eigen_matrix_dynamic") ? shape::matrix
                 : has("is_col_vector")         ? shape::column
                 : has("is_row_vector")         ? shape::row
                                                : shape::scalar;
  return type;
}

inline std::vector<parameter> read_parameters(cursor& in,
                                              const std::string& templates) {
  std::vector<parameter> all;
  in.expect("(");
  while (!in.accept(")")) {
    in.accept("const");
    const std::string type = parser(in).name();
    if (!in.accept("&")) in.accept("*");
    const bool is_template = type[0] == 'T' && ends_with(type, "__");
    const bool is_integer =
        is_template
            ? templates.find("std::is_integral<" + innermost(type, templates) +
                             ">") != std::string::npos
            : holds_integers(type);
    all.push_back(
        {in.next(),
         is_template ? constrained_type(type, templates) : type_of(type),
         is_template, is_integer});
    if (in.accept("=")) in.next();
    in.accept(",");
  }
  return all;
}

/** A function's declaration or definition. */
inline function read_function(cursor& in) {
  function f;
  std::size_t first = in.place;
  if (in.accept("template")) in.skip_brackets();
  f.templates = in.since(first);
  in.accept("inline");
  f.result = parser(in).name();
  f.name = in.next();
  first = in.place;
  f.parameters = read_parameters(in, f.templates);
  in.accept("const");
  f.parameter_list = in.since(first);
  if (in.accept(";")) return f;
  f.body_start = in.offset() + 1;
  f.body = parser(in).next_statement();
  --in.place;
  f.body_end = in.offset();
  ++in.place;
  return f;
}

inline void read_class(cursor& in, model& m) {
  m.class_start = in.offset();
  in.seek("private");
  in.place += 2;
  while (in.peek() != "public") {
    const std::string type = parser(in).name();
    if (!ends_with(in.peek(), "__") || ends_with(in.peek(), "dim__"))
      m.data[in.peek()] = type_of(type);
    in.seek(";");
    in.next();
  }
  m.members_end = in.offset();
  in.seek("model_base_crtp");
  in.seek("{");
  m.constructor = parser(in).next_statement();
  --in.place;
  m.constructor_end = in.offset();
  for (const char* name :
       {"log_prob_impl", "log_prob_impl", "write_array_impl"}) {
    in.seek("template");
    m.entry_points.push_back(read_function(in));
    if (m.entry_points.back().name != name)
      throw not_understood(std::string(name) + " is not in its place");
  }
}

inline model read_model(const std::string& source) {
  cursor in(tokenise(source));
  model m;
  in.seek("namespace");
  m.namespace_start = in.offset();
  in.seek("locations_array__");
  in.seek("{");
  while (in.next() != "}") m.locations.push_back(in.next());
  in.expect(";");
  while (in.peek() != "class") {
    // Functors call Stan's own version of a function.
    const std::size_t first = in.place;
    if (in.accept("template")) in.skip_brackets();
    if (in.accept("struct")) {
      in.seek("{");
      in.skip_brackets();
      in.expect(";");
    } else {
      in.place = first;
      function f = read_function(in);
      m.functions.emplace(f.name, std::move(f));
    }
  }
  read_class(in, m);
  return m;
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_MODEL_HPP_
