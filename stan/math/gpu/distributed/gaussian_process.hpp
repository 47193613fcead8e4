// Exact Gaussian-process regression on a cluster. The arguments and errors are
// those of the functions for one device, but X, y and the results are in Eigen.
#ifndef STAN_MATH_GPU_DISTRIBUTED_GAUSSIAN_PROCESS_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_GAUSSIAN_PROCESS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "stan/math/gpu/distributed/tile_algorithms.hpp"
#include "stan/math/gpu/prob/gaussian_process.hpp"

namespace stan::math::gpu {

namespace distributed {

/** A log marginal likelihood and its gradient. */
struct gp_gradient {
  double value = 0;              ///< the log likelihood
  Eigen::VectorXd d_parameters;  ///< by the parameters as written, then sigma
  Eigen::VectorXd d_y;           ///< by y
};

/** The posterior of the function, without noise, at new points. */
struct gp_prediction {
  Eigen::VectorXd mean;      ///< an entry for each point
  Eigen::VectorXd variance;  ///< likewise
};

}  // namespace distributed

namespace detail {

/** K + sigma^2 I = L L^T and z = L^-1 y, in the covariance's unit. */
class tiled_gp {
  using host = column_major<double>;

 public:
  /** It takes X_new too, so that a bad one is refused at once. */
  tiled_gp(const distributed::cluster& on, const cov::function& k, host X,
           const host& y, double sigma, host X_new)
      : steps_(formula_of(k)),
        X_(std::move(X)),
        X_new_(std::move(X_new)),
        sigma_(sigma) {
    fingerprint call(operation::name(), X_, y, sigma, X_new_,
                     host(k.parameters()));
    for (const covariance_step& step : steps_) {
      call.add(step.name);
      for (const int column : step.columns.value_or(std::vector<int>()))
        call.add(column);
    }
    state_of(on)->job.require_same(call);
    require_vector("y", y, X_.rows());
    require_dimensions(steps_, X_.cols());
    require_same_dimensions(X_, "X_new", X_new_);
    require_nonnegative("sigma", sigma);
    require_finite_on_host("X", X_);
    require_finite_on_host("y", y);
    require_finite_on_host("X_new", X_new_);

    program_ = covariance_compiler<double>::compile(steps_, X_.cols(), sigma);
    L_.emplace(state_of(on), X_.rows(), X_.rows(), band::lower());
    const auto fill = [&](stream& s, const view<double>& K, index i, index j) {
      covariance(s).evaluate(K, points(s, i), points(s, j),
                             {i == j ? noise() * noise() : 0});
    };
    log_root_ =
        tiled_potrf(*L_, fill, "K + sigma^2 I", pivot_tolerance<double>);
    z_ = tiled_solve(*L_, {half::lower},
                     scaled(host::Map(y.data(), y.size(), 1), -program_.unit));
  }

  double log_marginal() const {
    const double sum = log_root_ + z_.squaredNorm() / 2;
    return log_density(&sum, X_.rows()) -
           static_cast<double>(X_.rows()) * program_.unit * std::log(2.0);
  }

  /** It overwrites the factor with W = (K + sigma^2 I)^-1. */
  distributed::gp_gradient gradient() && {
    const tiled_matrix& W = *L_;
    const host a = tiled_solve(W, {half::upper}, z_);
    tiled_trtri(W);
    tiled_lauum(W);

    // A column for each tile, so that the order of the tasks changes no sum.
    const index count = W.tile_rows();
    host sums = host::Zero(eigen_index(parameter_sum_count(program_)),
                           eigen_index(count * (count + 1) / 2));
    task_graph tasks(*W.cluster(), "gradient");
    for (index j = 0, place = 0; j < count; ++j) {
      for (index i = j; i < count; ++i, ++place) {
        tasks.submit({reading(W(i, j))},
                     [&, i, j, place](stream& on, const tile_views& t) {
                       download(on, sums.data() + place * sums.rows(),
                                sums.rows(), tile_sums(on, t[0], a, i, j));
                     });
      }
      tasks.end_step(count);
    }
    tasks.finish(sums);

    const Eigen::VectorXd total = sums.rowwise().sum();
    std::vector<double> d = parameter_derivatives(program_, total.data(), 0);
    d.push_back(std::ldexp(total(program_.registers), -program_.unit));
    return {log_marginal(),
            Eigen::VectorXd::Map(d.data(),
                                 eigen_index(static_cast<index>(d.size()))),
            scaled(-a, -program_.unit)};
  }

  distributed::gp_prediction predict() const {
    host moments(X_new_.rows(), 3);
    for (Eigen::Index first = 0; first < X_new_.rows(); first += L_->first(1)) {
      const Eigen::Index count =
          (std::min)(L_->first(1), X_new_.rows() - first);
      moments.middleRows(first, count) =
          posterior_moments(X_new_.middleRows(first, count));
    }
    const Eigen::VectorXd variance = moments.col(2) - moments.col(1);
    for (Eigen::Index i = 0; i < variance.size(); ++i) {
      if (!(variance(i) >=
            -variance_rounding<double>(X_.rows()) * moments(i, 2)))
        fail_negative_variance(i, std::ldexp(variance(i), 2 * program_.unit));
    }
    return {scaled(moments.col(0), program_.unit),
            scaled(variance.cwiseMax(0), 2 * program_.unit)};
  }

