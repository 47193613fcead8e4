// The algebra of Gaussian-process regression, for the functions and for gp_gpu.
#ifndef STAN_MATH_GPU_PROB_GP_POSTERIOR_HPP_
#define STAN_MATH_GPU_PROB_GP_POSTERIOR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <vector>

#include "stan/math/gpu/lapack/potrf.hpp"
#include "stan/math/gpu/lapack/trtri.hpp"
#include "stan/math/gpu/prob/covariance/covariance_matrix.hpp"
#include "stan/math/gpu/prob/covariance/derivatives.hpp"
#include "stan/math/gpu/prob/normal_density.hpp"

namespace stan::math::gpu {

/** A log marginal likelihood and its gradient. */
template <typename T>
struct gp_gradient {
  double value = 0;              ///< the log likelihood
  Eigen::VectorXd d_parameters;  ///< by the parameters as written, then sigma
  basic_matrix_gpu<T> d_y;       ///< by y, as a column
};

/** The posterior of the function, without noise, at new points. */
template <typename T>
struct gp_prediction {
  basic_matrix_gpu<T> mean;      ///< a column, with an entry for each point
  basic_matrix_gpu<T> variance;  ///< likewise
};

namespace detail {

inline constexpr const char* exact_gp_advice =
    "An exact Gaussian process takes up to two n x n matrices: use fewer "
    "points, Vecchia's approximation (vecchia_gpu), or several devices "
    "(distributed.hpp)";

/** One sigma for all points, or one for each. */
struct gp_noise {
  double common = 0;
  std::vector<double> each = {};

  double largest() const {
    return each.empty() ? common : *std::max_element(each.begin(), each.end());
  }

  /** Its square in the covariance's unit, from point number `first` on. */
  template <typename T>
  noise_variance<T> variance(const device_covariance<T>& k, index first) const {
    const auto square = [&](double sigma) {
      return std::ldexp(sigma, -k.unit()) * std::ldexp(sigma, -k.unit());
    };
    if (each.empty()) return {static_cast<T>(square(common))};
    std::vector<double> squares(each.size() - first);
    std::transform(each.begin() + first, each.end(), squares.begin(), square);
    return {0, send_values<T>(k.on(), squares)};
  }
};

/** K + sigma^2 I = L L^T and z = L^-1 y, in the covariance's unit. */
template <typename T>
struct gp_factors {
  view<T> X;     ///< full
  view<T> both;  ///< L, whose upper half is not set, and below it z as a row

