// Stan's sums, extremes and normalisations of a container.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_REDUCTIONS_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_REDUCTIONS_HPP_

#include <map>

#include "stan/math/gpu/cmdstan/trace/functions/entrywise.hpp"

namespace stan::math::gpu::detail::graph::trace {

inline node sum_of(array_algebra& A, const value& x) {
  return A.sum(x.sizes, x);
}

inline node count_of(const dimensions& sizes) {
  node count = 1;
  for (const dimension& d : sizes) count = count * d.size;
  return count;
}

inline node mean_of(const call& f) {
  f.c.require(count_of(f[0].sizes) > 0);
  return sum_of(f.A, f[0]) / count_of(f[0].sizes);
}

inline node variance_of(const call& f) {
  const node mean = mean_of(f), n = count_of(f[0].sizes);
  return f.A.sum(f[0].sizes, [&](const indices& at) {
    return square(f[0](at) - mean);
  }) / fmax(n - 1, 1);
}

/** The first of the greatest or the least entries. */
inline value extreme(const call& f, bool is_greatest) {
  if (f.size() == 2) {
    call::require_form(all_integers(f));
    return f.A.number((is_greatest ? fmax : fmin)(f[0](), f[1]()), true);
  }
  const value& x = f[0];
  f.c.require(count_of(x.sizes) > 0);
  f.c.require_each(x.sizes, [&](const indices& at) { return ~is_nan(x(at)); });
  if (x.sizes.size() == 1 && is_constant(x.sizes[0].size) &&
      x.sizes[0].most > 0) {
    const node k = f.A.new_counter(x.sizes[0].most), entry = x({k});
    if (f.A.about(entry).is_fixed && f.A.counters_of({entry, k}).size() == 1) {
      const summary s = summarise(f.A, entry, {k});
      return f.A.number(is_greatest ? s.most : s.least, x.is_integer);
    }
  }
  return f.A.number(f.A.fold(x.sizes, x(indices(x.sizes.size(), 1)),
                             [&](arg best, const indices& at) {
                               return select(
                                   is_greatest ? x(at) > best : x(at) < best,
                                   x(at), best);
                             }),
                    x.is_integer);
}

/** An amount to take from each entry, so that no exponential overflows. */
inline node shift_for(array_algebra& A, const value& x) {
  const node top = A.fold(x.sizes, -infinity, [&](arg best, const indices& at) {
    return fmax(best, x(at));
  });
  return A(held_fixed(select(is_finite(top), top, 0)));
}

inline node sum_of_exps(array_algebra& A, const value& x, arg shift) {
  return A.sum(
      x.sizes, [&](const indices& at) { return exp(x(at) - shift); },
      longest_recursion);
}

inline node log_sum_exp_of(array_algebra& A, const value& x) {
  const node shift = shift_for(A, x);
  return A(shift + log(sum_of_exps(A, x, shift)));
}

inline value mixture(const call& f) {
  if (f.size() == 3) return apply(f, log_mix);
  const value& theta = f[0];
  const dimensions rows(f[1].sizes.begin(), f[1].sizes.end() - 1);
  call::require_form(rows.size() <= 1);
  f.c.require_same(theta.sizes, {f[1].sizes.back()});
  f.c.require_each(theta.sizes, [&](const indices& k) {
    return (theta(k) > 0) & (theta(k) <= 1);
  });
  f.c.require_each(f[1].sizes,
                   [&](const indices& at) { return is_finite(f[1](at)); });
  return f.A.number(f.A.sum(rows, [&](const indices& n) {
    const value lambda = n.empty() ? f[1] : element(f.A, f[1], n[0]);
    return log_sum_exp_of(
        f.A, f.A.array(theta.type, theta.sizes, [=](const indices& k) {
          return log(theta(k)) + lambda(k);
        }));
  }));
}

inline value running_sums(const call& f) {
  const value& x = f[0];
  indices sums;
  f.A.fold(x.sizes, 0, [&](arg sum, const indices& k) {
    return sums.emplace_back(f.A(sum + x(k)));
  });
  return f.A.array(
      x.type, x.sizes,
      [sums](const indices& at) { return one_of(sums, at[0]); }, x.is_integer);
}

/** The sum of `g` of the entries of one container, or of two of the same sizes.
 */
template <typename G>
node sum_of_pairs(const call& f, G g) {
  const value &a = f[0], &b = f.arguments.back();
  f.c.require_same(a.sizes, b.sizes);
  return f.A.sum(a.sizes, [&](const indices& at) { return g(a(at), b(at)); });
}

inline node squared_distance_of(const call& f) {
  return sum_of_pairs(f, [](arg a, arg b) { return square(a - b); });
}

inline void add_reductions(builtins& all) {
  using reduction = node (*)(const call&);
  const std::map<const char*, reduction> real = {
      {"distance", [](const call& f) { return sqrt(squared_distance_of(f)); }},
      {"mean", mean_of},
      {"norm1",
       [](const call& f) {
         return sum_of_pairs(f, [](arg a, arg) { return abs(a); });
       }},
      {"norm2",
       [](const call& f) {
         return sqrt(sum_of_pairs(f, [](arg a, arg) { return square(a); }));
       }},
      {"sd", [](const call& f) { return sqrt(variance_of(f)); }},
      {"squared_distance", squared_distance_of},
      {"variance", variance_of}};
  for (const auto& [name, g] : real)
    all[name] = [g = g](const call& f) { return f.A.number(g(f)); };

  all["sum"] = [](const call& f) {
    return f.A.number(sum_of(f.A, f[0]), f[0].is_integer);
  };
  all["prod"] = [](const call& f) {
    return f.A.number(
        f.A.fold(f[0].sizes, 1,
                 [&](arg x, const indices& at) { return x * f[0](at); }),
        f[0].is_integer);
  };
  all["max"] = [](const call& f) { return extreme(f, true); };
  all["min"] = [](const call& f) { return extreme(f, false); };
  all["cumulative_sum"] = running_sums;
  all["log_mix"] = mixture;
  all["log_sum_exp"] = [](const call& f) {
    return f.size() == 2 ? apply(f, log_sum_exp)
                         : f.A.number(log_sum_exp_of(f.A, f[0]));
  };
  all["softmax"] = [](const call& f) {
    const value& x = f[0];
    const node shift = shift_for(f.A, x), sum = sum_of_exps(f.A, x, shift);
    return f.A.array(x.type, x.sizes,
                     [=](const indices& k) { return exp(x(k) - shift) / sum; });
  };
  all["log_softmax"] = [](const call& f) {
    const value& x = f[0];
    call::require_form(x.sizes.size() == 1);
    f.c.require(x.sizes[0].size > 0);
    return f.A.array(x.type, x.sizes,
                     [x, sum = log_sum_exp_of(f.A, x)](const indices& k) {
                       return x(k) - sum;
                     });
  };
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_REDUCTIONS_HPP_
