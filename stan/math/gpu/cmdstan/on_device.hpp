// The device's values and gradients as Stan's autodiff types.
#ifndef STAN_MATH_GPU_CMDSTAN_ON_DEVICE_HPP_
#define STAN_MATH_GPU_CMDSTAN_ON_DEVICE_HPP_

#include <cmath>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/points.hpp"
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#include "stan/math/gpu/cmdstan/stan_operation.hpp"
#include "stan/math/gpu/matrix/copy.hpp"
#include "stan/math/gpu/prob/gaussian_process.hpp"
#include "stan/math/gpu/prob/multi_normal.hpp"
#include "stan/math/gpu/prob/vecchia/vecchia.hpp"
#include "stan/math/gpu/rev/cholesky.hpp"

#if defined(STAN_MATH_GPU_BESIDE_STAN) && defined(STAN_MATH_GPU)
namespace stan::math::gpu::detail {

template <typename... T>
inline constexpr bool has_var = (stan::is_var<stan::scalar_type_t<T>>::value ||
                                 ...);

template <typename Derived>
matrix_gpu values_on_device(const Eigen::MatrixBase<Derived>& A) {
  return matrix_gpu(stan::math::value_of(A.derived()));
}

/** Stan's array of points, reals or vectors, as the rows of a matrix. */
template <typename Point>
matrix_gpu points_on_device(const std::vector<Point>& x) {
  if constexpr (std::is_arithmetic_v<Point>) {
    return matrix_gpu(x);
  } else {
    return matrix_gpu(points_as_rows(x));
  }
}

/** A real or an array of reals as a covariance's argument. */
template <typename T>
auto parameter_value(const T& x) {
  if constexpr (stan::is_std_vector<T>::value) {
    return Eigen::VectorXd(stan::math::to_vector(stan::math::value_of(x)));
  } else {
    return static_cast<double>(stan::math::value_of(x));
  }
}

/** A scalar result's derivatives, gathered for those operands that need them.
 */
class partials {
 public:
  /** Takes the operand's derivatives from `next`, and gives what follows them.
   */
  template <typename T>
  const double* add(const T& operand, const double* next) {
    const auto count = static_cast<std::size_t>(stan::math::size(operand));
    if constexpr (has_var<T>) {
      const stan::scalar_seq_view<T> entries(operand);
      for (std::size_t e = 0; e < count; ++e) operands_.push_back(entries[e]);
      derivatives_.insert(derivatives_.end(), next, next + count);
    }
    return next + count;
  }

  template <typename Derived>
  void add(const Eigen::MatrixBase<Derived>& operand,
           const matrix_gpu& derivatives) {
    if constexpr (has_var<Derived>) {
      const column_major<var> plain = operand;
      const column_major<double> d = from_matrix_gpu(derivatives);
      operands_.insert(operands_.end(), plain.data(),
                       plain.data() + plain.size());
      derivatives_.insert(derivatives_.end(), d.data(), d.data() + d.size());
    }
  }

  var with_value(double value) const {
    return stan::math::precomputed_gradients(value, operands_, derivatives_);
  }

