// The multivariate normal log density, constants included. y and mu are
// vectors. Each function waits for the device once.
#ifndef STAN_MATH_GPU_PROB_MULTI_NORMAL_HPP_
#define STAN_MATH_GPU_PROB_MULTI_NORMAL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/fun/cholesky.hpp"
#include "stan/math/gpu/prob/normal_density.hpp"

namespace stan::math::gpu {

/** A multivariate normal log density and its gradient. */
template <typename T>
struct multi_normal_gradient {
  double value = 0;             ///< the log density
  basic_matrix_gpu<T> d_y;      ///< by y, as a column
  basic_matrix_gpu<T> d_mu;     ///< by mu, as a column
  basic_matrix_gpu<T> d_Sigma;  ///< by Sigma; symmetric
};

namespace detail {

template <typename T>
void require_normal_shapes(const view_gpu<T>& y, const view_gpu<T>& mu,
                           const char* name, const view_gpu<T>& A) {
  require_square(name, A);
  require_vector("y", y, A.rows());
  require_vector("mu", mu, A.rows());
}

/** Enqueues z = L^-1 (y - mu) and the density. */
template <typename T>
view<T> whiten(deferred_checks<T>& checks, const view_gpu<T>& y,
               const view_gpu<T>& mu, const triangle<T>& L) {
  stream& on = checks.on();
  checks.require_finite_rows("y", view_of(y).as_column(), "mu",
                             view_of(mu).as_column());
  view<T> z = allocate<T>(on, L.order(), 1);
  map(on, z, {"x0 - x1", view_of(y).as_column(), view_of(mu).as_column()});
  trsv(on, L, z);
  enqueue_density(checks, L.entries, z);
  return z;
}

/** G = g (W W^T - k Sigma^-1) / 2: the derivative by Sigma = L L^T, where W's k
 * columns are Sigma^-1 (y - mu). G may be L. */
template <typename T>
void covariance_gradient(stream& on, const view<T>& G, const view<T>& L,
                         const view<T>& W, same<T> g) {
  potri(on, L, G);
  if (W.cols > 1)
    return gemm(on, g / 2, W, W.transpose(), -g * static_cast<T>(W.cols) / 2, G,
                workspace::lean);
  const view<T> outer = W.repeat(W.rows);
  map(on, G, {"fma(x1, x2, -x0) * s0", G, outer, outer.transpose(), g / 2});
}

}  // namespace detail

/** log N(y | mu, Sigma). It checks Sigma as inverse_spd does. */
template <typename T>
double multi_normal_lpdf(const view_gpu<T>& y, const view_gpu<T>& mu,
                         const view_gpu<T>& Sigma) {
  const detail::device_operation op("multi_normal_lpdf", y, mu, Sigma);
  detail::require_normal_shapes(y, mu, "Sigma", Sigma);
  if (y.size() == 0) return 0;
  detail::deferred_checks<T> checks(op.on(), 1);
  const auto L = regular_cholesky(checks, "Sigma", detail::view_of(Sigma));
  whiten(checks, y, mu, lower_triangle(L));
  return detail::log_density(checks.wait(), y.size());
}

/** log N(y | mu, L L^T), from the lower triangle of L. */
template <typename T>
double multi_normal_cholesky_lpdf(const view_gpu<T>& y, const view_gpu<T>& mu,
                                  const view_gpu<T>& L) {
  const detail::device_operation op("multi_normal_cholesky_lpdf", y, mu, L);
  detail::require_normal_shapes(y, mu, "L", L);
  if (y.size() == 0) return 0;
  detail::deferred_checks<T> checks(op.on(), 1);
  const auto factor = detail::triangle_of<TriangularViewGPU::Lower>(op, "L", L);
  checks.require_regular("L", factor.entries, whiten(checks, y, mu, factor));
  return detail::log_density(checks.wait(), y.size());
}

/// @cond
template <template <typename> class Y, template <typename> class Mu,
          template <typename> class M, typename T,
          typename = detail::if_converts_to_views<T, Y<T>, Mu<T>, M<T>>>
double multi_normal_lpdf(const Y<T>& y, const Mu<T>& mu, const M<T>& Sigma) {
  return gpu::multi_normal_lpdf<T>(y, mu, Sigma);
}

template <template <typename> class Y, template <typename> class Mu,
          template <typename> class M, typename T,
          typename = detail::if_converts_to_views<T, Y<T>, Mu<T>, M<T>>>
double multi_normal_cholesky_lpdf(const Y<T>& y, const Mu<T>& mu,
                                  const M<T>& L) {
  return gpu::multi_normal_cholesky_lpdf<T>(y, mu, L);
}
/// @endcond

/** multi_normal_lpdf and its gradient. */
template <typename T>
multi_normal_gradient<T> multi_normal_lpdf_gradient(const view_gpu<T>& y,
                                                    const view_gpu<T>& mu,
                                                    const view_gpu<T>& Sigma) {
  const detail::device_operation op("multi_normal_lpdf_gradient", y, mu, Sigma);
  detail::require_normal_shapes(y, mu, "Sigma", Sigma);
  if (y.size() == 0) return {0, {0, 1}, {0, 1}, {}};
  detail::deferred_checks<T> checks(op.on(), 1);
  const auto L = regular_cholesky(checks, "Sigma", detail::view_of(Sigma));
  detail::stream& on = op.on();
  const auto a = whiten(checks, y, mu, lower_triangle(L));
  trsv(on, lower_triangle(L).transpose(), a);  // a = Sigma^-1 (y - mu)
  const auto d_y = allocate_like(on, a);
  map(on, d_y, {"-x0", a});
  covariance_gradient(on, L, L, a, 1);
  return {detail::log_density(checks.wait(), y.size()), detail::adopt(d_y),
          detail::adopt(a), detail::adopt(L)};
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::multi_normal_cholesky_lpdf;
using gpu::multi_normal_gradient;
using gpu::multi_normal_lpdf;
using gpu::multi_normal_lpdf_gradient;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_MULTI_NORMAL_HPP_
