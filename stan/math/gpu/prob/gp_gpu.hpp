#ifndef STAN_MATH_GPU_PROB_GP_GPU_HPP_
#define STAN_MATH_GPU_PROB_GP_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "stan/math/gpu/fun/rearrange.hpp"
#include "stan/math/gpu/matrix/copy.hpp"
#include "stan/math/gpu/prob/gaussian_process.hpp"
#include "stan/math/gpu/prob/random/rng_gpu.hpp"

namespace stan::math::gpu {

/** How well each observation is predicted from all the others. */
template <typename T>
struct gp_leave_one_out {
  basic_matrix_gpu<T> mean;      ///< of each y given the others, as a column
  basic_matrix_gpu<T> variance;  ///< likewise, with the noise
  basic_matrix_gpu<T>
      pointwise_lpd;  ///< the log density of each y given the others
  double lpd = 0;     ///< their sum
};

/**
 * A Gaussian process y ~ N(0, k(X, X) + diag(sigma^2)), factored once for many
 * questions. Each row of X is a point. It keeps its own copy of the data, and
 * one n x n factor. `gp_gpu gp(k, X, y, sigma)` takes its precision from X.
 * Errors are those of gp_log_marginal, and leave it as it was.
 */
template <typename T = double>
class gp_gpu {
 public:
  /** With one sigma for all points. */
  gp_gpu(cov::function k, const view_gpu<T>& X, const view_gpu<T>& y,
         double sigma)
      : gp_gpu(std::move(k), X, y, detail::gp_noise{sigma}, sigma) {}

  /** With a vector of sigmas, one for each point. */
  gp_gpu(cov::function k, const view_gpu<T>& X, const view_gpu<T>& y,
         const view_gpu<T>& sigma)
      : gp_gpu(std::move(k), X, y, from_matrix_gpu(sigma)) {}

  /** The same with that vector on the host. */
  template <typename Derived>
  gp_gpu(cov::function k, const view_gpu<T>& X, const view_gpu<T>& y,
         const Eigen::DenseBase<Derived>& sigma)
      : gp_gpu(std::move(k), X, y,
               detail::gp_noise{0, each_sigma("gp_gpu", sigma, X.rows())}, 0) {}

  /** The number of points. */
  std::int64_t size() const { return factors_.size(); }

  /** The covariance function. */
  const cov::function& covariance_function() const { return k_; }

  /** log p(y), as gp_log_marginal gives it. It is known already. */
  double log_marginal() const { return log_marginal_; }

  /**
   * As gp_log_marginal_gradient. With a sigma for each point, d_parameters ends
   * with the derivative by each.
   */
  gp_gradient<T> gradient() const {
    const detail::device_operation op("gp_gpu::gradient", factors_.X,
                                      factors_.both);
    const auto count = detail::eigen_index(parameter_count(formula_of(k_)) + 1);
    if (size() == 0) return {0, Eigen::VectorXd::Zero(count), {0, 1}};
    const detail::memory_advice advice(detail::exact_gp_advice);
    detail::deferred_checks<T> checks(op.on(), 1 + count);
    return await_gp_gradient(checks, on_device(op), factors_, sigma_,
                             detail::allocate<T>(op.on(), size(), size()));
  }

  /**
   * The posterior mean and variance of the function at the rows of X_new, as
   * gp_predict. Beyond its results it takes at most 256 MiB.
   */
  gp_prediction<T> predict(const view_gpu<T>& X_new) const {
    const detail::device_operation op("gp_gpu::predict", factors_.X,
                                      factors_.both, X_new);
    require_points("X_new", X_new);
    if (X_new.rows() == 0) return {{0, 1}, {0, 1}};
    detail::deferred_checks<T> checks(op.on());
    return await_gp_prediction(checks, on_device(op), factors_,
                               detail::view_of(X_new));
  }

