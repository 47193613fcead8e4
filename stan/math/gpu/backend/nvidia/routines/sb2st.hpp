#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_SB2ST_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_SB2ST_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/nvidia/kernel.hpp"
#include "stan/math/gpu/backend/portable/eigen/sb2st.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* sb2st_source =
#include "stan/math/gpu/backend/nvidia/routines/sb2st.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec sb2st_spec(const tuning& shapes, int band) {
  kernel_spec spec =
      spec_of<T>(shapes, {"tensor_sb2st", "fma_sb2st"},
                 {larfg_source, portable::chase_source, sb2st_source}, 256);
  spec.define("BAND", band);
  return spec;
}

template <typename T>
bool sb2st(stream& on, const tuning& shapes, const view<T>& A, int band) {
  const view<T> reflectors = portable::allocate_reflectors(on, A, band);
  const view<int> counters = allocate<int>(on, A.rows, 1);
  on.clear(counters.buffer(), A.rows * sizeof(cl_int));
  // Groups spend most of their time waiting, hence the margin.
  const index at_once = pieces_per_launch(
      on.device().info, 100 * static_cast<double>(band * A.rows));
  with_kernel(on, sb2st_spec<T>(shapes, band), [&](kernel& k) {
    for (index sweeps = A.rows - 2; sweeps > 0; sweeps -= at_once)
      launch(on, k, (std::min)(sweeps, at_once), A.lower(), reflectors,
             counters.buffer());
  });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_SB2ST_HPP_
