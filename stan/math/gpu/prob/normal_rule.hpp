// The multivariate normal density of variables.
#ifndef STAN_MATH_GPU_PROB_NORMAL_RULE_HPP_
#define STAN_MATH_GPU_PROB_NORMAL_RULE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/ad/rules/factors.hpp"
#include "stan/math/gpu/ad/var_gpu.hpp"
#include "stan/math/gpu/prob/multi_normal.hpp"
#include "stan/math/gpu/prob/univariate/distribution.hpp"

namespace stan::math::gpu {

namespace detail::ad {

/** L^-1 B, or L^-T B. It checks nothing, and so does not wait. */
template <typename T>
entries<T> substitute(const entries<T>& L, bool is_transposed,
                      const entries<T>& B) {
  const device_operation op("multi_normal_lpdf", L, B);
  const view<T> X = allocate_like(op.on(), view_of(B));
  const triangle<T> factor = triangle_of<TriangularViewGPU::Lower>(op, "L", L);
  detail::solve(op.on(), is_transposed ? factor.transpose() : factor,
                view_of(B), X);
  return entries<T>(X);
}

/** The terms of a normal log density: the exponent, the determinant too, or
 * also the constant. */
enum class kept { exponent, determinant, all };

/**
 * The log density of the columns of R, for the mean 0 and the covariance L L^T,
 * where L is the lower triangle of `factor`.
 */
template <typename T>
term<T> normal_density(const variable<T>& R, const variable<T>& factor,
                       kept terms = kept::all) {
  if (R.value.size() == 0) return constant<T>(0);
  const entries<T> L = lower(factor.value), Z = substitute(L, false, R.value);
  const node pivots =
      node_of(gpu::rep_matrix(L.diagonal(), Z.rows(), Z.cols()));
  node each = -0.5 * graph::square(node_of(Z));
  if (terms != kept::exponent) each = each - graph::log(graph::abs(pivots));
  if (terms == kept::all) each = each - graph::half_log_two_pi;
  each =
      within({{"the diagonal of L", pivots,
               graph::is_finite(pivots) & (pivots != 0), "finite and not 0"}},
             each, operation::name());
  return total<T>(
      each, R.is_var() || factor.is_var(),
      [L, Z, to_r = R.adj, to_l = factor.adj,
       source = factor.factor_of](arg g) {
        const entries<T> W = substitute(L, true, Z);
        if (to_r) to_r->add_formula(chain(-g, node_of(W)));
        if (to_l && source) {  // straight to the matrix that was factored,
                               // which is a third of the work
          const device_operation op("multi_normal_lpdf", L, W);
          const view<T> G = allocate_like(op.on(), view_of(L));
          covariance_gradient(op.on(), G, view_of(L), view_of(W),
                              static_cast<T>(number_value<T>(g)));
          (*source)->add(entries<T>(G));
        } else if (to_l) {
          const basic_matrix_gpu<T> outer = W * Z.transpose();
          const node count = graph::number(static_cast<double>(Z.cols()));
          to_l->add_formula(chain(g, node_of(lower(outer))));
          to_l->writable().diagonal() -=
              array_gpu<T>(chain(g, count / node_of(L.diagonal())));
        }
      });
}

/** y - mu, as a column, for the public functions. */
template <typename T>
variable<T> residual(const variable<T>& y, const variable<T>& mu,
                     const char* name, const variable<T>& A) {
  require_normal_shapes(y.value, mu.value, name, A.value);
  if (A.rows() == 0) return {};
  const node a = term<T>(as_column(y)).root(),
             b = term<T>(as_column(mu)).root();
  return term<T>(within({finite("y", a), finite("mu", b)}, a - b,
                        operation::name()))
      .evaluate();
}

}  // namespace detail::ad

/** multi_normal_lpdf of variables. */
template <typename Y, typename Mu, typename S, detail::if_vars<Y, Mu, S> = 0>
detail::var_for<Y, Mu, S> multi_normal_lpdf(const Y& y, const Mu& mu,
                                            const S& Sigma) {
  return detail::on_variables(
      "multi_normal_lpdf",
      [](const auto& x, const auto& m, const auto& A) {
        const auto R = residual(x, m, "Sigma", A);
        return normal_density(R, cholesky(A));
      },
      y, mu, Sigma);
}

/** multi_normal_cholesky_lpdf of variables. */
template <typename Y, typename Mu, typename S, detail::if_vars<Y, Mu, S> = 0>
detail::var_for<Y, Mu, S> multi_normal_cholesky_lpdf(const Y& y, const Mu& mu,
                                                     const S& L) {
  return detail::on_variables(
      "multi_normal_cholesky_lpdf",
      [](const auto& x, const auto& m, const auto& A) {
        return normal_density(residual(x, m, "L", A), A);
      },
      y, mu, L);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::multi_normal_cholesky_lpdf;
using gpu::multi_normal_lpdf;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_NORMAL_RULE_HPP_
