// Rows or columns picked by a column of indices. C must not overlap A.
#ifndef STAN_MATH_GPU_EXPR_GATHER_HPP_
#define STAN_MATH_GPU_EXPR_GATHER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/expr/map.hpp"

namespace stan::math::gpu::detail {

/** C(i, :) = A(rows(i), :). */
template <typename T>
void gather_rows(stream& on, const view<T>& C, const view<T>& A,
                 const view<int>& rows) {
  map(on, C,
      {"is_stored(X0, x1, j) ? data0[offset_of(X0, x1, j)] : 0", A,
       rows.repeat(C.cols)});
}

/** C(:, j) = A(:, columns(j)). */
template <typename T>
void gather_columns(stream& on, const view<T>& C, const view<T>& A,
                    const view<int>& columns) {
  map(on, C,
      {"get(view(data0, X0), i, x1)", A, columns.repeat(C.rows).transpose()});
}

/** c(i) = A(rows(i), columns(i)). */
template <typename T>
void gather_entries(stream& on, const view<T>& c, const view<T>& A,
                    const view<int>& rows, const view<int>& columns) {
  map(on, c, {"get(view(data0, X0), x1, x2)", A, rows, columns});
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_GATHER_HPP_
