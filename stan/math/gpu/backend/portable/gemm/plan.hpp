// Picks a product's tile shape and slicing, from a simple model of its time.
// Every back end's gemm shares it.
#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_GEMM_PLAN_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_GEMM_PLAN_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "stan/math/gpu/backend/backend.hpp"
#include "stan/math/gpu/core/carry.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* gemm_plan_source =
#include "stan/math/gpu/backend/portable/gemm/plan.cl"
    ;  // NOLINT(whitespace/semicolon)

/** The tiles of one product share operands in the cache; a batch's do not. */
enum class suits { all, single, batches };

/** One way to run a gemm kernel. */
struct gemm_shape {
  int tile_m;
  int tile_n;       ///< tile_m over a power of two
  int depth;        ///< columns of A and B in a slab
  int group;        ///< work-items
  int resident;     ///< groups that share a compute unit
  double gflops;    ///< of one compute unit; for comparing shapes
  int deepest = 0;  ///< the longest sums that it suits; 0 for any
  suits products = suits::all;

  /** Whether a work-item has the registers to hold each sum in two parts. */
  bool can_carry() const { return group == 1 || tile_m * tile_n <= 32 * group; }
};

/** The twin of `plan` in plan.cl, which explains it. */
struct gemm_plan {
  cl_int first;
  cl_int whole;
  cl_int slices;
  cl_int lower;
  cl_int mirror;
};

/** The sizes of a product. */
struct gemm_size {
  index m;
  index n;
  index k;
  bool lower;       ///< only C's lower trapezoid is wanted
  bool triangular;  ///< an operand is, so tiles differ in length
  index workspace;  ///< the most entries that the slices may take
  index units;      ///< the device's compute units
  index items = 1;  ///< of a batch, whose tiles are never sliced

  /**
   * Whether the sums are so long that they must carry their rounding errors.
   * That takes twice the registers, which a product with a short side can
   * spare.
   */
  bool has_long_sums() const { return k > 1024 && is_thin(); }
  bool is_thin() const { return k >= 4 * (std::min)(m, n); }
};

template <typename T>
gemm_size size_of(const gemm_problem<T>& p, const device_info& info) {
  const std::size_t bytes =
      p.memory == workspace::lean
          ? (std::max)(p.A.memory->bytes(), p.C.memory->bytes()) / 24
          : info.largest_allocation / 2;
  return {p.C.rows,
          p.C.cols,
          p.A.cols,
          p.C.is_lower() && p.C.rows >= p.C.cols,
          !p.A.is_full() || !p.B.is_full(),
          p.C.count > 1 ? 0 : static_cast<index>(bytes / sizeof(T)),
          info.compute_units,
          p.C.count};
}

struct gemm_schedule {
  gemm_shape shape;
  gemm_plan plan;
  index tiles;
  double microseconds;
  bool long_sums;  ///< whether the sums are carried
  index items;

  bool is_better_than(const gemm_schedule& other) const {
    return long_sums != other.long_sums ? long_sums
                                        : microseconds < other.microseconds;
  }
  index sliced_tiles() const { return tiles - plan.whole; }
  index groups() const {
    return plan.whole * items + sliced_tiles() * plan.slices;
  }
};

