// Stan's multivariate normal. The densities take y, mu and a matrix, and the
// draws mu, a matrix and the generator.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_NORMAL_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_NORMAL_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <utility>

#include "stan/math/gpu/cmdstan/resident/argument.hpp"
#include "stan/math/gpu/cmdstan/resident/factors.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/checks.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/products.hpp"
#include "stan/math/gpu/prob/normal_density.hpp"

namespace stan::math::gpu::detail::resident::functions {

inline index count_vectors(const argument& x) {
  return x.kind == form::vectors ? x.rows : 1;
}

/** A vector, or an array of them, as columns of `order` entries. */
inline variable as_columns(const argument& x, index order) {
  const variable given = x.on_device();
  const variable columns =
      x.kind == form::column ? given : resident::transpose(given);
  require(columns.rows() == order);
  return columns;
}

/** y - mu, with a column for each outcome. */
inline variable residuals(const arguments& a) {
  const index n = a[2].rows,
              k = (std::max)(count_vectors(a[0]), count_vectors(a[1]));
  const auto columns = [&](const argument& x) {
    require(x.kind != form::vectors || x.rows == k);
    return term(repeat(as_columns(x, n), n, k));
  };
  return (columns(a[0]) - columns(a[1])).evaluate();
}

/** `factoring` is the share of the matrix's order cubed that Stan spends on it.
 */
template <bool Propto>
bool density_suits(const arguments& a, double factoring) {
  const index n = a[2].rows,
              k = (std::max)(count_vectors(a[0]), count_vectors(a[1]));
  return (!Propto || a.any_var()) && a[2].cols == n &&
         a.suit_device(1, 1, factoring * cube(n) + 4.0 * n * n * k, 6);
}

/** A^-1 B for a triangular view A. It checks nothing, and so does not wait. */
inline entries substitute(const entries& A, const entries& B) {
  const device_operation op("multi_normal_lpdf", A, B);
  const view<double> X = allocate_like(op.on(), view_of(B));
  const bool is_lower = view_of(A).is_lower();
  const triangle<double> L = triangle_of<TriangularViewGPU::Lower>(
      op, "L", is_lower ? A : entries(A.transpose()));
  detail::solve(op.on(), is_lower ? L : L.transpose(), view_of(B), X);
  return entries(X);
}

/**
 * The density of the residuals R for the covariance L L^T. With Z = L^-1 R and
 * W = L^-T Z, `back(g, Z, W)` gives the covariance or L its adjoint.
 */
template <bool Propto, typename Back>
term normal_density(const arguments& a, const variable& R, const entries& L,
                    Back back) {
  const entries Z = substitute(L, R.value);
  // Even where the determinant is left out, a bad diagonal makes this NaN.
  const device_operation op("multi_normal_lpdf", L, Z);
  const view<double> sum = allocate<double>(op.on(), 1, 1);
  sum_entries(op.on(), sum,
              {"s0 * log(x1) + x0 * x0 / 2", view_of(Z),
               view_of(L).diagonal().repeat(Z.cols()),
               !Propto || a[2].is_var ? 1.0 : 0.0});
  const double value =
      -download_entry(op.on(), sum) - (Propto ? 0 : normal_constant(Z.size()));
  return term(
      scalar_result(value, a.any_var(), [L, Z, to = R.adj, back](double g) {
        const entries W = substitute(L.transpose(), Z);
        if (to) to->add(-g * W.array());
        back(g, Z, W);
      }));
}

/** g (W W^T - k Sigma^-1) / 2, for Sigma = L L^T and the k columns of W. */
inline entries covariance_gradient(double g, const entries& L,
                                   const entries& W) {
  const device_operation op("multi_normal_lpdf", L, W);
  const entries G(allocate_like(op.on(), view_of(L)));
  potri(op.on(), view_of(L), view_of(G));
  gemm(op.on(), g / 2, view_of(W), view_of(W).transpose(),
       -g * static_cast<double>(W.cols()) / 2, view_of(G), workspace::lean);
  return G;
}

template <bool Propto>
outcome multi_normal_lpdf(const arguments& a) {
  if (!density_suits<Propto>(a, 1)) return {};
  const variable R = residuals(a), Sigma = a[2].on_device();
  const entries L = cholesky_factor(Sigma);
  return normal_density<Propto>(
      a, R, L, [L, to = Sigma.adj](double g, const entries&, const entries& W) {
        if (to) to->add(covariance_gradient(g, L, W));
      });
}

template <bool Propto>
outcome multi_normal_cholesky_lpdf(const arguments& a) {
  if (!density_suits<Propto>(a, a[2].is_var ? 0.3 : 0)) return {};
  const variable R = residuals(a), factor = a[2].on_device();
  if (a[0].kind == form::vectors || a[1].kind == form::vectors)
    require_cholesky_factor(factor);
  const entries L = lower(factor.value);
  return normal_density<Propto>(
      a, R, L,
      [L, to = factor.adj, source = factor.factor_of](
          double g, const entries& Z, const entries& W) {
        if (!to) return;
        // Straight to the matrix that was factored, which is a third of the
        // work.
        if (source)
          return add_to_lower_half(*source, covariance_gradient(g, L, W));
        to->add(-g * static_cast<double>(W.cols()) *
                gpu::lower_triangular_inverse(L).transpose().array());
        to->add_outer(g * W.array(), Z);
      });
}

template <bool Propto>
outcome multi_normal_prec_lpdf(const arguments& a) {
  if (!density_suits<Propto>(a, 1)) return {};
  const variable R = residuals(a), Omega = a[2].on_device();
  const shared_llt f = factor_spd(Omega);
  const double k = static_cast<double>(R.cols());
  const scalar log_det = !Propto || a[2].is_var
                             ? resident::log_determinant_spd(Omega, f)
                             : scalar();
  return term(linear(k / 2, log_det, -0.5, trace_of_form(Omega, R),
                     Propto ? 0 : -k * normal_constant(R.rows())));
}

/** mu + factor(the matrix) Z, for standard normal Z in Stan's order. */
template <typename Factor>
outcome normal_draws(const arguments& a, double factoring, Factor factor) {
  const index n = a[1].rows, k = count_vectors(a[0]);
  if (a[1].cols != n ||
      !a.suit_device(n, k, factoring * cube(n) + 4.0 * n * n * k, 4))
    return {};
  require(a[0].on_host().values.allFinite());
  const entries mu = as_columns(a[0], n).value, L = factor(a[1].on_device());
  column_major<double> Z(n, k);
  std::generate_n(Z.data(), Z.size(), a[2].draw);
  return variable{mu + L * matrix_gpu(Z)};
}

inline outcome multi_normal_rng(const arguments& a) {
  return normal_draws(a, 0.3, cholesky_factor);
}

inline outcome multi_normal_cholesky_rng(const arguments& a) {
  const auto factor = [](const variable& L) {
    require_cholesky_factor(L);
    return L.value;
  };
  return normal_draws(a, 0, factor);
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_NORMAL_HPP_
