// The turns that the tracer takes of a loop, whose bounds may differ from row
// to row.
#ifndef STAN_MATH_GPU_CMDSTAN_TRACE_TURNS_HPP_
#define STAN_MATH_GPU_CMDSTAN_TRACE_TURNS_HPP_

#include <algorithm>
#include <utility>

#include "stan/math/gpu/cmdstan/trace/context.hpp"

namespace stan::math::gpu::detail::graph::trace {

class turns_of_loop {
 public:
  turns_of_loop(context& c, arg first, arg last)
      : first_(first), last_(last), before_(c.A(first - 1)) {
    count_ = c.dimension_of(fmax(last - before_, 0)).most;
    if (count_ == 0 || is_constant(first)) return;
    // Constant indices are cheaper, so all rows share one range unless that is
    // far longer.
    const auto [least, most] = c.under(first <= last, [&] {
      return std::pair(c.values_of(first).least, c.values_of(last).most);
    });
    if (most - least + 1 > (std::max)(2 * count_, c.A.longest_unrolled)) return;
    before_ = c.A(least - 1);
    count_ = static_cast<int>(most - least + 1);
  }

  int count() const { return count_; }

  /** The loop's variable in turn k, from 1. */
  node index_at(arg k) const { return k + before_; }

  node includes(arg i) const { return (i >= first_) & (i <= last_); }

 private:
  node first_, last_, before_;
  int count_ = 0;
};

}  // namespace stan::math::gpu::detail::graph::trace
#endif  // STAN_MATH_GPU_CMDSTAN_TRACE_TURNS_HPP_
