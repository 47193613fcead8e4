// The kernels' shapes and switch-over sizes, as data.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_TUNING_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_TUNING_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <string>
#include <vector>

#include "stan/math/gpu/backend/portable/gemm/plan.hpp"
#include "stan/math/gpu/runtime/discovery/query.hpp"

namespace stan::math::gpu::detail::nvidia {

/** A tile of a product. On the tensor cores its depth is the 16 of one
 * instruction. */
struct tile_shape : gemm_shape {
  int warp_m;
  int warp_n;
  int stages;        ///< of the pipeline
  int lockstep = 0;  ///< columns after which groups are realigned; 0 for never

  /** The pipeline's, or a whole tile's; pipeline.cl has the padding. */
  int local_entries() const {
    const int pipeline = stages * (depth + 4) * (tile_m + tile_n);
    return (std::max)(pipeline, tile_n * (tile_m + 4));
  }
};

/** A tile of gemm_thin.cl. */
struct thin_shape : tile_shape {
  int order;  ///< the fewest rows and columns of A

  bool is_narrow() const { return tile_n == 16; }

  /** Whether no narrower tile has room for so many columns, and this has. */
  bool fits(index columns) const {
    return columns <= tile_n && (is_narrow() || columns > tile_n / 2);
  }

  /** With A stored by columns; by rows, there is a stage fewer. */
  int local_entries() const {
    return stages * (depth * (tile_m + 4) + (depth + 4) * tile_n);
  }
};

/** The part of a matrix that a group keeps in sytd2.cl. */
struct sytd2_shape {
  int rows;     ///< a multiple of `group`
  int columns;  ///< at most 15
  int group;

