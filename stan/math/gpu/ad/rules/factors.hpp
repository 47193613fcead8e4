// Factorisations, solves and inverses of variables.
#ifndef STAN_MATH_GPU_AD_RULES_FACTORS_HPP_
#define STAN_MATH_GPU_AD_RULES_FACTORS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <memory>
#include <utility>

#include "stan/math/gpu/ad/adjoints/cholesky.hpp"
#include "stan/math/gpu/ad/adjoints/general.hpp"
#include "stan/math/gpu/ad/adjoints/triangular.hpp"
#include "stan/math/gpu/ad/rules/algebra.hpp"

namespace stan::math::gpu::detail::ad {

/** What a function of symmetric matrices reads of A. Given all of it, the
 * function checks it. */
template <typename T>
entries<T> as_symmetric_argument(const variable<T>& A) {
  return A.is_symmetric ? lower(A.value) : A.value;
}

/** A, which is symmetric in value. It takes only the symmetric part of its
 * adjoint. */
template <typename T>
variable<T> symmetric(const variable<T>& A) {
  if (A.is_symmetric) return A;
  variable<T> S =
      matrix_result(A.value, A.is_var(), [to = A.adj](adjoint<T>& adj) {
        const entries<T> G = adj.take();
        to->add_formula(0.5 * node_of(G) + 0.5 * node_of(G.transpose()));
      });
  S.is_symmetric = true;
  return S;
}

/** The same, where only the lower half counts, and so takes the whole adjoint.
 */
template <typename T>
variable<T> mirrored_lower_half(const variable<T>& A) {
  if (A.is_symmetric) return A;
  variable<T> S =
      matrix_result(A.value, A.is_var(), [to = A.adj](adjoint<T>& adj) {
        const entries<T> G = adj.take();
        to->add_formula(
            node_of(lower(G)) +
            graph::entries_of(view_of(G).strictly_upper().transpose()));
      });
  S.is_symmetric = true;
  return S;
}

template <typename T>
variable<T> cholesky(const variable<T>& A) {
  const entries<T> L = lower(gpu::cholesky_decompose(as_symmetric_argument(A)));
  const shared_adjoint<T> to = symmetric(A).adj;
  variable<T> result = matrix_result(L, A.is_var(), [L, to](adjoint<T>& adj) {
    const device_operation op("cholesky_decompose", L);
    const auto thin = L.rows() < adjoint_by_substitution ? adj.take_thin_outer()
                                                         : std::nullopt;
    const entries<T> G = thin ? thin->U : adj.take(),
                     V = thin ? thin->V : entries<T>();
    op.reads(G);
    op.reads(V);
    const triangle<T> factor = lower_triangle(view_of(L));
    to->add(entries<T>(
        thin ? cholesky_adjoint(op.on(), factor, view_of(G), view_of(V))
             : cholesky_contribution(op.on(), factor, view_of(G)).left));
  });
  result.factor_of = to;
  return result;
}

/** X = A^-1 B, given `solve_transposed(G)` for A^-T G. A solver of one triangle
 * is given that triangle as A. */
template <typename T, typename Solve>
variable<T> solution(const entries<T>& X, const variable<T>& A,
                     const variable<T>& B, Solve solve_transposed) {
  return matrix_result(
      X, A.is_var() || B.is_var(),
      [X, to_a = A.adj, to_b = B.adj, solve_transposed](adjoint<T>& adj) {
        const entries<T> G = solve_transposed(adj.take());
        if (to_a) to_a->add_outer(-G.array(), X);
        if (to_b) to_b->add(G);
      });
}

template <TriangularViewGPU Part, typename T>
variable<T> solve_triangle(const variable<T>& A, const variable<T>& B) {
  const variable<T> part = triangle_part<Part>(A);
  return solution<T>(gpu::mdivide_left_tri<Part>(part.value, B.value), part, B,
                     [flipped = part.value.transpose()](const entries<T>& G) {
                       return gpu::mdivide_left_tri<transposed(Part)>(flipped,
                                                                      G);
                     });
}

/** B A^-1, for a triangle of A. */
template <TriangularViewGPU Part, typename T>
variable<T> solve_triangle_right(const variable<T>& B, const variable<T>& A) {
  return transpose(
      solve_triangle<transposed(Part)>(transpose(A), transpose(B)));
}

template <typename T>
variable<T> solve_spd(const variable<T>& A, const variable<T>& B) {
  const auto f = std::make_shared<const llt_gpu<T>>(as_symmetric_argument(A));
  return solution<T>(f->solve(B.value), symmetric(A), B,
                     [f](const entries<T>& G) { return f->solve(G); });
}

template <typename T>
variable<T> solve(const variable<T>& A, const variable<T>& B) {
  const auto f = std::make_shared<const lu_gpu<T>>(A.value);
  return solution<T>(f->solve(B.value), A, B, [f](const entries<T>& G) {
    return f->solve_transposed(G);
  });
}

/** X, which is the inverse of A, as a function of A. */
template <typename T>
variable<T> inverse_of(const variable<T>& A, const same<entries<T>>& X) {
  return matrix_result(X, A.is_var(), [X, to = A.adj](adjoint<T>& adj) {
    to->add(inverse_adjoint(X, adj.take()));
  });
}

template <typename T>
variable<T> inverse_spd(const variable<T>& A) {
  const entries<T> X = gpu::inverse_spd<T>(as_symmetric_argument(A));
  variable<T> result = inverse_of(symmetric(A), X);
  result.is_symmetric = true;
  return result;
}

template <typename T>
variable<T> lower_inverse(const variable<T>& A) {
  const entries<T> X = lower(gpu::lower_triangular_inverse(A.value));
  return matrix_result(X, A.is_var(), [X, to = A.adj](adjoint<T>& adj) {
    to->add(lower_triangular_inverse_adjoint(X, adj.take()));
  });
}

template <typename T>
variable<T> chol2inv(const variable<T>& L) {
  const entries<T> X = gpu::chol2inv(L.value);
  variable<T> result = matrix_result(X, L.is_var(), [L, X](adjoint<T>& adj) {
    L.adj->add(chol2inv_adjoint(L.value, X, adj.take()));
  });
  result.is_symmetric = true;
  return result;
}

/** Given the factor of A. */
template <typename T>
term<T> log_determinant_spd(const variable<T>& A,
                            const std::shared_ptr<const llt_gpu<T>>& f) {
  return number_result<T>(
      f->log_determinant(), A.is_var(), [f, to = A.adj](arg g) {
        to->add_formula(chain(g, node_of(log_determinant_spd_adjoint(*f))));
      });
}

/** det A, or with `as_log` the logarithm of its magnitude. */
template <typename T>
term<T> determinant(const variable<T>& A, bool as_log) {
  const auto f = std::make_shared<const lu_gpu<T>>(A.value);
  const double value = as_log ? f->log_determinant() : f->determinant();
  return number_result<T>(
      value, A.is_var(),
      [f, to = A.adj, scale = static_cast<T>(as_log ? 1 : value)](arg g) {
        to->add_formula(chain(g, node_of(log_determinant_adjoint(*f, scale))));
      });
}

}  // namespace stan::math::gpu::detail::ad

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_RULES_FACTORS_HPP_
