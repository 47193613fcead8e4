// Kernel shapes and switch-over sizes, as data.
#ifndef STAN_MATH_GPU_RUNTIME_TUNING_HPP_
#define STAN_MATH_GPU_RUNTIME_TUNING_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <string>

#include "stan/math/gpu/runtime/device_info.hpp"
#include "stan/math/gpu/runtime/environment.hpp"

namespace stan::math::gpu::detail {

/** One way to run the gemm engine. */
struct gemm_shape {
  int tile_m;
  int tile_n;
  int depth;       ///< columns of A and B in a slab; 16 on the tensor path
  int group;       ///< work-items
  int resident;    ///< groups that share a compute unit
  double gflops;   ///< of one compute unit; for comparing shapes
  int warp_m = 0;  ///< tensor path only, as are the rest
  int warp_n = 0;
  int stages = 0;
  int lockstep = 0;  ///< columns after which groups are realigned; 0 for never
};

/** The shapes that a product chooses from; unused places are all zero. */
using gemm_shapes = std::array<gemm_shape, 4>;

/** The portable path's shapes. */
struct tuning {
  const char* name;
  int group;  ///< work-items in a group, unless a kernel's build allows fewer
  int vector_bytes;  ///< of a CPU's registers; 0 selects the GPU gemm kernel
  gemm_shapes gemm_double;
  gemm_shapes gemm_float;
  int block;       ///< order of the triangles that one launch factors or solves
  int trsv_order;  ///< the same for a solve with one vector
  int panel_width;  ///< columns that one LU launch factors
};

/** The tensor path's shapes. */
struct tensor_tuning {
  int capability;
  gemm_shapes gemm;
  gemm_shape dataflow;  ///< the tile of the one-launch Cholesky and solve
  gemm_shape sole;      ///< the same tile, with a compute unit to itself
  int sole_order;   ///< the largest Cholesky that is bound by its critical path
  int potrf_order;  ///< the largest Cholesky done in one launch
  int potrf_width;  ///< the width of a larger one's panels
  int trsm_order;   ///< the largest triangle solved with in one launch
  int trsv_order;   ///< the same with one vector
  int panel_group;  ///< rows of an LU panel for each group
};

// clang-format off
inline constexpr tuning gpu_tuning = {
    "gpu", /*group=*/256, /*vector_bytes=*/0,
    // tile   depth group resident gflops
    {{{128, 128,  8, 256, 1, 168},
      { 64,  64, 16, 128, 2, 155}}},
    {{{128, 128, 16, 256, 2, 325},
      { 64,  64, 16, 128, 4, 300}}},
    /*block=*/32, /*trsv_order=*/256, /*panel_width=*/8};

inline constexpr tuning cpu_tuning = {
    "cpu", /*group=*/1, /*vector_bytes=*/16,
    {{{ 64, 64, 32, 1, 1, 20}}},
    {{{128, 64, 32, 1, 1, 40}}},
    /*block=*/32, /*trsv_order=*/256, /*panel_width=*/16};

/** Valid in 8 KiB of local memory, with any number of work-items. */
inline constexpr tuning minimal_tuning = {
    "minimal", /*group=*/16, /*vector_bytes=*/0,
    {{{16, 16, 8, 16, 4, 10}}},
    {{{16, 16, 8, 16, 4, 10}}},
    /*block=*/8, /*trsv_order=*/32, /*panel_width=*/4};

inline constexpr tensor_tuning tensor_90_tuning = {
    /*capability=*/90,
    // tile   depth group resident gflops warp stages lockstep
    {{{128, 128, 16, 256, 1, 480, 64, 32, 5, 65536},
      {128,  64, 16, 256, 1, 450, 32, 32, 5},
      { 64,  64, 16, 128, 2, 410, 32, 32, 5},
      { 32,  32, 16, 128, 4, 260, 16, 16, 5}}},
    /*dataflow=*/{64, 64, 16, 128, 2, 0, 32, 32, 5},
    /*sole=*/    {64, 64, 16, 128, 1, 0, 32, 32, 7},
    /*sole_order=*/6000, /*potrf_order=*/8192, /*potrf_width=*/2048,
    /*trsm_order=*/4608, /*trsv_order=*/32768, /*panel_group=*/256};

/** Within 48 KiB of local memory. */
inline constexpr tensor_tuning tensor_80_tuning = {
    /*capability=*/80,
    {{{64, 64, 16, 128, 3, 140, 32, 32, 2}}},
    /*dataflow=*/{32, 32, 16, 64, 6, 0, 32, 16, 3},
    /*sole=*/{},
    /*sole_order=*/0, /*potrf_order=*/1024, /*potrf_width=*/256,
    /*trsm_order=*/512, /*trsv_order=*/32768, /*panel_group=*/256};
// clang-format on

STAN_MATH_GPU_RARE inline tuning choose_tuning(const device_info& info) {
  std::string name =
      environment_choice("STAN_OPENCL_TUNING", {"gpu", "cpu", "minimal"});
  if (name.empty()) name = info.is_cpu() ? "cpu" : "gpu";
  if (info.local_bytes < 32 << 10 ||
      (name == "gpu" && info.largest_group < 128) || name == "minimal") {
    return minimal_tuning;
  }
  if (name == "gpu") return gpu_tuning;
  tuning shapes = cpu_tuning;
  if (info.float_lanes >= 8)
    shapes.vector_bytes = info.float_lanes >= 16 ? 64 : 32;
  return shapes;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_TUNING_HPP_
