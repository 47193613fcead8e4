// The symmetric eigenproblem.
#ifndef STAN_MATH_GPU_LAPACK_EIGEN_SYEVD_HPP_
#define STAN_MATH_GPU_LAPACK_EIGEN_SYEVD_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "stan/math/gpu/backend/portable/eigen/stebz.hpp"
#include "stan/math/gpu/expr/reduce.hpp"
#include "stan/math/gpu/lapack/eigen/stedc.hpp"
#include "stan/math/gpu/lapack/eigen/sytrd.hpp"
#include "stan/math/gpu/lapack/eigen/sytrd_2stage.hpp"

namespace stan::math::gpu::detail {

enum class eigenvectors { none, all };

/** A row of 1 and -1: for each column, the sign of the first of its largest
 * entries. */
template <typename T>
view<T> leading_signs(stream& on, const view<T>& Z) {
  view<T> signs = allocate<T>(on, 1, Z.cols);
  const view<int> places = allocate<int>(on, 1, Z.cols);
  reduce(on, reduction::argmax, results::per_column, signs, {"fabs(x0)", Z},
         Z.template as<void>(), 1, places);
  map(on, signs, {"get(view(data1, X1), x0, j) < 0 ? -1 : 1", places, Z});
  return signs;
}

template <typename T>
void scale_columns_by(stream& on, const view<T>& Z, const view<T>& row) {
  map(on, Z, {"x0 * x1", Z, row.transpose().repeat(Z.rows).transpose()});
}

/**
 * From the lower half of a finite A, which it spoils, and in which `largest` is
 * the largest magnitude. It gives nothing if it fails to converge. With
 * `is_graded`, and wherever A splits into blocks, small eigenvalues keep all
 * the digits that the reduction leaves them.
 */
template <typename T>
std::optional<eigen_pairs<T>> syevd(stream& on, const view<T>& A, T largest,
                                    eigenvectors wanted,
                                    bool is_graded = false) {
  const index n = A.rows;
  if (largest == 0)
    return eigen_pairs<T>{zeros<T>(on, n, 1), wanted == eigenvectors::all
                                                  ? identity_matrix<T>(on, n)
                                                  : view<T>{}};
  const int exponent = std::ilogb(largest);
  map(on, A.lower(), {"ldexp(x0, (int)s0)", A, -exponent});
  const bool by_band = wanted == eigenvectors::none && !is_graded &&
                       n >= backend_of<T>(on).blocks().two_stage;
  const view<T> tridiagonal = by_band ? sytrd_2stage(on, A) : sytrd(on, A);

  const std::vector<T> entries = download(on, tridiagonal);
  const bool splits =
      std::count(entries.begin() + n + 1, entries.end(), T{0}) > 0;

  std::optional<eigen_pairs<T>> found = eigen_pairs<T>{};
  if (wanted == eigenvectors::all) {
    found = stedc(on, tridiagonal);
    if (!found) return found;
    ormtr(on, A, found->vectors);
  }
  if (is_graded || splits || n == 1) {
    found->values = portable::stebz_relative(on, tridiagonal);
  } else if (wanted == eigenvectors::none) {
    const auto [least, most] =
        std::minmax_element(entries.begin(), entries.end());
    found->values =
        portable::stebz(on, tridiagonal, (std::max)(-*least, *most));
  }
  map(on, found->values, {"ldexp(x0, (int)s0)", found->values, exponent});
  return found;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_EIGEN_SYEVD_HPP_
