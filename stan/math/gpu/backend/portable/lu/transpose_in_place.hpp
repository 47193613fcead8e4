#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_LU_TRANSPOSE_IN_PLACE_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_LU_TRANSPOSE_IN_PLACE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/backend.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* transpose_in_place_source =
#include "stan/math/gpu/backend/portable/lu/transpose_in_place.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
void transpose_in_place(stream& on, const view<T>& A) {
  constexpr int tile = 32;
  kernel& k = kernel_for(
      on, kernel_spec::of<T>("transpose_in_place",
                             {view_source, transpose_in_place_source},
                             on.device().group)
              .define("TILE", tile));
  launch(on, k, ceil_div(A.rows, tile) * ceil_div(A.rows, tile), A);
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_LU_TRANSPOSE_IN_PLACE_HPP_
