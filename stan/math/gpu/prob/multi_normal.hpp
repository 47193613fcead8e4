// The multivariate normal log density, constants included. y and mu are
// vectors. Each function waits for the device once.
#ifndef STAN_MATH_GPU_PROB_MULTI_NORMAL_HPP_
#define STAN_MATH_GPU_PROB_MULTI_NORMAL_HPP_

#include "stan/math/gpu/runtime/config.hpp"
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
view<T> whiten(const view_gpu<T>& y, const view_gpu<T>& mu,
               const triangle<T>& L, verdict<T>* checks) {
  checks->require_finite("y", view_of(y));
  checks->require_finite("mu", view_of(mu));
  view<T> z = allocate<T>(L.entries.owner(), L.order(), 1);
  map(z, "a - b", view_of(y).as_column(), view_of(mu).as_column());
  trsv(L, z);
  enqueue_density(L.entries, z, checks);
  return z;
}

}  // namespace detail

/** log N(y | mu, Sigma). It checks Sigma as cholesky_decompose does. */
template <typename T>
double multi_normal_lpdf(const view_gpu<T>& y, const view_gpu<T>& mu,
                         const view_gpu<T>& Sigma) {
  const detail::device_operation op("multi_normal_lpdf", y, mu, Sigma);
  detail::require_normal_shapes(y, mu, "Sigma", Sigma);
  if (y.size() == 0) return 0;
  detail::verdict<T> checks(op.on(), 1);
  const auto L = detail::cholesky("Sigma", detail::view_of(Sigma), &checks);
  detail::whiten(y, mu, detail::lower_triangle(L), &checks);
  return detail::log_density(checks.wait(), y.size());
}

/** log N(y | mu, L L^T), from the lower triangle of L. */
template <typename T>
double multi_normal_cholesky_lpdf(const view_gpu<T>& y, const view_gpu<T>& mu,
                                  const view_gpu<T>& L) {
  const detail::device_operation op("multi_normal_cholesky_lpdf", y, mu, L);
  detail::require_normal_shapes(y, mu, "L", L);
  if (y.size() == 0) return 0;
  detail::verdict<T> checks(op.on(), 1);
  const auto factor = detail::triangle_of<TriangularViewGPU::Lower>("L", L);
  checks.require_regular("L", factor.entries,
                         detail::whiten(y, mu, factor, &checks));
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
  detail::verdict<T> checks(op.on(), 1);
  const auto L = detail::cholesky("Sigma", detail::view_of(Sigma), &checks);
  const auto a = detail::whiten(y, mu, detail::lower_triangle(L), &checks);
  detail::trsv(detail::lower_triangle(L).transpose(),
               a);  // a = Sigma^-1 (y - mu)
  const auto d_y = detail::allocate_like(a);
  detail::map<T>(d_y, "a * s", a, {}, -1);
  detail::potri(L, L);
  detail::map(L, "fma(b, get(B, j, i), -a) / 2", L,
              a.repeat(a.rows));  // (a a^T - Sigma^-1) / 2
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
