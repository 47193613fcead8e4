// What a distribution is made of. Each is a struct of its arguments, with
//
//   domain(part)   what it requires of them
//   log_density()  its summands
//   log_tail(side) the logarithm of P(Y <= y) or of P(Y > y), if it has a cdf
//
// No derivative is written by hand.
#ifndef STAN_MATH_GPU_PROB_UNIVARIATE_DISTRIBUTION_HPP_
#define STAN_MATH_GPU_PROB_UNIVARIATE_DISTRIBUTION_HPP_

#include <algorithm>
#include <vector>

#include "stan/math/gpu/expr/operations/special.hpp"

namespace stan::math::gpu::detail::graph {

/** Which of a distribution's functions is wanted. */
enum class part { log_density, cdf, lcdf, lccdf };

enum class side { lower, upper };

struct condition {
  const char* argument;
  node value;
  node holds;
  const char* range;  ///< which ends "but must be"
};

using conditions = std::vector<condition>;

inline condition not_nan(const char* name, arg x) {
  return {name, x, is_nan(x) == 0, "a number"};
}
inline condition finite(const char* name, arg x) {
  return {name, x, is_finite(x), "finite"};
}
inline condition positive(const char* name, arg x) {
  return {name, x, x > 0, "positive"};
}
inline condition nonnegative(const char* name, arg x) {
  return {name, x, x >= 0, "at least 0"};
}
inline condition positive_finite(const char* name, arg x) {
  return {name, x, (x > 0) & is_finite(x), "positive and finite"};
}
inline condition probability(const char* name, arg x) {
  return {name, x, (x >= 0) & (x <= 1), "from 0 to 1"};
}
inline condition binary(const char* name, arg x) {
  return {name, x, (x == 0) | (x == 1), "0 or 1"};
}
inline condition whole(const char* name, arg x) {
  return {name, x, x - floor(x) == 0, "a whole number"};
}
inline condition count(const char* name, arg x) {
  return {name, x, (x - floor(x) == 0) & (x >= 0), "a whole number from 0"};
}

struct density {
  std::vector<node> summands;
  /** The terms of the textbook formula, where the summands are a form of it
   * that keeps more digits. They need list only those that Stan can leave out.
   */
  std::vector<node> implied = {};
  /** Outside this, if there is one, the density is 0. */
  node support = {};

  /** Up to a constant, it leaves out what Stan does: the terms that hold no
   * parameter. */
  node sum(bool up_to_constant) const {
    const auto is_kept = [&](arg x) {
      return !up_to_constant || x->has_parameters;
    };
    node all = 0;
    if (std::none_of(summands.begin(), summands.end(), is_kept) &&
        !(support && support->has_parameters))
      return all;
    for (arg x : summands) all = is_kept(x) ? all + x : all;
    for (arg x : implied) all = is_kept(x) ? all : all - x;
    return support ? select(support, all, -infinity) : all;
  }
};

/** f where all the conditions hold, and else NaN. */
inline node within(const conditions& domain, node f, const char* function) {
  for (const condition& c : domain)
    f = guarded(f, c.value, c.holds, {function, c.argument, c.range});
  return f;
}

/** For a distribution that is symmetric about 0: the point whose lower tail is
 * wanted. */
inline node mirrored(side s, arg z) { return s == side::lower ? z : -z; }

/** The last argument of log_gamma_tail. */
inline node is_upper(side s) { return s == side::upper ? 1 : 0; }

}  // namespace stan::math::gpu::detail::graph
#endif  // STAN_MATH_GPU_PROB_UNIVARIATE_DISTRIBUTION_HPP_
