#ifndef STAN_MATH_GPU_ERR_ROUNDED_PIVOTS_HPP_
#define STAN_MATH_GPU_ERR_ROUNDED_PIVOTS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/core/status.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* rounded_pivots_source =
#include "stan/math/gpu/err/rounded_pivots.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Pivots, and for each the size of the terms that made it. */
template <typename T>
struct pivot_terms {
  view<T> pivots;
  view<T> terms;
  double tolerance;
  bool are_roots;  ///< whether the pivots are square roots, as in a Cholesky
                   ///< factor
};

/** Notes in `word` the first pivot that is within the tolerance of 0. */
template <typename T>
void find_rounded_pivot(stream& on, const pivot_terms<T>& p, cl_mem word) {
  kernel& k = kernel_for(on, kernel_spec::of<T>("find_rounded_pivot",
                                                {view_source, status_source,
                                                 rounded_pivots_source},
                                                on.device().group)
                                 .define("ROOTS", p.are_roots));
  launch(on, k, ceil_div(p.pivots.rows, k.group), p.pivots, p.terms,
         static_cast<T>(p.tolerance), word);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_ERR_ROUNDED_PIVOTS_HPP_
