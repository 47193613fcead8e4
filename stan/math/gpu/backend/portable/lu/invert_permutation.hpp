#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_LU_INVERT_PERMUTATION_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_LU_INVERT_PERMUTATION_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/core/allocate.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* invert_permutation_source =
#include "stan/math/gpu/backend/portable/lu/invert_permutation.cl"
    ;  // NOLINT(whitespace/semicolon)

/** The column q with q(p(i)) = i. */
inline view<int> invert_permutation(stream& on, const view<int>& p) {
  view<int> inverse = allocate_like(on, p);
  kernel& k = kernel_for(
      on, kernel_spec::of<float>("invert_permutation",
                                 {view_source, invert_permutation_source},
                                 on.device().group));
  launch(on, k, ceil_div(p.count * p.rows, k.group), inverse, p,
         narrow(p.count));
  return inverse;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_LU_INVERT_PERMUTATION_HPP_
