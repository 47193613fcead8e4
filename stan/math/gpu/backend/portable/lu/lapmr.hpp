#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_LU_LAPMR_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_LU_LAPMR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/backend.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* lapmr_source =
#include "stan/math/gpu/backend/portable/lu/lapmr.cl"
    ;  // NOLINT(whitespace/semicolon)

/**
 * Puts the rows of A and of `indices` in the order of `sources`, which comes
 * from `width` exchanges. At most `most` rows move.
 */
template <typename T>
void lapmr(stream& on, const view<T>& A, const view<int>& indices,
           const view<int>& sources, index width, index most) {
  kernel& k =
      kernel_for(on, kernel_spec::of<T>("lapmr", {view_source, lapmr_source},
                                        on.device().group)
                         .define("MOVES", narrow(most)));
  launch(on, k, A.cols + indices.cols, A, indices, sources.buffer(),
         narrow(width));
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_LU_LAPMR_HPP_
