// Stan's densities whose outcome is a matrix.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include "stan/math/gpu/cmdstan/compiled/require.hpp"

namespace stan::math::gpu::detail::resident::functions {

/** For a density that takes the host `work` times the cube of a square
 * argument's order. */
inline bool matrix_density_suits(const arguments& a, bool propto,
                                 const argument& square, double work) {
  return (!propto || a.any_var()) && square.rows == square.cols &&
         a.suit_device(
             1, 1, work * cube(square.rows) + 4.0 * a[0].size() * square.rows,
             10);
}

outcome multi_gp_lpdf(const arguments& a, bool propto) {
  if (!matrix_density_suits(a, propto, a[1], 1)) return {};
  const variable L = ad::cholesky(checked_symmetric(a[1].on_device()));
  return ad::gp_rows_density(a[0].on_device(), L, a[2].on_device(),
                             summands_for(a, propto));
}

outcome multi_gp_cholesky_lpdf(const arguments& a, bool propto) {
  if (!matrix_density_suits(a, propto, a[1], a[1].is_var ? 0.3 : 0)) return {};
  const variable L = a[1].on_device();
  require_cholesky_factor(L);
  return ad::gp_rows_density(a[0].on_device(), L, a[2].on_device(),
                             summands_for(a, propto));
}

inline outcome either_wishart(ad::wishart kind, const arguments& a,
                              bool propto) {
  if (!matrix_density_suits(a, propto, a[0], 2)) return {};
  const variable L = ad::cholesky(checked_symmetric(a[0].on_device())),
                 M = ad::cholesky(checked_symmetric(a[2].on_device()));
  return ad::wishart_density(kind, L, from_stan(a[1].number).root(), M,
                             summands_for(a, propto));
}

outcome wishart_lpdf(const arguments& a, bool propto) {
  return either_wishart(ad::wishart::plain, a, propto);
}

outcome inv_wishart_lpdf(const arguments& a, bool propto) {
  return either_wishart(ad::wishart::inverse, a, propto);
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
