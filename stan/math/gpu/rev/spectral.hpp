// Adjoints of eigenvalues, singular values and their vectors. Each takes the
// eigen_sym_gpu or svd_gpu of A.
//
// The vectors of a repeated value have no derivative. Values that agree to
// within rounding count as repeated, and the terms that would turn their
// vectors into each other are left out, as are those that divide by a singular
// value of zero. That is right for a function of the space that such vectors
// span, and not of each vector.
#ifndef STAN_MATH_GPU_REV_SPECTRAL_HPP_
#define STAN_MATH_GPU_REV_SPECTRAL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <utility>

#include "stan/math/gpu/fun/decompositions/svd.hpp"
#include "stan/math/gpu/fun/formulas/functions.hpp"
#include "stan/math/gpu/fun/formulas/reductions.hpp"
#include "stan/math/gpu/fun/operators.hpp"
#include "stan/math/gpu/rev/contribution.hpp"

namespace stan::math::gpu {

namespace detail {

/** numerator / denominator, or 0 where the latter is within rounding of 0,
 * beside these values. */
template <typename T>
array_gpu<T> unless_repeated(const array_gpu<T>& numerator,
                             const array_gpu<T>& denominator,
                             const view_gpu<T>& values) {
  const double rounding = 8 * roundoff<T> * std::sqrt(values.size()) *
                          (gpu::max)(gpu::abs(values.array()));
  return lazy("an adjoint", "fabs($1) > $2 ? $0 / $1 : 0", numerator,
              denominator, rounding);
}

/** v(j) in column j, of `rows` rows. */
template <typename T>
array_gpu<T> by_column(const view_gpu<T>& v, index rows) {
  return gpu::rep_matrix(v.transpose(), rows, v.size()).array();
}

template <typename T>
array_gpu<T> by_row(const view_gpu<T>& v) {
  return gpu::rep_matrix(v, v.size(), v.size()).array();
}

}  // namespace detail

/** For the eigenvalues of A: its adjoint. */
template <typename T, typename... Into>
auto eigenvalues_sym_adjoint(const eigen_sym_gpu<T>& f,
                             const view_gpu<T>& values_adj, Into&&... into) {
  const detail::device_operation op("eigenvalues_sym_adjoint", values_adj);
  detail::require_vector("values_adj", values_adj, f.rows());
  return detail::contribute(op,
                            detail::computed(weighted_crossprod(
                                f.eigenvectors().transpose(), values_adj)),
                            std::forward<Into>(into)...);
}

/** For the eigenvectors V and the eigenvalues of A: its adjoint. */
template <typename T, typename... Into>
auto eigendecompose_sym_adjoint(const eigen_sym_gpu<T>& f,
                                const view_gpu<T>& V_adj,
                                const view_gpu<T>& values_adj, Into&&... into) {
  const detail::device_operation op("eigendecompose_sym_adjoint", V_adj,
                                    values_adj);
  const view_gpu<T> V = f.eigenvectors(), values = f.eigenvalues();
  detail::require_same_shape("V", V, "V_adj", V_adj);
  detail::require_vector("values_adj", values_adj, f.rows());
  const basic_matrix_gpu<T> turns = V.transpose() * V_adj;
  const basic_matrix_gpu<T> M = detail::unless_repeated(
      turns.array(),
      detail::by_column(values, f.rows()) - detail::by_row(values), values);
  const basic_matrix_gpu<T> left = V * add_diag(M, values_adj);
  return detail::contribute(
      op,
      detail::contribution<T>{1, detail::view_of(left),
                              detail::view_of(V).transpose()}
          .symmetric_part(),
      std::forward<Into>(into)...);
}

/** For the eigenvectors of A: its adjoint. */
template <typename T, typename... Into>
auto eigenvectors_sym_adjoint(const eigen_sym_gpu<T>& f,
                              const view_gpu<T>& V_adj, Into&&... into) {
  const detail::operation op("eigenvectors_sym_adjoint");
  return eigendecompose_sym_adjoint(f, V_adj, basic_matrix_gpu<T>(f.rows(), 1),
                                    std::forward<Into>(into)...);
}

/** For the singular values of A: its adjoint. */
template <typename T, typename... Into>
auto singular_values_adjoint(const svd_gpu<T>& f, const view_gpu<T>& values_adj,
                             Into&&... into) {
  const detail::device_operation op("singular_values_adjoint", values_adj,
                                    f.matrixV());
  detail::require_vector("values_adj", values_adj, f.matrixU().cols());
  const basic_matrix_gpu<T> left = diag_post_multiply(f.matrixU(), values_adj);
  return detail::contribute<T>(
      op, {1, detail::view_of(left), detail::view_of(f.matrixV()).transpose()},
      std::forward<Into>(into)...);
}

/** For U, the singular values and V of A: its adjoint. */
template <typename T, typename... Into>
auto svd_adjoint(const svd_gpu<T>& f, const view_gpu<T>& U_adj,
                 const view_gpu<T>& values_adj, const view_gpu<T>& V_adj,
                 Into&&... into) {
  using matrix = basic_matrix_gpu<T>;
  const detail::device_operation op("svd_adjoint", U_adj, values_adj, V_adj);
  const view_gpu<T> U = f.matrixU(), s = f.singular_values(), V = f.matrixV();
  detail::require_same_shape("U", U, "U_adj", U_adj);
  detail::require_vector("values_adj", values_adj, s.size());
  detail::require_same_shape("V", V, "V_adj", V_adj);

  // Within the spans of U and V, A's change turns them together or apart.
  const matrix J = U.transpose() * U_adj, K = V.transpose() * V_adj;
  const auto left = J.array() - J.transpose().array(),
             right = K.array() - K.transpose().array();
  const auto s_j = detail::by_column(s, s.size()), s_i = detail::by_row(s);
  const matrix M = (detail::unless_repeated(left + right, s_j - s_i, s) +
                    detail::unless_repeated(left - right, s_j + s_i, s)) /
                   2;

  const auto outside = [&](const view_gpu<T>& W, const view_gpu<T>& W_adj,
                           const matrix& inside) {
    return matrix(detail::unless_repeated<T>(
        (W_adj - W * inside).array(), detail::by_column(s, W.rows()), s));
  };
  matrix G = U * add_diag(M, values_adj);
  if (f.rows() > s.size()) G += outside(U, U_adj, J);
  matrix A_adj = G * V.transpose();
  if (f.cols() > s.size()) A_adj += U * outside(V, V_adj, K).transpose();
  return detail::contribute(op, detail::computed(A_adj),
                            std::forward<Into>(into)...);
}

/** For U = svd_U(A): the adjoint of A. */
template <typename T, typename... Into>
auto svd_U_adjoint(const svd_gpu<T>& f, const view_gpu<T>& U_adj,
                   Into&&... into) {
  const detail::operation op("svd_U_adjoint");
  const auto k = f.matrixU().cols();
  return svd_adjoint(f, U_adj, basic_matrix_gpu<T>(k, 1),
                     basic_matrix_gpu<T>(f.cols(), k),
                     std::forward<Into>(into)...);
}

/** For V = svd_V(A): the adjoint of A. */
template <typename T, typename... Into>
auto svd_V_adjoint(const svd_gpu<T>& f, const view_gpu<T>& V_adj,
                   Into&&... into) {
  const detail::operation op("svd_V_adjoint");
  const auto k = f.matrixU().cols();
  return svd_adjoint(f, basic_matrix_gpu<T>(f.rows(), k),
                     basic_matrix_gpu<T>(k, 1), V_adj,
                     std::forward<Into>(into)...);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::eigendecompose_sym_adjoint;
using gpu::eigenvalues_sym_adjoint;
using gpu::eigenvectors_sym_adjoint;
using gpu::singular_values_adjoint;
using gpu::svd_adjoint;
using gpu::svd_U_adjoint;
using gpu::svd_V_adjoint;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_REV_SPECTRAL_HPP_
