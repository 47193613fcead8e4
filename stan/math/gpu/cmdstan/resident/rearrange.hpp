// Operations that only move entries. Their arguments' shapes are not checked.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_REARRANGE_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_REARRANGE_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/variable.hpp"
#include "stan/math/gpu/fun/rearrange.hpp"
#include "stan/math/gpu/fun/structure.hpp"

namespace stan::math::gpu::detail::resident {

/** Consecutive rows or columns, from 0. */
struct range {
  index first;
  index count;
};

template <typename View>
auto block_of(View&& A, range rows, range cols) {
  return A.block(rows.first, cols.first, rows.count, cols.count);
}

inline variable transpose(const variable& A) {
  if (A.is_symmetric) return {A.value, A.adj, true};
  return matrix_result(
      A.value.transpose(), A.is_var(),
      [to = A.adj](adjoint& adj) { to->add(adj.take().transpose()); });
}

inline variable block(const variable& A, range rows, range cols) {
  if (rows.count == A.rows() && cols.count == A.cols()) return A;
  return matrix_result(block_of(A.value, rows, cols), A.is_var(),
                       [to = A.adj, rows, cols](adjoint& adj) {
                         block_of(to->writable(), rows, cols) += adj.take();
                       });
}

inline variable diagonal(const variable& A) {
  return matrix_result(
      A.value.diagonal(), A.is_var(),
      [to = A.adj](adjoint& adj) { to->writable().diagonal() += adj.take(); });
}

/** The lower triangle, with zeros above it. */
inline variable lower_part(const variable& A) {
  if (A.factor_of) return A;
  return matrix_result(lower(A.value), A.is_var(), [to = A.adj](adjoint& adj) {
    to->add(lower(adj.take()));
  });
}

/** A with B in place of `part(A)`. If no other holds A, that costs B's size. */
template <typename Part>
variable with_part(variable A, Part part, const variable& B) {
  part(A.value.writable()) = B.value;
  return matrix_result(std::move(A.value), A.is_var() || B.is_var(),
                       [to_a = A.adj, to_b = B.adj, part](adjoint& adj) {
                         entries G = adj.take();
                         if (to_b) to_b->add(matrix_gpu(part(G)));
                         if (!to_a) return;
                         part(G.writable()).zeros();
                         to_a->add(std::move(G));
                       });
}

inline variable with_block(variable A, range rows, range cols,
                           const variable& B) {
  return with_part(
      std::move(A), [=](auto&& M) { return block_of(M, rows, cols); }, B);
}

inline variable with_diagonal(variable A, const variable& column) {
  const bool is_symmetric = A.is_symmetric;
  variable result = with_part(
      std::move(A), [](auto&& M) { return M.diagonal(); }, column);
  result.is_symmetric = is_symmetric;
  return result;
}

/** A column or a row, repeated to rows x cols. */
inline variable repeat(const variable& v, index rows, index cols) {
  if (v.rows() == rows && v.cols() == cols) return v;
  const view_gpu<double>& line = v.value;
  return matrix_result(gpu::rep_matrix(line, rows, cols), v.is_var(),
                       [to = v.adj, across = v.cols() < cols,
                        down = v.rows() < rows](adjoint& adj) {
                         entries G = adj.take();
                         if (across) G = gpu::rowwise_sum<double>(G);
                         if (down) G = gpu::colwise_sum<double>(G);
                         to->add(std::move(G));
                       });
}

/** A row or a column, as a column. */
inline variable as_column(const variable& v) {
  return v.cols() == 1 ? v : transpose(v);
}

/** A's rows with these numbers, from 0. */
inline variable pick_rows(const variable& A, const std::vector<int>& rows) {
  return matrix_result(
      gpu::gather_rows(A.value, rows), A.is_var(),
      [to = A.adj, rows, n = A.rows()](adjoint& adj) {
        to->add(gpu::gather_rows(gpu::identity(n), rows).transpose() *
                adj.take());
      });
}

/** A with the rows of B below it. */
inline variable stack(const variable& A, const variable& B) {
  return matrix_result(
      gpu::append_row(A.value, B.value), A.is_var() || B.is_var(),
      [to_a = A.adj, to_b = B.adj, m = A.rows()](adjoint& adj) {
        const entries G = adj.take();
        if (to_a) to_a->add(G.block(0, 0, m, G.cols()));
        if (to_b) to_b->add(G.block(m, 0, G.rows() - m, G.cols()));
      });
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_REARRANGE_HPP_
