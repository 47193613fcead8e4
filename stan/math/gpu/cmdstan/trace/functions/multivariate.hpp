// Stan's densities that take a short vector for each observation.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_MULTIVARIATE_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_MULTIVARIATE_HPP_

#include <cstddef>
#include <vector>

#include "stan/math/gpu/cmdstan/trace/functions/checks.hpp"
#include "stan/math/gpu/cmdstan/trace/functions/products.hpp"
#include "stan/math/gpu/prob/univariate/ordinal.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** An argument of a density, and the dimensions that it has for one
 * observation. */
struct argument_of_rank {
  value x;
  std::size_t rank;
};

/** The sum of `term(arguments)` over the observations. An argument that is no
 * array of them is shared. */
template <typename F>
value sum_over_observations(const call& f,
                            const std::vector<argument_of_rank>& all, F term) {
  dimensions count;
  for (const auto& [x, rank] : all) {
    call::require_form(x.sizes.size() == rank || x.sizes.size() == rank + 1);
    if (x.sizes.size() == rank) continue;
    if (count.empty()) count = {x.sizes[0]};
    f.c.require((x.sizes[0].size == count[0].size) & (count[0].size > 0));
  }
  for (const auto& [x, rank] : all)
    f.c.count_work(entries_in(count) *
                       entries_in({x.sizes.end() - static_cast<index>(rank),
                                   x.sizes.end()}),
                   1);
  return f.A.number(f.A.sum(count, [&](const indices& i) {
    std::vector<value> each;
    each.reserve(all.size());
    for (const auto& [x, rank] : all)
      each.push_back(x.sizes.size() == rank ? x : element(f.A, x, i[0]));
    return f.c.under(i.empty() ? 1 : i[0] <= count[0].size,
                     [&] { return term(each); });
  }));
}

inline void require_finite(context& c, const value& x) {
  c.require_each(x.sizes, [&](const indices& at) { return is_finite(x(at)); });
}

inline value categorical(const call& f) {
  require_simplex(f.c, f[1]);
  return sum_over_observations(
      f, {{f[0], 0}}, [&](const std::vector<value>& y) {
        f.c.require(is_within(y[0](), f[1].sizes[0]));
        return f.kept(f.any_var(), log(f[1]({y[0]()})));
      });
}

inline value categorical_logit(const call& f, const value& y,
                               const value& beta) {
  require_finite(f.c, beta);
  return sum_over_observations(
      f, {{y, 0}, {beta, 1}}, [&](const std::vector<value>& x) {
        f.c.require(is_within(x[0](), x[1].sizes[0]));
        indices each;
        f.A.fold(x[1].sizes, 0, [&](arg, const indices& k) {
          return each.emplace_back(x[1](k));
        });
        return f.kept(f.any_var(),
                      one_of(each, x[0]()) - log_sum_exp_of(f.A, x[1]));
      });
}

inline value categorical_regression(const call& f) {
  const value products = product(f.c, f[1], f[3]), &alpha = f[2];
  f.c.require_same({products.sizes.back()}, alpha.sizes);
  return categorical_logit(
      f, f[0], f.A.array(products.type, products.sizes, [=](const indices& at) {
        return products(at) + alpha({at.back()});
      }));
}

inline value ordered(const call& f, const value& y, const value& location,
                     const value& cuts, bool is_logistic) {
  require_finite(f.c, location);
  require_finite(f.c, cuts);
  for_each_vector(f.c, cuts, [&](const value& v) { require_ordered(f.c, v); });
  f.c.require(cuts.sizes.back().size > 0);
  call::require_form(y.sizes.size() == location.sizes.size() &&
                     (cuts.sizes.size() == 1 || !y.is_number()));
  return sum_over_observations(
      f, {{y, 0}, {location, 0}, {cuts, 1}}, [&](const std::vector<value>& x) {
        const node k = x[0](), last = x[2].sizes[0].size;
        f.c.require((k >= 1) & (k <= last + 1));
        const category_between_cuts category{k == 1, k > last, x[2]({k - 1}),
                                             x[2]({k}), x[1]()};
        return is_logistic ? f.kept(f.any_var(), category.logistic_log_mass())
                           : category.probit_log_mass();
      });
}

inline value multinomial(const call& f, const value& log_shares) {
  const value& n = f[0];
  f.c.require_same(n.sizes, log_shares.sizes);
  f.c.require_each(n.sizes, [&](const indices& k) { return n(k) >= 0; });
  const node orders =
      lgamma(sum_of(f.A, n) + 1) -
      f.A.sum(n.sizes, [&](const indices& k) { return lgamma(n(k) + 1); });
  return f.A.number(f.kept(false, orders) +
                    f.kept(f.any_var(), f.A.sum(n.sizes, [&](const indices& k) {
                      return times(n(k), log_shares(k));
                    })));
}

