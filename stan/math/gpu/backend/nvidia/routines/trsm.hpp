#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSM_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/backend/nvidia/tile/dataflow.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* solve_tile_source =
#include "stan/math/gpu/backend/nvidia/tile/solve_tile.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* trsm_source =
#include "stan/math/gpu/backend/nvidia/routines/trsm.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* trsm_symmetric_source =
#include "stan/math/gpu/backend/nvidia/routines/trsm_symmetric.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec solve_spec(const tuning& shapes, kernel_names names,
                       const char* source, operand_access access,
                       bool low_latency) {
  kernel_spec spec =
      tile_spec<T>(shapes, names, {dataflow_source, solve_tile_source, source},
                   low_latency ? shapes.low_latency : shapes.dataflow, access);
  spec.define("EARLY_TRIANGLE", low_latency);
  return spec;
}

template <typename T>
kernel_spec trsm_spec(const tuning& shapes, operand_access access,
                      bool low_latency) {
  return solve_spec<T>(shapes, {"tensor_trsm", "fma_trsm"}, trsm_source, access,
                       low_latency);
}

template <typename T>
kernel_spec trsm_symmetric_spec(const tuning& shapes, operand_access access,
                                bool low_latency) {
  return solve_spec<T>(shapes, {"tensor_trsm_symmetric", "fma_trsm_symmetric"},
                       trsm_symmetric_source, access, low_latency);
}

/** Whether X's solve is best done in one launch. Products are faster, once they
 * are large. */
template <typename T>
bool is_one_launch(stream& on, const tuning& shapes, const view<T>& X) {
  const index order = shapes.trsm_order;
  const bool is_large =
      X.rows * X.cols > (X.is_full() ? order / 2 : 2 * order) * order;
  return X.cols <= order && (!is_large || X.cols <= shapes.wide_trsm_order) &&
         X.rows <= most_tile_rows * shapes.dataflow.tile_m &&
         !is_too_long(on, shapes, X.rows, X.cols);
}

/** Whether it is bound by its critical path. The sums in a triangle of tiles
 * are a third of those in a square. */
template <typename T>
bool wants_low_latency(const tuning& shapes, const view<T>& X, index tiles) {
  return tiles <= shapes.low_latency_tiles * (X.is_full() ? 1 : 3);
}

/** X = B A^-T. B is X, unless X is full. */
template <typename T>
bool trsm(stream& on, const tuning& shapes, const triangle<T>& A,
          const view<T>& B, const view<T>& X) {
  if (!is_one_launch(on, shapes, X)) return false;
  const int tile = shapes.dataflow.tile_m;
  cl_mem progress = progress_counters(on);
  const index tiles = ceil_div(X.rows, tile) * ceil_div(X.cols, tile);
  with_kernel(on,
              trsm_spec<T>(shapes, operand_access::of(X, A.entries),
                           wants_low_latency(shapes, X, tiles)),
              [&](kernel& k) {
                launch(on, k, tiles, X, B, A.entries, A.is_upper(), A.is_unit(),
                       progress);
              });
  return true;
}

template <typename T>
bool trsm_symmetric(stream& on, const tuning& shapes, const view<T>& L,
                    const view<T>& X) {
  if (!is_one_launch(on, shapes, X.lower())) return false;
  cl_mem progress = progress_counters(on);
  const index side = ceil_div(X.rows, shapes.dataflow.tile_m);
  const index tiles = side * (side + 1) / 2;
  const view<T> U = L.transpose();
  with_kernel(
      on,
      trsm_symmetric_spec<T>(shapes, operand_access::of(X, U),
                             wants_low_latency(shapes, X.lower(), tiles)),
      [&](kernel& k) { launch(on, k, tiles, X, U, progress); });
  return true;
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_ROUTINES_TRSM_HPP_