 private:
  static host scaled(const host& A, int exponent) {
    return A.unaryExpr(
        [exponent](double x) { return std::ldexp(x, exponent); });
  }

  double noise() const { return std::ldexp(sigma_, -program_.unit); }
  device_covariance<double> covariance(stream& on) const {
    return {on, steps_, X_.cols(), sigma_};
  }

  /** The rows of A that belong to the tiles (i, :). */
  view<double> part(stream& on, const host& A, index i) const {
    return send_matrix<double>(on, A.middleRows(L_->first(i), L_->height(i)));
  }
  view<double> points(stream& on, index i) const { return part(on, X_, i); }

  /** What tile (i, j) of W, and its mirror image, add to the parameters' sums.
   */
  view<double> tile_sums(stream& on, const view<double>& W, const host& a,
                         index i, index j) const {
    covariance_weights<double> weights{weighting::likelihood, W.lower(),
                                       part(on, a, i), noise()};
    if (i != j) {
      const view<double> both = allocate_like(on, W);
      map(on, both,
          {"fma(x1, x2, -x0)", W, weights.a.repeat(W.cols),
           part(on, a, j).repeat(W.rows).transpose()});
      weights = {weighting::general, both};
    }
    view<double> sums = allocate<double>(on, parameter_sum_count(program_), 1);
    enqueue_parameter_sums(covariance(on), sums, weights, points(on, i),
                           points(on, j));
    return sums;
  }

  /** With V = L^-1 k(X, targets): V^T z, the diagonal of V^T V, and the prior
   * variances. */
  host posterior_moments(const host& targets) const {
    const Eigen::Index m = targets.rows();
    const index count = L_->tile_rows();
    const tiled_matrix V(L_->cluster(), X_.rows(), m, {});
    const tiled_matrix prior(L_->cluster(), m, 1, {});
    const tile_filler fill = [&](stream& on, const view<double>& C, index i,
                                 index /*j*/) {
      covariance(on).evaluate(C, points(on, i),
                              send_matrix<double>(on, targets));
    };
    host parts = host::Zero(3 * m, eigen_index(count + 1));
    task_graph tasks(*L_->cluster(), "predict");
    tasks.submit({setting(prior(0))}, [&](stream& on, const tile_views& t) {
      covariance(on).variances(t[0], send_matrix<double>(on, targets));
      download(on, &parts(2 * m, 0), m, t[0]);
    });
    for (index i = 0; i < count; ++i) submit_fill(tasks, V, i, 0, fill);
    submit_solve(tasks, *L_, half::lower, V);
    for (index i = 0; i < count; ++i) {
      tasks.submit({reading(V(i))}, [&, i](stream& on, const tile_views& t) {
        const view<double> both = allocate<double>(on, m, 2);
        gemv(on, 1, t[0].transpose(), part(on, z_, i), 0, both.col(0));
        sum_columns(on, both.col(1).transpose(), {"x0 * x0", t[0]});
        download(on, parts.data() + (i + 1) * parts.rows(), m, both);
      });
    }
    tasks.finish(parts);
    const Eigen::VectorXd total = parts.rowwise().sum();
    return host::Map(total.data(), m, 3);
  }

  covariance_formula steps_;
  host X_;
  host X_new_;
  double sigma_;
  covariance_program program_;
  std::optional<tiled_matrix> L_;
  double log_root_ = 0;  ///< log det L
  host z_;
};

}  // namespace detail

namespace distributed {

/** log N(y | 0, k(X, X) + sigma^2 I), constants included. */
inline double gp_log_marginal(const cluster& on, const cov::function& k,
                              const Eigen::MatrixXd& X,
                              const Eigen::MatrixXd& y, double sigma) {
  const detail::operation op("distributed::gp_log_marginal");
  return detail::tiled_gp(on, k, X, y, sigma, X.topRows(0)).log_marginal();
}

/** That and its gradient, in three times the work and the same memory. */
inline gp_gradient gp_log_marginal_gradient(const cluster& on,
                                            const cov::function& k,
                                            const Eigen::MatrixXd& X,
                                            const Eigen::MatrixXd& y,
                                            double sigma) {
  const detail::operation op("distributed::gp_log_marginal_gradient");
  return detail::tiled_gp(on, k, X, y, sigma, X.topRows(0)).gradient();
}

/** The posterior mean and variance of the function at the rows of X_new. */
inline gp_prediction gp_predict(const cluster& on, const cov::function& k,
                                const Eigen::MatrixXd& X,
                                const Eigen::MatrixXd& y, double sigma,
                                const Eigen::MatrixXd& X_new) {
  const detail::operation op("distributed::gp_predict");
  return detail::tiled_gp(on, k, X, y, sigma, X_new).predict();
}

}  // namespace distributed

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_GAUSSIAN_PROCESS_HPP_
