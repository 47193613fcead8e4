// How the tracer calls one of Stan's functions.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_CALL_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_CALL_HPP_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/trace/indexing.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** Of its tests of symmetry, and of sums to 1. */
inline constexpr double stans_tolerance = 1e-8;

struct call {
  context& c;
  array_algebra& A;
  const std::vector<value>& arguments;
  bool propto;

  /** @throw refusal if there is no such argument */
  const value& operator[](std::size_t k) const {
    require_form(k < arguments.size());
    return arguments[k];
  }

  std::size_t size() const { return arguments.size(); }

  bool any_var() const {
    return std::any_of(arguments.begin(), arguments.end(),
                       [](const value& x) { return x.is_var; });
  }

  /** A term of a density, unless Stan leaves it out since it has no variable.
   */
  node kept(bool has_var, arg term) const {
    return propto && !has_var ? 0 : term;
  }

  static void require_form(bool is_known) {
    if (!is_known)
      throw refusal("it has a function in a form that the device lacks");
  }
};

/** Its result is a variable if an argument is one; the caller sees to that. */
using builtin = std::function<value(const call&)>;
using builtins = std::map<std::string, builtin>;

/** The first container among some values, whose sizes the others must have; or
 * else a number. */
inline const value& widest(context& c, const std::vector<value>& all) {
  const value* found = &all.at(0);
  for (const value& x : all) {
    if (found->is_number()) found = &x;
    if (!x.is_number()) c.require_same(found->sizes, x.sizes);
  }
  return *found;
}

/** Node i of a list, from 1. */
inline node one_of(const indices& list, arg i) {
  node found = list.empty() ? 0 : list.back();
  for (std::size_t k = list.size(); k > 1; --k)
    found = select(i == static_cast<double>(k - 1), list[k - 2], found);
  return found;
}

/** Entry i of an array, whose range has been checked. */
inline value element(array_algebra& A, const value& x, arg i) {
  return part_of(A, x, {{{}, [i](arg) { return i; }}});
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_CALL_HPP_
