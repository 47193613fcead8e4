// Stan's constants, and its functions that work entry by entry.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_ENTRYWISE_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_ENTRYWISE_HPP_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <map>

#include "stan/math/gpu/cmdstan/operation_names.hpp"
#include "stan/math/gpu/cmdstan/trace/functions/call.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** `formula` of the arguments' entries. It must be in `domain`, if there is
 * one. */
template <typename F>
value each_entry(const call& f, F formula, bool gives_integers,
                 const std::function<node(const nodes&)>& domain = {}) {
  const value& model = widest(f.c, f.arguments);
  const auto entries = [all = f.arguments](const indices& at) {
    nodes x;
    for (std::size_t k = 0; k < all.size(); ++k) x.at(k) = all[k](at);
    return x;
  };
  if (domain)
    f.c.require_each(model.sizes,
                     [&](const indices& at) { return domain(entries(at)); });
  return f.A.array(
      model.type, model.sizes,
      [=](const indices& at) { return formula(entries(at)); }, gives_integers);
}

inline bool all_integers(const call& f) {
  return std::all_of(f.arguments.begin(), f.arguments.end(),
                     [](const value& x) { return x.is_integer; });
}

inline value apply(const call& f, const primitive& op) {
  call::require_form(f.size() == op.arity());
  // At a tie Stan gives the slope to the second operand, unless that is data.
  const bool swaps = (&op == &fmin || &op == &fmax) && !f[1].is_var;
  const auto formula = [&op, swaps](const nodes& x) {
    return swaps ? op(x[1], x[0]) : node(op.with(x));
  };
  const bool gives_integers =
      op.result != gives::reals &&
      (op.result != gives::integers_of_integers || all_integers(f));
  // These two agree with Stan on the infinities that a mixture meets, and else
  // give NaN.
  if (op.domain == nullptr || &op == &log_sum_exp || &op == &log_diff_exp)
    return each_entry(f, formula, gives_integers);
  return each_entry(f, formula, gives_integers,
                    [&](const nodes& x) { return is_in_domain(formula(x)); });
}

inline node has_divisor(const nodes& x) { return x[1] != 0; }

inline value division(const call& f) {
  if (!all_integers(f)) return apply(f, divide);
  return each_entry(
      f, [](const nodes& x) { return quotient(x[0], x[1]); }, true,
      has_divisor);
}

inline void add_entrywise(builtins& all) {
  for (const primitive* op : named_operations)
    all[op->name] = [op](const call& f) { return apply(f, *op); };
  for (const char* name : {"multiply_log", "binomial_coefficient_log"})
    all[name] = all[operation_for_stan(name)->name];
  all["std_normal_qf"] = all["inv_Phi"];
  all["divide"] = all["elt_divide"] = division;
  all["modulus"] = [](const call& f) {
    return each_entry(
        f, [](const nodes& x) { return x[0] - quotient(x[0], x[1]) * x[1]; },
        true, has_divisor);
  };
  all["choose"] = [](const call& f) {
    const auto count = [](const nodes& x) {
      return select(x[1] > x[0], 0, round(exp(lchoose(x[0], x[1]))));
    };
    const auto pairs = [](const nodes& x) {
      return quotient(x[0] * (x[0] - 1), 2);
    };
    const auto fits = [=](const nodes& x) {
      return (x[0] >= 0) & (x[1] >= 0) & (count(x) < 0x1p31 - 1);
    };
    return f[1].is_number() && is_constant(f[1](), 2)
               ? each_entry(f, pairs, true, fits)
               : each_entry(f, count, true, fits);
  };
  all["int_step"] = [](const call& f) {
    return each_entry(
        f, [](const nodes& x) { return x[0] > 0; }, true);
  };
  all["to_int"] = [](const call& f) {
    return each_entry(
        f, [](const nodes& x) { return quotient(x[0], 1); }, true,
        [](const nodes& x) { return abs(x[0]) < 0x1p31 - 1; });
  };

  using formula = node (*)(const nodes&);
  const std::map<const char*, formula> formulas = {
      {"beta", [](const nodes& x) { return exp(lbeta(x[0], x[1])); }},
      {"fdim",
       [](const nodes& x) { return select(x[0] <= x[1], 0, x[0] - x[1]); }},
      {"log_inv_logit_diff",
       [](const nodes& x) {
         return log_inv_logit(x[0]) + log1m_inv_logit(x[1]) +
                log1m_exp(x[1] - x[0]);
       }},
      {"Phi_approx", [](const nodes& x) {
         return inv_logit(x[0] * (1.5976 + 0.07056 * square(x[0])));
       }}};
  for (const auto& [name, g] : formulas)
    all[name] = [g = g](const call& f) { return each_entry(f, g, false); };

  const std::map<const char*, double> constants = {
      {"e", 2.718281828459045},
      {"log10", log_ten},
      {"log2", log_two},
      {"machine_precision", std::numeric_limits<double>::epsilon()},
      {"negative_infinity", -infinity},
      {"not_a_number", std::numeric_limits<double>::quiet_NaN()},
      {"pi", pi},
      {"positive_infinity", infinity},
      {"sqrt2", 2 * root_half}};
  for (const auto& [name, x] : constants) {
    all[name] = [x = x, of_argument = all[name]](const call& f) {
      return f.size() == 0 ? f.A.number(x) : of_argument(f);
    };
  }
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_ENTRYWISE_HPP_
