// Sums of formulas, and the matrix-vector product. They are deterministic.
#ifndef STAN_MATH_GPU_BLAS_REDUCE_HPP_
#define STAN_MATH_GPU_BLAS_REDUCE_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/matrix/map.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* reduce_source =
#include "stan/math/gpu/kernels/reduce.cl"
    ;  // NOLINT(whitespace/semicolon)

/**
 * c(j) = alpha * (sum over i of formula) + beta * c(j), for a row vector c and
 * a formula as in map(). Only the entries in A's band are summed.
 */
template <typename T>
void sum_columns(const view<T>& c, const char* formula, const view<T>& A,
                 const view<T>& B = {}, same<T> s = 0, same<T> alpha = 1,
                 same<T> beta = 0) {
  if (c.empty()) return;
  device* on = c.owner();
  kernel* k = portable_kernel(
      on, recipe::of<T>("reduce", {reduce_source}, on->shapes.group)
              .define("FORMULA", formula));
  constexpr int batch = 8;
  const bool by_rows = A.by_rows();
  const int lanes =
      by_rows ? k->group / power_of_two_for(A.cols, (std::min)(k->group, 64))
              : power_of_two_for(A.rows / batch, k->group);
  const int tile_cols = k->group == 1 ? (by_rows ? 256 : 8) : k->group / lanes;
  const index tiles = ceil_div(A.cols, tile_cols);

  // Slices of the rows fill the device, and keep each chain of additions short.
  const index round = static_cast<index>(lanes) * batch;
  const index groups_wanted = static_cast<index>(on->info.compute_units) * 16;
  const index longest = k->group == 1 && by_rows ? 8 : 128;
  const index rounds = std::clamp(
      ceil_div(A.rows * tiles, round * groups_wanted), index{4}, longest);
  const index slices = (std::max)(ceil_div(A.rows, rounds * round), index{1});
  const view<T> sums = slices == 1 ? c : allocate<T>(on, slices, A.cols);
  launch(on, k, tiles * slices, sums, A, full(B), s, slices == 1 ? alpha : T{1},
         slices == 1 ? beta : T{0}, static_cast<int>(rounds * round), tile_cols,
         lanes, int{by_rows});
  if (slices > 1) sum_columns<T>(c, "a", sums, {}, 0, alpha, beta);
}

/** total (1 x 1) = the sum of a formula over A's band. */
template <typename T>
void sum_entries(const view<T>& total, const char* formula, const view<T>& A,
                 const view<T>& B = {}, same<T> s = 0) {
  if (A.empty()) return fill(total, 0);
  if (A.cols == 1) return sum_columns(total, formula, A, B, s);
  if (A.by_rows() && !A.transpose().by_rows())
    return sum_entries(total, formula, A.transpose(), B.transpose(), s);
  const view<T> sums = allocate<T>(total.owner(), A.cols, 1);
  sum_columns(sums.transpose(), formula, A, B, s);
  sum_columns(total, "a", sums);
}

/** y = alpha A x + beta y, for columns x and y. */
template <typename T>
void gemv(same<T> alpha, const view<T>& A, const view<T>& x, same<T> beta,
          const view<T>& y) {
  // Only the columns that meet x's band count.
  const index first = std::clamp(-x.high, index{0}, x.rows);
  const index count = std::clamp(1 - x.low, first, x.rows) - first;
  sum_columns(y.transpose(), "a * b",
              A.block(0, first, A.rows, count).transpose(),
              x.block(first, 0, count, 1).repeat(A.rows), 0, alpha, beta);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_REDUCE_HPP_
