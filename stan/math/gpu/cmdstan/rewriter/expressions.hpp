// Translates expressions for a model's device version. Whatever may be resident
// goes to a function that takes that, or through gpu__::host, which takes all.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_EXPRESSIONS_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_EXPRESSIONS_HPP_

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/functions.hpp"
#include "stan/math/gpu/cmdstan/rewriter/idioms.hpp"
#include "stan/math/gpu/cmdstan/rewriter/laplace_call.hpp"
#include "stan/math/gpu/cmdstan/rewriter/model.hpp"
#include "stan/math/gpu/cmdstan/rewriter/report.hpp"

namespace stan::math::gpu::detail::rewriter {

struct variable {
  stan_type type;
  bool is_resident = false;       ///< or may be, for a function's argument
  bool is_integer = false;        ///< or an array of them
  bool holds_eigenpairs = false;  ///< as resident/eigenpairs.hpp has them
};

struct translation {
  std::string code;
  stan_type type = {};
  bool is_resident = false;  ///< or may be
  std::string subject = {};  ///< what the report calls it

  /** For a slice or transpose of a host matrix: stanc's code, which the host
   * prefers. */
  std::string on_host = {};
};

/** What translating one function leaves for the whole model. */
struct findings {
  bool any_signs = false;  ///< as the user has said
  report notes;
  std::set<std::string> user_functions;
  std::map<std::string, bool>
      stan_functions;  ///< and whether each takes `propto`
  std::vector<std::pair<std::string, std::string>>
      sites;  ///< what, and at which line
  int device_calls = 0;

  /** The code for the site at which the running model notes what became of
   * something on this line. */
  std::string site(const std::string& what) {
    const std::pair wanted(what, notes.line());
    const auto found = std::find(sites.begin(), sites.end(), wanted);
    const auto number = found - sites.begin();
    if (found == sites.end()) sites.push_back(wanted);
    return "gpu_sites__[" + std::to_string(number) + "]";
  }

  /** The same, and the build says it too. */
  std::string reported_site(const std::string& sentence) {
    notes.say(sentence);
    return site(sentence);
  }
};

class expression_translator {
 public:
  expression_translator(const model& m, findings& found)
      : model_(m), found_(found) {
    for (const auto& [name, type] : m.data) variables[name] = {type};
  }

  /** Stan allows no shadowing, so the latest declaration of a name is the one.
   */
  std::map<std::string, variable> variables;

  /** The functions that went to the device since this was last cleared. */
  std::vector<std::string> device_calls;

  /** Gives those as a list, and clears them. */
  std::string take_device_calls() {
    std::vector<std::string> distinct;
    for (const std::string& name : std::exchange(device_calls, {})) {
      if (std::find(distinct.begin(), distinct.end(), name) == distinct.end())
        distinct.push_back(name);
    }
    return joined(distinct);
  }

  int loop_depth = 0;
  bool in_explained_loop = false;  ///< of which the report has said enough

  translation translate(const expression& e) {
    if (e.kind == expression::atom) {
      const auto found = variables.find(e.text);
      if (found == variables.end())
        return {e.text, {is_word(e.text) ? shape::unknown : shape::scalar}};
      return {e.text, found->second.type, found->second.is_resident, e.text};
    }
    if (is_laplace(math_name(e))) return laplace(e);
    std::vector<translation> parts;
    parts.reserve(e.operands.size());
    for (const expression& operand : e.operands)
      parts.push_back(translate(operand));
    if (e.kind == expression::call) return call(e, parts);
    if (e.kind == expression::choice) return choice(e, parts);
    if (e.kind == expression::braces && type_of(e.text).has_matrices() &&
        type_of(e.text).dimensions == 1)
      return {compose({e.kind, resident_type(e.text)}, codes(parts)),
              type_of(e.text), true, "an array"};
    if (e.kind == expression::group || e.kind == expression::element) {
      translation whole = parts[0];
      if (e.kind == expression::element)
        whole.type.dimensions = std::max(whole.type.dimensions - 1, 0);
      return {compose(e, codes(parts)), whole.type, whole.is_resident,
              whole.subject};
    }
    const bool writes =
        e.kind == expression::method && e.operands[0].is("out__");
    const bool reads = e.kind == expression::method && e.operands[0].is("in__");
    const bool is_arithmetic =
        e.kind == expression::infix || e.kind == expression::prefix;
    return {compose(e, on_host(parts, writes ? "the output, once a draw"
                                             : "this statement")),
            reads           ? type_of(template_arguments(e.text).substr(1))
            : is_arithmetic ? stan_type{shape::scalar}
                            : type_of(e.text)};
  }