  /** That mean alone, in O(n) for each point. */
  basic_matrix_gpu<T> predict_mean(const view_gpu<T>& X_new) const {
    const detail::device_operation op("gp_gpu::predict_mean", factors_.X,
                                      factors_.both, X_new);
    require_points("X_new", X_new);
    if (X_new.rows() == 0 || size() == 0) return {X_new.rows(), 1};
    return adopt(
        await_gp_mean(on_device(op), factors_, detail::view_of(X_new)));
  }

  /** The posterior covariance of the function there. It is exactly symmetric.
   */
  basic_matrix_gpu<T> predict_covariance(const view_gpu<T>& X_new) const {
    const detail::device_operation op("gp_gpu::predict_covariance", factors_.X,
                                      factors_.both, X_new);
    require_points("X_new", X_new);
    if (X_new.rows() == 0) return {};
    const auto k = on_device(op);
    const auto C =
        await_joint_posterior(k, factors_, detail::view_of(X_new)).covariance;
    rescale(op.on(), C, 2 * k.unit());
    return adopt(C);
  }

  /**
   * Joint draws of the function there, one a column. A posterior covariance is
   * often singular, so its diagonal gets the least share of the prior variances
   * with which it can be factored.
   */
  basic_matrix_gpu<T> draw(const view_gpu<T>& X_new, std::int64_t draws,
                           rng_gpu& rng) const {
    const detail::device_operation op("gp_gpu::draw", factors_.X, factors_.both,
                                      X_new);
    require_points("X_new", X_new);
    if (X_new.rows() == 0 || draws <= 0) return {X_new.rows(), draws};
    const auto k = on_device(op);
    const auto posterior =
        await_joint_posterior(k, factors_, detail::view_of(X_new));
    const auto Y =
        draw_normal_vectors(op.on(), posterior.mean,
                            jittered_factor(op.on(), posterior), draws, rng);
    rescale(op.on(), Y, k.unit());
    rng.discard(Y.rows * Y.cols);
    return adopt(Y);
  }

  /** The distribution of each y given the others, in n^3 / 3 operations for
   * them all. */
  gp_leave_one_out<T> leave_one_out() const {
    const detail::device_operation op("gp_gpu::leave_one_out", factors_.both,
                                      y_);
    if (size() == 0) return {{0, 1}, {0, 1}, {0, 1}, 0};
    detail::stream& on = op.on();
    const detail::memory_advice advice(detail::exact_gp_advice);
    const int unit = on_device(op).unit();
    const auto column = [&] { return detail::allocate<T>(on, size(), 1); };
    // With W = K^-1 = U U^T and a = W y, the variance is 1 / W(i, i), and the
    // error a(i) times that.
    const auto U = inverse_transposed(on, factors_.L());
    const auto a = product(on, U, factors_.z());
    const auto w = column();
    sum_columns(on, w.transpose(), {"x0 * x0", U.transpose()});
    gp_leave_one_out<T> loo{adopt(column()), adopt(column()), adopt(column())};
    map(on, detail::view_of(loo.mean),
        {"x0 - ldexp(x1 / x2, (int)s0)", detail::view_of(y_), a, w, unit});
    map(on, detail::view_of(loo.variance),
        {"ldexp(1 / x0, (int)s0)", w, 2 * unit});
    map(on, detail::view_of(loo.pointwise_lpd),
        {"(log(x1) - x0 * (x0 / x1)) / 2 - s0", a, w,
         detail::normal_constant(1) + unit * std::log(2.0)});
    const auto total = detail::allocate<T>(on, 1, 1);
    sum_entries(on, total, {"x0", detail::view_of(loo.pointwise_lpd)});
    loo.lpd = download_entry(on, total);
    return loo;
  }

  /**
   * Adds k observations, in O(n^2 k).
   * @throw std::invalid_argument if each point has its own sigma; give theirs
   * too
   */
  void append(const view_gpu<T>& X_more, const view_gpu<T>& y_more) {
    const detail::operation op("gp_gpu::append");
    if (!sigma_.each.empty())
      detail::fail<std::invalid_argument>(
          "each point has its own sigma, so the new ones need theirs");
    extend(X_more, y_more, sigma_);
  }

