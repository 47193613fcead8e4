// The QR factorisation of a panel, a column at a time. It takes any matrix.
#ifndef STAN_MATH_GPU_LAPACK_QR_GEQR2_HPP_
#define STAN_MATH_GPU_LAPACK_QR_GEQR2_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>
#include <limits>

#include "stan/math/gpu/blas/trsm.hpp"
#include "stan/math/gpu/core/larfg.hpp"
#include "stan/math/gpu/expr/reduce.hpp"
#include "stan/math/gpu/lapack/qr/block_reflector.hpp"

namespace stan::math::gpu::detail {

/** Sets H.T to suit H.V, whose columns are Householder vectors: T^-1 + T^-T =
 * V^T V. */
template <typename T>
void larft(stream& on, const block_reflector<T>& H) {
  // The rounding errors of columns that are alike would add up, and spoil H's
  // orthogonality. So V is split, and its leading digits multiply exactly.
  const view<T> high = allocate_like(on, H.V), low = allocate_like(on, H.V),
                G = allocate_like(on, H.T);
  const T unit = std::ldexp(T{1}, std::numeric_limits<T>::digits / 2 - 1);
  map(on, high, {"rint(x0 * s0) / s0", H.V, unit});
  map(on, low, {"x0 - x1", H.V, high});
  syrk(on, high.transpose(), G);
  gemm(on, 1, low.transpose(), H.V, 1, G, workspace::ample);
  gemm(on, 1, high.transpose(), low, 1, G, workspace::ample);
  map(on, G.diagonal(), {"x0 / 2", G.diagonal()});
  map(on, H.T, {"(real)(i == j)"});
  trsm(on, upper_triangle(G), H.T);
}

/** For the panel P in H.V, makes H and the upper triangle R with P = H (R; 0).
 */
template <typename T>
void geqr2(stream& on, const block_reflector<T>& H, const view<T>& R) {
  const view<T> rows = allocate<T>(on, H.V.cols, 2).transpose();
  for (index c = 0; c < H.V.cols; ++c) {
    const view<T> P = H.V.below(c).right_of(c), rest = P.below(1);
    const view<T> dots = rows.row(0).left(P.cols),
                  steps = rows.row(1).left(P.cols);
    const auto x = [&](index width) { return rest.col(0).repeat(width); };
    if (rest.empty()) {
      fill(on, dots, 0);
    } else {
      sum_columns(on, dots, {"x0 * x1", rest, x(P.cols)});
    }

    // Column j loses v times `taken`, which is tau v^T P(:, j).
    const auto reflected = [&](const char* result) {
      formula<T> f(result, P.row(0), dots, P.top(1).col(0).repeat(P.cols),
                   dots.col(0).repeat(P.cols));
      for (const char* step :
           {"larfg(x2, x3).scale", "larfg(x2, x3).tau * (x0 + t0 * x1)"})
        f.add_step(step);
      return f.calling(larfg_source);
    };
    map(on, R.row(c).right_of(c),
        reflected("j == 0 ? larfg(x2, x3).beta : x0 - t1"));
    map(on, steps, reflected("j == 0 ? t0 : t0 * t1"));
    const view<T> each_step = steps.transpose().repeat(rest.rows).transpose();
    map(on, rest.right_of(1),
        {"x0 - x1 * x2", rest.right_of(1), x(P.cols - 1),
         each_step.right_of(1)});
    map(on, rest.col(0), {"x0 * x1", rest.col(0), each_step.col(0)});
  }
  make_unit_lower(on, H.V);
  larft(on, H);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_QR_GEQR2_HPP_
