#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_QR_GETRFNP_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_QR_GETRFNP_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/portable/tuning.hpp"
#include "stan/math/gpu/core/view_argument.hpp"
#include "stan/math/gpu/runtime/launch.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* getrfnp_source =
#include "stan/math/gpu/backend/portable/qr/getrfnp.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
void getrfnp(stream& on, const tuning& shapes, const view<T>& A) {
  const int group = shapes.vector_bytes > 0 ? 1 : on.device().group;
  kernel& k = kernel_for(
      on, kernel_spec::of<T>("getrfnp", {view_source, getrfnp_source}, group)
              .define("ORDER", shapes.blocks.qr_panel)
              .define("IS_CPU", on.device().info.is_cpu()));
  launch(on, k, 1, A);
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_QR_GETRFNP_HPP_
