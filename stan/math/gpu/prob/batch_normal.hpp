// The multivariate normal log density of each item of a batch, constants
// included. Any two of y, mu and Sigma may be plain matrices, which all share.
#ifndef STAN_MATH_GPU_PROB_BATCH_NORMAL_HPP_
#define STAN_MATH_GPU_PROB_BATCH_NORMAL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <utility>

#include "stan/math/gpu/fun/batch/arithmetic.hpp"
#include "stan/math/gpu/fun/batch/cholesky.hpp"
#include "stan/math/gpu/prob/normal_density.hpp"

namespace stan::math::gpu {

/**
 * The log densities of a batch, and the gradient of their sum. A derivative is
 * a batch if its argument is, and else a matrix.
 */
template <typename Y, typename Mu, typename Sigma>
struct batch_normal_gradient {
  basic_matrix_gpu<typename Y::value_type> value;  ///< an entry for each item
  detail::owner_like<Y> d_y;                       ///< by y, as columns
  detail::owner_like<Mu> d_mu;                     ///< by mu, as columns
  detail::owner_like<Sigma> d_Sigma;               ///< by Sigma; symmetric
};

namespace detail {

/** Sigma = L L^T, z = L^-1 (y - mu), and the densities. */
template <typename T>
struct whitened_items {
  view<T> L;
  view<T> z;
  basic_matrix_gpu<T> value;

  /** A shared factor takes all items as one matrix. */
  view<T> right_sides() const { return L.is_batch() ? z : side_by_side(z); }
};

template <typename T, typename Y, typename Mu, typename M>
whitened_items<T> whiten_items(const batch_operation& op, const Y& y,
                               const Mu& mu, const M& Sigma) {
  const index n = Sigma.rows();
  require_square("Sigma", Sigma);
  require_vector("y", y, n);
  require_vector("mu", mu, n);
  if (op.is_empty(n, n)) return {{}, {}, {op.count(), 1}};
  stream& on = op.on();
  batch_checks<T> checks(on, op.count());
  whitened_items<T> w{regular_factors(checks, "Sigma", view_of(Sigma)),
                      allocate_items<T>(on, op.count(), n, 1),
                      {}};
  checks.require_finite_items("y", view_of(y).as_column());
  checks.require_finite_items("mu", view_of(mu).as_column());
  map(on, w.z, {"x0 - x1", view_of(y).as_column(), view_of(mu).as_column()});
  trsm(on, lower_triangle(w.L), w.right_sides());
  // The inputs pass their checks, so a NaN comes of a z that overflowed.
  w.value = sum_by_item<T>(
      on, {"isnan(x0) ? -INFINITY : -(log(x1) + x0 * x0 / 2 + s0)",
           side_by_side(w.z), item_columns(w.L.diagonal(), op.count()),
           normal_constant(1)});
  checks.wait();
  return w;
}

/** The adjoint of an operand M, from those for each item. */
template <typename M, typename T>
owner_like<M> adjoint_of(batch_gpu<T> each) {
  if constexpr (is_batch_gpu<M>) {
    return each;
  } else {
    return sum_items(each);
  }
}

}  // namespace detail

/** log N(y[i] | mu[i], Sigma[i]), as a column with an entry for each item. */
template <template <typename> class Y, template <typename> class Mu,
          template <typename> class M, typename T>
detail::if_batched<basic_matrix_gpu<T>, T, Y<T>, Mu<T>, M<T>> multi_normal_lpdf(
    const Y<T>& y, const Mu<T>& mu, const M<T>& Sigma) {
  const detail::batch_operation op("multi_normal_lpdf", y, mu, Sigma);
  return detail::whiten_items<T>(op, y, mu, Sigma).value;
}

/** multi_normal_lpdf of a batch, and its gradient. */
template <template <typename> class Y, template <typename> class Mu,
          template <typename> class M, typename T>
detail::if_batched<batch_normal_gradient<Y<T>, Mu<T>, M<T>>, T, Y<T>, Mu<T>,
                   M<T>>
multi_normal_lpdf_gradient(const Y<T>& y, const Mu<T>& mu, const M<T>& Sigma) {
  using detail::adjoint_of;
  const detail::batch_operation op("multi_normal_lpdf_gradient", y, mu, Sigma);
  detail::whitened_items<T> w = detail::whiten_items<T>(op, y, mu, Sigma);
  const std::int64_t n = Sigma.rows();
  if (op.is_empty(n, n)) {
    const batch_gpu<T> none(op.count(), n, 1);
    return {std::move(w.value), adjoint_of<Y<T>>(none), adjoint_of<Mu<T>>(none),
            adjoint_of<M<T>>(batch_gpu<T>(op.count(), n, n))};
  }
  detail::stream& on = op.on();
  const auto a = w.right_sides();
  trsm(on, lower_triangle(w.L).transpose(), a);  // a = Sigma^-1 (y - mu)
  potri(on, w.L, w.L);
  const auto S = allocate_like(on, w.L);
  syrk(on, a, S);
  map(on, S,
      {"(x0 - s0 * x1) / 2", S, w.L,
       static_cast<double>(
           a.cols)});  // (a a^T - Sigma^-1) / 2, summed if shared
  const batch_gpu<T> d_mu = adopt_batch(w.z);
  batch_normal_gradient<Y<T>, Mu<T>, M<T>> g{std::move(w.value),
                                             adjoint_of<Y<T>>(d_mu * T{-1}),
                                             adjoint_of<Mu<T>>(d_mu),
                                             {}};
  if constexpr (detail::is_batch_gpu<M<T>>) {
    g.d_Sigma = adopt_batch(S);
  } else {
    g.d_Sigma = adopt(S);
  }
  return g;
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::batch_normal_gradient;
using gpu::multi_normal_lpdf;
using gpu::multi_normal_lpdf_gradient;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_BATCH_NORMAL_HPP_
