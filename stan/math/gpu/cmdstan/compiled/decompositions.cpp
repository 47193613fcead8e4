// Stan's decompositions. The signs of eigenvectors and singular vectors are not
// those of Stan's own solver, so a model uses them only if it asks to.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <memory>

#include "stan/math/gpu/ad/rules/decompositions.hpp"
#include "stan/math/gpu/cmdstan/compiled/require.hpp"

namespace stan::math::gpu::detail::resident::functions {

/** For a decomposition of a[0] with a result of this shape, that takes the host
 * `work` flops for each entry and step. */
inline bool decomposing_suits(const arguments& a, index rows, index cols,
                              double work) {
  const auto order = static_cast<double>((std::min)(a[0].rows, a[0].cols));
  return a.suit_device(rows, cols,
                       work * static_cast<double>(a[0].size()) * order,
                       20 + static_cast<int>(order) / 2);
}

/** Q is unique only if the columns are independent. */
inline std::shared_ptr<const qr_gpu<double>> unique_qr(const variable& A) {
  auto f = std::make_shared<const qr_gpu<double>>(A.value);
  require_independent_columns(device_operation("qr_thin"), *f);
  return f;
}

/**
 * At an exact tie the vectors' adjoint divides by zero, and the verdict is
 * Stan's. Values that are only close are those of a smooth covariance, or come
 * of a symmetry, and no parameter tells their vectors apart.
 */
inline void require_no_ties(const view_gpu<double>& values) {
  const index gaps = values.size() - 1;
  require(gpu::sum(values.head(gaps).array() == values.tail(gaps).array()) ==
          0);
}

outcome qr_thin_Q(const arguments& a) {
  if (!decomposing_suits(a, a[0].rows, (std::min)(a[0].rows, a[0].cols), 8))
    return {};
  const variable A = a[0].on_device();
  return ad::thin_Q(A, unique_qr(A));
}

outcome qr_thin_R(const arguments& a) {
  if (!decomposing_suits(a, (std::min)(a[0].rows, a[0].cols), a[0].cols, 4))
    return {};
  const variable A = a[0].on_device();
  return ad::thin_R(A, unique_qr(A));
}

outcome eigenvalues_sym(const arguments& a) {
  if (!decomposing_suits(a, a[0].rows, 1, 4)) return {};
  return ad::eigenvalues(checked_symmetric(a[0].on_device()),
                         if_undetermined::leave_out);
}

inline eigen_sym_gpu<double> untied_eigenpairs(const variable& A) {
  eigen_sym_gpu<double> f(ad::lower(A.value));
  if (A.is_var()) require_no_ties(f.eigenvalues());
  return f;
}

outcome eigenvectors_sym(const arguments& a) {
  if (!decomposing_suits(a, a[0].rows, a[0].cols, 12)) return {};
  const variable A = checked_symmetric(a[0].on_device());
  return ad::eigenvectors(A, untied_eigenpairs(A), if_undetermined::leave_out);
}

outcome eigendecompose_sym(const arguments& a) {
  if (!decomposing_suits(a, a[0].rows, a[0].cols, 12)) return {};
  const variable A = checked_symmetric(a[0].on_device());
  const eigen_sym_gpu<double> f = untied_eigenpairs(A);
  return ad::append_col(ad::eigenvectors(A, f, if_undetermined::leave_out),
                        ad::eigenvalues(A, f, if_undetermined::leave_out));
}

outcome singular_values(const arguments& a) {
  if (!decomposing_suits(a, (std::min)(a[0].rows, a[0].cols), 1, 20)) return {};
  return ad::singular_values(a[0].on_device(), if_undetermined::leave_out);
}

/** U and V are placed alike, by A's shape, so that their signs match. */
inline outcome singular_vectors(const arguments& a, bool left) {
  if (!decomposing_suits(a, a[0].rows, a[0].cols, 40)) return {};
  const variable A = a[0].on_device();
  const svd_gpu<double> f(A.value);
  if (A.is_var()) require_no_ties(f.singular_values());
  return ad::singular_vectors(A, f, left, if_undetermined::leave_out);
}

outcome svd_U(const arguments& a) { return singular_vectors(a, true); }
outcome svd_V(const arguments& a) { return singular_vectors(a, false); }

/** By Stan's formulas. The rank of a nearly singular matrix is left to Stan. */
outcome generalized_inverse(const arguments& a) {
  if (!decomposing_suits(a, a[0].cols, a[0].rows, 4)) return {};
  const variable A = a[0].on_device();
  if (a[0].rows < a[0].cols)
    return ad::transpose(solve_spd(outer_square(A), A));
  if (a[0].rows > a[0].cols) {
    const variable wide = ad::transpose(A);
    return solve_spd(outer_square(wide), wide);
  }
  const lu_gpu<double> f(A.value);
  require(f.rcond() > 1e-10);
  return inverse_of(A, f.inverse());
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
