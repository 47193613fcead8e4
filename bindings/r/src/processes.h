// The Gaussian processes of gpu_gp. A call starts with the arguments that
// `process` names.
#ifndef BINDINGS_R_SRC_PROCESSES_H_
#define BINDINGS_R_SRC_PROCESSES_H_

#if __has_include(<Rcpp.h>)
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "arguments.h"  // NOLINT(build/include_subdir)
#include "stan/math/gpu/prob/covariance/by_name.hpp"
#include "stan/math/gpu/prob/vecchia/factor.hpp"

namespace binding {

using neighbours_pointer = Rcpp::XPtr<gpu::vecchia_gpu<double>>;

/** From a list with the parameters of each term, under its name. */
inline gpu::cov::function sum_of(const List& terms) {
  const auto names = Rcpp::as<std::vector<std::string>>(terms.names());
  std::optional<gpu::cov::function> sum;
  for (int i = 0; i < terms.size(); ++i) {
    const auto k = gpu::detail::covariance_named(
        names[i], Rcpp::as<std::vector<double>>(terms[i]));
    sum = sum ? *sum + k : k;
  }
  return *sum;
}

/** y ~ N(0, k(X, X) + sigma^2 / weights). X is a matrix, or what `neighbours`
 * gave. */
struct process {
  explicit process(const arguments& a)
      : k(sum_of(a.all[0])),
        X(a.all[1]),
        sigma(a.number(2)),
        weights(a.matrix(3)),
        y(a.matrix(4)) {}

  bool is_exact() const { return TYPEOF(X) != EXTPTRSXP; }
  view points() const { return entries::on_device(X); }
  const gpu::vecchia_gpu<double>& near() const {
    return *neighbours_pointer(X);
  }

  gpu::gp_gpu<double> exact() const {
    return {k, points(), y, (sigma / sqrt(weights.array())).matrix()};
  }

  gpu::detail::view<double> vecchia_noise() const {
    return gpu::detail::view_of(
        append_col(inv(weights), matrix_gpu(weights.rows(), 1)));
  }

  gpu::detail::vecchia_factor<double> vecchia() const {
    return {k, near(), sigma, vecchia_noise()};
  }

  gpu::cov::function k;
  SEXP X;
  double sigma;
  view weights, y;
};

/** The device's memory, and its largest buffer, in bytes. */
inline SEXP room(const arguments& /*none*/) {
  const auto& info = gpu::detail::current_device().info;
  return Rcpp::NumericVector::create(info.global_bytes,
                                     info.largest_allocation);
}

/** From points, the number of neighbours, scales, and whether to keep the
 * points' order. */
inline SEXP neighbours(const arguments& a) {
  const auto m = static_cast<std::int64_t>(a.number(1));
  return neighbours_pointer(
      a.number(3) != 0
          ? new gpu::vecchia_gpu<double>(a.on_host(0), m, a.on_host(2),
                                         gpu::given_order)
          : new gpu::vecchia_gpu<double>(a.on_host(0), m, a.on_host(2)));
}

/** The log likelihood, and its derivatives by the terms' parameters and sigma.
 */
inline SEXP gp_gradient(const arguments& a) {
  const process p(a);
  if (!p.is_exact()) {
    const auto g = vecchia_gradient(p.k, graph_of(p.near()), p.y, p.sigma,
                                    p.vecchia_noise());
    return List::create(g.value, to_r(g.d_parameters));
  }
  const auto g = p.exact().gradient();
  const Eigen::Index n = p.y.rows(), count = g.d_parameters.size() - n;
  Eigen::VectorXd d = g.d_parameters.head(count + 1);
  d(count) = (g.d_parameters.tail(n).array() /
              from_matrix_gpu(p.weights).array().sqrt())
                 .sum();
  return List::create(g.value, to_r(d));
}

/** The mean and the variance of the function at new points. */
inline SEXP gp_posterior(const arguments& a) {
  const process p(a);
  const auto found =
      p.is_exact() ? p.exact().predict(a.matrix(5))
                   : vecchia_prediction(p.k, graph_of(p.near()), p.y, p.sigma,
                                        a.on_host(5).transpose().eval(),
                                        p.vecchia_noise());
  return to_host(append_col(found.mean, found.variance));
}

/** U y, where U^T U is the inverse of the covariance. Here y may have many
 * columns. */
inline SEXP gp_whitened(const arguments& a) {
  const process p(a);
  if (!p.is_exact()) return to_host(p.vecchia().whitened(p.y));
  matrix_gpu K = covariance(p.k, p.points());
  K.diagonal() = K.diagonal().array() + p.sigma * p.sigma / p.weights.array();
  return to_host(mdivide_left_tri_low(cholesky_decompose(std::move(K)), p.y));
}

/** U^-1 y, with neighbours. */
inline SEXP gp_coloured(const arguments& a) {
  return to_r(process(a).vecchia().coloured(a.on_host(4)));
}

/** The diagonal of U^T U, and U^T U y. */
inline SEXP gp_precisions(const arguments& a) {
  const process p(a);
  if (!p.is_exact())
    return to_host(append_col(p.vecchia().precisions(),
                              -vecchia_gradient(p.k, graph_of(p.near()), p.y,
                                                p.sigma, p.vecchia_noise())
                                   .d_y));
  const auto left_out = p.exact().leave_one_out();
  return to_host(
      append_col(inv(left_out.variance),
                 elt_divide(p.y - left_out.mean, left_out.variance)));
}

/** An exact process's function at new points, so many times, from a seed. */
inline SEXP gp_draws(const arguments& a) {
  gpu::rng_gpu rng(static_cast<std::uint64_t>(a.number(7)));
  return to_host(process(a).exact().draw(
      a.matrix(5), static_cast<std::int64_t>(a.number(6)), rng));
}

/**
 * The Laplace calls take terms, points, the linear predictor without the
 * process, and a matrix of counts, weights and, for a binomial family, trials.
 */
template <typename Predictor>
auto likelihood_of(const arguments& a, const Predictor& eta) {
  return [eta, data = a.matrix(3)](const auto& f) {
    const auto column = [&](int j) { return data.col(j).array(); };
    return column(1) *
           (data.cols() == 2
                ? gpu::pointwise::poisson_log_lpmf(column(0),
                                                   eta.array() + f.array())
                : gpu::pointwise::binomial_logit_lpmf(column(0), column(2),
                                                      eta.array() + f.array()));
  };
}

/** The log marginal, and its derivatives by the terms' parameters and the
 * linear predictor. */
inline SEXP laplace_gradient(const arguments& a) {
  const gpu::cov::function k = sum_of(a.all[0]);
  const auto [value, d_theta, d_eta] = gpu::value_and_gradient(
      [&](const gpu::var_gpu& theta, const gpu::var_gpu& eta) {
        const gpu::cov::var_function<double> of_theta(k, {in_formula(theta)});
        return laplace_marginal(likelihood_of(a, eta),
                                covariance(of_theta, a.matrix(1)));
      },
      k.parameters(), a.on_host(2));
  return List::create(value, to_r(d_theta), to_r(d_eta));
}

inline SEXP laplace_mode(const arguments& a) {
  return to_host(gpu::laplace_gpu(likelihood_of(a, a.matrix(2)),
                                  covariance(sum_of(a.all[0]), a.matrix(1)))
                     .mode());
}

}  // namespace binding

#endif
#endif  // BINDINGS_R_SRC_PROCESSES_H_
