// Picks a product's tile shape and slicing, from a simple model of its time.
#ifndef STAN_MATH_GPU_BLAS_GEMM_PLAN_HPP_
#define STAN_MATH_GPU_BLAS_GEMM_PLAN_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/matrix/view.hpp"

namespace stan::math::gpu::detail {

/** The twin of `plan` in gemm_plan.cl, which explains it. */
struct gemm_plan {
  cl_int first;
  cl_int whole;
  cl_int slices;
  cl_int lower;
  cl_int mirror;
};

struct gemm_schedule {
  gemm_shape shape;
  gemm_plan plan;
  index tiles;
  double microseconds;

  index sliced_tiles() const { return tiles - plan.whole; }
  index groups() const { return plan.whole + sliced_tiles() * plan.slices; }
};

/** The sizes of a product. */
struct gemm_size {
  index m;
  index n;
  index k;
  bool lower;    ///< only C's lower trapezoid is wanted
  bool tapered;  ///< an operand is triangular, so tiles differ in length
  index room;    ///< the most entries that the slices may take
};

inline gemm_schedule schedule_shape(const gemm_shape& shape,
                                    const gemm_size& size, index units) {
  constexpr double tile_overhead = 64;  // in columns of the inner dimension
  constexpr double gather_launch = 4;   // microseconds
  constexpr double gather_speed = 1e5;  // entries a microsecond
  const index across = ceil_div(size.n, shape.tile_n);
  const bool lower = size.lower && shape.tile_m == shape.tile_n;
  const index tiles = ceil_div(size.m, shape.tile_m) * across -
                      (lower ? across * (across - 1) / 2 : 0);
  const double entries = static_cast<double>(shape.tile_m) * shape.tile_n;
  const auto time = [&](double rounds, index inner) {
    return rounds * 2e-3 * entries *
           (static_cast<double>(inner) + tile_overhead) / shape.gflops;
  };
  const auto rounds = [&](index groups) {
    return static_cast<double>(ceil_div(groups, units));
  };

  // Tiles of unequal length even out by themselves, once there are enough.
  const bool evens_out = size.tapered && tiles >= 2 * units * shape.resident;
  gemm_schedule best{
      shape,
      {0, static_cast<cl_int>(tiles), 1, lower ? 1 : 0, 0},
      tiles,
      time(evens_out ? static_cast<double>(tiles) / static_cast<double>(units)
                     : rounds(tiles),
           size.k)};
  const index whole = tiles - tiles % (units * shape.resident);
  const index rest = tiles - whole;
  if (rest == 0 || evens_out) return best;
  for (index filled = 1; filled <= (std::max)(3, shape.resident); ++filled) {
    const index slices =
        (std::min)({filled * units / rest, size.k / (4 * index{shape.depth}),
                    size.room / (rest * shape.tile_m * shape.tile_n)});
    if (slices < 2) continue;
    const double sliced =
        time(rounds(whole), size.k) +
        time(rounds(rest * slices), ceil_div(size.k, slices)) + gather_launch +
        static_cast<double>(rest * slices) * entries / gather_speed;
    if (sliced < best.microseconds) {
      best.plan.whole = static_cast<cl_int>(whole);
      best.plan.slices = static_cast<cl_int>(slices);
      best.microseconds = sliced;
    }
  }
  return best;
}

STAN_MATH_GPU_SHARED inline gemm_schedule schedule_gemm(
    const gemm_shapes& shapes, const gemm_size& size, index units) {
  gemm_schedule best{};
  for (const gemm_shape& shape : shapes) {
    if (shape.group == 0) break;
    const gemm_schedule other = schedule_shape(shape, size, units);
    if (best.tiles == 0 || other.microseconds < best.microseconds) best = other;
  }
  return best;
}

/**
 * The groups of one launch. Groups that run side by side share their operands
 * through the cache only while they keep in step, and each launch realigns
 * them.
 */
inline index groups_at_once(const gemm_schedule& schedule,
                            const gemm_size& size, index units) {
  const gemm_shape& shape = schedule.shape;
  if (shape.lockstep == 0 || size.tapered || schedule.plan.whole == 0)
    return schedule.groups();
  return units * shape.resident * ceil_div(shape.lockstep, size.k);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_GEMM_PLAN_HPP_
