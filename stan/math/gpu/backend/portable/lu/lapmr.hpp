#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_LU_LAPMR_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_LU_LAPMR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/expr/copy.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* lapmr_source =
#include "stan/math/gpu/backend/portable/lu/lapmr.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Puts the rows of A, which is stored by rows, in the order of `sources`. That
 * comes from exchanges with the first rows, as many as `spare` has columns to
 * hold them. */
template <typename T>
void lapmr(stream& on, const view<T>& A, const view<int>& sources,
           const view<T>& spare) {
  constexpr int span = 1024;
  if (A.empty()) return;
  kernel& k =
      kernel_for(on, kernel_spec::of<T>("lapmr", {view_source, lapmr_source},
                                        on.device().group)
                         .define("SPAN", span));
  const view<T> top = spare.top(A.cols).transpose();
  assign(on, top.transpose(), A.top(top.rows).transpose());
  launch(on, k, top.rows * ceil_div(A.cols, span), A, top, sources.buffer());
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_LU_LAPMR_HPP_
