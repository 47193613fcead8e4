// The memory of a product from bytes, and the pieces that it holds at once.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_INT8_WORKSPACE_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_INT8_WORKSPACE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <memory>
#include <optional>
#include <system_error>

#include "stan/math/gpu/backend/nvidia/int8/kernels.hpp"

namespace stan::math::gpu::detail::nvidia {

/**
 * A word that starts as 0, the planes of some rows of A, those of some rows of
 * B, and the residues of a block of C, in that order. Rows are counted in whole
 * tiles. How a product is cut changes no bit of it.
 */
struct int8_workspace {
  index a_rows;
  index b_rows;  ///< 0 if A's planes have all of both
  index block_rows;
  index block_cols;
  index row_bytes;  ///< over all planes
  std::shared_ptr<allocation> memory = {};

  static constexpr index a_offset = 256;
  index b_offset() const { return a_offset + a_rows * row_bytes; }
  index c_offset() const { return b_offset() + b_rows * row_bytes; }
  index bytes() const {
    return c_offset() + int8_moduli * block_rows * block_cols;
  }
  cl_mem buffer() const { return memory->buffer()(); }

  /** The driver allocates at first use, so a want of memory shows here. */
  void allocate(stream& on) {
    memory = std::make_shared<allocation>(on, bytes());
    on.clear(buffer(), sizeof(cl_int));
  }
};

/** The largest pieces of an m x n x k product within `budget` bytes, or else
 * single tiles. In a Gram product, one operand is the other's leading rows. */
inline int8_workspace plan_workspace(const int8_tuning& shapes, index m,
                                     index n, index k, bool is_gram,
                                     index budget) {
  const index tile = shapes.tile.columns;
  const auto whole = [&](index rows) { return round_up(rows, tile); };
  const auto within = [&](index rows, index most) {
    return std::clamp(most / tile * tile, tile, whole(rows));
  };
  const index entries =
      (std::min)(shapes.block * shapes.block, budget / (4 * int8_moduli));
  int8_workspace w{};
  w.row_bytes = int8_moduli * round_up(k, shapes.tile.depth);
  w.block_rows = within(m, entries / (std::min)(whole(n), shapes.block));
  w.block_cols = within(n, entries / w.block_rows);
  const index rows = (budget - w.bytes()) / w.row_bytes;
  w.a_rows = whole((std::max)(m, n));
  if (is_gram && w.a_rows <= rows) return w;
  w.b_rows = within(n, (std::max)(rows / 2, rows - whole(m)));
  w.a_rows = within(m, rows - w.b_rows);
  return w;
}

/** It asks for less while memory is short, and gives none if even single tiles
 * do not fit. */
inline std::optional<int8_workspace> take_workspace(stream& on,
                                                    const int8_tuning& shapes,
                                                    index m, index n, index k,
                                                    bool is_gram) {
  const auto all = static_cast<double>(on.device().info.global_bytes);
  const auto used = static_cast<double>(on.device().pool.usage().in_use);
  auto budget = static_cast<index>(
      (std::min)({all * shapes.memory_share, (all - used) / 2,
                  static_cast<double>(on.device().info.largest_allocation)}));
  for (;;) {
    int8_workspace w = plan_workspace(shapes, m, n, k, is_gram, budget);
    try {
      w.allocate(on);
      return w;
    } catch (const std::system_error& error) {
      if (!is_out_of_memory(error.code().value())) throw;
    }
    if (w.bytes() > budget) return std::nullopt;
    budget = w.bytes() / 2;
  }
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_INT8_WORKSPACE_HPP_