  /** The code of x as Stan's own functions take it, which `purpose` needs. */
  std::string on_host(const translation& x, const std::string& purpose) {
    if (!x.on_host.empty()) return x.on_host;
    if (!x.is_resident) return x.code;
    if (!x.type.has_matrices()) return "gpu__::host(" + x.code + ")";
    return "gpu__::host(" +
           found_.reported_site(x.subject + " comes back to the host for " +
                                purpose) +
           ", " + x.code + ")";
  }

  std::string on_host(const expression& e) {
    return on_host(translate(e), "this statement");
  }

  /** It leaves no trace in the findings. */
  stan_type type_of_result(const expression& e) const {
    findings unused;
    expression_translator trial(model_, unused);
    trial.variables = variables;
    return trial.translate(e).type;
  }

  bool holds_eigenpairs(const expression& e) const {
    const auto found = variables.find(e.text);
    return e.kind == expression::atom && found != variables.end() &&
           found->second.holds_eigenpairs;
  }

 private:
  static std::vector<std::string> codes(const std::vector<translation>& parts) {
    std::vector<std::string> all;
    all.reserve(parts.size());
    for (const translation& x : parts) all.push_back(x.code);
    return all;
  }

  std::vector<std::string> on_host(const std::vector<translation>& parts,
                                   const std::string& purpose) {
    std::vector<std::string> all;
    all.reserve(parts.size());
    for (const translation& x : parts) all.push_back(on_host(x, purpose));
    return all;
  }

  /** Both sides must have one type, which stanc gives matrices by `eval`. */
  translation choice(const expression& e,
                     const std::vector<translation>& parts) {
    const translation& side = parts[parts[1].type.is(shape::unknown) ? 2 : 1];
    if (math_name(e.operands[1]) != "eval" ||
        math_name(e.operands[2]) != "eval")
      return {compose(e, on_host(parts, "the conditional operator")),
              side.type};
    return {compose(e, {on_host(parts[0], ""), parts[1].code, parts[2].code}),
            side.type, true, side.subject};
  }

  translation call(const expression& e, const std::vector<translation>& parts) {
    const std::string name = math_name(e),
                      plain = e.text.substr(0, e.text.find('<'));
    if (e.calls("stan::model::rvalue")) return rvalue(e, parts);
    if (model_.functions.count(plain) != 0) return user_call(e, plain, parts);

    if (plain == "std::get" && holds_eigenpairs(e.operands[0])) {
      const bool is_matrix = e.text == "std::get<0>";
      return {code_of(e),
              {is_matrix ? shape::matrix : shape::column},
              is_matrix,
              "the matrix of eigenvectors"};
    }

    const bool keeps = is_one_of(name, {"to_ref", "eval", "promote_scalar"}) ||
                       e.calls("stan::model::deep_copy");
    if (keeps ||
        is_one_of(name, {"rows", "cols", "size", "num_elements", "dims"})) {
      const translation& x = parts.at(0);
      const bool is_ours =
          x.is_resident || name == "eval" ||
          (name == "promote_scalar" && x.type.is(shape::matrix));
      const std::string ours = "gpu__::" + (name.empty() ? "deep_copy" : name) +
                               template_arguments(e.text);
      if (!keeps && !x.on_host.empty())
        return {compose(e, {x.on_host}), {shape::scalar}};
      return {compose({e.kind, is_ours ? ours : e.text}, codes(parts)),
              keeps ? x.type : stan_type{shape::scalar}, keeps && is_ours,
              x.subject,
              name == "promote_scalar" && is_on_host(x)
                  ? compose(e, on_host(parts, ""))
                  : ""};
    }

    std::vector<stan_type> types;
    types.reserve(parts.size());
    for (const translation& x : parts) types.push_back(x.type);
    const stan_type type =
        name.empty()
            ? type_of(starts_with(e.text, "static_cast") ? "double" : e.text)
            : result_type(name, types);
    if (translation found = device_call(e, name, parts, type);
        found.is_resident)
      return found;
    const std::string purpose = name == "stan_print" ? "print or reject"
                                : plain == "std::forward_as_tuple" ? "a tuple"
                                : name.empty()                     ? plain
                                                                   : name;
    return {compose(e, on_host(parts, purpose)), type, false, purpose};
  }

