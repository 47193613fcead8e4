// Adjoints of eigenvalues, singular values and their vectors. Each takes the
// eigen_sym_gpu or svd_gpu of A. They throw std::domain_error where A has
// repeated values, or singular values of zero, and their arguments do not
// determine the result.
#ifndef STAN_MATH_GPU_AD_ADJOINTS_SPECTRAL_HPP_
#define STAN_MATH_GPU_AD_ADJOINTS_SPECTRAL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/ad/adjoints/contribution.hpp"
#include "stan/math/gpu/ad/adjoints/repeated_values.hpp"
#include "stan/math/gpu/fun/decompositions/svd.hpp"
#include "stan/math/gpu/fun/operators.hpp"
#include "stan/math/gpu/fun/products.hpp"

namespace stan::math::gpu {

namespace detail {

template <typename T>
spectrum<T> spectrum_of(const device_operation& op, const eigen_sym_gpu<T>& f,
                        if_undetermined policy) {
  op.reads(pairs_of(f).scales);
  return {pairs_of(f).values, pairs_of(f).scales, policy};
}

template <typename T>
spectrum<T> spectrum_of(const device_operation& op, const svd_gpu<T>& f,
                        if_undetermined policy) {
  op.reads(triples_of(f).scales);
  return {triples_of(f).values, triples_of(f).scales, policy};
}

/** For singular values. A square matrix is smooth where just one is zero, since
 * its vectors can change sign. */
template <typename T>
void require_smooth_values(const spectrum<T>& s, const svd_gpu<T>& f,
                           const view_gpu<T>& values_adj) {
  s.require_alike(values_adj);
  if (f.rows() != f.cols() || s.zeros() > 1)
    s.require_none_at_zero(
        access::wrap<view_gpu<T>>(view_of(values_adj).as_column().transpose()),
        values_adj);
}

/** V diag(values_adj) V^T. */
template <typename T>
basic_matrix_gpu<T> eigenvalues_adjoint_of(const eigen_sym_gpu<T>& f,
                                           const view_gpu<T>& values_adj,
                                           if_undetermined policy) {
  const device_operation op("eigenvalues_sym_adjoint", values_adj);
  require_vector("values_adj", values_adj, f.rows());
  spectrum_of(op, f, policy).require_alike(values_adj);
  return weighted_crossprod(f.eigenvectors().transpose(), values_adj);
}

/** U diag(values_adj). The adjoint of A is this times V^T. */
template <typename T>
basic_matrix_gpu<T> singular_values_adjoint_factor(
    const svd_gpu<T>& f, const view_gpu<T>& values_adj,
    if_undetermined policy) {
  const device_operation op("singular_values_adjoint", values_adj);
  require_vector("values_adj", values_adj, f.matrixU().cols());
  if (policy == if_undetermined::fail)
    require_smooth_values(spectrum_of(op, f, policy), f, values_adj);
  return diag_post_multiply(f.matrixU(), values_adj);
}

/** The adjoint of A is the symmetric part of this times V^T. `values_adj` is
 * null for a function of V alone. */
template <typename T>
basic_matrix_gpu<T> eigen_adjoint_factor(const eigen_sym_gpu<T>& f,
                                         const view_gpu<T>& V_adj,
                                         const view_gpu<T>* values_adj,
                                         if_undetermined policy) {
  const device_operation op("eigendecompose_sym_adjoint", V_adj);
  const view_gpu<T> V = f.eigenvectors();
  require_same_shape("V", V, "V_adj", V_adj);
  if (values_adj != nullptr)
    require_vector("values_adj", *values_adj, f.rows());
  const spectrum<T> values = spectrum_of(op, f, policy);
  const basic_matrix_gpu<T> turns = V.transpose() * V_adj;
  values.require_span_alone(turns, values_adj != nullptr);
  const basic_matrix_gpu<T> M = values.over_pairs(turns.array(), -1);
  if (values_adj == nullptr) return V * M;
  values.require_alike(*values_adj);
  return V * add_diag(M, *values_adj);
}

template <typename T>
contribution<T> symmetric_times_vectors(const basic_matrix_gpu<T>& left,
                                        const eigen_sym_gpu<T>& f) {
  return contribution<T>{1, view_of(left),
                         view_of(f.eigenvectors()).transpose()}
      .symmetric_part();
}

/** The adjoint of A. `values_adj` is null for a function of the vectors alone.
 */
template <typename T>
basic_matrix_gpu<T> svd_adjoint_of(const svd_gpu<T>& f,
                                   const view_gpu<T>& U_adj,
                                   const view_gpu<T>* values_adj,
                                   const view_gpu<T>& V_adj,
                                   if_undetermined policy) {
  using matrix = basic_matrix_gpu<T>;
  const device_operation op("svd_adjoint", U_adj, V_adj);
  const view_gpu<T> U = f.matrixU(), V = f.matrixV();
  require_same_shape("U", U, "U_adj", U_adj);
  if (values_adj != nullptr)
    require_vector("values_adj", *values_adj, U.cols());
  require_same_shape("V", V, "V_adj", V_adj);
  const spectrum<T> s = spectrum_of(op, f, policy);

  // Within the spans of U and V, A's change turns them together or apart.
  const matrix J = U.transpose() * U_adj, K = V.transpose() * V_adj,
               sum = J + K;
  s.require_span_alone(sum, values_adj != nullptr);
  const auto left = J.array() - J.transpose().array(),
             right = K.array() - K.transpose().array();
  matrix M =
      (s.over_pairs(left + right, -1) + s.over_pairs(left - right, 1)) / 2;
  if (policy == if_undetermined::fail && s.zeros() > 1) {
    const index first = U.cols() - s.zeros();
    matrix apart = left - right;
    apart.block(0, 0, first, U.cols()).zeros();
    s.require_none_at_zero(apart, gpu::append_row(J, K));
  }
  if (values_adj != nullptr) {
    require_smooth_values(s, f, *values_adj);
    M = add_diag(M, *values_adj);
  }

  const auto outside = [&](const view_gpu<T>& W, const view_gpu<T>& W_adj,
                           const matrix& inside) {
    const matrix rest = W_adj - W * inside;
    s.require_none_at_zero(rest, W_adj);
    return matrix(s.over_values(rest.array()));
  };
  matrix G = U * M;
  if (f.rows() > U.cols()) G += outside(U, U_adj, J);
  matrix A_adj = G * V.transpose();
  if (f.cols() > U.cols()) A_adj += U * outside(V, V_adj, K).transpose();
  return A_adj;
}

}  // namespace detail

/** For the eigenvalues of A: its adjoint. */
template <typename T, typename... Into>
auto eigenvalues_sym_adjoint(const eigen_sym_gpu<T>& f,
                             const view_gpu<T>& values_adj, Into&&... into) {
  const detail::device_operation op("eigenvalues_sym_adjoint", values_adj);
  return detail::contribute(op,
                            detail::computed(eigenvalues_adjoint_of(
                                f, values_adj, detail::if_undetermined::fail)),
                            std::forward<Into>(into)...);
}

/** For the eigenvectors V and the eigenvalues of A: its adjoint. */
template <typename T, typename... Into>
auto eigendecompose_sym_adjoint(const eigen_sym_gpu<T>& f,
                                const view_gpu<T>& V_adj,
                                const view_gpu<T>& values_adj, Into&&... into) {
  const detail::device_operation op("eigendecompose_sym_adjoint", V_adj,
                                    values_adj);
  const auto left = eigen_adjoint_factor(f, V_adj, &values_adj,
                                         detail::if_undetermined::fail);
  return detail::contribute(op, detail::symmetric_times_vectors(left, f),
                            std::forward<Into>(into)...);
}

/** For the eigenvectors of A: its adjoint. */
template <typename T, typename... Into>
auto eigenvectors_sym_adjoint(const eigen_sym_gpu<T>& f,
                              const view_gpu<T>& V_adj, Into&&... into) {
  const detail::device_operation op("eigenvectors_sym_adjoint", V_adj);
  const auto left = detail::eigen_adjoint_factor<T>(
      f, V_adj, nullptr, detail::if_undetermined::fail);
  return detail::contribute(op, detail::symmetric_times_vectors(left, f),
                            std::forward<Into>(into)...);
}

/** For the singular values of A: its adjoint. */
template <typename T, typename... Into>
auto singular_values_adjoint(const svd_gpu<T>& f, const view_gpu<T>& values_adj,
                             Into&&... into) {
  const detail::device_operation op("singular_values_adjoint", values_adj,
                                    f.matrixV());
  const basic_matrix_gpu<T> left = singular_values_adjoint_factor(
      f, values_adj, detail::if_undetermined::fail);
  return detail::contribute<T>(
      op, {1, detail::view_of(left), detail::view_of(f.matrixV()).transpose()},
      std::forward<Into>(into)...);
}

/** For U, the singular values and V of A: its adjoint. */
template <typename T, typename... Into>
auto svd_adjoint(const svd_gpu<T>& f, const view_gpu<T>& U_adj,
                 const view_gpu<T>& values_adj, const view_gpu<T>& V_adj,
                 Into&&... into) {
  const detail::device_operation op("svd_adjoint", U_adj, values_adj, V_adj);
  const auto A_adj = svd_adjoint_of(f, U_adj, &values_adj, V_adj,
                                    detail::if_undetermined::fail);
  return detail::contribute(op, detail::computed(A_adj),
                            std::forward<Into>(into)...);
}

/** For U = svd_U(A): the adjoint of A. */
template <typename T, typename... Into>
auto svd_U_adjoint(const svd_gpu<T>& f, const view_gpu<T>& U_adj,
                   Into&&... into) {
  const detail::device_operation op("svd_U_adjoint", U_adj);
  const basic_matrix_gpu<T> none(f.cols(), f.matrixV().cols());
  const auto A_adj = detail::svd_adjoint_of<T>(f, U_adj, nullptr, none,
                                               detail::if_undetermined::fail);
  return detail::contribute(op, detail::computed(A_adj),
                            std::forward<Into>(into)...);
}

/** For V = svd_V(A): the adjoint of A. */
template <typename T, typename... Into>
auto svd_V_adjoint(const svd_gpu<T>& f, const view_gpu<T>& V_adj,
                   Into&&... into) {
  const detail::device_operation op("svd_V_adjoint", V_adj);
  const basic_matrix_gpu<T> none(f.rows(), f.matrixU().cols());
  const auto A_adj = detail::svd_adjoint_of<T>(f, none, nullptr, V_adj,
                                               detail::if_undetermined::fail);
  return detail::contribute(op, detail::computed(A_adj),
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
#endif  // STAN_MATH_GPU_AD_ADJOINTS_SPECTRAL_HPP_