inline gemm_schedule schedule_shape(const gemm_shape& shape,
                                    const gemm_size& size) {
  constexpr double tile_overhead = 64;  // in columns of the inner dimension
  constexpr double reduce_launch = 4;   // microseconds
  constexpr double reduce_speed = 1e5;  // entries a microsecond
  const index units = size.units;
  const index tile_rows = ceil_div(size.m, shape.tile_m);
  const index squares = ceil_div(size.n, shape.tile_m);  // side by side
  const index all_tiles = tile_rows * ceil_div(size.n, shape.tile_n);
  const index lower_tiles =
      (tile_rows * squares - squares * (squares - 1) / 2) *
      (shape.tile_m / shape.tile_n);
  const bool lower = size.lower && lower_tiles < all_tiles;
  const index tiles = lower ? lower_tiles : all_tiles;
  const double entries = static_cast<double>(shape.tile_m) * shape.tile_n;
  const bool is_shallow = shape.deepest > 0;
  const auto time = [&](double rounds, index inner) {
    return rounds * 2e-3 * entries *
           (static_cast<double>(inner) + tile_overhead) / shape.gflops;
  };
  const auto rounds = [&](index groups) {
    const auto whole = static_cast<double>(ceil_div(groups, units));
    // A thin product waits for memory, unless a unit has all its groups.
    const double missing = (is_shallow || size.is_thin()) && groups > 0
                               ? shape.resident - whole
                               : 0;
    return whole + 0.6 * (std::max)(missing, 0.0);
  };

  // Tiles of unequal length even out by themselves, once there are enough.
  const bool evens_out = size.triangular && tiles >= 2 * units * shape.resident;
  gemm_schedule best{shape,
                     {0, narrow(tiles), 1, lower ? 1 : 0, 0},
                     tiles,
                     time(evens_out ? static_cast<double>(tiles * size.items) /
                                          static_cast<double>(units)
                                    : rounds(tiles * size.items),
                          size.k),
                     size.has_long_sums() && shape.can_carry(),
                     size.items};
  const index whole = tiles - tiles % (units * shape.resident);
  const index rest = tiles - whole;
  if (rest == 0 || evens_out) return best;
  index tried = 1;
  for (index filled = 1; filled <= (std::max)(3, shape.resident); ++filled) {
    const index slices =
        (std::min)({filled * units / rest, size.k / (4 * index{shape.depth}),
                    size.workspace / (rest * shape.tile_m * shape.tile_n)});
    if (slices <= tried) continue;
    tried = slices;
    const double sliced =
        time(rounds(whole), size.k) +
        time(rounds(rest * slices), ceil_div(size.k, slices)) + reduce_launch +
        static_cast<double>(rest * slices) * entries / reduce_speed;
    if (sliced < best.microseconds) {
      best.plan.whole = narrow(whole);
      best.plan.slices = narrow(slices);
      best.microseconds = sliced;
    }
  }
  return best;
}

inline bool is_suited(const gemm_shape& shape, const gemm_size& size) {
  return (shape.deepest == 0 || size.k <= shape.deepest) &&
         shape.products != (size.items > 1 ? suits::single : suits::batches);
}

/** The fastest of `shapes`, which are gemm_shapes or derive from that. The
 * first serves any product. */
template <typename Shape>
std::pair<Shape, gemm_schedule> schedule_gemm(const std::vector<Shape>& shapes,
                                              const gemm_size& size) {
  std::pair<Shape, gemm_schedule> best{};
  for (const Shape& shape : shapes) {
    if (best.second.tiles > 0 && !is_suited(shape, size)) continue;
    const gemm_schedule other = schedule_shape(shape, size);
    if (best.second.tiles == 0 || other.is_better_than(best.second))
      best = {shape, other};
  }
  return best;
}

/** What a tile kernel must know of its dense operands when it is built. */
struct operand_forms {
  bool a_by_rows;
  bool b_by_rows;
  bool weighted = false;

  bool batched = false;
  bool masked = false;

  template <typename T>
  static operand_forms of(const view<T>& A, const view<T>& B) {
    return {A.row_stride != 1, B.row_stride != 1, false,
            A.count > 1 || B.count > 1};
  }

  template <typename T>
  static operand_forms of(const gemm_problem<T>& p) {
    operand_forms forms = of(p.A, p.B);
    forms.weighted = !p.weights.empty();
    forms.masked = !p.finished.empty();
    return forms;
  }
};

inline kernel_spec& define_tile(kernel_spec& spec, const gemm_shape& shape,
                                operand_forms forms) {
  return spec.define("TILE_M", shape.tile_m)
      .define("TILE_N", shape.tile_n)
      .define("DEPTH", shape.depth)
      .define("A_BY_ROWS", forms.a_by_rows)
      .define("B_BY_ROWS", forms.b_by_rows)
      .define("WEIGHTED", forms.weighted)
      .define("BATCHED", forms.batched)
      .define("MASK_TILE", forms.masked ? mask_tile : 0);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_GEMM_PLAN_HPP_
