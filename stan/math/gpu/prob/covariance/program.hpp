// Turns a covariance function into the body of k() in terms.cl, and the numbers
// that it reads. Only the structure goes into the source, so new values compile
// nothing.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_PROGRAM_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_PROGRAM_HPP_

#include "stan/math/gpu/prob/covariance/matern_table.hpp"
#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/prob/covariance/units.hpp"

namespace stan::math::gpu::detail {

/** Length scales beyond this many are not held in registers, but looped over.
 */
inline constexpr int most_unrolled_scales = 16;

/** How one term sees the points: coordinate c is column columns[c] times
 * 2^shifts[c]. */
struct term_geometry {
  std::vector<int> columns;
  std::vector<int> shifts;
  std::vector<double>
      scales;  ///< that divide the differences; none for dot_prod
  index wide_scales =
      -1;  ///< the first of its scales among the parameters, if looped over
};

struct covariance_program {
  std::string code;
  std::vector<double>
      reals;  ///< the registers p, then any wide scales and tables
  std::vector<int>
      integers;  ///< as terms.cl describes; none if no term needs it
  int registers = 0;
  std::vector<index>
      sources;  ///< for each register, its place among the parameters
  std::vector<int> units;  ///< for each parameter, the exponent of its unit
  std::vector<term_geometry> terms;
  int unit = 0;  ///< the kernels work out k / 4^unit
};

template <typename T>
class covariance_compiler {
 public:
  /** For points of `dimensions` columns, and noise of the size of `sigma`. */
  static covariance_program compile(const covariance_formula& steps,
                                    index dimensions, double sigma) {
    covariance_compiler c;
    c.term_count_ = (steps.size() + 1) / 2;
    const std::vector<int> amplitudes = amplitude_units<T>(steps, sigma);
    for (const covariance_step& step : steps)
      c.made_.registers += static_cast<int>(step.parameters.size()) -
                           (is_wide(step) ? step.scales : 0);
    c.made_.reals.resize(c.made_.registers);
    for (std::size_t s = 0; s < steps.size(); ++s) {
      const std::string value = "v" + std::to_string(s);
      c.made_.code += "const real " + value + " = ";
      if (steps[s].is_term()) {
        c.add_term(steps[s], dimensions, amplitudes[s]);
      } else {
        c.combine(steps[s].name);
      }
      c.stack_.back().value = value;
    }
    c.made_.code += "return " + c.stack_.back().value + ";";
    c.made_.unit = amplitudes.back();
    return std::move(c.made_);
  }

 private:
  /** A value, with where its derivatives start in d and its slopes in g. */
  struct operand {
    std::string value;
    std::size_t first_register;
    std::size_t first_term;
  };

  static bool is_wide(const covariance_step& term) {
    return term.scales > most_unrolled_scales;
  }

  /** The term's parameters in their units, which go to `units`. */
  std::vector<double> convert(const covariance_step& term, int amplitude) {
    std::vector<double> p = term.parameters;
    const bool periodic = term.name == "periodic";
    for (int c = 0; c < static_cast<int>(p.size()); ++c) {
      const bool is_length = periodic ? c == 2 : c <= term.scales;
      const int unit = c == 0      ? amplitude
                       : is_length ? length_unit<T>(p[c])
                                   : 0;
      made_.units.push_back(unit);
      p[c] = std::ldexp(p[c], -unit);
    }
    // Past these bounds a ratio changes no result, but its inverse would
    // overflow.
    constexpr double tiny = std::is_same_v<T, float> ? 1e-30 : 1e-300;
    if (periodic) p[1] = std::clamp(p[1], tiny, 1 / tiny);
    if (term.name == "rational_quadratic")
      p.back() = std::clamp(p.back(), tiny, 1 / tiny);
    if (term.name == "matern") p.back() = std::clamp(p.back(), 1e-15, 1e30);
    return p;
  }

  void add_term(const covariance_step& term, index all, int amplitude) {
    const auto first = static_cast<index>(made_.units.size());
    const std::vector<double> p = convert(term, amplitude);
    const std::size_t first_register = made_.sources.size();
    const std::size_t wide_at = made_.reals.size();
    for (int c = 0; c < static_cast<int>(p.size()); ++c) {
      if (is_wide(term) && c >= 1 && c <= term.scales) {
        made_.reals.push_back(p[c]);
      } else {
        made_.reals[made_.sources.size()] = p[c];
        made_.sources.push_back(first + c);
      }
    }

    term_geometry geometry;
    if (is_wide(term)) geometry.wide_scales = first + 1;
    for (int c = 0; c < term.dimensions(all) && term.name != "constant"; ++c) {
      const int length = term.name == "periodic" ? 2
                         : term.anisotropic      ? 1 + c
                                                 : term.scales;
      geometry.columns.push_back(term.columns ? (*term.columns)[c] : c);
      geometry.shifts.push_back(-made_.units[first + length]);
      if (length > 0) geometry.scales.push_back(p[length]);
    }
    const bool shifted =
        std::any_of(geometry.shifts.begin(), geometry.shifts.end(),
                    [](int e) { return e != 0; });
    const bool tabled = shifted || term.columns || is_wide(term);
    const std::size_t t = made_.terms.size();
    if (tabled) add_table(t, geometry, wide_at);
    const std::size_t scales = is_wide(term) ? 0 : term.scales;
    made_.code += std::string(term.name) + "_term(q, make_term(" +
                  list({t, tabled, shifted, scales}) + ", from), p + " +
                  list({first_register}) + ", d + " + list({first_register}) +
                  ", g + " + list({t}) +
                  (term.name == "matern" ? add_matern_table(p.back()) : "") +
                  "); ";
    stack_.push_back({"", first_register, t});
    made_.terms.push_back(std::move(geometry));
  }

  /** Gives the code of the term's last argument. */
  std::string add_matern_table(double nu) {
    const std::size_t start = made_.reals.size();
    const std::vector<double>& table = matern::table_for(nu);
    made_.reals.insert(made_.reals.end(), table.begin(), table.end());
    return ", from.reals + " + list({start});
  }

  void add_table(std::size_t t, const term_geometry& geometry,
                 std::size_t wide_at) {
    std::vector<int>& table = made_.integers;
    if (table.empty()) table.resize(3 * term_count_);
    table[3 * t] = static_cast<int>(geometry.columns.size());
    table[3 * t + 1] = static_cast<int>(table.size());
    table[3 * t + 2] = static_cast<int>(wide_at);
    for (std::size_t c = 0; c < geometry.columns.size(); ++c)
      table.insert(table.end(), {geometry.columns[c], geometry.shifts[c]});
  }

  void combine(std::string_view by) {
    const operand v = stack_.back();
    stack_.pop_back();
    const operand& u = stack_.back();
    if (by == "+") {
      made_.code += u.value + " + " + v.value + "; ";
      return;
    }
    const auto product_rule = [&](const char* array, std::size_t first,
                                  std::size_t split, std::size_t end) {
      return "product_rule(" + u.value + ", " + v.value + ", " + array + ", " +
             list({first, split, end}) + "); ";
    };
    made_.code +=
        u.value + " * " + v.value + "; " +
        product_rule("d", u.first_register, v.first_register,
                     made_.sources.size()) +
        product_rule("g", u.first_term, v.first_term, made_.terms.size());
  }

  static std::string list(std::initializer_list<std::size_t> numbers) {
    std::string all;
    for (const std::size_t n : numbers)
      all += (all.empty() ? "" : ", ") + std::to_string(n);
    return all;
  }

  std::size_t term_count_ = 0;
  covariance_program made_;
  std::vector<operand> stack_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_PROGRAM_HPP_