 private:
  std::vector<var> operands_;
  std::vector<double> derivatives_;
};

/** A normal log density without the terms that Stan drops for `~`. */
template <bool FixedCovariance>
double without_constants(double value, const view_gpu<double>& residual,
                         const view_gpu<double>& d_y) {
  if (FixedCovariance) return gpu::dot_product(residual, d_y) / 2;
  return value + normal_constant(d_y.size());
}

/** `make` builds the covariance from `parameters`, and `points` gives X. */
template <bool Propto, typename Make, typename Y, typename Points,
          typename Sigma, typename... Parameters>
stan::return_type_t<Y, Sigma, Parameters...> stan_gp_lpdf(
    const char* name, Make make, const Y& y, Points points, const Sigma& sigma,
    const Parameters&... parameters) {
  const stan_operation op(name);
  const cov::function k = make(parameter_value(parameters)...);
  const auto X = points();
  require_vector("y", y, X.rows());
  if (Propto && !has_var<Y, Sigma, Parameters...>) return 0;
  const double noise = parameter_value(sigma);  // only its square counts

  const matrix_gpu observed = values_on_device(y);
  if constexpr (has_var<Y, Sigma, Parameters...>) {
    auto g = gpu::gp_log_marginal_gradient(k, X, observed, std::abs(noise));
    if (noise < 0) g.d_parameters.tail(1) *= -1;
    partials result;
    const double* next = g.d_parameters.data();
    ((next = result.add(parameters, next)), ...);
    result.add(sigma, next);
    result.add(y, g.d_y);
    return result.with_value(
        Propto ? without_constants<!has_var<Sigma, Parameters...>>(
                     g.value, observed, g.d_y)
               : g.value);
  } else {
    return gpu::gp_log_marginal(k, X, observed, std::abs(noise));
  }
}

template <bool Propto, typename Y, typename Mu, typename S>
stan::return_type_t<Y, Mu, S> stan_multi_normal_lpdf(const Y& y, const Mu& mu,
                                                     const S& Sigma) {
  const stan_operation op("gpu_multi_normal_lpdf");
  if (Propto && !has_var<Y, Mu, S>) return 0;
  const matrix_gpu observed = values_on_device(y);
  const matrix_gpu mean = values_on_device(mu);
  if constexpr (has_var<Y, Mu, S>) {
    const auto h = gpu::multi_normal_lpdf_gradient(observed, mean,
                                                   values_on_device(Sigma));
    partials result;
    result.add(y, h.d_y);
    result.add(mu, h.d_mu);
    result.add(Sigma, h.d_Sigma);
    return result.with_value(
        Propto ? without_constants<!has_var<S>>(h.value, observed - mean, h.d_y)
               : h.value);
  } else {
    return gpu::multi_normal_lpdf(observed, mean, values_on_device(Sigma));
  }
}

/**
 * Keeps a matrix on the device until Stan recovers its memory. The arena runs
 * no destructors, but Stan deletes the objects that are registered this way.
 */
inline const matrix_gpu* keep(matrix_gpu A) {
  return stan::math::make_chainable_ptr(std::move(A));
}

/** Makes `value` a result whose adjoint the reverse pass hands to `back`. */
template <typename Back>
host_matrix<var> with_reverse_pass(const matrix_gpu& value, Back back) {
  stan::arena_t<host_matrix<var>> result = from_matrix_gpu(value);
  stan::math::reverse_pass_callback(
      [result, back]() mutable { back(matrix_gpu(result.adj())); });
  return result;
}

/** A function that adds `adjoint()` to the adjoints of A, if A has any. */
template <typename A>
auto adjoint_adder(const A& operand) {
  if constexpr (has_var<A>) {
    return [kept = stan::arena_t<host_matrix<var>>(operand)](auto adjoint) {
      auto target = kept;
      target.adj() += from_matrix_gpu(adjoint());
    };
  } else {
    return [](auto /*adjoint*/) {};
  }
}

/** `f(A)`, where `adjoint(f(A), its adjoint)` gives that of A. */
template <typename A, typename F, typename Adjoint>
host_matrix<stan::return_type_t<A>> stan_unary(const char* name,
                                               const A& operand, F f,
                                               Adjoint adjoint) {
  const stan_operation op(name);
  matrix_gpu value = f(values_on_device(operand));
  if constexpr (has_var<A>) {
    const matrix_gpu* kept = keep(std::move(value));
    return with_reverse_pass(
        *kept, [=, add_to_a = adjoint_adder(operand)](const matrix_gpu& adj) {
          add_to_a([&] { return adjoint(*kept, adj); });
        });
  } else {
    return from_matrix_gpu(value);
  }
}

template <typename A, typename B>
host_matrix<stan::return_type_t<A, B>> stan_multiply(const A& left,
                                                     const B& right) {
  const stan_operation op("gpu_multiply");
  if constexpr (has_var<A, B>) {
    const matrix_gpu* a = keep(values_on_device(left));
    const matrix_gpu* b = keep(values_on_device(right));
    return with_reverse_pass(
        *a * *b, [=, add_to_a = adjoint_adder(left),
                  add_to_b = adjoint_adder(right)](const matrix_gpu& adj) {
          add_to_a([&] { return adj * b->transpose(); });
          add_to_b([&] { return a->transpose() * adj; });
        });
  } else {
    return from_matrix_gpu(values_on_device(left) * values_on_device(right));
  }
}

}  // namespace stan::math::gpu::detail
#endif
#endif  // STAN_MATH_GPU_CMDSTAN_ON_DEVICE_HPP_
