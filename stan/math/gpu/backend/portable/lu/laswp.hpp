#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_LU_LASWP_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_LU_LASWP_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/backend.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* laswp_source =
#include "stan/math/gpu/backend/portable/lu/laswp.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Makes a panel's row exchanges, at most `most`, in the columns beside it. */
template <typename T>
void laswp(stream& on, const lu_panel<T>& panel, int most) {
  constexpr int columns = 8;
  kernel& k =
      kernel_for(on, kernel_spec::of<T>("laswp", {view_source, laswp_source},
                                        on.device().group)
                         .define("WIDTH", most)
                         .define("COLUMNS", columns));
  launch(on, k, ceil_div(panel.rows.cols, columns) + 1, panel.rows, panel.swaps,
         panel.permutation, narrow(panel.first),
         narrow(panel.first + panel.width));
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_LU_LASWP_HPP_
