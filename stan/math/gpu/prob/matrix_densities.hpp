// Densities of vectors and matrices beyond the normal, in terms of Cholesky
// factors. They have Stan's names and order of arguments, and give a var_gpu if
// an argument is one, and else a double.
#ifndef STAN_MATH_GPU_PROB_MATRIX_DENSITIES_HPP_
#define STAN_MATH_GPU_PROB_MATRIX_DENSITIES_HPP_

#include "stan/math/gpu/backend/portable/set_values.hpp"
#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <array>
#include <initializer_list>
#include <numeric>
#include <vector>

#include "stan/math/gpu/prob/normal_rule.hpp"
#include "stan/math/gpu/prob/univariate/call.hpp"

namespace stan::math::gpu {

namespace detail::ad {

/** Which summands of a density count: all, or as in Stan those that have a
 * variable. */
struct kept_summands {
  bool all = true;
  std::array<bool, 4> is_var = {};  ///< for each argument

  /** For one that depends on these arguments. */
  bool operator()(std::initializer_list<int> arguments) const {
    return all || std::any_of(arguments.begin(), arguments.end(),
                              [&](int k) { return is_var[k]; });
  }

  /** The same for a normal density, whose covariance is that argument. */
  kept of_normal(int covariance) const {
    return all                  ? kept::all
           : is_var[covariance] ? kept::determinant
                                : kept::exponent;
  }
};

inline node count_of(index n) { return graph::number(static_cast<double>(n)); }

template <typename T>
node sum_of(arg f) {
  return sum(term<T>(f)).root();
}

template <typename T>
node entries_in(const variable<T>& A) {
  return term<T>(A).root();
}

/** log det L, for a triangle. */
template <typename T>
node log_pivots(const variable<T>& L) {
  return sum_of<T>(graph::log(graph::abs(entries_in(diagonal(L)))));
}

template <typename T>
node sum_of_squares(const variable<T>& A) {
  return sum_of<T>(graph::square(entries_in(A)));
}

template <typename T>
variable<T> whitened(const variable<T>& L, const variable<T>& B) {
  return solve_triangle<TriangularViewGPU::Lower>(L, B);
}

/** Of the columns of R = y - mu, for the scale L L^T. The arguments are y, nu,
 * mu and the scale. */
template <typename T>
term<T> student_density(const variable<T>& R, arg nu, const variable<T>& L,
                        const kept_summands& keeps = {}) {
  const node half_order = count_of(R.rows()) / 2, count = count_of(R.cols());
  node f = 0;
  if (R.value.size() > 0) {
    const node squares = entries_in(row_sums(
        term<T>(graph::square(entries_in(transpose(whitened(L, R)))))));
    f = -(nu / 2 + half_order) * sum_of<T>(graph::log1p(squares / nu));
    if (keeps({})) f = f - count * half_order * graph::log_pi;
    if (keeps({1}))
      f = f + count * (graph::lgamma(half_order) -
                       graph::lbeta(nu / 2, half_order) -
                       half_order * graph::log(nu));
    if (keeps({3})) f = f - count * log_pivots(L);
  }
  return term<T>(within({positive_finite("nu", nu)}, f, operation::name()));
}

/** Row i of Y is normal with the covariance L L^T / w(i). */
template <typename T>
term<T> gp_rows_density(const variable<T>& Y, const variable<T>& L,
                        const variable<T>& w, const kept_summands& keeps = {}) {
  require_multipliable("y", Y, "the kernel matrix", L);
  require_vector("w", w, Y.rows());
  if (Y.value.size() == 0) return constant<T>(0);
  const node given = entries_in(as_column(w)), y = entries_in(Y);
  const node precision =
      within({positive_finite("w", given)}, given, operation::name());
  const variable<T> R =
      scale_rows(term<T>(graph::sqrt(precision)).evaluate(),
                 term<T>(within({finite("y", y)}, y, operation::name())))
          .evaluate();
  const node f = normal_density(transpose(R), L, keeps.of_normal(1)).root();
  return term<T>(keeps({2}) ? f + count_of(Y.cols()) / 2 *
                                      sum_of<T>(graph::log(precision))
                            : f);
}

/** Of R = y - Mu, whose columns have the precision L L^T and whose rows have M
 * M^T. */
template <typename T>
term<T> matrix_normal_density(const variable<T>& R, const variable<T>& L,
                              const variable<T>& M) {
  if (R.value.size() == 0) return constant<T>(0);
  return term<T>(count_of(R.cols()) * log_pivots(L) +
                 count_of(R.rows()) * log_pivots(M) -
                 sum_of_squares(multiply(multiply(transpose(L), R), M)) / 2 -
                 graph::number(normal_constant(R.value.size())));
}

enum class wishart { plain, inverse };

/** Of W = L L^T, for the scale S = M M^T. The arguments are W, nu and S. */
template <typename T>
term<T> wishart_density(wishart kind, const variable<T>& L, arg nu,
                        const variable<T>& M, const kept_summands& keeps = {}) {
  require_same_shape("W", L, "S", M);
  const node order = count_of(L.rows()),
             signed_nu = kind == wishart::plain ? nu : -nu;
  node f = 0;
  if (L.rows() > 0 && keeps({1})) {
    std::vector<double> steps(L.rows());
    std::iota(steps.begin(), steps.end(), 0);
    const node j = graph::entries_of(send_values<T>(
        device_operation(operation::name(), L.value).on(), steps));
    f = -sum_of<T>(graph::lgamma((nu - j) / 2) + j * graph::log_pi / 2);
  }
  // Stan keeps two more constants of the inverse, if S is a variable.
  const bool keeps_more = kind == wishart::inverse && keeps({2});
  if (keeps({1}) || keeps_more) f = f - nu * order * graph::log_two / 2;
  if (keeps({0, 1}) || keeps_more)
    f = f + (signed_nu - order - 1) * log_pivots(L);
  if (keeps({1, 2})) f = f - signed_nu * log_pivots(M);
  if (keeps({0, 2}))
    f = f - sum_of_squares(kind == wishart::plain ? whitened(M, L)
                                                  : whitened(L, M)) /
                2;
  return term<T>(within({{"nu", nu, (nu > order - 1) & graph::is_finite(nu),
                          "finite, and above the order of W less 1"}},
                        f, operation::name()));
}

template <typename T>
node degrees_of_freedom(const variable<T>& nu) {
  require_vector("nu", nu, 1);
  return term<T>(nu).as_number().root();
}

}  // namespace detail::ad

namespace detail {

/** The public function `name`, which is `rule` of its operands in device
 * memory. */
template <typename Rule, typename... X>
auto density_of(const char* name, Rule rule, const X&... operands) {
  const operation op(name);
  return summed<X...>(rule(variable_of<precision_of<X...>>(operands)...));
}

}  // namespace detail

/** The multivariate Student's t density of a vector, for the scale Sigma. */
template <template <typename> class M, typename T, typename Nu, typename Mu,
          typename S, detail::if_operands<M<T>, Nu, Mu, S> = 0>
auto multi_student_t_lpdf(const M<T>& y, const Nu& nu, const Mu& mu,
                          const S& Sigma) {
  return detail::density_of(
      "multi_student_t_lpdf",
      [](const auto& x, const auto& df, const auto& m, const auto& A) {
        const auto R = residual(x, m, "Sigma", A);
        return student_density(R, degrees_of_freedom(df), cholesky(A));
      },
      y, nu, mu, Sigma);
}

/** The same for the scale L L^T, from the lower triangle of L. */
template <template <typename> class M, typename T, typename Nu, typename Mu,
          typename S, detail::if_operands<M<T>, Nu, Mu, S> = 0>
auto multi_student_t_cholesky_lpdf(const M<T>& y, const Nu& nu, const Mu& mu,
                                   const S& L) {
  return detail::density_of(
      "multi_student_t_cholesky_lpdf",
      [](const auto& x, const auto& df, const auto& m, const auto& A) {
        return student_density(residual(x, m, "L", A), degrees_of_freedom(df),
                               A);
      },
      y, nu, mu, L);
}

/** Row i of y is normal, with the mean 0 and the covariance Sigma / w(i). */
template <template <typename> class M, typename T, typename S, typename W,
          detail::if_operands<M<T>, S, W> = 0>
auto multi_gp_lpdf(const M<T>& y, const S& Sigma, const W& w) {
  return detail::density_of(
      "multi_gp_lpdf",
      [](const auto& x, const auto& A, const auto& v) {
        return gp_rows_density(x, cholesky(A), v);
      },
      y, Sigma, w);
}

/** The same for Sigma = L L^T, from the lower triangle of L. */
template <template <typename> class M, typename T, typename S, typename W,
          detail::if_operands<M<T>, S, W> = 0>
auto multi_gp_cholesky_lpdf(const M<T>& y, const S& L, const W& w) {
  return detail::density_of(
      "multi_gp_cholesky_lpdf",
      [](const auto& x, const auto& A, const auto& v) {
        detail::require_square("L", A);
        return gp_rows_density(x, A, v);
      },
      y, L, w);
}

/** The matrix normal density of an m x n y, with the m x m precision Sigma
 * among its rows and the n x n precision D among its columns. */
template <template <typename> class M, typename T, typename Mean, typename S,
          typename P, detail::if_operands<M<T>, Mean, S, P> = 0>
auto matrix_normal_prec_lpdf(const M<T>& y, const Mean& Mu, const S& Sigma,
                             const P& D) {
  return detail::density_of(
      "matrix_normal_prec_lpdf",
      [](const auto& x, const auto& m, const auto& A, const auto& B) {
        detail::require_same_shape("y", x, "Mu", m);
        detail::require_multipliable("Sigma", A, "y", x);
        detail::require_multipliable("y", x, "D", B);
        const detail::graph::node a = entries_in(x), b = entries_in(m);
        const detail::ad::term<T> R(within({finite("y", a), finite("Mu", b)},
                                           a - b, detail::operation::name()));
        const auto L = cholesky(A);
        return matrix_normal_density(R.evaluate(), L, cholesky(B));
      },
      y, Mu, Sigma, D);
}

/** Wishart's density of W, for the scale S. */
template <template <typename> class M, typename T, typename Nu, typename Scale,
          detail::if_operands<M<T>, Nu, Scale> = 0>
auto wishart_lpdf(const M<T>& W, const Nu& nu, const Scale& S) {
  return detail::density_of(
      "wishart_lpdf",
      [](const auto& x, const auto& df, const auto& A) {
        const auto L = cholesky(x);
        return wishart_density(detail::ad::wishart::plain, L,
                               degrees_of_freedom(df), cholesky(A));
      },
      W, nu, S);
}

/** The inverse Wishart density of W, for the scale S. */
template <template <typename> class M, typename T, typename Nu, typename Scale,
          detail::if_operands<M<T>, Nu, Scale> = 0>
auto inv_wishart_lpdf(const M<T>& W, const Nu& nu, const Scale& S) {
  return detail::density_of(
      "inv_wishart_lpdf",
      [](const auto& x, const auto& df, const auto& A) {
        const auto L = cholesky(x);
        return wishart_density(detail::ad::wishart::inverse, L,
                               degrees_of_freedom(df), cholesky(A));
      },
      W, nu, S);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::inv_wishart_lpdf;
using gpu::matrix_normal_prec_lpdf;
using gpu::multi_gp_cholesky_lpdf;
using gpu::multi_gp_lpdf;
using gpu::multi_student_t_cholesky_lpdf;
using gpu::multi_student_t_lpdf;
using gpu::wishart_lpdf;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_MATRIX_DENSITIES_HPP_
