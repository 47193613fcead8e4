// The time of the GeForce kernels on a card, from their work and its published
// rates.
#ifndef TEST_BENCHMARK_CARD_MODEL_HPP_
#define TEST_BENCHMARK_CARD_MODEL_HPP_

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "stan/math/gpu.hpp"

namespace benchmark {

namespace detail = stan::math::gpu::detail;
namespace nvidia = detail::nvidia;

/** What a kernel does. Arithmetic is in multiply-adds, or instructions. */
struct work {
  double fp64 = 0;
  double int8 = 0;
  double int32 = 0;
  double bytes = 0;      ///< that pass through the card's memory
  double cacheable = 0;  ///< bytes more, unless the cache holds `footprint`
  double footprint = 0;
  double groups = 0;  ///< if they may be too few to fill the card
  double steps = 0;   ///< of 32 columns, which wait for one another
  double launches = 1;
};

inline work total(const std::vector<work>& all) {
  work sum;
  for (const work& w : all) {
    sum.fp64 += w.fp64;
    sum.int8 += w.int8;
    sum.bytes += w.bytes;
    sum.cacheable += w.cacheable;
  }
  return sum;
}

struct card {
  const char* name;
  int units;
  double gigahertz;
  int fp64_lanes;  ///< of a multiprocessor
  int int8_lanes;  ///< the same, through mma.sync
  double gigabytes_a_second;
  double cache_megabytes;
  double fp64_share;  ///< of the peak, that the kernels reach

