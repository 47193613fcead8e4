// A large matrix times a few dozen columns.
//
// This keeps both the memory and the tensor cores busy, so energy decides, and
// a tall tile takes the least. That leaves no registers to carry the sums in;
// slices keep their rounding errors small instead. A narrow tile does both.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_THIN_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_THIN_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <utility>

#include "stan/math/gpu/backend/nvidia/cooperative_launch.hpp"
#include "stan/math/gpu/backend/nvidia/tile/tile_product.hpp"
#include "stan/math/gpu/core/allocate.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* thin_source =
#include "stan/math/gpu/backend/nvidia/gemm/gemm_thin.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec thin_spec(const tuning& shapes, thin_shape tile,
                      operand_access access) {
  if (access.forms.a_by_rows) --tile.stages;  // as its slabs are larger
  kernel_spec spec =
      tile_spec<T>(shapes, {"tensor_gemm_thin", ""},
                   {roll_call_source, gemm_plan_source, thin_source}, tile,
                   access, tile.is_narrow() ? carry_interval : 0);
  spec.define("STREAMS_A", 1);  // so that B and the slices stay in the cache
  return spec;
}

/** The error of k terms in s slices grows as sqrt(k) / s. This keeps it to that
 * of 512 terms. */
inline index fewest_slices(index k) {
  return static_cast<index>(std::ceil(std::sqrt(static_cast<double>(k) / 512)));
}

/**
 * None unless the large operand is roughly square: gemm.cl carries longer sums,
 * and takes a taller operand in one launch. It is also as fast as a narrow
 * tile, if C is tall and A is stored by columns.
 */
template <typename T>
const thin_shape* thin_tile(const tuning& shapes, const gemm_problem<T>& p) {
  const auto [n, m] = std::minmax(p.C.rows, p.C.cols);
  const index k = p.A.cols;
  if (k >= 4 * m || m >= 4 * k) return nullptr;
  for (const thin_shape& tile : shapes.thin) {
    if (tile.is_narrow() && p.C.rows == m && !p.A.by_rows()) continue;
    if (tile.fits(n) && (std::min)(m, k) >= tile.order) return &tile;
  }
  return nullptr;
}

/** Takes a product of full matrices, in as few launches as the slices allow.
 * Each fills the device. */
template <typename T>
bool gemm_thin(stream& on, const tuning& shapes, const gemm_problem<T>& given,
               cooperative_launcher& launcher) {
  const thin_shape* tile = thin_tile(shapes, given);
  if (tile == nullptr || !given.is_plain()) return false;
  gemm_problem<T> p = given;
  if (p.C.rows < p.C.cols) {
    std::swap(p.A, p.B);
    p.C = p.C.transpose();
  }
  const gemm_size size = size_of(p, on.device().info);
  const index most_tiles = size.units / fewest_slices(size.k);
  const index entries = size.units * tile->tile_m * tile->tile_n;
  if (most_tiles == 0 || entries > size.workspace) return false;

  const index tiles = ceil_div(size.m, tile->tile_m);
  const index at_once = ceil_div(tiles, ceil_div(tiles, most_tiles));
  const gemm_plan plan{0, /*whole=*/0, narrow(size.units / at_once), 0, 0};
  const view<T> sums = allocate<T>(on, entries, 1);
  const auto run = [&](kernel& k) {
    for (index i = 0; i < size.m; i += at_once * tile->tile_m) {
      const index rows = (std::min)(at_once * tile->tile_m, size.m - i);
      launcher.launch(on, k, ceil_div(rows, tile->tile_m) * plan.slices,
                      /*rounds=*/1, p.C.below(i).top(rows),
                      p.A.below(i).top(rows), p.B, p.alpha, p.beta, plan,
                      sums.buffer());
    }
  };
  with_kernel(on, thin_spec<T>(shapes, *tile, operand_access::of(p.A, p.B)),
              run);
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_GEMM_GEMM_THIN_HPP_
