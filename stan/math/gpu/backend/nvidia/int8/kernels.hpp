// The kernels of a product from bytes; scheme.cl explains them.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_INT8_KERNELS_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_INT8_KERNELS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <string>

#include "stan/math/gpu/backend/backend.hpp"
#include "stan/math/gpu/backend/nvidia/int8/tuning.hpp"
#include "stan/math/gpu/backend/nvidia/kernel.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* int8_ptx_source =
#include "stan/math/gpu/backend/nvidia/ptx/int8.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* int8_scheme_source =
#include "stan/math/gpu/backend/nvidia/int8/scheme.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* int8_balance_source =
#include "stan/math/gpu/backend/nvidia/int8/balance.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* int8_units_source =
#include "stan/math/gpu/backend/nvidia/int8/units.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* int8_residues_source =
#include "stan/math/gpu/backend/nvidia/int8/residues.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* int8_tile_source =
#include "stan/math/gpu/backend/nvidia/int8/tile.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* int8_product_source =
#include "stan/math/gpu/backend/nvidia/int8/product.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* int8_rebuild_source =
#include "stan/math/gpu/backend/nvidia/int8/rebuild.cl"
    ;  // NOLINT(whitespace/semicolon)

// As in scheme.cl.
inline constexpr int int8_moduli = 14;
inline constexpr int int8_guard_bits = 104;
inline constexpr int int8_scan = 16;

/** The entries of a column that a group of balance.cl takes. */
inline constexpr int int8_span = 1024;

/** The twin of `planes` in scheme.cl. */
struct planes {
  cl_long offset;
  cl_int rows;
  cl_int slabs;
};

/** Gives PTX the target that has wgmma, and frees the instructions that were
 * comments. */
inline std::string for_sm_90a(std::string ptx) {
  const std::string mark = "//sm_90a ", target = ".target sm_90";
  for (auto at = ptx.find(mark); at != std::string::npos;
       at = ptx.find(mark, at))
    ptx.erase(at, mark.size());
  if (const auto at = ptx.find(target); at != std::string::npos)
    ptx.insert(at + target.size(), "a");
  return ptx;
}

inline kernel_spec with_tile(kernel_spec spec, const int8_tile& tile) {
  spec.fix_group()
      .define("TILE_M", tile.rows)
      .define("TILE_N", tile.columns)
      .define("DEPTH", tile.depth)
      .define("SPAN", int8_span)
      .define("MASK_TILE", mask_tile);
  return spec;
}

/** A kernel around the product. These are plain OpenCL C. */
struct int8_step {
  const char* name;
  const char* source;
  int group = 256;

  kernel_spec spec(const int8_tuning& shapes) const {
    return with_tile(
        kernel_spec::of<double>(name, {view_source, int8_scheme_source, source},
                                group),
        shapes.tile);
  }
};

inline constexpr int8_step int8_balance{"int8_balance", int8_balance_source};
inline constexpr int8_step int8_units{"int8_units", int8_units_source};
inline constexpr int8_step int8_residues{"int8_residues", int8_residues_source,
                                         128};
inline constexpr int8_step int8_rebuild{"int8_rebuild", int8_rebuild_source};

inline kernel_spec int8_product_spec(const int8_tuning& shapes) {
  const int8_tile& tile = shapes.tile;
  kernel_spec spec =
      with_tile(kernel_spec::of<double>(
                    "int8_product",
                    {view_source, real_source, common_ptx_source,
                     tensor_ptx_source, int8_ptx_source, int8_scheme_source,
                     int8_tile_source, int8_product_source},
                    tile.group()),
                tile);
  spec.define("CAPABILITY", shapes.capability)
      .define("STAGES", tile.stages)
      .define("WARP_M", tile.warp_rows)
      .define("WARP_N", tile.warp_columns);
  if (shapes.capability == 90) spec.edit_binary(for_sm_90a);
  return spec;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_INT8_KERNELS_HPP_
