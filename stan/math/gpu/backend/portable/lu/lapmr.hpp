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
 * Puts the rows beside a factored panel, and its permutation, in the order of
 * `sources`. At most `most` rows move.
 */
template <typename T>
void lapmr(stream& on, const lu_panel<T>& panel, const view<int>& sources,
           int most) {
  kernel& k =
      kernel_for(on, kernel_spec::of<T>("lapmr", {view_source, lapmr_source},
                                        on.device().group)
                         .define("MOVES", most));
  launch(on, k, panel.rows.cols - panel.width + 1, panel.rows, sources.buffer(),
         panel.permutation, narrow(panel.first), narrow(panel.width));
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_LU_LAPMR_HPP_
