// Operations that only move entries.
#ifndef STAN_MATH_GPU_AD_RULES_REARRANGE_HPP_
#define STAN_MATH_GPU_AD_RULES_REARRANGE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/ad/term.hpp"
#include "stan/math/gpu/fun/formulas/vector_reductions.hpp"
#include "stan/math/gpu/fun/indexing.hpp"
#include "stan/math/gpu/fun/rearrange.hpp"
#include "stan/math/gpu/fun/reductions.hpp"

namespace stan::math::gpu::detail::ad {

/** Consecutive rows or columns, from 0. */
struct range {
  index first;
  index count;
};

template <typename View>
auto block_of(View&& A, range rows, range cols) {
  return A.block(rows.first, cols.first, rows.count, cols.count);
}

template <typename T>
variable<T> transpose(const variable<T>& A) {
  if (A.is_symmetric) return {A.value, A.adj, true};
  return matrix_result<T>(
      A.value.transpose(), A.is_var(),
      [to = A.adj](adjoint<T>& adj) { to->add(adj.take().transpose()); });
}

template <typename T>
variable<T> block(const variable<T>& A, range rows, range cols) {
  const entries<T> part = block_of(A.value, rows, cols);
  if (rows.count == A.rows() && cols.count == A.cols()) return A;
  return matrix_result(part, A.is_var(),
                       [to = A.adj, rows, cols](adjoint<T>& adj) {
                         block_of(to->writable(), rows, cols) += adj.take();
                       });
}

template <typename T>
variable<T> diagonal(const variable<T>& A) {
  return matrix_result<T>(A.value.diagonal(), A.is_var(),
                          [to = A.adj](adjoint<T>& adj) {
                            to->writable().diagonal() += adj.take();
                          });
}

/** A triangle, with zeros beside it. */
template <TriangularViewGPU Part, typename T>
variable<T> triangle_part(const variable<T>& A) {
  if (Part == TriangularViewGPU::Lower && A.factor_of) return A;
  return matrix_result<T>(A.value.template triangular<Part>(), A.is_var(),
                          [to = A.adj](adjoint<T>& adj) {
                            to->add(adj.take().template triangular<Part>());
                          });
}

template <typename T>
variable<T> lower_part(const variable<T>& A) {
  return triangle_part<TriangularViewGPU::Lower>(A);
}

/** A with B in place of `part(A)`. If no other holds A, that costs B's size. */
template <typename T, typename Part>
variable<T> with_part(variable<T> A, Part part, const variable<T>& B) {
  part(A.value.writable()) = B.value;
  return matrix_result(std::move(A.value), A.is_var() || B.is_var(),
                       [to_a = A.adj, to_b = B.adj, part](adjoint<T>& adj) {
                         entries<T> G = adj.take();
                         if (to_b) to_b->add(basic_matrix_gpu<T>(part(G)));
                         if (!to_a) return;
                         part(G.writable()).zeros();
                         to_a->add(std::move(G));
                       });
}

template <typename T>
variable<T> with_block(variable<T> A, range rows, range cols,
                       const variable<T>& B) {
  return with_part(
      std::move(A), [=](auto&& M) { return block_of(M, rows, cols); }, B);
}

template <typename T>
variable<T> with_diagonal(variable<T> A, const variable<T>& column) {
  const bool is_symmetric = A.is_symmetric;
  variable<T> result = with_part(
      std::move(A), [](auto&& M) { return M.diagonal(); }, column);
  result.is_symmetric = is_symmetric;
  return result;
}

/** A column, a row or a 1 x 1 matrix, repeated to rows x cols. */
template <typename T>
variable<T> repeat(const variable<T>& v, index rows, index cols) {
  if (v.rows() == rows && v.cols() == cols) return v;
  return matrix_result<T>(
      gpu::rep_matrix(v.value, rows, cols), v.is_var(),
      [to = v.adj](adjoint<T>& adj) {
        const array_gpu<T> G(
            graph::filled(adj.take_formula(), adj.rows(), adj.cols()));
        if (to->cols() == adj.cols()) return to->add(gpu::colwise_sum(G));
        const basic_matrix_gpu<T> column = gpu::rowwise_sum(G);
        to->add(to->rows() == adj.rows()
                    ? entries<T>(column)
                    : entries<T>(gpu::colwise_sum(column.array())));
      });
}

/** A row or a column, as a column. */
template <typename T>
variable<T> as_column(const variable<T>& v) {
  return v.cols() == 1 ? v : transpose(v);
}

/** Row i is row group[i] of A. */
template <typename T>
term<T> gather(const variable<T>& A, const index_gpu& group) {
  return term<T>(gathered(view_of(A.value), group, A.adj));
}

/** The same for a formula of an unknown. */
template <typename T>
term<T> gather_unknown(const term<T>& f, const index_gpu& group) {
  return term<T>(
      gathered_unknown(
          f.root(), group,
          [&](arg x) { return gather(term<T>(x).evaluate(), group).root(); }),
      f.size());
}

template <typename T>
variable<T> scatter_add(const variable<T>& V, const index_gpu& group,
                        index rows) {
  return matrix_result<T>(
      gpu::scatter_add_rows(V.value, group, rows), V.is_var(),
      [to = V.adj, group](adjoint<T>& adj) {
        to->add_formula(gathered(view_of(adj.take()), group));
      });
}

/** `both`, which is A beside or above B, as a function of those. */
template <typename T>
variable<T> joined(const entries<T>& both, const variable<T>& A,
                   const variable<T>& B) {
  return matrix_result(
      both, A.is_var() || B.is_var(),
      [to_a = A.adj, to_b = B.adj](adjoint<T>& adj) {
        const entries<T> G = adj.take();
        if (to_a) to_a->add(G.block(0, 0, to_a->rows(), to_a->cols()));
        if (to_b)
          to_b->add(G.block(G.rows() - to_b->rows(), G.cols() - to_b->cols(),
                            to_b->rows(), to_b->cols()));
      });
}

template <typename T>
variable<T> append_row(const variable<T>& A, const variable<T>& B) {
  return joined<T>(gpu::append_row(A.value, B.value), A, B);
}

template <typename T>
variable<T> append_col(const variable<T>& A, const variable<T>& B) {
  return joined<T>(gpu::append_col(A.value, B.value), A, B);
}

}  // namespace stan::math::gpu::detail::ad

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_RULES_REARRANGE_HPP_
