// Sums, products and reductions of variables.
#ifndef STAN_MATH_GPU_AD_RULES_ALGEBRA_HPP_
#define STAN_MATH_GPU_AD_RULES_ALGEBRA_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/ad/adjoints/products.hpp"
#include "stan/math/gpu/ad/rules/rearrange.hpp"
#include "stan/math/gpu/fun/products.hpp"

namespace stan::math::gpu::detail::ad {

/** The sum of each row, as a column. */
template <typename T>
variable<T> row_sums(const term<T>& x) {
  watch<T>(x.root());
  const node f = x.is_number() ? graph::filled(x.root(), 1, 1) : x.root();
  return matrix_result<T>(
      gpu::rowwise_sum(array_gpu<T>(f)), x.is_var(), [f](adjoint<T>& adj) {
        if (f->cols > 0)
          pass_back<T>(f,
                       node_of(gpu::rep_matrix(adj.take(), f->rows, f->cols)));
      });
}

/** The largest entry of each row. Equal ones share the adjoint. */
template <typename T>
variable<T> row_maxima(const variable<T>& A) {
  const entries<T> y = gpu::rowwise_max(A.value);
  return matrix_result(y, A.is_var(), [A, y](adjoint<T>& adj) {
    const auto across = [&](const entries<T>& column) {
      return node_of(gpu::rep_matrix(column, A.rows(), A.cols()));
    };
    const node is_largest = node_of(A.value) == across(y);
    A.adj->add_formula(graph::select(
        is_largest,
        across(adj.take()) / across(gpu::rowwise_sum(array_gpu<T>(is_largest))),
        0));
  });
}

template <typename T>
variable<T> row_log_sum_exps(const variable<T>& A) {
  const entries<T> y = gpu::rowwise_log_sum_exp(A.value);
  return matrix_result(y, A.is_var(), [A, y](adjoint<T>& adj) {
    const auto across = [&](const entries<T>& column) {
      return node_of(gpu::rep_matrix(column, A.rows(), A.cols()));
    };
    A.adj->add_formula(
        chain(across(adj.take()), graph::exp(node_of(A.value) - across(y))));
  });
}

template <typename T>
term<T> norm2(const variable<T>& A) {
  const double y = gpu::norm2(A.value);
  return number_result<T>(y, A.is_var() && y != 0, [A, y](arg g) {
    A.adj->add_formula(chain(g, node_of(A.value) / graph::number(y)));
  });
}

/** A with x, which is a number or a column, added to its diagonal. */
template <typename T>
variable<T> plus_diagonal(variable<T> A, const term<T>& x) {
  const index n = A.value.diagonal().size();
  if (n == 0) return A;
  const node f = graph::filled(x.root(), n, 1);
  watch<T>(f);
  A.value.writable().diagonal() += array_gpu<T>(f);
  variable<T> result = matrix_result(
      std::move(A.value), A.is_var() || x.is_var(),
      [to = A.adj, f](adjoint<T>& adj) {
        entries<T> G = adj.take();
        pass_back<T>(f, node_of(basic_matrix_gpu<T>(G.diagonal())));
        if (to) to->add(std::move(G));
      });
  result.is_symmetric = A.is_symmetric;
  return result;
}

template <typename T>
variable<T> multiply(const variable<T>& A, const variable<T>& B) {
  return matrix_result<T>(
      A.value * B.value, A.is_var() || B.is_var(), [A, B](adjoint<T>& adj) {
        const entries<T> G = adj.take();
        if (A.adj) A.adj->add_outer(G, B.value);
        if (B.adj) B.adj->add_outer(A.value.transpose(), G.transpose());
      });
}

/** The same. A linear predictor with few columns stays a formula, and so need
 * never be stored. */
template <typename T>
term<T> lazy_product(const variable<T>& X, const variable<T>& b) {
  const view<T>&x = view_of(X.value), &weights = view_of(b.value);
  const bool fuses = !X.is_var() && !x.empty() &&
                     x.cols <= graph::most_fused_columns && x.is_full() &&
                     weights.rows == x.cols && weights.cols == 1 &&
                     weights.is_full();
  return fuses ? term<T>(graph::product(x, weights, b.adj)) : multiply(X, b);
}

/** A A^T. */
template <typename T>
variable<T> outer_square(const variable<T>& A) {
  variable<T> C = matrix_result<T>(
      gpu::tcrossprod(A.value), A.is_var(), [A](adjoint<T>& adj) {
        A.adj->add(multiply_transpose_adjoint(A.value, adj.take()));
      });
  C.is_symmetric = true;
  return C;
}

/** (A + A^T) / 2. */
template <typename T>
variable<T> symmetric_part(const variable<T>& A) {
  if (A.is_symmetric) return A;
  variable<T> S = (term<T>(0.5) * (term<T>(A) + transpose(A))).evaluate();
  S.is_symmetric = true;
  return S;
}

/** The symmetric matrix that has A's lower half. */
template <typename T>
variable<T> symmetrized(const variable<T>& A) {
  require_square("A", A);
  if (A.is_symmetric) return A;
  const variable<T> L = lower_part(A);
  variable<T> S =
      with_diagonal((term<T>(L) + transpose(L)).evaluate(), diagonal(L));
  S.is_symmetric = true;
  return S;
}

/** diag(v) A. */
template <typename T>
term<T> scale_rows(const variable<T>& v, const term<T>& A) {
  require_vector("v", v, A.rows());
  return term<T>(repeat(as_column(v), A.rows(), A.cols())) * A;
}

/** A diag(v). */
template <typename T>
term<T> scale_columns(const term<T>& A, const variable<T>& v) {
  require_vector("v", v, A.cols());
  return A * repeat(transpose(as_column(v)), A.rows(), A.cols());
}

/** The trace of B^T A B. */
template <typename T>
term<T> trace_of_form(const variable<T>& A, const variable<T>& B) {
  require_square("A", A);
  return sum(term<T>(B) * multiply(A, B));
}

}  // namespace stan::math::gpu::detail::ad

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_RULES_ALGEBRA_HPP_
