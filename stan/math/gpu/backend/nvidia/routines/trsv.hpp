#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSV_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSV_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/nvidia/kernel.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* trsv_source =
#include "stan/math/gpu/backend/nvidia/routines/trsv.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec trsv_spec(const tuning& shapes) {
  return spec_of<T>(shapes, {"tensor_trsv", "fma_trsv"},
                    {triangle_source, trsv_source}, 256);
}

template <typename T>
bool trsv(stream& on, const tuning& shapes, const triangle<T>& A,
          const view<T>& b, const view<T>& x) {
  constexpr index most_rows = 1 << 15;
  if (A.order() > (std::min<index>)(shapes.trsv_order, most_rows)) return false;
  cl_mem packets =
      on.zeroed_scratch("trsv", (most_rows + 1) * sizeof(cl_ulong2));
  with_kernel(on, trsv_spec<T>(shapes), [&](kernel& k) {
    launch(on, k, ceil_div(A.order(), 32), x, b, A.entries, A.is_upper(),
           A.is_unit(), packets);
  });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSV_HPP_
