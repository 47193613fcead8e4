// Which cards make which products from bytes, and in what shapes.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_INT8_TUNING_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_INT8_TUNING_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <optional>
#include <string>

#include "stan/math/gpu/support/integers.hpp"

namespace stan::math::gpu::detail::nvidia {

/** The smallest product that is faster from bytes. */
struct int8_threshold {
  index side;     ///< C's rows, and its columns
  index inner;    ///< at least 64, or the guard could not keep the bound
  index entries;  ///< of C; fewer leave most of the card idle
  double terms;   ///< entries times the inner dimension

  bool admits(index m, index n, index k) const {
    return m >= side && n >= side && k >= inner && m * n >= entries &&
           static_cast<double>(m * n) * static_cast<double>(k) >= terms;
  }
};

struct int8_tile {
  int rows;
  int columns;  ///< a multiple of the rows
  int depth;    ///< of a slab
  int stages;
  int warp_rows;
  int warp_columns;

  int group() const { return 32 * rows / warp_rows * columns / warp_columns; }
};

struct int8_tuning {
  int capability;  ///< 80 for mma.sync, and 90 for wgmma
  int8_tile tile;
  int8_threshold least;
  /** The same with the guard, whose time is lost where fp64 must take over. */
  int8_threshold least_guarded;
  double gain;   ///< in a factorisation's speed, roughly
  index block;   ///< the order of the part of C that one launch makes
  int lu_block;  ///< to leave little of an LU to fp64; 0 for the usual one
  /** The most columns at once. Sums of bytes stay exact up to 33,025. */
  index longest = 16384;
  /** The workspace is at most this part of the card's memory. */
  double memory_share = 0.125;

  const char* instruction() const {
    return capability < 90 ? "mma.sync" : "wgmma";
  }
};

// clang-format off
/** For cards whose fp64 has 1/32 or 1/64 of their float rate. */
inline int8_tuning int8_tuning_80() {
  return {/*capability=*/80,
          {/*rows=*/128, /*columns=*/128, /*depth=*/32, /*stages=*/5,
           /*warp_rows=*/64, /*warp_columns=*/64},
          {/*side=*/96, /*inner=*/96, /*entries=*/1 << 16, /*terms=*/0x1p26},
          {/*side=*/96, /*inner=*/96, /*entries=*/1 << 16, /*terms=*/0x1p26},
          /*gain=*/3, /*block=*/1536, /*lu_block=*/256};
}

inline int8_tuning int8_tuning_90() {
  return {/*capability=*/90,
          {/*rows=*/128, /*columns=*/256, /*depth=*/128, /*stages=*/4,
           /*warp_rows=*/16, /*warp_columns=*/256},
          {/*side=*/2048, /*inner=*/2048, /*entries=*/1 << 24, /*terms=*/0},
          {/*side=*/4096, /*inner=*/2048, /*entries=*/1 << 26, /*terms=*/0},
          /*gain=*/1.2, /*block=*/4096, /*lu_block=*/0};
}
// clang-format on

/**
 * What a card gets; `wanted` is the value of STAN_OPENCL_KERNELS. Those of 8.0
 * and 10.0 have fast fp64 and no wgmma, and those of 10.3 have slow int8.
 */
inline std::optional<int8_tuning> int8_tuning_for(int capability,
                                                  const std::string& wanted) {
  const bool has_slow_fp64 = (capability > 80 && capability < 90) ||
                             capability == 120 || capability == 121;
  if (wanted.empty() ? has_slow_fp64 : wanted == "int8" && capability >= 80)
    return int8_tuning_80();
  if (wanted.empty() && capability == 90) return int8_tuning_90();
  if (wanted.rfind("all_int8", 0) != 0 || capability < 80) return std::nullopt;
  int8_tuning forced = capability == 90 && wanted != "all_int8_80"
                           ? int8_tuning_90()
                           : int8_tuning_80();
  forced.least = forced.least_guarded = {/*side=*/16, /*inner=*/64,
                                         /*entries=*/0, /*terms=*/0};
  return forced;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_INT8_TUNING_HPP_
