// Distributions of categories, which count from 1 as in Stan, and of their
// counts and shares.
#ifndef STAN_MATH_GPU_PROB_UNIVARIATE_CATEGORIES_HPP_
#define STAN_MATH_GPU_PROB_UNIVARIATE_CATEGORIES_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <memory>
#include <type_traits>

#include "stan/math/gpu/ad/rules/algebra.hpp"
#include "stan/math/gpu/prob/univariate/call.hpp"
#include "stan/math/gpu/prob/univariate/ordinal.hpp"

namespace stan::math::gpu::detail::graph {

/** The terms of the distributions' log densities. Each function is given the
 * public one's name. */
template <typename T>
struct categories {
  using term = ad::term<T>;
  using variable = ad::variable<T>;

  const char* name;
  bool up_to_constant = false;

  term categorical(const term& outcomes, const term& theta) const {
    const term y = each_observation("y", outcomes);
    const variable table = column("theta", theta);
    return checked(y, table.rows(), {{log(pick(table, y.root()))}},
                   simplex("theta", table));
  }

  /** beta is a vector, or a matrix with a row for each y. */
  term categorical_logit(const term& given, const term& beta) const {
    const term y = each_observation("y", given);
    const variable B = beta.evaluate();
    const bool is_shared = B.cols() == 1 || (B.rows() == 1 && y.rows() != 1);
    const term all(
        within({finite("beta", term(B).root())}, term(B).root(), name));
    if (is_shared) {
      const variable table = column("beta", all);
      const term normaliser =
          term(row_log_sum_exps(transpose(table))).as_number();
      return checked(y, table.rows(),
                     {{pick(table, y.root()) - normaliser.root()}});
    }
    require_vector("y", y, B.rows());
    const variable outcomes = y.evaluate(), safe = all.evaluate();
    const device_operation op(name, B.value);
    const view<T> numbers = allocate<T>(op.on(), 1, B.cols());
    map(op.on(), numbers, {"(real)(j + 1)"});
    const node is_chosen =
        term(repeat(outcomes, B.rows(), B.cols())).root() ==
        entries_of(numbers.transpose().repeat(B.rows()).transpose());
    const term chosen = row_sums(term(select(is_chosen, term(safe).root(), 0)));
    return checked(outcomes, B.cols(),
                   {{(chosen - row_log_sum_exps(safe)).root()}});
  }

  term multinomial(const term& y, const term& theta) const {
    const variable shares = column("theta", theta);
    return of_counts(y, log(term(shares).root()), simplex("theta", shares));
  }

  term multinomial_logit(const term& y, const term& beta) const {
    const variable b = column(
        "beta", term(within({finite("beta", beta.root())}, beta.root(), name)));
    return of_counts(
        y, (term(b) - term(row_log_sum_exps(transpose(b))).as_number()).root(),
        0);
  }

  term dirichlet(const term& theta, const term& alpha) const {
    const variable shares = column("theta", theta);
    const node a = term(column("alpha", alpha)).root();
    require_vector("alpha", alpha, shares.rows());
    const density each{{times(a - 1, log(term(shares).root())), -lgamma(a)}};
    return term(
        simplex("theta", shares) +
        total(within({positive("alpha", a)}, each.sum(up_to_constant), name)) +
        density{{lgamma(total(a))}}.sum(up_to_constant));
  }

  term ordered_logistic(const term& y, const term& lambda,
                        const term& c) const {
    return ordered(y, lambda, c, &category_between_cuts::logistic_log_mass);
  }

  term ordered_probit(const term& y, const term& lambda, const term& c) const {
    return ordered(y, lambda, c, &category_between_cuts::probit_log_mass);
  }

 private:
  static node total(arg f) { return sum(term(f)).root(); }

  static variable column(const char* argument, const term& v) {
    require_vector(argument, v, (std::max)(v.rows() * v.cols(), index{1}));
    return as_column(v.evaluate());
  }

  /** A number, or a vector as a column. */
  static term each_observation(const char* argument, const term& v) {
    require_vector(argument, v, v.rows() * v.cols());
    return v.cols() == 1 ? v : transpose(v.evaluate());
  }

  /** Entry y of a column, from 1. Where there is none, it is the first. */
  node pick(const variable& table, arg y) const {
    if (y->rows * y->cols == 0) return filled(0, y->rows, y->cols);
    const device_operation op(name, table.value);
    const view<int> rows = allocate<int>(op.on(), y->rows, 1);
    const node place = select(
        (y >= 1) & (y <= number(static_cast<double>(table.rows()))), y - 1, 0);
    map(op.on(), rows, lower(op, array_gpu<T>(filled(place, y->rows, 1))));
    const node picked = gather(
        view_of(table.value),
        std::make_shared<grouping>(rows, table.rows(), grouping::used::once),
        table.adj);
    return y->has_shape ? picked : term(picked).as_number().root();
  }