  /** A kernel takes as long as its busiest unit, or its chain of steps. */
  double milliseconds(const std::vector<work>& all) const {
    // These are measured on an H200.
    constexpr double int8_share = 0.63, memory_share = 0.8, launch = 4e3,
                     wait = 8e3;
    constexpr int int32_lanes = 64;
    constexpr double chain =
        2 * 32 * 32 * 32;  // a step's multiply-adds, on one multiprocessor
    double nanoseconds = 0;
    for (const work& w : all) {
      const double busy =
          w.groups > 0 ? w.groups / std::ceil(w.groups / units) : units;
      const double cycles = (std::max)({w.fp64 / fp64_lanes / fp64_share,
                                        w.int8 / int8_lanes / int8_share,
                                        w.int32 / int32_lanes}) /
                            busy;
      const double bytes =
          w.bytes + (w.footprint > 0.5e6 * cache_megabytes ? w.cacheable : 0);
      nanoseconds +=
          w.launches * launch +
          (std::max)({cycles / gigahertz,
                      bytes / gigabytes_a_second / memory_share,
                      w.steps * (wait + chain / fp64_lanes / gigahertz)});
    }
    return 1e-6 * nanoseconds;
  }
};

/** A GeForce is taken to reach nearly all of its fp64 rate. The H200 runs the
 * same kernels, so not its tensor cores in double. */
inline constexpr std::array<card, 4> cards = {
    {{"RTX 3060", 28, 1.78, 2, 1024, 360, 3, 0.92},
     {"RTX 4090", 128, 2.52, 2, 1024, 1008, 72, 0.92},
     {"RTX 5080", 84, 2.62, 2, 1024, 960, 64, 0.92},
     {"H200", 132, 1.98, 64, 2490, 4800, 50, 0.72}}};

/** The stored entries of row i are in the columns from `first` to before `end`.
 */
inline std::array<double, 2> span_of(const detail::view<double>& A,
                                     detail::index i,
                                     detail::index height = 1) {
  const auto within = [&](detail::index j) {
    return static_cast<double>(std::clamp<detail::index>(j, 0, A.cols));
  };
  return {within(i + A.stored.low), within(i + height + A.stored.high)};
}

inline double entries(const detail::view<double>& A) {
  double sum = 0;
  for (detail::index i = 0; i < A.rows; ++i)
    sum += span_of(A, i)[1] - span_of(A, i)[0];
  return sum;
}

/** Over `count` entries, with so much for each. */
inline work pass(double count, double fp64, double bytes, double int32 = 0) {
  return {count * fp64, 0, count * int32, count * bytes};
}

/** A product's tiles that have work, and their multiply-adds. */
inline std::array<double, 2> tiles_of(const detail::gemm_problem<double>& p,
                                      int tile) {
  double tiles = 0, terms = 0;
  for (detail::index i = 0; i < p.C.rows; i += tile) {
    const auto wanted = span_of(p.C, i, tile), a = span_of(p.A, i, tile);
    for (auto j = static_cast<detail::index>(wanted[0]) / tile * tile;
         static_cast<double>(j) < wanted[1]; j += tile) {
      const auto b = span_of(p.B, j, tile);
      tiles += 1;
      terms +=
          (std::max)((std::min)(a[1], b[1]) - (std::max)(a[0], b[0]), 0.0) *
          tile * tile;
    }
  }
  return {tiles, terms};
}

inline work native_product(const detail::gemm_problem<double>& p) {
  return {tiles_of(p, 64)[1], 0, 0,
          8 * (entries(p.A) + entries(p.B) + 2 * entries(p.C))};
}

/** A row of length l takes l^2 / 2 multiply-adds, in a solve as in a Cholesky.
 */
inline work substitution(const detail::view<double>& X) {
  work w = pass(entries(X), 0, 16);
  for (detail::index i = 0; i < X.rows; ++i)
    w.fp64 += std::pow(span_of(X, i)[1] - span_of(X, i)[0], 2) / 2;
  w.steps = std::ceil(static_cast<double>(X.cols) / 32);
  return w;
}

/** The kernels of scheme.cl. Instructions for an entry are rounded from their
 * machine code. */
inline void count_int8_product(std::vector<work>& done,
                               const nvidia::int8_tuning& shapes,
                               const detail::gemm_problem<double>& p) {
  constexpr double moduli = nvidia::int8_moduli;
  const bool is_gram = nvidia::is_gram(p),
             is_guarded = p.bound == detail::error_bound::entrywise;
  const double operands = is_gram ? (std::max)(entries(p.A), entries(p.B))
                                  : entries(p.A) + entries(p.B);
  const auto add = [&](work w, double cacheable, double footprint,
                       double launches) {
    w.cacheable = cacheable;
    w.footprint = footprint;
    w.launches = launches;
    done.push_back(w);
  };
  // The operands come from memory once, and then perhaps from the cache.
  const double each = is_gram ? 1 : 2, held = (8 + moduli) * operands;
  add(pass(operands, 0, 8, 35), 0, 0, each + 1);
  if (!is_gram) add(pass(operands, 0, 0, 20), 8 * operands, held, 2);
  add(pass(operands, 0, 0, 100), held, held, each);

  const auto [tiles, terms] = tiles_of(p, shapes.tile.rows);
  const double results = tiles * shapes.tile.rows * shapes.tile.columns;
  const double blocks =
      std::ceil(results / static_cast<double>(shapes.block * shapes.block));
  // Groups that run side by side share their operands: at least 16 x 3 tiles of
  // them.
  const double streamed = terms * (1.0 / 2048 + 1.0 / 384);
  if (is_guarded) {
    add(pass(operands, 0, 0, 45), 9 * operands, held, each);
    add({0, terms, 0, 0, 0, 0, tiles}, streamed, held, 2);
  }
  const double footprint = moduli * (operands + results / blocks);
  add({0, moduli * terms, 0, 0, 0, 0, moduli * tiles},
      moduli * (streamed + results), footprint, blocks);
  add(pass(results, 0, 0, 4 * moduli), 0, 0,
      0);  // the product's last step, which the tensor cores wait for
  add(pass(results, 3, p.beta == 0 ? 8 : 16, 120), moduli * results,
      moduli * results / blocks, blocks);
}

}  // namespace benchmark
#endif  // TEST_BENCHMARK_CARD_MODEL_HPP_
