// The reduction of a symmetric matrix to tridiagonal form, by Householder
// reflections.
#ifndef STAN_MATH_GPU_LAPACK_EIGEN_SYTRD_HPP_
#define STAN_MATH_GPU_LAPACK_EIGEN_SYTRD_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/eigen/tridiagonal_steps.hpp"
#include "stan/math/gpu/blas/gemv.hpp"
#include "stan/math/gpu/lapack/qr/geqr2.hpp"

namespace stan::math::gpu::detail {

/**
 * A = Q T Q^T, from the lower half of A, whose entries are near 1 at most. Row
 * i of the result has T(i, i) and T(i, i - 1). A's column j gets the vector of
 * reflector j, from row j + 2 down.
 */
template <typename T>
view<T> sytrd(stream& on, const view<T>& A) {
  const index n = A.rows;
  view<T> tridiagonal = allocate<T>(on, n, 2);
  map(on, tridiagonal.top(1), {"j == 0 ? x0 : 0", A.top(1).col(0).repeat(2)});
  if (n == 1) return tridiagonal;

  // Step k works on the matrix from (k, k). Steps take turns with two pairs of
  // columns.
  const view<T> columns = allocate<T>(on, n, 4);
  const auto step = [&](index k) {
    return portable::tridiagonal_step<T>{
        A.block(k, k, n - k, n - k), columns.block(0, k % 2 * 2, n - k, 2),
        columns.block(0, 2 - k % 2 * 2, n - k - 1, 2), tridiagonal.row(k)};
  };
  assign(on, step(1).now.col(0), A.col(0).below(1));

  index k = 1;
  const auto offer_rest = [&] {
    const auto s = step(k);
    if (backend_of<T>(on).sytd2(on, {s.A, s.now.col(0), tridiagonal.below(k)}))
      k = n;
  };
  offer_rest();

  constexpr index panel = portable::latrd_steps<T>::panel;
  const index unblocked_order =
      (std::max<index>)(backend_of<T>(on).blocks().sytd2, panel);
  if (n - k > unblocked_order) {
    portable::latrd_steps<T> blocked(on);
    const view<T> P = allocate<T>(on, n, 3 * panel);  // (V W V)
    while (n - k > unblocked_order) {
      for (int done = 0; done < panel; ++done, ++k)
        blocked(step(k), P.below(k), done);
      gemm(on, -1, P.below(k).left(2 * panel),
           P.below(k).right_of(panel).transpose(), 1, step(k).A.lower(),
           workspace::lean);  // A -= V W^T + W V^T
      offer_rest();
    }
  }
  if (k == n) return tridiagonal;

  const auto first = step(k);
  assign(on, first.A.strictly_upper(), first.A.transpose());
  gemm(on, 1, first.A.right_of(1), first.now.col(0).below(1), 0,
       first.now.col(1), workspace::lean);
  const portable::sytd2_steps<T> unblocked(on);
  while (k < n) {
    unblocked(step(k++));
    if (k < n) offer_rest();
  }
  return tridiagonal;
}

/** Z = Q Z, for the reflectors that sytrd left in A. It spoils A's upper half.
 */
template <typename T>
void ormtr(stream& on, const view<T>& A, const view<T>& Z) {
  const index count = A.rows - 1,
              width = 2 * backend_of<T>(on).blocks().qr_panel;
  for (index j = round_up(count, width) - width; j >= 0; j -= width) {
    const index b = (std::min)(width, count - j);
    const block_reflector<T> H{A.block(j + 1, j, count - j, b),
                               allocate<T>(on, b, b)};
    make_unit_lower(on, H.V);
    larft(on, H);
    larfb(on, H, Z.below(j + 1));
  }
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_EIGEN_SYTRD_HPP_