  /** 0, if theta is a simplex. */
  node simplex(const char* argument, const variable& theta) const {
    const node x = term(theta).root(),
               all = total(
                   within({nonnegative(argument, x)}, held_fixed(x), name));
    constexpr double tolerance = std::is_same_v<T, double> ? 1e-8 : 1e-4;
    return within({{"the sum of theta", all, abs(all - 1) <= tolerance, "1"}},
                  0, name);
  }

  /** For y from 1 to `count`. `check` is 0, or NaN for a bad parameter. */
  term checked(const term& y, index count, const density& d,
               arg check = 0) const {
    arg k = y.root();
    const node in_range =
        (k == floor(k)) & (k >= 1) & (k <= number(static_cast<double>(count)));
    return term(within({{"y", k, in_range,
                         "a whole number from 1 to the number of categories"}},
                       d.sum(up_to_constant) + check, name),
                20);
  }

  term of_counts(const term& y, arg log_shares, arg check) const {
    require_vector("y", y, log_shares->rows);
    const node n = term(as_column(y.evaluate())).root();
    const density each{{times(n, log_shares), -lgamma(n + 1)}};
    return term(check +
                total(within({count("y", n)}, each.sum(up_to_constant), name)) +
                density{{lgamma(total(n) + 1)}}.sum(up_to_constant));
  }

  term ordered(const term& outcomes, const term& lambda, const term& c,
               node (category_between_cuts::*log_mass)() const) const {
    const term y = each_observation("y", outcomes);
    const variable cuts = column("c", c);
    const index last = cuts.rows() - 1;
    const view<T>& all = view_of(cuts.value);
    const node earlier = entries_of(all.top(last)),
               rises = earlier < entries_of(all.below(1));
    const node check =
        sum_of_checks(finite("c", entries_of(all)), cuts) +
        sum_of_checks({"c", earlier, rises, "below the next cut point"}, cuts);
    arg k = y.root();
    const category_between_cuts category{
        k == 1, k > number(static_cast<double>(cuts.rows())), pick(cuts, k - 1),
        pick(cuts, k), each_observation("lambda", lambda).root()};
    return checked(y, cuts.rows() + 1,
                   {{within({finite("lambda", category.location)},
                            (category.*log_mass)(), name)}},
                   check);
  }

  /** 0 if a condition on A holds throughout. It waits only for a constant A. */
  node sum_of_checks(const condition& c, const variable& A) const {
    return ad::total<T>(within({c}, 0, name), A.is_var(), [](arg) {}).root();
  }
};

}  // namespace stan::math::gpu::detail::graph

#define STAN_MATH_GPU_FUNCTION(name, distribution)        \
  namespace gpu {                                         \
  template <typename... X, detail::if_operands<X...> = 0> \
  auto name(const X&... x) {                              \
    using T = detail::precision_of<X...>;                 \
    const detail::operation op(#name);                    \
    return detail::summed<X...>(                          \
        detail::graph::categories<T>{#name}.distribution( \
            detail::term_of<T>(x)...));                   \
  }                                                       \
  namespace pointwise {                                   \
  template <typename... X, detail::if_operands<X...> = 0> \
  auto name(const X&... x) {                              \
    using T = detail::precision_of<X...>;                 \
    const detail::operation op(#name);                    \
    return detail::as_formula<X...>(                      \
        detail::graph::categories<T>{#name}.distribution( \
            detail::term_of<T>(x)...));                   \
  }                                                       \
  } /* namespace pointwise */                             \
  } /* namespace gpu */                                   \
  using gpu::name

namespace stan::math {
/// @cond
STAN_MATH_GPU_FUNCTION(categorical_lpmf, categorical);
STAN_MATH_GPU_FUNCTION(categorical_logit_lpmf, categorical_logit);
STAN_MATH_GPU_FUNCTION(multinomial_lpmf, multinomial);
STAN_MATH_GPU_FUNCTION(multinomial_logit_lpmf, multinomial_logit);
STAN_MATH_GPU_FUNCTION(dirichlet_lpdf, dirichlet);
STAN_MATH_GPU_FUNCTION(ordered_logistic_lpmf, ordered_logistic);
STAN_MATH_GPU_FUNCTION(ordered_probit_lpmf, ordered_probit);
/// @endcond
}  // namespace stan::math

#undef STAN_MATH_GPU_FUNCTION

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_UNIVARIATE_CATEGORIES_HPP_
