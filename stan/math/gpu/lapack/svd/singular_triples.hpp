// What the two methods for the SVD share.
#ifndef STAN_MATH_GPU_LAPACK_SVD_SINGULAR_TRIPLES_HPP_
#define STAN_MATH_GPU_LAPACK_SVD_SINGULAR_TRIPLES_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/expr/reduce.hpp"
#include "stan/math/gpu/lapack/qr/geqrf.hpp"

namespace stan::math::gpu::detail {

/** A = U diag(values) V^T. */
template <typename T>
struct singular_triples {
  view<T> values;  ///< a column, falling
  view<T> U;
  view<T> V;
  /** Beside the vectors, a column with the size to which each value's rounding
   * error is relative. */
  view<T> scales = {};
};

/** Makes U's columns orthonormal, if rounding has left those of the least
 * singular values short of that. */
template <typename T>
view<T> orthonormalised(stream& on, const view<T>& U) {
  const view<T> G = allocate<T>(on, U.cols, U.cols);
  syrk(on, U.transpose(), G);
  const view<T> sums = allocate<T>(on, 1, U.cols);
  sum_columns(on, sums, {"fabs(x0 - (i == j))", G});
  const double departure = largest_magnitude(on, sums);
  return departure <= 4 * roundoff<T> * static_cast<double>(U.rows)
             ? U
             : orgqr(on, geqrf_in_place(on, U));
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_SVD_SINGULAR_TRIPLES_HPP_
