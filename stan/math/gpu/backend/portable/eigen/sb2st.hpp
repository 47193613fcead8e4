// The reduction of a symmetric band matrix to tridiagonal form.
#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_SB2ST_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_SB2ST_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/tuning.hpp"
#include "stan/math/gpu/core/allocate.hpp"
#include "stan/math/gpu/core/larfg.hpp"
#include "stan/math/gpu/core/view_argument.hpp"
#include "stan/math/gpu/runtime/launch.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* chase_source =
#include "stan/math/gpu/backend/portable/eigen/chase.cl"
    ;  // NOLINT(whitespace/semicolon)

inline constexpr const char* sb2st_source =
#include "stan/math/gpu/backend/portable/eigen/sb2st.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Space for the `reflectors` of chase.cl. */
template <typename T>
view<T> allocate_reflectors(stream& on, const view<T>& A, index band) {
  return allocate<T>(on, band + 1, ceil_div(A.rows, band));
}

template <typename T>
void sb2st(stream& on, const tuning& shapes, const view<T>& A) {
  const int band = shapes.blocks.band;
  const index sweeps = A.rows - 2;
  const int group = shapes.vector_bytes > 0 ? 1 : on.device().group;
  kernel& k = kernel_for(
      on, kernel_spec::of<T>(
              "sb2st", {view_source, larfg_source, chase_source, sb2st_source},
              group)
              .define("BAND", band));
  const view<T> reflectors = allocate_reflectors(on, A, band);
  index first = 0;  // the first sweep that has rows left
  for (index time = 0; time / 2 < sweeps; ++time) {
    if (first + 1 + (time - 2 * first) * band >= A.rows) ++first;
    launch(on, k, time / 2 + 1 - first, A.lower(), reflectors, narrow(time),
           narrow(first));
  }
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_SB2ST_HPP_
