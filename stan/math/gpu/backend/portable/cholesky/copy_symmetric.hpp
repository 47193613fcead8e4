#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_COPY_SYMMETRIC_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_COPY_SYMMETRIC_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/core/status.hpp"
#include "stan/math/gpu/core/symmetry.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* copy_symmetric_source =
#include "stan/math/gpu/backend/portable/cholesky/copy_symmetric.cl"
    ;  // NOLINT(whitespace/semicolon)

/**
 * Copies the lower triangle of a symmetric A to L, with zeros above it, and on
 * the way leaves A's size and asymmetry in the status `word`. A triangular view
 * stands for a symmetric matrix.
 */
template <typename T>
void copy_symmetric(stream& on, const view<T>& L, const view<T>& A,
                    cl_mem word) {
  constexpr int tile = 32;
  kernel& k = kernel_for(
      on, kernel_spec::of<T>("copy_symmetric",
                             {view_source, status_source, symmetry_source,
                              copy_symmetric_source},
                             on.device().group));
  const int compare = A.is_lower() || A.is_upper() ? 0 : 1;
  launch(on, k, ceil_div(A.rows, tile) * ceil_div(A.rows, tile), L,
         A.is_upper() ? A.transpose() : A, compare, word);
}

/** The same without the copy. */
template <typename T>
void measure_symmetry(stream& on, const view<T>& A, cl_mem word) {
  copy_symmetric(on, view<T>{}, A, word);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_CHOLESKY_COPY_SYMMETRIC_HPP_
