#ifndef STAN_MATH_GPU_EXPR_MAP_HPP_
#define STAN_MATH_GPU_EXPR_MAP_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/expr/formula.hpp"
#include "stan/math/gpu/runtime/watchdog.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* map_source =
#include "stan/math/gpu/expr/map.cl"
    ;  // NOLINT(whitespace/semicolon)

inline constexpr const char* map_items_source =
#include "stan/math/gpu/expr/map_items.cl"
    ;  // NOLINT(whitespace/semicolon)

/** The most entries that a group of map_items.cl takes. */
inline constexpr index map_items_entries = 1024;

/** As map, for a batch of small matrices. */
template <typename Result, typename T>
void map_items(stream& on, const view<Result>& C, const formula<T>& f,
               index operations) {
  kernel& k = kernel_for(
      on, f.spec("map_items", map_items_source, on.device().group, C.count)
              .define("RESULT", type_name<Result>()));
  // A costly formula gets a work-item for each entry.
  const index entries = operations > 1 ? k.group : map_items_entries;
  const index per_group = (std::max)(entries / (C.rows * C.cols), index{1});
  launch_in_pieces(on, k, ceil_div(C.count, per_group),
                   operations * per_group * C.rows * C.cols, C, narrow(C.count),
                   narrow(per_group), f);
}

/**
 * C(i, j) = f, within C's band, for each matrix of a batch. An operand may be C
 * itself, but must not overlap it otherwise. An entry takes at most
 * `operations`.
 */
template <typename Result, typename T = real_type<Result>>
void map(stream& on, const view<Result>& C, const formula<T>& f,
         index operations = 1) {
  if (C.empty()) return;
  if (C.is_batch() && C.rows * C.cols <= map_items_entries)
    return map_items(on, C, f, operations);
  constexpr int tile_entries = 8192 / sizeof(T);
  const int unroll = f.views().size() <= 8 ? 4 : 1;
  kernel& k =
      kernel_for(on, f.spec("map", map_source, on.device().group, C.count)
                         .define("RESULT", type_name<Result>())
                         .define("UNROLL", unroll));
  // An operand stored by rows needs square tiles, for whole memory sectors.
  const auto crosswise = [](const auto& A) {
    return A.by_rows() && A.col_stride != 0;
  };
  const bool square = crosswise(C) || std::any_of(f.views().begin(),
                                                  f.views().end(), crosswise);
  const int tile_rows = power_of_two_for(C.rows, square ? 32 : 1024);
  const int lanes = std::clamp(tile_rows / unroll, 1, k.group);
  const int tile_cols = tile_entries / tile_rows;
  const index tiles =
      ceil_div(C.rows, tile_rows) * ceil_div(C.cols, tile_cols) * C.count;
  const index at_once = pieces_per_launch(
      on.device().info,
      static_cast<double>(operations) * tile_rows *
          static_cast<double>((std::min<index>)(tile_cols, C.cols)));
  for (index first = 0; first < tiles; first += at_once) {
    launch(on, k, (std::min)(at_once, tiles - first), C, narrow(first),
           tile_rows, tile_cols, lanes, f);
  }
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_MAP_HPP_
