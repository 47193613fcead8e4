#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_POTRF_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_POTRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/portable/triangular/trsm.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* potrf_source =
#include "stan/math/gpu/backend/portable/cholesky/potrf.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Factors a panel no wider than the tuning's block. */
template <typename T>
void potrf(stream& on, const tuning& shapes, const view<T>& A,
           pivot_status pivots) {
  const view<T> A11 = A.top(A.cols);
  kernel& k = kernel_for(
      on, kernel_spec::of<T>(
              "potrf_block",
              {view_source, status_source, refinement_source, potrf_source},
              on.device().group)
              .define("BLOCK", shapes.blocks.triangle));
  launch(on, k, 1, A11, pivots);
  if (A.rows > A.cols)
    trsm(on, shapes, lower_triangle(A11), A.below(A.cols));  // L21 = A21 L11^-T
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_POTRF_HPP_
