#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSM_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/nvidia/tile/dataflow.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* trsm_source =
#include "stan/math/gpu/backend/nvidia/routines/trsm.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec trsm_spec(const tuning& shapes, operand_access access) {
  return tile_spec<T>(shapes, {"tensor_trsm", "fma_trsm"}, dataflow_source,
                      trsm_source, shapes.dataflow, access);
}

template <typename T>
bool trsm(stream& on, const tuning& shapes, const triangle<T>& A,
          const view<T>& X) {
  const int tile = shapes.dataflow.tile_m;
  if (A.order() > shapes.trsm_order || X.rows > most_tile_rows * tile ||
      is_too_long(on, shapes, X.rows, A.order()))
    return false;
  cl_mem progress = progress_counters(on);
  with_kernel(on, trsm_spec<T>(shapes, operand_access::of(X, A.entries)),
              [&](kernel& k) {
                launch(on, k, ceil_div(X.rows, tile) * ceil_div(X.cols, tile),
                       X, A.entries, A.is_upper(), A.is_unit(), progress);
              });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSM_HPP_