  /** The same with a sigma for the new points. From then on each point has its
   * own. */
  void append(const view_gpu<T>& X_more, const view_gpu<T>& y_more,
              double sigma) {
    append(
        X_more, y_more,
        Eigen::VectorXd::Constant(detail::eigen_index(X_more.rows()), sigma));
  }

  /** The same with a sigma for each of them. */
  void append(const view_gpu<T>& X_more, const view_gpu<T>& y_more,
              const view_gpu<T>& sigma) {
    append(X_more, y_more, from_matrix_gpu(sigma));
  }

  /** The same with that vector on the host. */
  template <typename Derived>
  void append(const view_gpu<T>& X_more, const view_gpu<T>& y_more,
              const Eigen::DenseBase<Derived>& sigma) {
    const detail::operation op("gp_gpu::append");
    std::vector<double> all = sigma_.each;
    all.resize(size(), sigma_.common);
    for (const double more : each_sigma("gp_gpu::append", sigma, X_more.rows()))
      all.push_back(more);
    extend(X_more, y_more, {0, std::move(all)});
  }

 private:
  gp_gpu(cov::function k, const view_gpu<T>& X, const view_gpu<T>& y,
         const detail::gp_noise& sigma, double common)
      : k_(std::move(k)), noise_size_(sigma.largest()), y_(0, 1) {
    const detail::operation op("gp_gpu");
    detail::require_gp_arguments(k_, X, y, common);
    factors_.X = detail::empty_view<T>(0, X.cols());
    extend(X, y, sigma);
  }

  template <typename Derived>
  static std::vector<double> each_sigma(const char* name,
                                        const Eigen::DenseBase<Derived>& sigma,
                                        std::int64_t count) {
    const detail::operation op(name);
    detail::require_vector("sigma", sigma, count);
    const detail::column_major<double> plain =
        sigma.derived().matrix().template cast<double>();
    std::vector<double> each(plain.data(), plain.data() + count);
    for (const double one : each) detail::require_nonnegative("sigma", one);
    return each;
  }

  void require_points(const char* name, const view_gpu<T>& points) const {
    detail::require_same_dimensions(
        detail::access::wrap<view_gpu<T>>(factors_.X), name, points);
  }

  detail::device_covariance<T> on_device(
      const detail::device_operation& op) const {
    return {op.on(), formula_of(k_), factors_.X.cols, noise_size_};
  }

  void extend(const view_gpu<T>& X_more, const view_gpu<T>& y_more,
              detail::gp_noise sigma) {
    const detail::device_operation op("gp_gpu", factors_.X, factors_.both,
                                      X_more, y_more);
    require_points("X_more", X_more);
    detail::require_vector("y_more", y_more, X_more.rows());
    if (X_more.rows() > 0) {
      const auto X =
          append_row(detail::access::wrap<view_gpu<T>>(factors_.X), X_more);
      const auto more = detail::view_of(y_more).as_column();
      basic_matrix_gpu<T> y =
          append_row(y_, detail::access::wrap<view_gpu<T>>(more));
      const auto k = on_device(op);
      detail::deferred_checks<T> checks(op.on(), 1);
      const auto f =
          factor_gp(checks, k, detail::view_of(X), more, sigma, factors_);
      enqueue_density(checks, f.L(), f.z());
      log_marginal_ = gp_log_density(k, checks.wait(), f.size());
      factors_ = f;
      y_ = std::move(y);
    }
    sigma_ = std::move(sigma);
  }

  cov::function k_;
  double noise_size_;  ///< at first, which with k fixes the factors' unit
  detail::gp_noise sigma_;
  detail::gp_factors<T> factors_;
  basic_matrix_gpu<T> y_;
  double log_marginal_ = 0;
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::gp_gpu;
using gpu::gp_leave_one_out;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_GP_GPU_HPP_
