// The Cholesky factorisation with complete pivoting, a column at a time from
// the left.
#ifndef STAN_MATH_GPU_LAPACK_PSTRF_HPP_
#define STAN_MATH_GPU_LAPACK_PSTRF_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <vector>

#include "stan/math/gpu/expr/copy.hpp"
#include "stan/math/gpu/expr/host_copy.hpp"
#include "stan/math/gpu/expr/reduce.hpp"

namespace stan::math::gpu::detail {

template <typename T>
struct pivoted_factor {
  view<T> L;  ///< with its rows in A's order; it may have columns to spare
  std::vector<int> pivots;  ///< the row of each, as many as the rank
  view<T> remainder;  ///< the diagonal of A - L L^T; minus infinity in the
                      ///< pivots' rows
};

/**
 * Column k of L, whose pivot is the largest of the remainder d. Its size and
 * its row go to `pivot` and `place`. If that is not above `limit`, the column
 * is zero.
 */
template <typename T>
void pstrf_step(stream& on, const view<T>& A, const pivoted_factor<T>& f,
                index k, const view<T>& pivot, const view<int>& place,
                T limit) {
  const view<T>&d = f.remainder, column = f.L.col(k);
  reduce(on, reduction::argmax, results::per_column, pivot, {"x0", d},
         d.template as<void>(), 1, place);
  const view<int> p = place.repeat(A.rows).transpose();
  const view<T> size = pivot.repeat(A.rows).transpose();
  if (k == 0) {
    fill(on, column, 0);
  } else {
    sum_columns(on, column.transpose(),
                {"x0 * get(view(data0, X0), i, x1)", f.L.left(k).transpose(),
                 p.repeat(k).transpose()});
  }
  map(on, column,
      {"x3 <= s0 || isinf(x1) ? 0 : i == x2 ? sqrt(x3) "
       ": (get(view(data4, X4), max(i, x2), min(i, x2)) - x0) / sqrt(x3)",
       column, d, p, size, A, limit});
  map(on, d,
      {"i == x2 && x3 > s0 ? -INFINITY : x0 - x1 * x1", d, column, p, size,
       limit});
}

/**
 * Factors the lower triangle of A until no pivot is above `limit`, or there are
 * `most` columns. It takes O(n rank^2) time and O(n rank) memory, and waits
 * every few steps.
 */
template <typename T>
pivoted_factor<T> pstrf(stream& on, const view<T>& A, T limit, index most) {
  constexpr index steps_between_waits = 32;
  pivoted_factor<T> f{empty_view<T>(A.rows, 0), {}, clone(on, A.diagonal())};
  const view<T> sizes = allocate<T>(on, steps_between_waits, 1);
  const view<int> places = allocate<int>(on, steps_between_waits, 1);
  for (index first = 0;
       first < most && static_cast<index>(f.pivots.size()) == first;
       first += steps_between_waits) {
    const index steps = (std::min)(steps_between_waits, most - first);
    if (first + steps > f.L.cols) {
      const view<T> wider =
          allocate<T>(on, A.rows, (std::min)(most, 2 * first + steps));
      assign(on, wider.left(first), f.L.left(first));
      f.L = wider;
    }
    for (index k = 0; k < steps; ++k)
      pstrf_step(on, A, f, first + k, sizes.row(k), places.row(k), limit);
    const std::vector<T> found = download(on, sizes.top(steps));
    const std::vector<int> rows = download(on, places.top(steps));
    for (index k = 0; k < steps && found[k] > limit; ++k)
      f.pivots.push_back(rows[k]);
  }
  return f;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_PSTRF_HPP_
