// Stan's gp_*_cov. Each takes one or two arrays of points, and then parameters.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_COVARIANCES_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_COVARIANCES_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <vector>

#include "stan/math/gpu/cmdstan/resident/algebra.hpp"
#include "stan/math/gpu/cmdstan/resident/argument.hpp"
#include "stan/math/gpu/prob/covariance/adjoints.hpp"
#include "stan/math/gpu/prob/covariance/covariance_matrix.hpp"

namespace stan::math::gpu::detail::resident::functions {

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

  variable K = matrix_result(
      is_square ? covariance(k, X.value) : covariance(k, X.value, Y.value),
      a.any_var(), [=](adjoint& adj) {
        const entries G = adj.take();
        if (any_var) {
          const Eigen::VectorXd d =
              is_square ? covariance_adjoint(k, X.value, G)
                        : covariance_adjoint(k, X.value, Y.value, G);
          for (index p = 0; p < d.size(); ++p) {
            if (parameters[p].node != nullptr) parameters[p].node->adj_ += d(p);
          }
        }
        if (is_square) {
          if (X.adj) X.adj->add(covariance_points_adjoint(k, X.value, G));
        } else if (X.adj || Y.adj) {
          const auto [d_x, d_y] =
              covariance_points_adjoint(k, X.value, Y.value, G);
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
