#ifndef STAN_MATH_GPU_PROB_VECCHIA_CONDITIONALS_HPP_
#define STAN_MATH_GPU_PROB_VECCHIA_CONDITIONALS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "stan/math/gpu/backend/portable/batch/backend.hpp"
#include "stan/math/gpu/err/deferred_checks.hpp"
#include "stan/math/gpu/prob/covariance/derivatives.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* conditionals_source =
#include "stan/math/gpu/prob/vecchia/conditionals.cl"
    ;  // NOLINT(whitespace/semicolon)

/** What conditionals.cl works out; the numbers are its own. */
enum class conditional_task { density, gradient, prediction, factor };

/** Targets, each conditioned on y at some of the points X. */
template <typename T>
struct conditionals {
  view<T> X;
  view<T> y;  ///< in the covariance's unit
  double sigma;
  view<T> targets;
  view<int> neighbours;  ///< a column for each target
  view<T> noise;         ///< of each point, as conditionals.cl describes
};

/** What conditionals.cl leaves. */
template <typename T>
struct conditional_results {
  view<T> by_target;  ///< whether it failed, and then the task's results
  view<T> sums;       ///< whose columns add up to enqueue_parameter_sums's
  view<T> d_y;        ///< a column for each target
};

/** "{0, 1, ...}": for each term, whether its length scales are looped over. */
inline std::string wide_terms(const covariance_program& program) {
  std::string flags;
  for (const term_geometry& term : program.terms)
    flags += term.wide_scales < 0 ? "0," : "1,";
  return "{" + flags + "}";
}

/** Enqueues the task, and the check that each small covariance can be factored.
 */
template <typename T>
conditional_results<T> condition(deferred_checks<T>& checks,
                                 const device_covariance<T>& k,
                                 conditional_task task,
                                 const conditionals<T>& c) {
  stream& on = k.on();
  const device& in_use = on.device();
  const index n = c.targets.rows;
  const index rows = c.neighbours.rows + 2;
  const int most_local_rows = in_use.kind == device_class::minimal ? 32 : 64;
  const int lanes = (std::max)(power_of_two_for(rows, 128), 32);
  const int local_rows = rows <= most_local_rows ? lanes : 0;
  kernel& found = kernel_for(
      on, k.spec("conditionals",
                 {status_source, portable::packed_source, conditionals_source},
                 (std::min)(lanes, in_use.group))
              .define("TASK", static_cast<int>(task))
              .define("ROWS", local_rows)
              .define("SPACE", local_rows > 0 ? "__local" : "__global")
              .define("WIDE_TERMS", wide_terms(k.program())));
  const index groups = (std::min)(
      n, (local_rows > 0 ? 32 : 4) * index{in_use.info.compute_units});
  const view<T> scratch =
      allocate<T>(on, local_rows > 0 ? 0 : rows * (rows + 7) / 2, groups);

  conditional_results<T> r{
      allocate<T>(on, n, task == conditional_task::prediction ? 4 : 2), {}, {}};
  if (task == conditional_task::gradient)
    r.sums =
        zeros<T>(on, groups * found.group, parameter_sum_count(k.program()));
  if (task == conditional_task::gradient || task == conditional_task::factor)
    r.d_y = allocate<T>(on, rows - 1, n);
  const index at_once = pieces_per_launch(
      in_use.info, static_cast<double>(rows * rows) *
                       (k.operations() + static_cast<double>(rows)));
  for (index first = 0; first < n; first += at_once) {
    const index end = (std::min)(first + at_once, n);
    launch(on, found, (std::min)(groups, end - first), r.by_target, c.X,
           c.targets, c.neighbours, c.y, k,
           static_cast<T>(std::ldexp(c.sigma, -k.unit())), c.noise,
           static_cast<T>(std::sqrt(pivot_tolerance<T>)), scratch.buffer(),
           r.sums, r.d_y, narrow(first), narrow(end));
  }

  const formula<T> failed("x0", r.by_target.col(0));
  checks.require_none(failed, [&on, failed, task] {
    fail<std::domain_error>(
        "K + sigma^2 I is singular or not positive definite among the "
        "neighbours of row ",
        row_number(find_first(on, failed).value().i),
        task == conditional_task::prediction ? " of X_new" : " of X",
        ". Repeated or very close points need a larger sigma");
  });
  return r;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_VECCHIA_CONDITIONALS_HPP_
