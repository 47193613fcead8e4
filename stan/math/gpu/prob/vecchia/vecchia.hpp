// Gaussian-process regression by Vecchia's approximation: each y is conditioned
// on its nearest earlier neighbours alone. y is in the order of X's rows, on
// the device or in Eigen. The precision is that of y on the device, or else
// that of the points. Errors are those of the exact functions.
#ifndef STAN_MATH_GPU_PROB_VECCHIA_VECCHIA_HPP_
#define STAN_MATH_GPU_PROB_VECCHIA_VECCHIA_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/fun/formulas/operands.hpp"
#include "stan/math/gpu/prob/gaussian_process.hpp"
#include "stan/math/gpu/prob/vecchia/conditionals.hpp"
#include "stan/math/gpu/prob/vecchia/vecchia_gpu.hpp"

namespace stan::math::gpu {

namespace detail {

inline constexpr const char* gather_sum_source =
#include "stan/math/gpu/prob/vecchia/gather.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename Default, typename T>
view_gpu<T> on_device(const view_gpu<T>& y) {
  return y;
}

template <typename Default, typename Derived>
view_gpu<Default> on_device(const Eigen::DenseBase<Derived>& y) {
  return basic_matrix_gpu<Default>(y);
}

/** One call: its checked arguments, in the precision T and the covariance's
 * unit. */
template <typename T>
class vecchia_call {
 public:
  /** `noise` may have two columns: each point's share of sigma^2, and a
   * variance of its own. */
  template <typename U>
  vecchia_call(const char* name, const cov::function& k,
               const neighbour_graph<U>& graph, const view_gpu<T>& y,
               double sigma, const view<T>& noise = {})
      : op(name, graph.X, graph.neighbours, graph.starts, graph.places, y,
           noise) {
    require_vector("y", y, graph.X.rows);
    require_dimensions(formula_of(k), graph.X.cols);
    require_nonnegative("sigma", sigma);
    stream& on = op.on();
    covariance.emplace(on, formula_of(k), graph.X.cols, sigma);
    checks.emplace(on, 1 + parameter_sum_count(covariance->program()));
    checks->require_finite("y", view_of(y).as_column());
    view<T> X = graph.X.template as<T>();
    if constexpr (!std::is_same_v<T, U>) {
      X = allocate_like(on, X);
      map(on, X, formula<double>("x0", graph.X));
    }
    if constexpr (std::is_same_v<T, float>) checks->require_finite("X", X);
    data = {X,
            clone(on, view_of(y).as_column()),
            sigma,
            X,
            graph.neighbours,
            clone(on, noise)};
    if (!noise.empty()) rescale(on, data.noise.col(1), -2 * covariance->unit());
    rescale(on, data.y, -covariance->unit());
  }

  conditional_results<T> run(conditional_task task) {
    return condition(*checks, *covariance, task, data);
  }

  /** Waits for the log likelihood, and for whatever else is in the results. */
  std::pair<double, const T*> await_density(const conditional_results<T>& r) {
    sum_entries(op.on(), checks->result(0), {"x0", r.by_target.col(1)});
    const T* results = checks->wait();
    return {gp_log_density(*covariance, results, data.X.rows), results + 1};
  }