inline value dirichlet(const call& f) {
  return sum_over_observations(
      f, {{f[0], 1}, {f[1], 1}}, [&](const std::vector<value>& x) {
        const value &theta = x[0], &alpha = x[1];
        f.c.require_same(theta.sizes, alpha.sizes);
        require_simplex(f.c, theta);
        f.c.require_each(alpha.sizes, [&](const indices& k) {
          return (alpha(k) > 0) & (theta(k) > 0);
        });
        const auto sum = [&](auto term) { return f.A.sum(alpha.sizes, term); };
        return f.kept(alpha.is_var,
                      lgamma(sum_of(f.A, alpha)) - sum([&](const indices& k) {
                        return lgamma(alpha(k));
                      })) +
               f.kept(f.any_var(), sum([&](const indices& k) {
                        return (alpha(k) - 1) * log(theta(k));
                      }));
      });
}

/** What a multivariate normal's third argument is. */
enum class spread { covariance, factor, precision };

inline triangle factor_of(context& c, const value& S, spread given) {
  small_order(c, S);
  if (given == spread::factor) {
    c.require_each(S.sizes, [&](const indices& at) {
      return select(at[0] == at[1], S(at) > 0, (at[0] > at[1]) | (S(at) == 0));
    });
    return lower_half(c, S);
  }
  require_symmetric(c, S);
  // Stan gives each half of S half of the slope.
  return cholesky_factor(
      c, lower_half(c, c.A.array(S.type, S.sizes, [S](const indices& at) {
        return 0.5 * (S(at) + S({at[1], at[0]}));
      })));
}

inline value multi_normal(const call& f, spread given) {
  const triangle L = factor_of(f.c, f[2], given);
  node log_scale = 0;
  for (const indices& row : L) log_scale = log_scale + log(row.back());
  const node constant =
      f.kept(false, -half_log_two_pi * static_cast<double>(L.size())) +
      f.kept(f[2].is_var, given == spread::precision ? log_scale : -log_scale);
  return sum_over_observations(
      f, {{f[0], 1}, {f[1], 1}}, [&](const std::vector<value>& x) {
        indices z;
        for (const value& v : x) f.c.require_same(v.sizes, {f[2].sizes[0]});
        for (int i = 0; i < static_cast<int>(L.size()); ++i)
          z.push_back(f.A(x[0]({i + 1.0}) - x[1]({i + 1.0})));
        for (arg difference : z) f.c.require(is_finite(difference));
        if (given != spread::precision) z = solved(f.A, L, z);
        node squares = 0;
        for (std::size_t j = 0; j < L.size(); ++j) {
          node entry = given == spread::precision ? 0 : z[j];
          for (std::size_t i = j; i < L.size() && given == spread::precision;
               ++i)
            entry = entry + L[i][j] * z[i];
          squares = squares + square(entry);
        }
        return constant + f.kept(f.any_var(), -0.5 * squares);
      });
}

inline void add_multivariate(builtins& all) {
  all["categorical_lpmf"] = categorical;
  all["categorical_logit_lpmf"] = [](const call& f) {
    return categorical_logit(f, f[0], f[1]);
  };
  all["categorical_logit_glm_lpmf"] = categorical_regression;
  all["ordered_logistic_lpmf"] = [](const call& f) {
    return ordered(f, f[0], f[1], f[2], true);
  };
  all["ordered_probit_lpmf"] = [](const call& f) {
    return ordered(f, f[0], f[1], f[2], false);
  };
  all["ordered_logistic_glm_lpmf"] = [](const call& f) {
    return ordered(f, f[0], product(f.c, f[1], f[2]), f[3], true);
  };
  all["multinomial_lpmf"] = [](const call& f) {
    require_simplex(f.c, f[1]);
    return multinomial(
        f, f.A.array(f[1].type, f[1].sizes, [theta = f[1]](const indices& k) {
          return log(theta(k));
        }));
  };
  all["multinomial_logit_lpmf"] = [](const call& f) {
    require_finite(f.c, f[1]);
    return multinomial(
        f, f.A.array(f[1].type, f[1].sizes,
                     [beta = f[1], sum = log_sum_exp_of(f.A, f[1])](
                         const indices& k) { return beta(k) - sum; }));
  };
  all["dirichlet_lpdf"] = dirichlet;
  all["multi_normal_lpdf"] = [](const call& f) {
    return multi_normal(f, spread::covariance);
  };
  all["multi_normal_cholesky_lpdf"] = [](const call& f) {
    return multi_normal(f, spread::factor);
  };
  all["multi_normal_prec_lpdf"] = [](const call& f) {
    return multi_normal(f, spread::precision);
  };
}

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_FUNCTIONS_MULTIVARIATE_HPP_
