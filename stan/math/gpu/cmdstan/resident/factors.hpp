// Factorisations and solves of variables. Where a matrix could take its adjoint
// in more than one way, as a symmetric one can, it takes it as in Stan.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_FACTORS_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_FACTORS_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <memory>
#include <utility>

#include "stan/math/gpu/cmdstan/resident/algebra.hpp"
#include "stan/math/gpu/cmdstan/resident/require.hpp"
#include "stan/math/gpu/fun/general.hpp"
#include "stan/math/gpu/rev/cholesky.hpp"
#include "stan/math/gpu/rev/general.hpp"

namespace stan::math::gpu::detail::resident {

/** Gives the symmetric part of G to a matrix of which one half was read. */
inline void add_to_lower_half(const variable::factored& A, entries G) {
  if (A.is_symmetric) return A.adj->add(std::move(G));
  const device_operation op("cholesky_decompose", G);
  const view<double>& S = view_of(G);
  const view<double> folded = allocate_like(op.on(), S);
  map(op.on(), folded, {"i > j ? x0 + x1 : i == j ? x0 : 0", S, S.transpose()});
  A.adj->add(entries(folded));
}

inline entries cholesky_factor(const variable& A) {
  require_symmetric_to_factor(A);
  return lower(gpu::cholesky_decompose(lower(A.value)));
}

/**
 * S = L^-T P L^-1, where P is the lower triangle of L^T L_adj with its diagonal
 * halved. The adjoint of L L^T is the symmetric part of S.
 */
inline entries cholesky_adjoint(const entries& L, adjoint& adj) {
  // The lower triangle of L^T U V^T is the same, and cheaper.
  const auto thin = adj.take_thin_outer();
  const entries left = thin ? entries(L.transpose() * thin->U) : L.transpose();
  const entries right = thin ? thin->V.transpose() : lower(adj.take());
  const device_operation op("cholesky_decompose", L, left, right);
  stream& on = op.on();
  const view<double> S = allocate_like(on, view_of(L)), P = S.lower();
  gemm(on, 1, view_of(left), view_of(right), 0, P, workspace::lean);
  map(on, P.diagonal(), {"x0 / 2", P.diagonal()});
  const view<double> U = inverse_transposed(on, view_of(L));
  const view<double> PX = allocate_like(on, S).lower();
  gemm(on, 1, P, U.transpose(), 0, PX, workspace::lean);
  gemm(on, 1, U, PX, 0, S, workspace::lean);
  return entries(S);
}

inline variable cholesky(const variable& A) {
  const entries L = cholesky_factor(A);
  const variable::factored source{A.adj, A.is_symmetric};
  variable result = matrix_result(L, A.is_var(), [L, source](adjoint& adj) {
    add_to_lower_half(source, cholesky_adjoint(L, adj));
  });
  result.factor_of = source;
  return result;
}

/**
 * X = A^-1 B, given `solve_transposed(G)` for A^-T G. A takes all of its
 * adjoint, so a solver of one triangle is given that triangle.
 */
template <typename Solve>
variable solution(entries X, const variable& A, const variable& B,
                  Solve solve_transposed) {
  return matrix_result(
      X, A.is_var() || B.is_var(),
      [X, to_a = A.adj, to_b = B.adj, solve_transposed](adjoint& adj) {
        const entries G = solve_transposed(adj.take());
        if (to_a) to_a->add_outer(-G.array(), X);
        if (to_b) to_b->add(G);
      });
}

inline variable solve_lower(const variable& A, const variable& B) {
  const variable L = lower_part(A);
  return solution(gpu::mdivide_left_tri_low(L.value, B.value), L, B,
                  [U = L.value.transpose()](const entries& G) {
                    return gpu::mdivide_left_tri<TriangularViewGPU::Upper>(U,
                                                                           G);
                  });
}

/** A^-T B, for the lower triangle of A. */
inline variable solve_lower_transposed(const variable& A, const variable& B) {
  const variable U = transpose(lower_part(A));
  return solution(
      gpu::mdivide_left_tri<TriangularViewGPU::Upper>(U.value, B.value), U, B,
      [L = U.value.transpose()](const entries& G) {
        return gpu::mdivide_left_tri_low(L, G);
      });
}

using shared_llt = std::shared_ptr<const llt_gpu<double>>;

inline shared_llt factor_spd(const variable& A) {
  require_symmetric_to_factor(A);
  return std::make_shared<llt_gpu<double>>(lower(A.value));
}

inline variable solve_spd(const variable& A, const variable& B) {
  const shared_llt f = factor_spd(A);
  return solution(f->solve(B.value), A, B,
                  [f](const entries& G) { return f->solve(G); });
}

inline variable solve(const variable& A, const variable& B) {
  const auto f = std::make_shared<lu_gpu<double>>(A.value);
  return solution(f->solve(B.value), A, B,
                  [f](const entries& G) { return f->solve_transposed(G); });
}

/** X, which is the inverse of A, as a function of A. */
inline variable inverse_of(const variable& A, const entries& X) {
  return matrix_result(X, A.is_var(), [X, to = A.adj](adjoint& adj) {
    to->add(inverse_adjoint(X, adj.take()));
  });
}

inline scalar log_determinant_spd(const variable& A, const shared_llt& f) {
  return scalar_result(f->log_determinant(), A.is_var(),
                       [f, to = A.adj](double g) {
                         to->add(log_determinant_spd_adjoint(*f, g));
                       });
}

/** det A, or with `as_log` the logarithm of its magnitude. */
inline scalar determinant(const variable& A, bool as_log) {
  const auto f = std::make_shared<lu_gpu<double>>(A.value);
  const double value = as_log ? f->log_determinant() : f->determinant();
  return scalar_result(value, A.is_var(),
                       [f, to = A.adj, slope = as_log ? 1 : value](double g) {
                         to->add(log_determinant_adjoint(*f, g * slope));
                       });
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_FACTORS_HPP_
