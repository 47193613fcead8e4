// Stan's decompositions. The signs of eigenvectors and singular vectors are not
// those of Stan's own solver, so a model uses them only if it asks to.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_DECOMPOSITIONS_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_DECOMPOSITIONS_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <memory>

#include "stan/math/gpu/cmdstan/resident/argument.hpp"
#include "stan/math/gpu/cmdstan/resident/factors.hpp"
#include "stan/math/gpu/cmdstan/resident/require.hpp"
#include "stan/math/gpu/rev/qr.hpp"
#include "stan/math/gpu/rev/spectral.hpp"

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

inline outcome qr_thin_Q(const arguments& a) {
  if (!decomposing_suits(a, a[0].rows, (std::min)(a[0].rows, a[0].cols), 8))
    return {};
  const variable A = a[0].on_device();
  const auto f = unique_qr(A);
  return matrix_result(f->matrixQ(), A.is_var(), [f, to = A.adj](adjoint& adj) {
    to->add(qr_thin_Q_adjoint(*f, adj.take()));
  });
}

inline outcome qr_thin_R(const arguments& a) {
  if (!decomposing_suits(a, (std::min)(a[0].rows, a[0].cols), a[0].cols, 4))
    return {};
  const variable A = a[0].on_device();
  const auto f = unique_qr(A);
  return matrix_result(f->matrixR(), A.is_var(), [f, to = A.adj](adjoint& adj) {
    to->add(qr_thin_R_adjoint(*f, adj.take()));
  });
}

inline outcome eigenvalues_sym(const arguments& a) {
  if (!decomposing_suits(a, a[0].rows, 1, 4)) return {};
  const variable A = a[0].on_device();
  require_symmetric_to_factor(A);
  if (!A.is_var()) return variable{gpu::eigenvalues_sym(lower(A.value))};
  const eigen_sym_gpu<double> f(lower(A.value));
  return matrix_result(f.eigenvalues(), true, [f, to = A.adj](adjoint& adj) {
    to->add(weighted_crossprod(f.eigenvectors().transpose(), adj.take()));
  });
}

inline outcome eigenvectors_sym(const arguments& a) {
  if (!decomposing_suits(a, a[0].rows, a[0].cols, 12)) return {};
  const variable A = a[0].on_device();
  require_symmetric_to_factor(A);
  const eigen_sym_gpu<double> f(lower(A.value));
  if (A.is_var()) require_no_ties(f.eigenvalues());
  return matrix_result(
      f.eigenvectors(), A.is_var(), [f, to = A.adj](adjoint& adj) {
        const auto left = eigen_adjoint_factor<double>(
            f, adj.take(), nullptr, if_undetermined::leave_out);
        to->add(contribute(device_operation("eigenvectors_sym", left),
                           symmetric_times_vectors(left, f)));
      });
}

inline outcome singular_values(const arguments& a) {
  if (!decomposing_suits(a, (std::min)(a[0].rows, a[0].cols), 1, 20)) return {};
  const variable A = a[0].on_device();
  if (!A.is_var()) return variable{gpu::singular_values(A.value)};
  const svd_gpu<double> f(A.value);
  return matrix_result(
      f.singular_values(), true, [f, to = A.adj](adjoint& adj) {
        to->add(gpu::diag_post_multiply(f.matrixU(), adj.take()) *
                f.matrixV().transpose());
      });
}

/** U and V are placed alike, by A's shape, so that their signs match. */
inline outcome singular_vectors(const arguments& a, bool left) {
  if (!decomposing_suits(a, a[0].rows, a[0].cols, 40)) return {};
  const variable A = a[0].on_device();
  const svd_gpu<double> f(A.value);
  if (A.is_var()) require_no_ties(f.singular_values());
  return matrix_result(
      left ? f.matrixU() : f.matrixV(), A.is_var(),
      [f, left, to = A.adj](adjoint& adj) {
        const entries G = adj.take(),
                      none = matrix_gpu(left ? f.cols() : f.rows(), G.cols());
        to->add(svd_adjoint_of<double>(f, left ? G : none, nullptr,
                                       left ? none : G,
                                       if_undetermined::leave_out));
      });
}

inline outcome svd_U(const arguments& a) { return singular_vectors(a, true); }
inline outcome svd_V(const arguments& a) { return singular_vectors(a, false); }

/** By Stan's formulas. The rank of a nearly singular matrix is left to Stan. */
inline outcome generalized_inverse(const arguments& a) {
  if (!decomposing_suits(a, a[0].cols, a[0].rows, 4)) return {};
  const variable A = a[0].on_device();
  if (a[0].rows < a[0].cols)
    return resident::transpose(solve_spd(outer_square(A), A));
  if (a[0].rows > a[0].cols) {
    const variable wide = resident::transpose(A);
    return solve_spd(outer_square(wide), wide);
  }
  const lu_gpu<double> f(A.value);
  require(f.rcond() > 1e-10);
  return inverse_of(A, f.inverse());
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_DECOMPOSITIONS_HPP_
