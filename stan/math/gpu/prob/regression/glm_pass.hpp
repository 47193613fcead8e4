// One pass over a regression's X, for its log density and gradient.
#ifndef STAN_MATH_GPU_PROB_REGRESSION_GLM_PASS_HPP_
#define STAN_MATH_GPU_PROB_REGRESSION_GLM_PASS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/reduce.hpp"
#include "stan/math/gpu/prob/regression/families.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* families_source =
#include "stan/math/gpu/prob/regression/families.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* glm_in_registers_source =
#include "stan/math/gpu/prob/regression/glm_in_registers.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* glm_in_cache_source =
#include "stan/math/gpu/prob/regression/glm_in_cache.cl"
    ;  // NOLINT(whitespace/semicolon)

/** The twin of `parameter` in families.cl. */
template <typename T>
struct glm_parameter {
  T common = 0;
  view<T> each = {};
  view<T> d_each = {};

  friend void add_argument(argument_list& list, const glm_parameter& p) {
    list.add(p.common);
    add_argument(list, p.each);
    add_argument(list, p.d_each);
  }
};

template <typename T>
struct glm_problem {
  glm_family family;
  bool gradient;
  view<T> y;  ///< a column, as is beta
  view<T> X;  ///< full, with at least one row
  view<T> beta;
  glm_parameter<T> alpha;
  glm_parameter<T> dispersion;
};

/** The sums that follow the derivatives by beta. */
inline constexpr index glm_totals = 4;

/** A column: the derivatives by beta if they are wanted, then the sums of an
 * observation. */
template <typename T>
view<T> glm_pass(stream& on, const glm_problem<T>& p) {
  constexpr int most_columns = 16;  // of an item
  const device& d = on.device();
  const auto spec = [&](const char* name, const char* source) {
    std::vector<const char*> sources = graph::operation_sources();
    sources.insert(sources.end(), {view_source, families_source, source});
    kernel_spec made = kernel_spec::of<T>(name, std::move(sources), d.group);
    made.define("OBSERVE", observation_code<T>(p.family))
        .define("GRADIENT", p.gradient);
    return made;
  };
  const int slices =
      power_of_two_for(ceil_div(p.X.cols, most_columns), d.group);
  int rows = d.group / slices;
  kernel* k = nullptr;
  if (d.kind == device_class::gpu && rows >= 4) {
    k = &kernel_for(
        on, spec("glm_in_registers", glm_in_registers_source)
                .define("SLICES", slices)
                .define("COLUMNS", narrow((std::max)(ceil_div(p.X.cols, slices),
                                                     index{1}))));
    rows = k->group / slices;
  }
  if (k == nullptr || rows == 0) {
    rows = d.group == 1 ? 64 : 16;
    k = &kernel_for(
        on, spec("glm_in_cache", glm_in_cache_source).define("ROWS", rows));
  }
  // Whole rounds of groups, and enough of them to keep each chain of additions
  // short.
  const index tiles = ceil_div(p.X.rows, rows);
  const index groups = (std::min)(
      tiles, round_up(ceil_div(tiles, 256), 2 * index{d.info.compute_units}));
  const index count = (p.gradient ? p.X.cols : 0) + glm_totals;
  const view<T> sums = allocate<T>(on, count, groups);
  launch(on, *k, groups, sums, p.X, p.beta, p.y, p.alpha, p.dispersion);
  view<T> totals = allocate<T>(on, count, 1);
  const view<T> terms = sums.transpose();
  reduce(on, reduction::sum, results::per_column, totals.transpose(),
         {"x0", terms}, terms.template as<void>());
  return totals;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_REGRESSION_GLM_PASS_HPP_
