// The parts of a call of laplace_marginal, laplace_latent_rng or one of their
// variants.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_LAPLACE_CALL_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_LAPLACE_CALL_HPP_

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/survey.hpp"

namespace stan::math::gpu::detail::rewriter {

inline bool is_laplace(const std::string& name) {
  return starts_with(name, "laplace_marginal") ||
         starts_with(name, "laplace_latent");
}

struct laplace_call {
  bool draws = false;
  std::optional<expression> options = {};
  expression covariance = {};  ///< a call of the user's function
  expression block_size = {};
  std::string likelihood = {};
  bool is_users = false;
  std::vector<expression> arguments =
      {};  ///< of the likelihood, after the latent vector
  std::string obstacle =
      {};  ///< why the host runs it, to follow "since"; or nothing

  laplace_call(const model& m, const expression& e)
      : draws(ends_with(math_name(e), "_rng")) {
    const std::string name = math_name(e);
    const auto has = [&](const char* part) {
      return name.find(part) != std::string::npos;
    };
    arguments.assign(e.operands.begin(), e.operands.end() - (draws ? 2 : 1));
    if (std::any_of(
            arguments.begin(), arguments.end(), [](const expression& x) {
              return x.mentions("base_rng__") || x.mentions("lp_accum__");
            }))
      obstacle = "an argument draws random numbers or adds to the target";
    if (has("_tol")) options = take_last();
    const expression tuple = take_last();
    covariance = {expression::call, function_in(take_last())};
    covariance.operands = spread(m, covariance.text, tuple, 0);
    covariance.operands.push_back({expression::atom, "pstream__"});
    block_size = take_last();
    if (is_digit(block_size.text[0]) && !block_size.is("1"))
      obstacle = "its Hessian has blocks larger than 1";

    // In Stan 2.39 its signature and its C++ disagree, so no program that calls
    // it compiles.
    if (has("neg_binomial")) obstacle = "the device has no " + name;
    likelihood = has("poisson") ? "poisson_log" : "bernoulli_logit";
    is_users = !has("_log");
    if (!is_users) return;
    likelihood = function_in(arguments.at(0));
    arguments = spread(m, likelihood, arguments.at(1), 1);
    if (obstacle.empty())
      obstacle =
          survey(
              m,
              {statement::evaluation, "", "", {{expression::call, likelihood}}})
              .obstacle();
  }

 private:
  expression take_last() {
    expression last = arguments.at(arguments.size() - 1);
    arguments.pop_back();
    return last;
  }

  static std::string function_in(const expression& functor) {
    return functor.text.substr(0, functor.text.rfind("_functor__"));
  }

  /** The elements of a tuple, which a function takes after `skipped` other
   * arguments. */
  std::vector<expression> spread(const model& m, const std::string& name,
                                 const expression& tuple, std::size_t skipped) {
    const auto [first, last] = m.functions.equal_range(name);
    const auto is_plain = [&, first = first](const auto& overload) {
      const function& f = overload.second;
      return f.users_parameters() == first->second.users_parameters() &&
             std::none_of(f.parameters.begin(),
                          f.parameters.begin() +
                              static_cast<std::ptrdiff_t>(f.users_parameters()),
                          [](const parameter& p) {
                            return p.type.element == shape::unknown;
                          });
    };
    if (first == last || !std::all_of(first, last, is_plain)) {
      obstacle = name +
                 " takes a tuple or a complex number, or has overloads of "
                 "other lengths";
      return {};
    }
    if (tuple.calls("std::forward_as_tuple")) return tuple.operands;
    std::vector<expression> all;
    while (all.size() + skipped < first->second.users_parameters())
      all.push_back({expression::call,
                     "std::get<" + std::to_string(all.size()) + ">",
                     {tuple}});
    return all;
  }
};

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_LAPLACE_CALL_HPP_
