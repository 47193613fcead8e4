#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_JACOBI_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_JACOBI_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>

#include "stan/math/gpu/backend/portable/eigen/group_sums.hpp"
#include "stan/math/gpu/core/carry.hpp"
#include "stan/math/gpu/core/view_argument.hpp"
#include "stan/math/gpu/runtime/watchdog.hpp"
#include "stan/math/gpu/support/floating_point.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* jacobi_source =
#include "stan/math/gpu/backend/portable/eigen/jacobi.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Gives every pair of W's columns a turn of jacobi.cl, which describes the
 * arguments. */
template <typename T>
void jacobi_sweep(stream& on, const view<T>& W, index rows,
                  const view<T>& state) {
  kernel& k = kernel_for(
      on, kernel_spec::of<T>(
              "jacobi_round",
              {view_source, carry_source, group_sums_source, jacobi_source},
              on.device().group));
  const auto tolerance =
      static_cast<T>(roundoff<T> * std::clamp(std::sqrt(rows), 4.0, 32.0));
  const index pairs = ceil_div(W.cols, 2);
  for (index turn = 0; turn < 2 * pairs - 1; ++turn)
    launch_in_pieces(on, k, pairs, 16 * W.rows, W, narrow(rows), state,
                     narrow(turn), tolerance);
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_JACOBI_HPP_
