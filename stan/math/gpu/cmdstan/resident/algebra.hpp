// Sums and products of variables.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_ALGEBRA_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_ALGEBRA_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <utility>

#include "stan/math/gpu/cmdstan/resident/require.hpp"
#include "stan/math/gpu/cmdstan/resident/term.hpp"
#include "stan/math/gpu/fun/operators.hpp"
#include "stan/math/gpu/fun/products.hpp"
#include "stan/math/gpu/rev/products.hpp"

namespace stan::math::gpu::detail::resident {

inline scalar sum(const variable& A) {
  return scalar_result(
      gpu::sum(A.value.array()), A.is_var(),
      [to = A.adj, rows = A.rows(), cols = A.cols()](double g) {
        to->add(term(g, rows, cols).evaluate().value);
      });
}

inline scalar sum(const term& f) { return sum(f.evaluate()); }

/** The sum of each row, as a column. */
inline variable row_sums(const variable& A) {
  return matrix_result(gpu::rowwise_sum<double>(A.value), A.is_var(),
                       [to = A.adj, cols = A.cols()](adjoint& adj) {
                         const view_gpu<double> G = adj.take();
                         to->add(gpu::rep_matrix(G, G.rows(), cols));
                       });
}

/** A with x, which is a number or a column, added to its diagonal. */
inline variable plus_diagonal(variable A, const term& x) {
  const variable each = x.is_uniform() ? variable() : x.evaluate();
  const scalar common = x.is_uniform() ? x.number() : scalar();
  if (x.is_uniform()) {
    A.value.writable().diagonal() += common.value;
  } else {
    A.value.writable().diagonal() += each.value;
  }
  variable sum =
      matrix_result(std::move(A.value), A.is_var() || x.is_var(),
                    [to = A.adj, to_each = each.adj, common](adjoint& adj) {
                      entries G = adj.take();
                      if (common.node)
                        common.node->adj_ += gpu::trace<double>(G);
                      if (to_each) to_each->add(matrix_gpu(G.diagonal()));
                      if (to) to->add(std::move(G));
                    });
  sum.is_symmetric = A.is_symmetric;
  return sum;
}

inline variable multiply(const variable& A, const variable& B) {
  return matrix_result(A.value * B.value, A.is_var() || B.is_var(),
                       [A, B](adjoint& adj) {
                         const entries G = adj.take();
                         if (A.adj) A.adj->add_outer(G, B.value);
                         if (B.adj)
                           B.adj->add_outer(A.value.transpose(), G.transpose());
                       });
}

/** A A^T. */
inline variable outer_square(const variable& A) {
  variable C =
      matrix_result(gpu::tcrossprod(A.value), A.is_var(), [A](adjoint& adj) {
        A.adj->add(multiply_transpose_adjoint(A.value, adj.take()));
      });
  C.is_symmetric = true;
  return C;
}

/** (A + A^T) / 2. */
inline variable symmetric_part(const variable& A) {
  if (A.is_symmetric) return A;
  variable S = (term(0.5) * (term(A) + transpose(A))).evaluate();
  S.is_symmetric = true;
  return S;
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_ALGEBRA_HPP_