  device_operation op;
  std::optional<device_covariance<T>> covariance;
  std::optional<deferred_checks<T>> checks;
  conditionals<T> data;
};

/** `parts` has a column for each point, about its neighbours and then itself.
 * This gives 2^exponent times the sum of what they say of each. */
template <typename T, typename U>
view<T> sums_by_point(stream& on, const neighbour_graph<U>& graph,
                      const view<T>& parts, int exponent) {
  view<T> sums = allocate<T>(on, graph.X.rows, 1);
  formula<T> gathered(
      "ldexp(x0 + sum_at(view(data1, X1), data2, x3, x4), (int)s0)",
      parts.row(parts.rows - 1).transpose(), parts, graph.places, graph.starts,
      graph.starts.below(1), exponent);
  map(on, sums, gathered.calling(carry_source).calling(gather_sum_source),
      8 * parts.rows);
  return sums;
}

template <typename T, typename U>
gp_gradient<T> vecchia_gradient(const cov::function& k,
                                const neighbour_graph<U>& graph,
                                const view_gpu<T>& y, double sigma,
                                const view<T>& noise = {}) {
  vecchia_call<T> call("gp_log_marginal_gradient", k, graph, y, sigma, noise);
  stream& on = call.op.on();
  const covariance_program& program = call.covariance->program();
  const conditional_results<T> r = call.run(conditional_task::gradient);
  sum_columns(on, call.checks->results().below(1).transpose(), {"x0", r.sums});
  const view<T> d_y = sums_by_point(on, graph, r.d_y, -program.unit);

  const auto [value, sums] = call.await_density(r);
  std::vector<double> d = parameter_derivatives(program, sums, 0);
  d.push_back(std::ldexp(double{sums[program.registers]}, -program.unit));
  return {value,
          Eigen::Map<const Eigen::VectorXd>(
              d.data(), eigen_index(static_cast<index>(d.size()))),
          adopt(d_y)};
}

template <typename T, typename U>
gp_prediction<T> vecchia_prediction(const cov::function& k,
                                    const neighbour_graph<U>& graph,
                                    const view_gpu<T>& y, double sigma,
                                    const column_major<double>& targets,
                                    const view<T>& noise = {}) {
  vecchia_call<T> call("gp_predict", k, graph, y, sigma, noise);
  stream& on = call.op.on();
  const index n = graph.X.rows;
  const index m = graph.neighbours.rows >= n - 1 ? n : graph.neighbours.rows;
  call.data.targets = send_matrix<T>(on, targets.transpose());
  call.data.neighbours = send_matrix<int>(
      on, with_host_memory_for(targets.cols(), m, [&] {
        return nearest_neighbours(graph.points, graph.scaled(targets),
                                  static_cast<int>(m));
      }));
  call.checks->require_finite("X_new", call.data.targets);
  const view<T> results = call.run(conditional_task::prediction).by_target;
  const view<T> mean = clone(on, results.col(1));
  const view<T> variance = clone(on, results.col(2));
  const int unit = call.covariance->unit();
  clamp_variances(*call.checks, variance, results.col(3), m, unit);
  rescale(on, mean, unit);
  rescale(on, variance, 2 * unit);
  call.checks->wait();
  return {adopt(mean), adopt(variance)};
}

}  // namespace detail

/** The sum over the points of log p(y at a point | y at its neighbours). */
template <typename U, typename Y, std::enable_if_t<!detail::is_var<Y>, int> = 0>
double gp_log_marginal(const cov::function& k, const vecchia_gpu<U>& points,
                       const Y& y, double sigma) {
  detail::vecchia_call call("gp_log_marginal", k, graph_of(points),
                            detail::on_device<U>(y), sigma);
  return call.await_density(call.run(detail::conditional_task::density)).first;
}

/** That sum and its gradient, in O(n m^3) operations and O(n m) memory. */
template <typename U, typename Y>
auto gp_log_marginal_gradient(const cov::function& k,
                              const vecchia_gpu<U>& points, const Y& y,
                              double sigma) {
  return vecchia_gradient(k, graph_of(points), detail::on_device<U>(y), sigma);
}

/**
 * The mean and variance of the function at each row of X_new, given y at its m
 * nearest points; at all n if m is n - 1. X_new is on the device or in Eigen.
 */
template <typename U, typename Y, typename Points>
auto gp_predict(const cov::function& k, const vecchia_gpu<U>& points,
                const Y& y, double sigma, const Points& X_new) {
  const detail::operation op("gp_predict");
  detail::require_same_dimensions(points, "X_new", X_new);
  const auto predict = [&](const auto& rows) {
    return vecchia_prediction(k, graph_of(points), detail::on_device<U>(y),
                              sigma, detail::point_columns("X_new", rows));
  };
  if constexpr (detail::is_on_device<Points>) {
    return predict(from_matrix_gpu(X_new));
  } else {
    return predict(X_new);
  }
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::gp_log_marginal;
using gpu::gp_log_marginal_gradient;
using gpu::gp_predict;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_VECCHIA_VECCHIA_HPP_
