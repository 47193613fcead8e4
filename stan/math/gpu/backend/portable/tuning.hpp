// The portable kernels' shapes, as data.
#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_TUNING_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_TUNING_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <limits>
#include <vector>

#include "stan/math/gpu/backend/backend.hpp"
#include "stan/math/gpu/backend/portable/gemm/plan.hpp"

namespace stan::math::gpu::detail::portable {

struct tuning {
  const char* name;
  int vector_bytes;  ///< of a CPU's registers; 0 selects the GPU gemm kernel
  std::vector<gemm_shape> gemm_double;
  std::vector<gemm_shape> gemm_float;
  block_sizes blocks;
  int potrf_width;  ///< of the panels that potrf.cl takes, a block at a time
  /** A group's rows there, with the block's: a multiple of 32. If a panel is
   * one block and this is its order, trsm takes the rows below. */
  int potrf_height;
};

/** The switch-over size of a method that has not been timed on such a device.
 */
inline constexpr int untimed = (std::numeric_limits<int>::max)();

// A gemm shape is: tile rows and columns, depth, group, resident groups,
// GFLOP/s.
// clang-format off
inline tuning gpu_tuning() {
  return {"gpu", /*vector_bytes=*/0,
          {{128,  64,  8, 128, 2, 180},
           { 64,  64, 16, 128, 2, 155}},
          {{128, 128, 16, 256, 2, 325},
           { 64,  64, 16, 128, 4, 300}},
          {/*triangle=*/32, /*trsv=*/256, /*lu_panel=*/8, /*lu_block=*/768,
           /*qr_panel=*/128, /*sytd2=*/1536, /*band=*/32, /*two_stage=*/6000},
          /*potrf_width=*/128, /*potrf_height=*/64};
}

/** With 128 registers for 8 or 16 work-items, larger tiles spill. */
inline tuning intel_gpu_tuning() {
  return {"intel gpu", /*vector_bytes=*/0,
          {{32, 32, 16, 256, 1, 4}},
          {{64, 64, 16, 256, 1, 16}},
          {/*triangle=*/32, /*trsv=*/256, /*lu_panel=*/8, /*lu_block=*/256,
           /*qr_panel=*/64, /*sytd2=*/512, /*band=*/32, /*two_stage=*/untimed},
          /*potrf_width=*/128, /*potrf_height=*/64};
}

inline tuning cpu_tuning(int vector_bytes) {
  return {"cpu", vector_bytes,
          {{ 64, 64, 32, 1, 1, 20}},
          {{128, 64, 32, 1, 1, 40}},
          {/*triangle=*/32, /*trsv=*/256, /*lu_panel=*/16, /*lu_block=*/256,
           /*qr_panel=*/64, /*sytd2=*/128, /*band=*/32, /*two_stage=*/256},
          /*potrf_width=*/32, /*potrf_height=*/32};
}

inline tuning minimal_tuning() {
  return {"minimal", /*vector_bytes=*/0,
          {{16, 16, 8, 16, 4, 10}},
          {{16, 16, 8, 16, 4, 10}},
          {/*triangle=*/8, /*trsv=*/32, /*lu_panel=*/4, /*lu_block=*/16,
           /*qr_panel=*/16, /*sytd2=*/32, /*band=*/8, /*two_stage=*/64},
          /*potrf_width=*/16, /*potrf_height=*/32};
}
// clang-format on

inline tuning choose_tuning(const device& on) {
  const device_info& info = on.info;
  if (on.kind == device_class::minimal) return minimal_tuning();
  if (on.kind == device_class::cpu)
    return cpu_tuning(info.float_lanes >= 16  ? 64
                      : info.float_lanes >= 8 ? 32
                                              : 16);
  const bool is_intel = info.is_gpu() && contains(info.vendor, "Intel");
  return is_intel ? intel_gpu_tuning() : gpu_tuning();
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_TUNING_HPP_
