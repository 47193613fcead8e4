// Variables made by rearranging the entries of others.
#ifndef STAN_MATH_GPU_AD_FUNCTIONS_STRUCTURE_HPP_
#define STAN_MATH_GPU_AD_FUNCTIONS_STRUCTURE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <vector>

#include "stan/math/gpu/ad/var_gpu.hpp"

namespace stan::math::gpu {

/** The transpose. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> transpose(const M<T>& A) {
  return detail::on_variables("transpose", detail::ad::transpose<T>, A);
}

/** One triangle of A with its diagonal, and zeros elsewhere. */
template <TriangularViewGPU Part, template <typename> class M, typename T,
          detail::if_vars<M<T>> = 0>
basic_var_gpu<T> copy_triangular(const M<T>& A) {
  return detail::on_variables("copy_triangular",
                              detail::ad::triangle_part<Part, T>, A);
}

/** The square matrix with the vector A on its diagonal. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> diag_matrix(const M<T>& A) {
  const detail::operation op("diag_matrix");
  detail::require_vector("v", A, A.size());
  return basic_var_gpu<T>(
      with_diagonal({basic_matrix_gpu<T>(A.size(), A.size()), {}, true},
                    as_column(in_memory(A))));
}

/** A column, a row or a number, repeated to rows x cols. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> rep_matrix(const M<T>& A, std::int64_t rows,
                            std::int64_t cols) {
  return basic_var_gpu<T>(repeat(in_memory(A), rows, cols));
}

/** `count` copies of a column side by side, or of a row one below another. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> rep_matrix(const M<T>& A, std::int64_t count) {
  return A.cols() == 1 ? gpu::rep_matrix(A, A.rows(), count)
                       : gpu::rep_matrix(A, count, A.cols());
}

/** A with the rows of B below it. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> append_row(const X& A, const Y& B) {
  return detail::on_variables(
      "append_row", detail::ad::append_row<detail::precision_of<X, Y>>, A, B);
}

/** A with the columns of B to its right. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> append_col(const X& A, const Y& B) {
  return detail::on_variables(
      "append_col", detail::ad::append_col<detail::precision_of<X, Y>>, A, B);
}

/** Row i is row group[i] of A. It joins the formula that uses it, and is never
 * stored. */
template <template <typename> class M, typename T, typename I,
          detail::if_vars<M<T>> = 0, detail::if_index<I> = 0>
auto gather_rows(const M<T>& A, const I& group) {
  return M<T>(has_unknown(A) ? gather_unknown(in_formula(A), group)
                             : gather(in_memory(A), group));
}

/** The same, for indices that are uploaded anew. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> gather_rows(const M<T>& A, const std::vector<int>& rows) {
  const detail::operation op("gather_rows");
  return gpu::gather_rows(A, index_gpu(rows));
}

/** Row g is the sum of A's rows in group g. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> scatter_add_rows(const M<T>& A, const index_gpu& group,
                                  std::int64_t rows) {
  return basic_var_gpu<T>(scatter_add(in_memory(A), group, rows));
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::append_col;
using gpu::append_row;
using gpu::copy_triangular;
using gpu::diag_matrix;
using gpu::gather_rows;
using gpu::rep_matrix;
using gpu::scatter_add_rows;
using gpu::transpose;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_FUNCTIONS_STRUCTURE_HPP_
