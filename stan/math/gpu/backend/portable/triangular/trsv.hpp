#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_TRIANGULAR_TRSV_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_TRIANGULAR_TRSV_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/portable/tuning.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* trsv_source =
#include "stan/math/gpu/backend/portable/triangular/trsv.cl"
    ;  // NOLINT(whitespace/semicolon)

/** x = A^-1 b, for a triangle no larger than the tuning allows. */
template <typename T>
void trsv(stream& on, const tuning& shapes, const triangle<T>& A,
          const view<T>& b, const view<T>& x) {
  kernel& k = kernel_for(
      on, kernel_spec::of<T>("trsv_block",
                             {view_source, triangle_source, trsv_source},
                             on.device().group)
              .define("BLOCK", shapes.blocks.triangle)
              .define("ORDER", shapes.blocks.trsv));
  launch(on, k, 1, x, b, A.entries, A.is_upper(), A.is_unit());
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_TRIANGULAR_TRSV_HPP_
