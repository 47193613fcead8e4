// Stan's multivariate normal and Student's t. The densities take y, any nu, mu
// and a matrix, and the draws mu, a matrix and the generator.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <memory>

#include "stan/math/gpu/cmdstan/compiled/require.hpp"

namespace stan::math::gpu::detail::resident::functions {

inline index count_vectors(const argument& x) {
  return x.kind == form::vectors ? x.rows : 1;
}

/** A vector, or an array of them, as columns of `order` entries. */
inline variable as_columns(const argument& x, index order) {
  const variable given = x.on_device();
  const variable columns =
      x.kind == form::column ? given : ad::transpose(given);
  require(columns.rows() == order);
  return columns;
}

inline const argument& mean_in(const arguments& a) { return a[a.size() - 2]; }
inline const argument& matrix_in(const arguments& a) { return a[a.size() - 1]; }

inline index count_outcomes(const arguments& a) {
  return (std::max)(count_vectors(a[0]), count_vectors(mean_in(a)));
}

/** y - mu, with a column for each outcome. */
inline variable residuals(const arguments& a) {
  const index n = matrix_in(a).rows, k = count_outcomes(a);
  const auto columns = [&](const argument& x) {
    require(x.kind != form::vectors || x.rows == k);
    return expression(repeat(as_columns(x, n), n, k));
  };
  return (columns(a[0]) - columns(mean_in(a))).evaluate();
}

/** `factoring` is the share of the matrix's order cubed that Stan spends on it.
 */
inline bool density_suits(const arguments& a, bool propto, double factoring) {
  const index n = matrix_in(a).rows;
  return (!propto || a.any_var()) && matrix_in(a).cols == n &&
         a.suit_device(
             1, 1, factoring * cube(n) + 4.0 * n * n * count_outcomes(a), 6);
}

outcome multi_normal_lpdf(const arguments& a, bool propto) {
  if (!density_suits(a, propto, 1)) return {};
  const variable R = residuals(a);
  return ad::normal_density(R,
                            ad::cholesky(checked_symmetric(a[2].on_device())),
                            constants_for(a[2], propto));
}

outcome multi_normal_cholesky_lpdf(const arguments& a, bool propto) {
  if (!density_suits(a, propto, a[2].is_var ? 0.3 : 0)) return {};
  const variable R = residuals(a), factor = a[2].on_device();
  require_cholesky_factor(factor);
  return ad::normal_density(R, factor, constants_for(a[2], propto));
}

outcome multi_normal_prec_lpdf(const arguments& a, bool propto) {
  if (!density_suits(a, propto, 1)) return {};
  const variable R = residuals(a), Omega = checked_symmetric(a[2].on_device());
  const auto f =
      std::make_shared<const llt_gpu<double>>(ad::lower(Omega.value));
  const auto number = ad::constant<double>;
  const auto k = static_cast<double>(R.cols());
  const expression log_det =
      !propto || a[2].is_var ? ad::log_determinant_spd(Omega, f) : number(0);
  return number(k / 2) * log_det - number(0.5) * trace_of_form(Omega, R) -
         number(propto ? 0 : k * normal_constant(R.rows()));
}

outcome multi_student_t_lpdf(const arguments& a, bool propto) {
  if (!density_suits(a, propto, 1)) return {};
  const variable R = residuals(a),
                 L = ad::cholesky(checked_symmetric(a[3].on_device()));
  return ad::student_density(R, from_stan(a[1].number).root(), L,
                             summands_for(a, propto));
}

outcome multi_student_t_cholesky_lpdf(const arguments& a, bool propto) {
  if (!density_suits(a, propto, a[3].is_var ? 0.3 : 0)) return {};
  const variable R = residuals(a), L = a[3].on_device();
  require_cholesky_factor(L);
  return ad::student_density(R, from_stan(a[1].number).root(), L,
                             summands_for(a, propto));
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

outcome multi_normal_rng(const arguments& a) {
  return normal_draws(
      a, 0.3, [](const variable& A) { return stans_cholesky(A).value; });
}

outcome multi_normal_cholesky_rng(const arguments& a) {
  const auto factor = [](const variable& L) {
    require_cholesky_factor(L);
    return L.value;
  };
  return normal_draws(a, 0, factor);
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