  /** Stan's own call stays, for whatever the device leaves to it. */
  translation laplace(const expression& e) {
    const std::string name = math_name(e);
    const laplace_call parts(model_, e);
    const stan_type type{parts.draws ? shape::column : shape::scalar};
    if (!parts.obstacle.empty())
      found_.notes.say(name + " runs on the host, since " + parts.obstacle);

    const report said = found_.notes;
    std::vector<std::string> stans;
    for (const expression& operand : e.operands)
      stans.push_back(on_host(translate(operand), name));
    if (!parts.obstacle.empty()) return {compose(e, stans), type, false, name};
    found_.notes = said;

    std::vector<std::string> given;
    for (const expression& x : parts.arguments)
      given.push_back("gpu__::refer<gpu__::role::given>(\"\", gpu__::to_ref(" +
                      translate(x).code + "))");
    const std::string block_size = on_host(parts.block_size),
                      controls = parts.options
                                     ? "gpu__::with_options(" + block_size +
                                           ", " + on_host(*parts.options) + ")"
                                     : "{" + block_size + "}",
                      latent =
                          joined({found_.site(name), literal(parts.likelihood),
                                  parts.is_users ? "true" : "false",
                                  "{" + joined(given) + "}", controls}),
                      covariance = translate(parts.covariance).code;
    device_calls.push_back(name);
    ++found_.device_calls;
    return {"gpu__::laplace([&] { return " + compose(e, stans) + "; }, {" +
                latent + "}, " + covariance +
                (parts.draws ? ", base_rng__)" : ")"),
            type, false, name};
  }

  /** An argument as it was before --use-opencl sent it to Stan's own backend.
   */
  translation without_opencl(const expression& e, const translation& given) {
    if (math_name(e) == "to_matrix_cl") return translate(e.operands.at(0));
    return e.kind == expression::atom
               ? translate({e.kind, variable_named(e.text)})
               : given;
  }

