// The checks that stanc writes for sizes and constraints.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_CHECKS_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_CHECKS_HPP_

#include <cstddef>
#include <map>

#include "stan/math/gpu/cmdstan/trace/functions/reductions.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** Calls f with each vector of an array of them, under the mask that it exists.
 */
template <typename F>
void for_each_vector(context& c, const value& x, F f) {
  c.A.for_each(
      {x.sizes.begin(), x.sizes.end() - 1},
      [&](const indices& at, arg inside) {
        value v = x;
        for (arg i : at) v = element(c.A, v, i);
        c.under(inside, [&] {
          f(v);
          return true;
        });
      },
      c.A.longest_unrolled);
}

inline void require_simplex(context& c, const value& x) {
  c.require(abs(1 - sum_of(c.A, x)) <= stans_tolerance);
  c.require_each(x.sizes, [&](const indices& k) { return x(k) >= 0; });
}

inline void require_ordered(context& c, const value& x) {
  c.require_each(x.sizes, [&](const indices& k) {
    return (k[0] == 1) | (x(k) > x({fmax(k[0] - 1, 1)}));
  });
}

inline void require_positive_ordered(context& c, const value& x) {
  require_ordered(c, x);
  c.require((x.sizes[0].size == 0) | (x({1}) >= 0));
}

/** A bound is a number, or has the last of x's dimensions. */
inline void require_bound(const call& f, const primitive& holds) {
  const value &x = f[0], &bound = f[1];
  call::require_form(bound.sizes.size() <= x.sizes.size());
  const auto count = static_cast<std::ptrdiff_t>(bound.sizes.size());
  f.c.require_same({x.sizes.end() - count, x.sizes.end()}, bound.sizes);
  f.c.require_each(x.sizes, [&](const indices& at) {
    return holds(x(at), bound({at.end() - count, at.end()}));
  });
}

/** The names among their arguments are left out. */
inline void add_checks(builtins& all) {
  using check = void (*)(const call&);
  const std::map<const char*, check> checks = {
      {"check_greater_or_equal",
       [](const call& f) { require_bound(f, logical_gte); }},
      {"check_less_or_equal",
       [](const call& f) { require_bound(f, logical_lte); }},
      {"check_matching_dims",
       [](const call& f) { f.c.require_same(f[0].sizes, f[1].sizes); }},
      {"check_ordered",
       [](const call& f) {
         for_each_vector(f.c, f[0],
                         [&](const value& v) { require_ordered(f.c, v); });
       }},
      {"check_positive_ordered",
       [](const call& f) {
         for_each_vector(f.c, f[0], [&](const value& v) {
           require_positive_ordered(f.c, v);
         });
       }},
      {"check_simplex",
       [](const call& f) {
         for_each_vector(f.c, f[0],
                         [&](const value& v) { require_simplex(f.c, v); });
       }},
      {"validate_non_negative_index",
       [](const call& f) { f.c.require(f[0]() >= 0); }},
      {"validate_positive_index",
       [](const call& f) { f.c.require(f[0]() >= 1); }}};
  for (const auto& [name, g] : checks) {
    all[name] = [g = g](const call& f) {
      g(f);
      return f.A.number(0);
    };
  }
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_CHECKS_HPP_
