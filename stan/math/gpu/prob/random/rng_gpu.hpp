// Random draws on the device.
#ifndef STAN_MATH_GPU_PROB_RANDOM_RNG_GPU_HPP_
#define STAN_MATH_GPU_PROB_RANDOM_RNG_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstdint>

#include "stan/math/gpu/blas/gemm.hpp"
#include "stan/math/gpu/fun/triangular.hpp"

namespace stan::math::gpu {

/**
 * A counter-based generator (Philox4x32-10). A seed gives the same uniform
 * numbers on every device, column by column, however they are divided among
 * calls. Like the standard library's generators, one is for one thread at a
 * time, and a copy repeats its draws.
 */
class rng_gpu {
 public:
  /** Each seed has a sequence of its own. */
  explicit rng_gpu(std::uint64_t seed = 0) : seed_(seed) {}

  /** Passes over `count` numbers. */
  void discard(std::uint64_t count) { position_ += count; }

  /** Its seed. */
  std::uint64_t seed() const { return seed_; }
  /** How many numbers it has given or passed over. */
  std::uint64_t position() const { return position_; }

 private:
  std::uint64_t seed_;
  std::uint64_t position_ = 0;
};

namespace detail {

inline constexpr const char* philox_source =
#include "stan/math/gpu/prob/random/philox.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* draw_source =
#include "stan/math/gpu/prob/random/draw.cl"
    ;  // NOLINT(whitespace/semicolon)

enum class distribution { uniform, normal };

/** The generator's next numbers. The caller moves it on, once nothing more can
 * fail. */
template <typename T>
view<T> draw(stream& on, distribution kind, index rows, index cols,
             const rng_gpu& rng) {
  view<T> C = allocate<T>(on, rows, cols);
  kernel& k = kernel_for(
      on, kernel_spec::of<T>("draw", {view_source, philox_source, draw_source},
                             on.device().group)
              .define("NORMAL", kind == distribution::normal));
  const index at_once =
      (std::max)((index{1} << 28) / (std::max)(rows, index{1}), index{1});
  for (index first = 0; first < cols; first += at_once) {
    const view<T> part =
        C.right_of(first).left((std::min)(at_once, cols - first));
    launch(on, k, ceil_div(rows * part.cols, k.group), part,
           cl_ulong{rng.seed()}, cl_ulong{rng.position() + first * rows});
  }
  return C;
}

template <typename T>
basic_matrix_gpu<T> random_matrix(const char* name, distribution kind,
                                  index rows, index cols, rng_gpu& rng) {
  const device_operation op(name);
  if (rows <= 0 || cols <= 0) return {rows, cols};
  const view<T> C = draw<T>(op.on(), kind, rows, cols, rng);
  rng.discard(rows * cols);
  return adopt(C);
}

/** mu + L Z, for `draws` columns Z of the generator's next normal numbers. */
template <typename T>
view<T> draw_normal_vectors(stream& on, const view<T>& mu, const view<T>& L,
                            index draws, const rng_gpu& rng) {
  view<T> Y =
      product(on, L, draw<T>(on, distribution::normal, L.rows, draws, rng));
  map(on, Y, {"x0 + x1", Y, full(on, mu).repeat(draws)});
  return Y;
}

}  // namespace detail

/**
 * Uniform draws on (0, 1), never 0 or 1; `uniform_rng<float>` in single
 * precision. The sizes may have any integer type, so that this is preferred to
 * Stan's function.
 */
template <typename T = double, typename Rows, typename Cols>
basic_matrix_gpu<T> uniform_rng(const Rows& rows, const Cols& cols,
                                rng_gpu& rng) {
  return detail::random_matrix<T>("uniform_rng", detail::distribution::uniform,
                                  rows, cols, rng);
}

/** Standard normal draws. Between devices they agree but for rounding. */
template <typename T = double>
basic_matrix_gpu<T> std_normal_rng(std::int64_t rows, std::int64_t cols,
                                   rng_gpu& rng) {
  return detail::random_matrix<T>(
      "std_normal_rng", detail::distribution::normal, rows, cols, rng);
}

/**
 * Draws from N(mu, L L^T), one a column, from the lower triangle of L.
 * @throw std::domain_error if mu or that triangle is not finite
 */
template <typename T>
basic_matrix_gpu<T> multi_normal_cholesky_rng(const view_gpu<T>& mu,
                                              const view_gpu<T>& L,
                                              std::int64_t draws,
                                              rng_gpu& rng) {
  const detail::device_operation op("multi_normal_cholesky_rng", mu, L);
  detail::require_triangle<TriangularViewGPU::Lower>("L", L);
  detail::require_vector("mu", mu, L.rows());
  if (L.rows() == 0 || draws <= 0) return {L.rows(), draws};
  detail::deferred_checks<T> checks(op.on());
  checks.require_finite("mu", detail::view_of(mu));
  checks.require_finite("L", detail::view_of(L).lower());
  const auto Y = draw_normal_vectors(op.on(), detail::view_of(mu).as_column(),
                                     detail::view_of(L).lower(), draws, rng);
  checks.wait();
  rng.discard(Y.rows * Y.cols);
  return adopt(Y);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::multi_normal_cholesky_rng;
using gpu::rng_gpu;
using gpu::std_normal_rng;
using gpu::uniform_rng;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_RANDOM_RNG_GPU_HPP_
