// A product that is too small to fill the device with tiles, and over before a
// second launch could add up their slices.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_DIRECT_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_DIRECT_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/backend.hpp"
#include "stan/math/gpu/backend/nvidia/kernel.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* direct_source =
#include "stan/math/gpu/backend/nvidia/gemm/gemm_direct.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec direct_spec(const tuning& shapes) {
  return spec_of<T>(shapes, {"tensor_gemm_direct", ""}, {direct_source}, 512);
}

template <typename T>
bool gemm_direct(stream& on, const tuning& shapes, const gemm_problem<T>& p) {
  constexpr index fewest_terms = 256;  // shorter sums are not sliced
  constexpr index most_rounds = 2;     // as each group reads its operands anew
  const index groups = ceil_div(p.C.rows, 16) * ceil_div(p.C.cols, 8);
  const index rounds = ceil_div(groups, on.device().info.compute_units);
  if (p.A.cols < fewest_terms || rounds > most_rounds ||
      rounds * p.A.cols > shapes.direct_terms || !p.is_plain())
    return false;
  with_kernel(on, direct_spec<T>(shapes), [&](kernel& k) {
    launch(on, k, groups, p.C, p.A, p.B, p.alpha, p.beta);
  });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_DIRECT_HPP_
