// Factorisations, solves and decompositions of variables. Each means what its
// namesake for matrices does, and throws as that and its adjoint do.
#ifndef STAN_MATH_GPU_AD_FUNCTIONS_FACTORS_HPP_
#define STAN_MATH_GPU_AD_FUNCTIONS_FACTORS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <memory>

#include "stan/math/gpu/ad/rules/decompositions.hpp"
#include "stan/math/gpu/ad/var_gpu.hpp"

namespace stan::math::gpu {

/** The lower Cholesky factor. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> cholesky_decompose(const M<T>& A) {
  return detail::on_variables("cholesky_decompose", detail::ad::cholesky<T>, A);
}

/** The inverse. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> inverse(const M<T>& A) {
  return detail::on_variables(
      "inverse",
      [](const auto& a) { return inverse_of(a, gpu::inverse(a.value)); }, A);
}

/** The inverse of a positive definite matrix. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> inverse_spd(const M<T>& A) {
  return detail::on_variables("inverse_spd", detail::ad::inverse_spd<T>, A);
}

/** The inverse of A A^T, for a lower triangular A. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> chol2inv(const M<T>& A) {
  return detail::on_variables("chol2inv", detail::ad::chol2inv<T>, A);
}

/** The inverse of A's lower triangle. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> lower_triangular_inverse(const M<T>& A) {
  return detail::on_variables("lower_triangular_inverse",
                              detail::ad::lower_inverse<T>, A);
}

/** The same. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> mdivide_left_tri_low(const M<T>& A) {
  return detail::on_variables("mdivide_left_tri_low",
                              detail::ad::lower_inverse<T>, A);
}

/** The determinant. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> determinant(const M<T>& A) {
  return detail::on_variables(
      "determinant", [](const auto& a) { return determinant(a, false); }, A);
}

/** The logarithm of the determinant's magnitude. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> log_determinant(const M<T>& A) {
  return detail::on_variables(
      "log_determinant", [](const auto& a) { return determinant(a, true); }, A);
}

/** The same for a positive definite matrix. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> log_determinant_spd(const M<T>& A) {
  return detail::on_variables(
      "log_determinant_spd",
      [](const auto& a) {
        return log_determinant_spd(
            a, std::make_shared<const llt_gpu<T>>(as_symmetric_argument(a)));
      },
      A);
}

/** A^-1 B. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> mdivide_left(const X& A, const Y& B) {
  return detail::on_variables(
      "mdivide_left", detail::ad::solve<detail::precision_of<X, Y>>, A, B);
}

/** B A^-1. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> mdivide_right(const X& B, const Y& A) {
  return detail::on_variables(
      "mdivide_right",
      [](const auto& b, const auto& a) {
        return transpose(solve(transpose(a), transpose(b)));
      },
      B, A);
}

/** A^-1 B, for a positive definite A. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> mdivide_left_spd(const X& A, const Y& B) {
  return detail::on_variables("mdivide_left_spd",
                              detail::ad::solve_spd<detail::precision_of<X, Y>>,
                              A, B);
}

/** A^-1 B, for a triangle of A. */
template <TriangularViewGPU Part, typename X, typename Y,
          detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> mdivide_left_tri(const X& A, const Y& B) {
  return detail::on_variables(
      "mdivide_left_tri",
      detail::ad::solve_triangle<Part, detail::precision_of<X, Y>>, A, B);
}

/** B A^-1, for a triangle of A. */
template <TriangularViewGPU Part, typename X, typename Y,
          detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> mdivide_right_tri(const X& B, const Y& A) {
  return detail::on_variables(
      "mdivide_right_tri",
      detail::ad::solve_triangle_right<Part, detail::precision_of<X, Y>>, B, A);
}

/** A^-1 B, for the lower triangle of A. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> mdivide_left_tri_low(const X& A, const Y& B) {
  const detail::operation op("mdivide_left_tri_low");
  return gpu::mdivide_left_tri<TriangularViewGPU::Lower>(A, B);
}

/** B A^-1, for the lower triangle of A. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> mdivide_right_tri_low(const X& B, const Y& A) {
  const detail::operation op("mdivide_right_tri_low");
  return gpu::mdivide_right_tri<TriangularViewGPU::Lower>(B, A);
}

/** The thin QR factorisation's Q. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> qr_thin_Q(const M<T>& A) {
  return detail::on_variables(
      "qr_thin_Q",
      [](const auto& a) {
        return thin_Q(a, std::make_shared<const qr_gpu<T>>(a.value));
      },
      A);
}

/** The thin QR factorisation's R. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> qr_thin_R(const M<T>& A) {
  return detail::on_variables(
      "qr_thin_R",
      [](const auto& a) {
        return thin_R(a, std::make_shared<const qr_gpu<T>>(a.value));
      },
      A);
}

/** The X that brings A X nearest to B. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> least_squares(const X& A, const Y& B) {
  return detail::on_variables(
      "least_squares", detail::ad::least_squares<detail::precision_of<X, Y>>, A,
      B);
}

/** The eigenvalues of a symmetric matrix, rising. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> eigenvalues_sym(const M<T>& A) {
  return detail::on_variables(
      "eigenvalues_sym",
      [](const auto& a) {
        return detail::ad::eigenvalues(a, detail::if_undetermined::fail);
      },
      A);
}

/** Their vectors. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> eigenvectors_sym(const M<T>& A) {
  return detail::on_variables(
      "eigenvectors_sym",
      [](const auto& a) {
        return detail::ad::eigenvectors(
            a, eigen_sym_gpu<T>(as_symmetric_argument(a)),
            detail::if_undetermined::fail);
      },
      A);
}

/** The singular values, falling. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> singular_values(const M<T>& A) {
  return detail::on_variables(
      "singular_values",
      [](const auto& a) {
        return detail::ad::singular_values(a, detail::if_undetermined::fail);
      },
      A);
}

/** The left singular vectors. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> svd_U(const M<T>& A) {
  return detail::on_variables(
      "svd_U",
      [](const auto& a) {
        return singular_vectors(a, svd_gpu<T>(a.value), true,
                                detail::if_undetermined::fail);
      },
      A);
}

/** The right singular vectors. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> svd_V(const M<T>& A) {
  return detail::on_variables(
      "svd_V",
      [](const auto& a) {
        return singular_vectors(a, svd_gpu<T>(a.value), false,
                                detail::if_undetermined::fail);
      },
      A);
}

/** The Moore-Penrose inverse. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> generalized_inverse(const M<T>& A) {
  return detail::on_variables("generalized_inverse",
                              detail::ad::generalized_inverse<T>, A);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::chol2inv;
using gpu::cholesky_decompose;
using gpu::determinant;
using gpu::eigenvalues_sym;
using gpu::eigenvectors_sym;
using gpu::generalized_inverse;
using gpu::inverse;
using gpu::inverse_spd;
using gpu::least_squares;
using gpu::log_determinant;
using gpu::log_determinant_spd;
using gpu::lower_triangular_inverse;
using gpu::mdivide_left;
using gpu::mdivide_left_spd;
using gpu::mdivide_left_tri;
using gpu::mdivide_left_tri_low;
using gpu::mdivide_right;
using gpu::mdivide_right_tri;
using gpu::mdivide_right_tri_low;
using gpu::qr_thin_Q;
using gpu::qr_thin_R;
using gpu::singular_values;
using gpu::svd_U;
using gpu::svd_V;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_FUNCTIONS_FACTORS_HPP_
