// Stan's gp_*_cov. Each takes one or two arrays of points, and then parameters.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_COVARIANCES_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_COVARIANCES_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cstddef>
#include <memory>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/algebra.hpp"
#include "stan/math/gpu/cmdstan/resident/argument.hpp"
#include "stan/math/gpu/prob/covariance/adjoints.hpp"
#include "stan/math/gpu/prob/covariance/covariance_matrix.hpp"

namespace stan::math::gpu::detail::resident::functions {

inline std::vector<double> parameter_slopes(
    const device_covariance<double>& k, std::size_t count,
    const covariance_weights<double>& weights, const variable& X,
    const variable& Y) {
  deferred_checks<double> sums(k.on(), static_cast<index>(count) + 1);
  enqueue_parameter_sums(k, sums.results(), weights, view_of(X.value),
                         view_of(Y.value));
  return parameter_derivatives(k.program(), sums.wait(), 2 * k.unit());
}

/** `make(values)` builds the covariance from its `count` last arguments. */
template <typename Make>
outcome gp_covariance(const arguments& a, std::size_t count, Make make) {
  const bool is_square = a.size() == count + 1;
  const argument &x = a[0], &y = a[is_square ? 0 : 1];
  if (!a.suit_device(x.rows, y.rows, 50.0 * x.rows * y.rows)) return {};

  std::vector<scalar> parameters;
  for (const argument* p = a.end() - count; p != a.end(); ++p) {
    if (p->kind == form::number) {
      parameters.push_back(p->number);
    } else {
      const host_entries each = p->on_host();
      require(p->size() == x.cols);
      for (index d = 0; d < p->size(); ++d) parameters.push_back(each.get(d));
    }
  }
  Eigen::VectorXd values(parameters.size());
  bool any_var = false;
  for (index p = 0; p < values.size(); ++p) {
    values(p) = parameters[p].value;
    any_var |= parameters[p].node != nullptr;
  }
  const cov::function k = make(values);
  const variable X = x.on_device(), Y = is_square ? X : y.on_device();

  require(X.is_known_finite && Y.is_known_finite && X.cols() == Y.cols());
  require_dimensions(formula_of(k), X.cols());

  // As gpu::covariance does it, but with no check to wait for.
  const device_operation op("covariance", X.value, Y.value);
  const auto kernel = std::make_shared<device_covariance<double>>(
      op.on(), formula_of(k), X.cols());
  const view<double> C = allocate<double>(op.on(), X.rows(), Y.rows());
  kernel->evaluate(C, view_of(X.value), view_of(Y.value));
  rescale(op.on(), C, 2 * kernel->unit());

  variable K = matrix_result(entries(C), a.any_var(), [=](adjoint& adj) {
    const entries G = adj.take();
    if (any_var) {
      const std::vector<double> d = parameter_slopes(
          *kernel, parameters.size(),
          {is_square ? weighting::symmetric : weighting::general, view_of(G)},
          X, Y);
      for (std::size_t p = 0; p < parameters.size(); ++p) {
        if (parameters[p].node != nullptr) parameters[p].node->adj_ += d[p];
      }
    }
    if (is_square) {
      if (X.adj) X.adj->add(covariance_points_adjoint(k, X.value, G));
    } else if (X.adj || Y.adj) {
      const auto [d_x, d_y] = covariance_points_adjoint(k, X.value, Y.value, G);
      if (X.adj) X.adj->add(d_x);
      if (Y.adj) Y.adj->add(d_y);
    }
  });
  K.is_symmetric = is_square;
  return K;
}

/** One with a magnitude, and a length scale or an array of them. */
inline outcome stationary(const arguments& a,
                          cov::function (*make)(double,
                                                const cov::length_scale&)) {
  return gp_covariance(a, 2, [&](const Eigen::VectorXd& p) {
    return p.size() == 2 ? make(p(0), p(1)) : make(p(0), p.tail(p.size() - 1));
  });
}

inline outcome gp_exp_quad_cov(const arguments& a) {
  return stationary(a, cov::exp_quad);
}
inline outcome gp_exponential_cov(const arguments& a) {
  return stationary(a, cov::exponential);
}
inline outcome gp_matern32_cov(const arguments& a) {
  return stationary(a, cov::matern32);
}
inline outcome gp_matern52_cov(const arguments& a) {
  return stationary(a, cov::matern52);
}

inline outcome gp_periodic_cov(const arguments& a) {
  return gp_covariance(a, 3, [](const Eigen::VectorXd& p) {
    return cov::periodic(p(0), p(1), p(2));
  });
}

inline outcome gp_dot_prod_cov(const arguments& a) {
  return gp_covariance(
      a, 1, [](const Eigen::VectorXd& p) { return cov::dot_prod(p(0)); });
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_COVARIANCES_HPP_