  /** It is not resident if the function has no device version for these
   * arguments. */
  translation device_call(const expression& e, const std::string& name,
                          std::vector<translation> parts, stan_type type) {
    const auto known = device_functions.find(name);
    const auto glm = glm_functions.find(name);
    const bool is_entrywise = is_in_table(name, parts.size());
    if (known == device_functions.end() && glm == glm_functions.end() &&
        !is_entrywise)
      return {};
    if (has_free_signs(name) && !found_.any_signs) return {};
    for (std::size_t k = 0; k < parts.size(); ++k)
      parts[k] = without_opencl(e.operands[k], parts[k]);

    bool has_matrix =
        (known != device_functions.end() && known->second.builds_matrices) ||
        (name == "multiply" && type.is(shape::matrix));
    bool may_have_one = false;
    for (const translation& x : parts) {
      has_matrix |= x.type.is(shape::matrix);
      may_have_one |=
          x.type.is(shape::unknown) && (x.is_resident || !is_entrywise);
    }
    if (!has_matrix && !may_have_one) return {};
    if (has_matrix) device_calls.push_back(name);
    found_.device_calls += has_matrix ? 1 : 0;

    const std::string propto = template_arguments(e.text);
    found_.stan_functions[name] = !propto.empty();
    std::string ours = "gpu__::functions::" + name;
    if (!propto.empty())
      ours = "gpu__::density" + propto.substr(0, propto.size() - 1) + ", " +
             ours + ">";
    const std::string rest =
        ", stans__::" + name + propto + "(), " + joined(codes(parts)) + ")";
    translation result = {"", type, true, "the result of " + name};
    if (glm != glm_functions.end()) {
      result.code =
          std::string("gpu__::functions::regression") + glm->second.places +
          "(" + found_.site(name) + ", " +
          found_.site("the product in " + name) + ", " +
          (glm->second.is_fused ? ours : "gpu__::functions::not_fused") + rest;
    } else {
      result.code =
          "gpu__::call(" + found_.site(name) + ", " +
          (is_entrywise ? "gpu__::entrywise{\"" + name + "\"}" : ours) + rest;
    }
    if (name == "transpose" && is_on_host(parts[0])) {
      result.on_host = compose(e, on_host(parts, ""));
      if (has_matrix) device_calls.pop_back();
    }
    return result;
  }

  static bool is_on_host(const translation& x) {
    return !x.is_resident || !x.on_host.empty();
  }

  translation rvalue(const expression& e,
                     const std::vector<translation>& parts) {
    const translation& x = parts.at(0);
    const stan_type type = indexed(x.type, e.operands, 2);
    if (is_on_host(x) && !type.is(shape::matrix))
      return {compose(e, on_host(parts, "")), type, false, x.subject};

    const std::size_t n = e.operands.size();
    const bool takes_line = x.type.has_matrices() && !type.has_matrices();
    const auto is_literal = [&](std::size_t k) {
      return is_single_index(e.operands[k]) &&
             is_digit(e.operands[k].operands[0].text[0]);
    };
    const bool keeps_to_a_line =
        is_literal(n - 1) || is_literal(n - 2) ||
        (type.is(shape::scalar) &&
         code_of(e.operands[n - 1]) == code_of(e.operands[n - 2]));
    if (takes_line && !keeps_to_a_line && loop_depth > 0 && !in_explained_loop)
      found_.notes.say(x.subject +
                       " comes back to the host if this loop reads more than 8 "
                       "rows or columns");
    translation result = {compose({e.kind, "gpu__::rvalue"}, codes(parts)),
                          type, true, x.subject};
    if (is_on_host(x)) result.on_host = compose(e, on_host(parts, ""));
    return result;
  }

  translation user_call(const expression& e, const std::string& name,
                        const std::vector<translation>& parts) {
    found_.user_functions.insert(name);
    const auto [first, last] = model_.functions.equal_range(name);
    std::vector<std::string> arguments = codes(parts);
    stan_type type = type_of(first->second.result);
    for (std::size_t k = 0; k < parts.size(); ++k) {
      const bool takes_resident =
          std::all_of(first, last, [&](const auto& overload) {
            const std::vector<parameter>& all = overload.second.parameters;
            return all.size() != parts.size() ||
                   (all[k].is_template &&
                    all[k].type.element != shape::unknown);
          });
      if (!takes_resident) arguments[k] = on_host(parts[k], name);
    }
    for (auto overload = first; overload != last; ++overload) {
      const stan_type other = type_of(overload->second.result);
      if (other.element != type.element || other.dimensions != type.dimensions)
        type = {};
    }
    return {compose({e.kind, "device__::" + e.text}, arguments), type,
            type.has_matrices() || type.is(shape::unknown),
            "the result of " + name};
  }

  const model& model_;
  findings& found_;
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_EXPRESSIONS_HPP_
