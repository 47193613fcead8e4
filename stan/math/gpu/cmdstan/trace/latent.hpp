// The likelihood of an embedded Laplace approximation, as terms that each read
// one entry of the latent vector.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_LATENT_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_LATENT_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/plan/planner.hpp"
#include "stan/math/gpu/cmdstan/trace/functions/call.hpp"
#include "stan/math/gpu/expr/operations/special.hpp"

namespace stan::math::gpu::detail::graph::trace {

/** Stan's own likelihoods, of the latent vector, the outcomes, their groups or
 * trials, and the mean. */
inline node built_in_likelihood(context& c, const std::string& name,
                                const std::vector<value>& given) {
  array_algebra& A = c.A;
  const value &f = given.at(0), &y = given.at(1), &other = given.at(2),
              &mean = given.at(3);
  for (const value& x : given) c.require_same(f.sizes, x.sizes);
  const auto eta = [&](arg i) { return f({i}) + mean({i}); };
  if (name == "bernoulli_logit") {
    return A.sum(f.sizes, [&](const indices& at) {
      return times(y(at), log_inv_logit(eta(at[0]))) +
             times(other(at) - y(at), log1m_inv_logit(eta(at[0])));
    });
  }

  // Stan's constant is that of each group's total count.
  c.require_each(f.sizes, [&](const indices& at) {
    return is_within(other(at), f.sizes[0]) & (y(at) >= 0);
  });
  const node i = A.new_counter(f.sizes[0].most);
  table totals{table::summed, sizes_of(f.sizes)};
  totals.parts = {{{i}, A(other({i})), A(y({i}))}};
  const int counts = A.add_table(std::move(totals));
  return A.sum(f.sizes, [&](const indices& at) {
    return poisson_log_mass(y(at), eta(other(at))) +
           (lgamma(y(at) + 1) - lgamma(A.entry(counts, at) + 1));
  });
}

class latent_terms {
 public:
  /** `latent` is the table of the latent vector. @throw refusal if a term reads
   * two of its entries */
  latent_terms(array_algebra& kept, int latent, arg likelihood)
      : A_(kept), latent_(latent), stages_(kept) {
    for (const contribution& c :
         stages_.parts_of({{}, A_(1), A_(likelihood)})) {
      term& t = terms_.emplace_back(term{c});
      for (arg leaf : reads_of_latent(c.value)) {
        slopes& s = t.by_entry.emplace_back(slopes{leaf->arguments[0]});
        node d = c.value;
        for (node& next : s.of_order) next = d = derivative_by(d, leaf);
      }
    }
  }

  /** A vector with the three derivatives one after another, and then the value,
   * which is NaN if any check fails. */
  contribution expansion(const std::vector<node>& failures) {
    const int n = A_.table_at(latent_).sizes[0];
    const node last = A_(3.0 * n + 1);
    table all{table::summed, {3 * n + 1}};
    for (const term& t : terms_) {
      all.parts.push_back({t.whole.counters, last, t.whole.value});
      for (const slopes& s : t.by_entry) {
        for (int k = 0; k < 3; ++k)
          all.parts.push_back(
              {t.whole.counters, A_(s.place + 1.0 * k * n), s.of_order[k]});
      }
    }
    for (arg x : failures)
      all.parts.push_back(
          {A_.counters_of({x}), last,
           A_(select(x, std::numeric_limits<double>::quiet_NaN(), 0))});
    const node k = A_.new_counter(3 * n + 1);
    return {{k}, {}, A_.entry(A_.add_table(std::move(all)), {k})};
  }

  /** Summands of l + u . l' + v . l'', for the tables u and v. */
  std::vector<node> weighted(int u, int v) {
    std::vector<node> summands;
    for (const term& t : terms_) {
      node x = t.whole.value;
      for (const slopes& s : t.by_entry)
        x = x + times(A_.entry(u, {s.place}), s.of_order[0]) +
            times(A_.entry(v, {s.place}), s.of_order[1]);
      for (arg k : t.whole.counters) x = A_.sum_over(x, k);
      summands.push_back(A_(x));
    }
    return summands;
  }

 private:
  struct slopes {
    node place;
    std::array<node, 3> of_order = {};
  };

  struct term {
    contribution whole;
    std::vector<slopes> by_entry = {};
  };

  [[noreturn]] static void refuse() {
    throw refusal("a term of its likelihood reads several latent values");
  }

  /** The lookups in x of the latent vector. A table of sums must not hide any.
   */
  std::vector<node> reads_of_latent(arg x) const {
    std::vector<node> leaves;
    for (arg y : in_order({x}, [](arg) { return true; })) {
      if (y->op != &lookup) continue;
      if (number_of(y) == latent_) leaves.push_back(y);
      const table& t = A_.table_at(number_of(y));
      for (const contribution& c :
           t.is == table::product ? A_.table_at(t.right).parts : t.parts) {
        if (!reads_of_latent(c.value).empty()) refuse();
      }
    }
    return leaves;
  }

  node derivative_by(arg x, arg leaf) {
    node d;
    try {
      d = A_(derivative(x, leaf));
    } catch (const std::invalid_argument& e) {
      throw refusal(e.what());
    }
    for (arg other : reads_of_latent(d)) {
      if (!is_same(other, leaf)) refuse();
    }
    return d;
  }

  array_algebra& A_;
  int latent_;
  staging stages_;
  std::vector<term> terms_;
};

}  // namespace stan::math::gpu::detail::graph::trace

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_LATENT_HPP_
