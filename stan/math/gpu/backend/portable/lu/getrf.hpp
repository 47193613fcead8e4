#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_LU_GETRF_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_LU_GETRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/portable/lu/laswp.hpp"
#include "stan/math/gpu/backend/portable/tuning.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* getrf_source =
#include "stan/math/gpu/backend/portable/lu/getrf.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Factors a panel no wider than the tuning allows. */
template <typename T>
void getrf(stream& on, const tuning& shapes, const lu_panel<T>& panel) {
  kernel& k = kernel_for(
      on, kernel_spec::of<T>("getrf_panel",
                             {view_source, status_source, getrf_source},
                             on.device().group)
              .define("WIDTH", shapes.blocks.lu_panel));
  launch(on, k, 1, panel.entries(), panel.swaps, panel.pivots);
  laswp(on, panel, shapes.blocks.lu_panel);
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_LU_GETRF_HPP_