  index size() const { return X.rows; }
  view<T> L() const { return both.top(size()).lower(); }
  view<T> z() const { return both.below(size()).transpose(); }
};

/**
 * Enqueues the factors for all of X, with their checks. Those for its first
 * points are `known`, and y has the values at the others.
 */
template <typename T>
gp_factors<T> factor_gp(deferred_checks<T>& checks,
                        const device_covariance<T>& k, const view<T>& X,
                        const view<T>& y, const gp_noise& sigma,
                        const gp_factors<T>& known = {}) {
  constexpr const char* name = "K + sigma^2 I";
  stream& on = k.on();
  const index old = known.size();
  const index added = X.rows - old;
  const view<T> X2 = X.below(old);
  const memory_advice advice(exact_gp_advice);
  gp_factors<T> f{X, allocate<T>(on, X.rows + 1, X.rows)};
  if (X.rows == 0) return f;
  checks.require_finite_rows("X", X2, "y", y);

  // As a row below K, y goes through the factorisation's own solves.
  const view<T> A21 = f.both.left(old).below(old);
  const view<T> A22 = f.both.right_of(old).below(old).lower();
  const view<T> diagonal = allocate<T>(on, added, 1);
  k.evaluate(A22.top(added), X2, X2, sigma.variance(k, old), diagonal);
  assign(on, f.z().below(old), y);
  rescale(on, f.z().below(old), -k.unit());
  if (old > 0) {
    assign(on, f.L().left(old).top(old), known.L());
    assign(on, f.z().top(old), known.z());
    k.evaluate(A21.top(added), X2, known.X);
    trsm(on, A21.top(added),
         lower_triangle(known.L()).transpose());  // L21 = K21 L11^-T
    gemm(on, -1, A21, A21.top(added).transpose(), 1, A22, workspace::lean);
  }
  potrf(on, A22, checks.require_definite(name, X.rows).after(old));
  checks.require_clear_cholesky_pivots(name, A22, diagonal, old);
  return f;
}

/** The log likelihood, from the results of enqueue_density. */
template <typename T>
double gp_log_density(const device_covariance<T>& k, const T* results,
                      index n) {
  return log_density(results, n) -
         static_cast<double>(n) * k.unit() * std::log(2.0);
}

/**
 * Waits for the likelihood's gradient. W is an n x n matrix to work in, which
 * may be f's own, and `checks` has space for 1 + parameter_sum_count results.
 */
template <typename T>
gp_gradient<T> await_gp_gradient(deferred_checks<T>& checks,
                                 const device_covariance<T>& k,
                                 const gp_factors<T>& f, const gp_noise& sigma,
                                 const view<T>& W) {
  stream& on = k.on();
  const index n = f.size();
  const index count = parameter_sum_count(k.program());
  const memory_advice advice(exact_gp_advice);
  const view<T> d_y = allocate<T>(on, n, 1);
  enqueue_density(checks, f.L(), f.z());
  {
    const view<T> U = inverse_transposed(on, f.L(), error_bound::normwise);
    gemv(on, -1, U, f.z(), 0, d_y);  // d_y = -K^-1 y
    gemm(on, 1, U, U.transpose(), 0, W.lower(), workspace::lean,
         upper_half::keep, error_bound::normwise);  // W = K^-1
  }
  covariance_weights<T> weights{
      weighting::likelihood, W.lower(), d_y,
      static_cast<T>(std::ldexp(sigma.common, -k.unit()))};
  const view<T> sums = checks.results().below(1);
  enqueue_parameter_sums(k, sums, weights, f.X, f.X);
  const T* results = checks.wait();
  gp_gradient<T> g{gp_log_density(k, results, n), {}, {}};

  // If a a^T overflows, it is done again with the weights in a larger unit.
  std::vector<T> found(results + 1, results + 1 + count);
  int exponent = 0;
  if (!std::all_of(found.begin(), found.end(), is_finite<T>)) {
    const T largest = largest_magnitude(on, d_y);
    exponent = is_finite(largest) && largest > 1 ? 2 * std::ilogb(largest) : 0;
    weights.a = clone(on, d_y);
    rescale(on, weights.a, -exponent / 2);
    rescale(on, weights.W, -exponent);
    enqueue_parameter_sums(k, sums, weights, f.X, f.X);
    found = download(on, sums);
  }

  std::vector<double> d =
      parameter_derivatives(k.program(), found.data(), exponent);
  if (sigma.each.empty()) {
    d.push_back(
        std::ldexp(double{found[k.program().registers]}, exponent - k.unit()));
  } else {
    const view<T> both = allocate<T>(on, n, 1);
    map(on, both, {"fma(x0, x0, -x1)", weights.a, W.diagonal()});
    const std::vector<T> weight = download(on, both);
    for (index i = 0; i < n; ++i)
      d.push_back(std::ldexp(std::ldexp(sigma.each[i], -k.unit()) * weight[i],
                             exponent - k.unit()));
  }
  g.d_parameters = Eigen::Map<const Eigen::VectorXd>(
      d.data(), eigen_index(static_cast<index>(d.size())));
  rescale(on, d_y, -k.unit());
  g.d_y = adopt(d_y);
  return g;
}

/** V = L^-1 k(X, points), for a V with a column for each point. */
template <typename T>
void whiten_covariances(const device_covariance<T>& k, const gp_factors<T>& f,
                        const view<T>& points, const view<T>& V) {
  k.evaluate(V, f.X, points);
  trsm(k.on(), lower_triangle(f.L()), V);
}

/** How far below 0 rounding can take a variance given n points, beside the
 * prior's. */
template <typename T>
double variance_rounding(index n) {
  return 4 * std::sqrt(roundoff<T>) + 4 * roundoff<T> * static_cast<double>(n);
}

[[noreturn]] inline void fail_negative_variance(index row, double variance) {
  fail<std::domain_error>("the variance at row ", row_number(row),
                          " of X_new is ", number(variance),
                          ". The covariance function is not positive definite "
                          "at these points (periodic is so in one dimension "
                          "only), or sigma is too small for the precision");
}

/**
 * Sets to 0 the posterior variances that rounding made negative. One that is
 * further below is an error: the covariance function is not positive definite
 * there.
 */
template <typename T>
void clamp_variances(deferred_checks<T>& checks, const view<T>& variance,
                     const view<T>& prior, index n, int unit) {
  stream& on = checks.on();
  const view<T> unclamped = clone(on, variance);
  const formula<T> negative("x0 >= -s0 * x1 ? 0 : 1", unclamped, prior,
                            variance_rounding<T>(n));
  checks.require_none(negative, [&on, negative, unclamped, unit] {
    const index i = find_first(on, negative).value().i;
    fail_negative_variance(
        i, std::ldexp(double{download_entry(on, unclamped, i)}, 2 * unit));
  });
  map(on, variance, {"x0 < 0 ? 0 : x0", variance});
}

/** Calls `work(V, part)` for chunks of m new points, in bounded memory. V has n
 * rows and a column for each point, and `part(A)` gives their rows of A. */
template <typename T, typename Work>
void in_chunks(stream& on, index n, index m, Work work) {
  constexpr index chunk_entries = index{1} << 25;
  const index entries =
      (std::min<index>)(chunk_entries,
                        static_cast<index>(on.device().info.largest_allocation /
                                           16));
  const index chunk = (std::min)(m, round_up(entries / (n + 1), 256));
  const view<T> workspace = allocate<T>(on, n, chunk);
  for (index first = 0; first < m; first += chunk) {
    const view<T> V = workspace.left((std::min)(chunk, m - first));
    work(V,
         [&](const view<T>& A) { return A.block(first, 0, V.cols, A.cols); });
  }
}

/** Waits for the posterior mean at some points. */
template <typename T>
view<T> await_gp_mean(const device_covariance<T>& k, const gp_factors<T>& f,
                      const view<T>& X_new) {
  stream& on = k.on();
  const view<T> points = full(on, X_new);
  deferred_checks<T> checks(on);
  checks.require_finite("X_new", points);
  const view<T> weights = clone(on, f.z());  // K^-1 y
  trsm(on, lower_triangle(f.L()).transpose(), weights);
  view<T> mean = allocate<T>(on, points.rows, 1);
  in_chunks<T>(on, f.size(), points.rows,
               [&](const view<T>& V, const auto& part) {
                 k.evaluate(V, f.X, part(points));
                 gemv(on, 1, V.transpose(), weights, 0, part(mean));
               });
  rescale(on, mean, k.unit());
  checks.wait();
  return mean;
}

/** Waits for the posterior at some points. */
template <typename T>
gp_prediction<T> await_gp_prediction(deferred_checks<T>& checks,
                                     const device_covariance<T>& k,
                                     const gp_factors<T>& f,
                                     const view<T>& X_new) {
  stream& on = k.on();
  const view<T> points = full(on, X_new);
  const index m = points.rows;
  checks.require_finite("X_new", points);
  const view<T> mean = allocate<T>(on, m, 1);
  const view<T> prior = allocate<T>(on, m, 1);
  k.variances(prior, points);
  const view<T> variance = clone(on, prior);
  in_chunks<T>(on, f.size(), m, [&](const view<T>& V, const auto& part) {
    whiten_covariances(k, f, part(points), V);
    gemv(on, 1, V.transpose(), f.z(), 0, part(mean));  // mean = V^T z
    sum_columns(on, part(variance).transpose(), {"x0 * x0", V}, -1,
                1);  // variance -= V^T V
  });
  clamp_variances(checks, variance, prior, f.size(), k.unit());
  rescale(on, mean, k.unit());
  rescale(on, variance, 2 * k.unit());
  checks.wait();
  return {adopt(mean), adopt(variance)};
}

/** The joint posterior at some points, in the covariance's unit. */
template <typename T>
struct joint_posterior {
  view<T> mean;
  view<T> covariance;
  view<T> prior;  ///< the variances before the data
};

template <typename T>
joint_posterior<T> await_joint_posterior(const device_covariance<T>& k,
                                         const gp_factors<T>& f,
                                         const view<T>& X_new) {
  stream& on = k.on();
  const view<T> points = full(on, X_new);
  const index m = points.rows;
  deferred_checks<T> checks(on);
  checks.require_finite("X_new", points);
  const memory_advice advice(
      "A joint posterior takes a matrix for all pairs of new points: use "
      "fewer, or predict() for their variances alone");
  const view<T> V = allocate<T>(on, f.size(), m);
  const view<T> C = allocate<T>(on, m, m);
  whiten_covariances(k, f, points, V);
  k.evaluate(C.lower(), points, points);
  const view<T> prior = clone(on, C.diagonal());
  gemm(on, -1, V.transpose(), V, 1, C.lower(), workspace::ample);  // C -= V^T V
  assign(on, C.strictly_upper(), C.transpose());
  clamp_variances(checks, C.diagonal(), prior, f.size(), k.unit());
  checks.wait();
  return {product(on, V.transpose(), f.z()), C, prior};
}

/** The lower factor of the covariance plus jitter. Each point's starts at the
 * rounding of its own prior variance. */
template <typename T>
view<T> jittered_factor(stream& on, const joint_posterior<T>& posterior) {
  const view<T>& C = posterior.covariance;
  const double most = 100 * std::sqrt(roundoff<T>);
  view<T> L = allocate_like(on, C).lower();
  for (double jitter = 16 * roundoff<T>;; jitter *= 16) {
    deferred_checks<T> checks(on);
    map(on, L,
        {"i == j ? x0 + fmax(s0 * x1, s1) : x0", C,
         posterior.prior.repeat(C.cols), jitter,
         (std::numeric_limits<T>::min)()});
    potrf(on, L,
          16 * jitter > most
              ? checks.require_definite("the posterior covariance", C.rows)
              : checks.ignore_pivots());
    checks.wait();
    if (checks.status().failed_pivot == 0) return L;
  }
}

}  // namespace detail

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::gp_gradient;
using gpu::gp_prediction;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_GP_POSTERIOR_HPP_
