// The QR factorisation, eigenvalues and singular values of variables.
#ifndef STAN_MATH_GPU_AD_RULES_DECOMPOSITIONS_HPP_
#define STAN_MATH_GPU_AD_RULES_DECOMPOSITIONS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <memory>

#include "stan/math/gpu/ad/adjoints/qr.hpp"
#include "stan/math/gpu/ad/adjoints/spectral.hpp"
#include "stan/math/gpu/ad/rules/factors.hpp"

namespace stan::math::gpu::detail::ad {

template <typename T>
using shared_qr = std::shared_ptr<const qr_gpu<T>>;

/** Each of these is given the decomposition f of A. */
template <typename T>
variable<T> thin_Q(const variable<T>& A, const shared_qr<T>& f) {
  return matrix_result<T>(f->matrixQ(), A.is_var(),
                          [f, to = A.adj](adjoint<T>& adj) {
                            to->add(qr_thin_Q_adjoint(*f, adj.take()));
                          });
}

template <typename T>
variable<T> thin_R(const variable<T>& A, const shared_qr<T>& f) {
  return matrix_result<T>(f->matrixR(), A.is_var(),
                          [f, to = A.adj](adjoint<T>& adj) {
                            to->add(qr_thin_R_adjoint(*f, adj.take()));
                          });
}

template <typename T>
variable<T> least_squares(const variable<T>& A, const variable<T>& B) {
  const auto f = std::make_shared<const qr_gpu<T>>(A.value);
  const entries<T> X = f->solve(B.value);
  return matrix_result(
      X, A.is_var() || B.is_var(), [f, X, B, to = A.adj](adjoint<T>& adj) {
        const auto into = [](const shared_adjoint<T>& sum) {
          return sum ? destination<T>(sum->writable()) : nullptr;
        };
        least_squares_adjoint(*f, B.value, X, adj.take(), into(to),
                              into(B.adj));
      });
}

/** `ties` says what to do at repeated values, where a derivative may not exist.
 */
template <typename T>
variable<T> eigenvalues(const variable<T>& A, const eigen_sym_gpu<T>& f,
                        if_undetermined ties) {
  return matrix_result<T>(
      f.eigenvalues(), A.is_var(), [f, ties, to = A.adj](adjoint<T>& adj) {
        to->add(eigenvalues_adjoint_of<T>(f, adj.take(), ties));
      });
}

/** A constant needs no vectors. */
template <typename T>
variable<T> eigenvalues(const variable<T>& A, if_undetermined ties) {
  if (!A.is_var()) return {gpu::eigenvalues_sym(as_symmetric_argument(A))};
  return eigenvalues(A, eigen_sym_gpu<T>(as_symmetric_argument(A)), ties);
}

template <typename T>
variable<T> eigenvectors(const variable<T>& A, const eigen_sym_gpu<T>& f,
                         if_undetermined ties) {
  return matrix_result<T>(
      f.eigenvectors(), A.is_var(), [f, ties, to = A.adj](adjoint<T>& adj) {
        const auto left = eigen_adjoint_factor<T>(f, adj.take(), nullptr, ties);
        to->add(contribute(device_operation("eigenvectors_sym", left),
                           symmetric_times_vectors(left, f)));
      });
}

template <typename T>
variable<T> singular_values(const variable<T>& A, if_undetermined ties) {
  if (!A.is_var()) return {gpu::singular_values(A.value)};
  const svd_gpu<T> f(A.value);
  return matrix_result<T>(
      f.singular_values(), true, [f, ties, to = A.adj](adjoint<T>& adj) {
        to->add_outer(singular_values_adjoint_factor<T>(f, adj.take(), ties),
                      f.matrixV());
      });
}

/** U if `left`, and else V. */
template <typename T>
variable<T> singular_vectors(const variable<T>& A, const svd_gpu<T>& f,
                             bool left, if_undetermined ties) {
  return matrix_result<T>(
      left ? f.matrixU() : f.matrixV(), A.is_var(),
      [f, left, ties, to = A.adj](adjoint<T>& adj) {
        const entries<T> G = adj.take(),
                         none = basic_matrix_gpu<T>(left ? f.cols() : f.rows(),
                                                    G.cols());
        to->add(svd_adjoint_of<T>(f, left ? G : none, nullptr, left ? none : G,
                                  ties));
      });
}

/** The derivative is that among the matrices of A's rank (Golub and Pereyra,
 * 1973). */
template <typename T>
variable<T> generalized_inverse(const variable<T>& A) {
  const entries<T> X = gpu::generalized_inverse(A.value);
  return matrix_result(X, A.is_var(), [A, X](adjoint<T>& adj) {
    // The adjoint of a tall B, whose inverse Y has the adjoint G.
    const auto of_tall = [](const view_gpu<T>& B, const view_gpu<T>& Y,
                            const view_gpu<T>& G) {
      const basic_matrix_gpu<T> YG = Y * G.transpose(),
                                off_range = G.transpose() - B * YG;
      return off_range * gpu::tcrossprod(Y) +
             Y.transpose() * (YG - YG * (Y * B) - YG.transpose());
    };
    const entries<T> G = adj.take();
    A.adj->add(A.rows() >= A.cols()
                   ? entries<T>(of_tall(A.value, X, G))
                   : entries<T>(of_tall(A.value.transpose(), X.transpose(),
                                        G.transpose())
                                    .transpose()));
  });
}

}  // namespace stan::math::gpu::detail::ad

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_RULES_DECOMPOSITIONS_HPP_