  int local_entries() const { return rows * columns + 2 * group; }
};

/** The kernels for one compute capability. */
struct tuning {
  int capability;  ///< 90 for 9.0
  bool is_tensor;
  std::vector<tile_shape> gemm;  ///< none where the portable ones serve
  tile_shape dataflow;     ///< the tile of the one-launch Cholesky and solve
  tile_shape low_latency;  ///< the same tile, with a multiprocessor to itself
  int low_latency_order;   ///< the largest Cholesky bound by its critical path
  int potrf_order;         ///< the largest Cholesky done in one launch
  int potrf_width;         ///< the width of a larger one's panels
  int trsm_order;          ///< the largest triangle solved with in one launch
  int trsv_order;          ///< the same with one vector
  int panel_group;         ///< rows of an LU panel for each group
  std::vector<sytd2_shape> sytd2;  ///< smallest first
  /** The rounds of the first gemm tile that the panels of a block of LU last; 0
   * for no look-ahead. */
  int lookahead = 0;
  /** The tiles of the largest solve bound by its critical path. */
  int low_latency_tiles = 0;
  /** As trsm_order, for many right-hand sides. */
  int wide_trsm_order = trsm_order;
  tile_shape low_rank =
      {};  ///< of gemm_low_rank.cl, which takes ranks up to its `deepest`
  int low_rank_order = 0;             ///< the fewest rows and columns for that
  std::vector<thin_shape> thin = {};  ///< the first that suits is taken
  int direct_terms =
      0;  ///< the most that gemm_direct.cl adds up on a multiprocessor
};

// A tile is: {rows, columns, depth, group, resident groups, GFLOP/s, deepest,
// products}, a warp's rows and columns, stages, lockstep.
// clang-format off
inline tuning tuning_90() {
  return {/*capability=*/90, /*is_tensor=*/true,
          {{{128, 128, 16, 256, 1, 480}, 64, 32, 5, 65536},
           {{128,  64, 16, 256, 1, 450}, 32, 32, 5},
           {{ 64,  64, 16, 128, 2, 410}, 32, 32, 5},
           {{ 32,  32, 16, 128, 4, 260}, 16, 16, 5},
           {{ 64,  16, 16,  64, 4, 155}, 32, 16, 5},
           {{128,  64, 16, 128, 2, 520, 128}, 64, 32, 3},
           {{ 64,  64, 16,  64, 4, 530, 64, suits::single}, 64, 32, 3},
           {{ 64,  64, 16, 128, 2, 530, 64, suits::batches}, 32, 32, 5},
           {{ 32,  32, 16,  64, 8, 300, 32, suits::batches}, 32, 16, 3}},
          /*dataflow=*/   {{64, 64, 16, 128, 2, 0}, 32, 32, 5},
          /*low_latency=*/{{64, 64, 16, 128, 1, 0}, 32, 32, 7},
          /*low_latency_order=*/6000, /*potrf_order=*/8192,
          /*potrf_width=*/2048, /*trsm_order=*/4608, /*trsv_order=*/32768,
          /*panel_group=*/256,
          /*sytd2=*/{{256, 4, 256}, {1024, 8, 256}, {1920, 14, 384}},
          /*lookahead=*/18, /*low_latency_tiles=*/1024,
          /*wide_trsm_order=*/1280,
          /*low_rank=*/{{128, 16, 16, 128, 2, 0, 64}, 32, 16, 2},
          /*low_rank_order=*/2048,
          /*thin=*/{{{{256, 64, 16, 256, 1, 0}, 64, 32, 5}, 4608},
                    {{{128, 64, 16, 256, 1, 0}, 32, 32, 6}, 1025},
                    {{{256, 32, 16, 256, 1, 0}, 32, 32, 5}, 6000},
                    {{{128, 32, 16, 256, 1, 0}, 32, 16, 8}, 1025},
                    {{{256, 16, 16, 256, 1, 0}, 32, 16, 6}, 6000},
                    {{{128, 16, 16, 128, 1, 0}, 32, 16, 9}, 1025}},
          /*direct_terms=*/2048};
}

/** Within 48 KiB of local memory. */
inline tuning tuning_80() {
  return {/*capability=*/80, /*is_tensor=*/true,
          {{{64, 64, 16, 128, 3, 140}, 32, 32, 2}},
          /*dataflow=*/   {{32, 32, 16, 64, 6, 0}, 32, 16, 3},
          /*low_latency=*/{{32, 32, 16, 64, 6, 0}, 32, 16, 3},
          /*low_latency_order=*/0, /*potrf_order=*/1024, /*potrf_width=*/256,
          /*trsm_order=*/512, /*trsv_order=*/32768, /*panel_group=*/256,
          /*sytd2=*/{{512, 8, 256}}};
}

/** In plain multiply-adds, within 48 KiB of local memory. */
template <typename T>
tuning fma_tuning(int capability) {
  const tile_shape for_float {{64, 64, 16, 128, 2, 0}, 32, 32, 2},
                   for_double{{32, 32, 16,  64, 4, 0}, 32, 16, 2},
                   tile = sizeof(T) == 4 ? for_float : for_double;
  const int order = tile.tile_m;
  return {capability, /*is_tensor=*/false, /*gemm=*/{}, tile, tile,
          /*low_latency_order=*/0, /*potrf_order=*/64 * order,
          /*potrf_width=*/16 * order, /*trsm_order=*/32 * order,
          /*trsv_order=*/32768, /*panel_group=*/256,
          /*sytd2=*/{{512, 10, 256}}};
}

/** With more local memory, which whole tiles of a product need. */
inline tuning float_tuning_90() {
  tuning shapes = fma_tuning<float>(90);
  shapes.potrf_order = 16384;
  shapes.gemm = {{{256, 128, 16, 256, 1, 390}, 64, 64, 2},
                 {{128, 128, 16, 256, 1, 345}, 64, 32, 2},
                 {{128,  64, 32, 256, 1, 325}, 32, 32, 2},
                 {{128,  64, 16, 256, 1, 320}, 32, 32, 2},
                 {{ 64,  64, 16, 128, 4, 300}, 32, 32, 2}};
  return shapes;
}
// clang-format on

/** 90 for 9.0; 0 for another vendor's device. */
inline int compute_capability(const device_info& info) {
  if (!contains(info.extensions, "cl_nv_device_attribute_query")) return 0;
  constexpr cl_device_info major = 0x4000;
  constexpr cl_device_info minor = 0x4001;
  const auto ask = [&](auto... what) {
    return clGetDeviceInfo(info.handle, what...);
  };
  return 10 * query<int>("clGetDeviceInfo", ask, major) +
         query<int>("clGetDeviceInfo", ask, minor);
}

/** The multiply-adds in double of one multiprocessor in a cycle. */
inline int fp64_lanes(int capability) {
  if (capability == 90) return 128;
  if (capability == 80 || capability == 100) return 64;
  return capability == 60 || capability == 70 ? 32 : fewest_fp64_lanes;
}

/**
 * The variants to try, best first; `wanted` is the value of
 * STAN_OPENCL_KERNELS. Cards other than 8.0 and 9.0 may have slow tensor cores
 * for double, so they get multiply-adds unless it asks.
 */
template <typename T>
std::vector<tuning> variants_for(int capability, const std::string& wanted) {
  if (capability < 70) return {};
  const bool has_fast_cores = capability == 80 || capability == 90;
  const bool asked =
      wanted.rfind("tensor", 0) == 0 && (wanted != "tensor" || capability > 90);
  const bool as_a_geforce = wanted == "fma" || wanted == "int8";
  if (capability < 80 || wanted == "fma70") return {fma_tuning<T>(70)};
  if (sizeof(T) == 4 && capability == 90 && !as_a_geforce)
    return {float_tuning_90(), fma_tuning<T>(80)};
  if (sizeof(T) == 4 || as_a_geforce || !(has_fast_cores || asked))
    return {fma_tuning<T>(80), fma_tuning<T>(70)};
  if (capability < 90 || wanted == "tensor80") return {tuning_80()};
  return {tuning_90(), tuning_80()};
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_TUNING_HPP_
