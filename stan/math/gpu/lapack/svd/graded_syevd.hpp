// The eigenproblem of a definite matrix whose variables are in different units:
// with A = L L^T, the SVD of L^T gives each eigenvalue to high relative
// accuracy.
#ifndef STAN_MATH_GPU_LAPACK_SVD_GRADED_SYEVD_HPP_
#define STAN_MATH_GPU_LAPACK_SVD_GRADED_SYEVD_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>
#include <optional>

#include "stan/math/gpu/lapack/eigen/syevd.hpp"
#include "stan/math/gpu/lapack/potrf.hpp"
#include "stan/math/gpu/lapack/svd/gesvj.hpp"

namespace stan::math::gpu::detail {

/**
 * From the lower half of a finite A, in which `largest` is the largest
 * magnitude. `sign` is that of its diagonal. It waits, and gives nothing unless
 * A is definite.
 */
template <typename T>
std::optional<eigen_pairs<T>> graded_syevd(stream& on, const view<T>& A,
                                           T largest, int sign,
                                           eigenvectors wanted) {
  const index n = A.rows;
  const int exponent = std::ilogb(largest);
  const view<T> L = allocate_like(on, A).lower(), word = zeros<T>(on, 8, 1);
  map(on, L, {"s1 * ldexp(x0, (int)s0)", A, -exponent, sign});
  potrf(on, L, {word.buffer()});
  if (download_entry(on, word.template as<int>()) != 0) return std::nullopt;
  const auto found =
      gesvj(on, L.transpose(), graded_by::columns, wanted == eigenvectors::all);
  if (!found) return std::nullopt;

  const view<int> rising = allocate<int>(on, n, 1);
  map(on, rising, {"(int)s0 * i + (int)s1", -sign, sign > 0 ? n - 1 : 0});
  const auto squared = [&](const view<T>& column, int factor) {
    view<T> result = allocate_like(on, column);
    gather_rows(on, result, column, rising);
    map(on, result, {"ldexp(x0, (int)s0) * x0 * s1", result, exponent, factor});
    return result;
  };
  eigen_pairs<T> pairs{squared(found->values, sign), {}};
  if (wanted == eigenvectors::all) {
    pairs.vectors = allocate_like(on, A);
    gather_columns(on, pairs.vectors, found->V, rising);
    pairs.scales = squared(found->scales, 1);
  }
  return pairs;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_SVD_GRADED_SYEVD_HPP_
