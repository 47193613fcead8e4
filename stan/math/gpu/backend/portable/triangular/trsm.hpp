#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_TRIANGULAR_TRSM_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_TRIANGULAR_TRSM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/tuning.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* trsm_source =
#include "stan/math/gpu/backend/portable/triangular/trsm.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* trsm_symmetric_source =
#include "stan/math/gpu/backend/portable/triangular/trsm_symmetric.cl"
    ;  // NOLINT(whitespace/semicolon)

/** X = X A^-T, for a triangle no larger than the tuning's block. */
template <typename T>
void trsm(stream& on, const tuning& shapes, const triangle<T>& A,
          const view<T>& X) {
  constexpr int rows = 64;
  kernel& k = kernel_for(
      on, kernel_spec::of<T>("trsm_block",
                             {view_source, triangle_source, trsm_source},
                             (std::min)(rows, on.device().group))
              .define("BLOCK", shapes.blocks.triangle)
              .define("ROWS", rows));
  launch(on, k, ceil_div(X.rows, rows), X, A.entries, A.is_upper(),
         A.is_unit());
}

template <typename T>
void trsm_symmetric(stream& on, const tuning& shapes, const view<T>& L,
                    const view<T>& X) {
  const int block = shapes.blocks.triangle;
  kernel& k =
      kernel_for(on, kernel_spec::of<T>("trsm_symmetric_block",
                                        {view_source, trsm_symmetric_source},
                                        (std::min)(block, on.device().group))
                         .define("BLOCK", block));
  launch(on, k, 1, X, L);
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_TRIANGULAR_TRSM_HPP_
