#ifndef STAN_MATH_GPU_PROB_LAPLACE_LAPLACE_GPU_HPP_
#define STAN_MATH_GPU_PROB_LAPLACE_LAPLACE_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <optional>

#include "stan/math/gpu/prob/gp_posterior.hpp"
#include "stan/math/gpu/prob/laplace/marginal.hpp"
#include "stan/math/gpu/prob/random/rng_gpu.hpp"

namespace stan::math::gpu {

namespace detail {

/** The lower half of (K^-1 + W)^-1 = K - V^T D V. */
template <typename T>
view<T> posterior_covariance(stream& on,
                             const laplace_precision<T>& precision) {
  const view<T> V = precision.whitened(on, precision.K()),
                C = allocate_like(on, V);
  weighted_syrk(on, V.transpose(), precision.signs(on), C);
  map(on, C.lower(), {"x0 - x1", precision.K(), C});
  return C.lower();
}

}  // namespace detail

/**
 * The posterior of a latent f ~ N(0, K), as the normal distribution at its
 * mode. The arguments and errors are those of laplace_marginal, and
 * `laplace_gpu fit(likelihood, K)` takes its precision from K. It keeps its own
 * copy of K, and one n x n factor.
 */
template <typename T>
class laplace_gpu {
 public:
  /** Finds the mode. */
  template <typename Likelihood, typename M, detail::if_operands<M> = 0>
  laplace_gpu(const Likelihood& likelihood, const M& K,
              const laplace_settings& settings = {}) {
    const detail::operation named("laplace_gpu");
    const detail::ad::entries<T> prior = detail::variable_of<T>(K).value;
    const detail::device_operation op("laplace_gpu", prior);
    detail::require_square("K", prior);
    detail::formula_likelihood<T> l =
        detail::traced<T>(op, likelihood, prior.rows());
    if (prior.rows() == 0) return;
    const detail::memory_advice advice(detail::laplace_advice);
    const detail::view<T>& given = detail::view_of(prior);
    fit_ = detail::mode_search<T>(
               op.on(), l, given.is_full() ? clone(op.on(), given) : given,
               settings)
               .run();
  }

  /** The number of latent values. */
  std::int64_t size() const { return fit_ ? fit_->f.rows : 0; }

  /** What laplace_marginal gives. */
  double log_marginal() const { return fit_ ? fit_->log_marginal : 0; }

  /** The most probable f, as a column. */
  basic_matrix_gpu<T> mode() const {
    if (!fit_) return {0, 1};
    const detail::device_operation op("laplace_gpu::mode", fit_->f);
    return adopt(clone(op.on(), fit_->f));
  }

  /**
   * The mean and variance of the latent function at m new points. K_cross is n
   * x m, as `covariance(k, X, X_new)` gives it, and `prior_variance` is a
   * vector with an entry for each.
   * @throw std::domain_error if one is not finite, or they do not fit K
   */
  gp_prediction<T> predict(const view_gpu<T>& K_cross,
                           const view_gpu<T>& prior_variance) const {
    const detail::device_operation op("laplace_gpu::predict", K_cross,
                                      prior_variance);
    if (K_cross.rows() != size())
      detail::fail<std::invalid_argument>(
          "K_cross is ", detail::shape(K_cross),
          ", but must have a row for each of the ", size(),
          " latent values, and a column for each new point");
    const std::int64_t m = K_cross.cols();
    detail::require_vector("prior_variance", prior_variance, m);
    if (m == 0) return {{0, 1}, {0, 1}};
    detail::stream& on = op.on();
    const detail::view<T> C = detail::view_of(K_cross),
                          prior = detail::view_of(prior_variance).as_column();
    detail::deferred_checks<T> checks(on);
    checks.require_finite("K_cross", C);
    checks.require_finite("prior_variance", prior);
    const detail::view<T> mean = detail::zeros<T>(on, m, 1),
                          variance = clone(on, prior);
    if (fit_) {
      const detail::view<T> V = read(op).precision.whitened(on, C);
      gemv(on, 1, C.transpose(), fit_->a, 0, mean);
      sum_columns(on, variance.transpose(),
                  {"x0 * x0 * x1", V, fit_->precision.signs(on).repeat(m)}, -1,
                  1);
    }
    clamp_variances(checks, variance, prior, size(), 0);
    checks.wait();
    return {adopt(mean), adopt(variance)};
  }

  /** The same where all new points have one prior variance. */
  gp_prediction<T> predict(const view_gpu<T>& K_cross,
                           double prior_variance) const {
    return predict(K_cross,
                   array_gpu<T>(filled(detail::graph::number(prior_variance),
                                       K_cross.cols(), 1))
                       .matrix());
  }

  /** Joint draws of f, one a column. A singular covariance gets jitter, as in
   * gp_gpu::draw. */
  basic_matrix_gpu<T> draw(std::int64_t draws, rng_gpu& rng) const {
    const detail::device_operation op("laplace_gpu::draw");
    if (!fit_ || draws <= 0) return {size(), draws};
    const detail::laplace_precision<T>& precision = read(op).precision;
    const detail::memory_advice advice(detail::laplace_advice);
    const auto L = detail::jittered_factor<T>(
        op.on(), {fit_->f, posterior_covariance(op.on(), precision),
                  precision.K().diagonal()});
    const auto F = draw_normal_vectors(op.on(), fit_->f, L, draws, rng);
    rng.discard(F.rows * F.cols);
    return adopt(F);
  }

 private:
  const detail::laplace_fit<T>& read(const detail::device_operation& op) const {
    op.reads(fit_->f);
    fit_->precision.for_each_view([&](const auto& A) { op.reads(A); });
    return *fit_;
  }

  std::optional<detail::laplace_fit<T>> fit_;  ///< none if f is empty
};

/// @cond
template <typename Likelihood, typename M, detail::if_operands<M> = 0>
laplace_gpu(const Likelihood&, const M&, const laplace_settings& = {})
    -> laplace_gpu<detail::precision_of<M>>;
/// @endcond

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::laplace_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_LAPLACE_LAPLACE_GPU_HPP_
