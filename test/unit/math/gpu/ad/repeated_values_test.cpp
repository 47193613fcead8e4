#ifdef STAN_OPENCL

#include <stdexcept>

#include "test/support/device.hpp"
#include "test/support/spectra.hpp"

namespace test {

// The derivative of sum(W .* A) is W, also when A is rebuilt from its
// decomposition.

MatrixXd through_eigenvectors(const MatrixXd& A, const MatrixXd& W) {
  const math::eigen_sym_gpu f(up(A));
  const MatrixXd V = down(f.eigenvectors()), WV = times(W, V);
  return down(eigendecompose_sym_adjoint(
      f, up(2 * WV * down(f.eigenvalues()).asDiagonal()),
      up(times(V.transpose(), WV).diagonal())));
}

MatrixXd through_singular_vectors(const MatrixXd& A, const MatrixXd& W) {
  const math::svd_gpu f(up(A));
  const MatrixXd U = down(f.matrixU()), V = down(f.matrixV()),
                 S = down(f.singular_values()).asDiagonal();
  return down(svd_adjoint(f, up(times(W, V) * S),
                          up(times(U.transpose(), times(W, V)).diagonal()),
                          up(times(W.transpose(), U) * S)));
}

TEST(repeated_values, a_function_of_the_rebuilt_matrix_is_right_or_refused) {
  const MatrixXd ones = MatrixXd::Ones(4, 4);
  for (const MatrixXd& A :
       {eye(4), with_spectrum(rows_of({{1}, {1}, {2}, {4}})),
        with_spectrum(rows_of({{0}, {0}, {2}, {4}}))}) {
    for (const MatrixXd& W : {random_spd(4), MatrixXd(ones - eye(4)), ones}) {
      EXPECT_ERROR(std::domain_error, through_eigenvectors(A, W),
                   "equal to within rounding");
      EXPECT_ERROR(std::domain_error, through_singular_vectors(A, W),
                   "to within rounding");
    }
    EXPECT_LT(distance(through_eigenvectors(A, 3 * eye(4)), 3 * eye(4)), 1e-14);
  }
  const MatrixXd thin = times(random(5, 2), random(2, 3));
  EXPECT_ERROR(std::domain_error, through_singular_vectors(thin, random(5, 3)),
               "singular value of 0");
  EXPECT_ERROR(std::domain_error,
               through_singular_vectors(thin.transpose(), random(3, 5)),
               "singular value of 0");
  const MatrixXd W = random(3, 3);
  EXPECT_LT(distance(through_singular_vectors(thin.topRows(3), W), W), 1e-13);
}

TEST(repeated_values, small_values_in_their_own_units_are_not_repeated) {
  const MatrixXd A = Eigen::Vector3d(1e10, 1e-8, 2e-8).asDiagonal(),
                 W = random_spd(3);
  EXPECT_LT(distance(through_eigenvectors(A, W), W), 1e-13);
  EXPECT_LT(distance(through_singular_vectors(A, W), W), 1e-13);
}

TEST(repeated_values,
     functions_of_the_values_or_the_span_keep_their_derivatives) {
  for (const MatrixXd& A : {with_spectrum(rows_of({{1}, {1}, {2}, {4}})),
                            nearly_singular_covariance(60, 1e-8)}) {
    const math::eigen_sym_gpu e(up(A));
    const math::svd_gpu s(up(A));
    EXPECT_LT(distance(down(eigenvalues_sym_adjoint(e, inv(e.eigenvalues()))),
                       eigen_inverse(A)),
              1e-5);
    EXPECT_LT(
        distance(down(singular_values_adjoint(s, inv(s.singular_values()))),
                 eigen_inverse(A)),
        1e-5);
  }
  const MatrixXd thin = times(random(5, 1), random(1, 3));
  const math::svd_gpu f(up(thin));
  EXPECT_LT(
      distance(down(singular_values_adjoint(f, f.singular_values())), thin),
      1e-14);

  // The polar factor U V^T.
  const MatrixXd A = with_spectrum(rows_of({{1}, {-1}, {1}, {4}})),
                 W = random(4, 4);
  const auto polar = [&](const MatrixXd& x) {
    const math::svd_gpu g(up(x));
    return times(down(g.matrixU()), down(g.matrixV()).transpose())
        .cwiseProduct(W)
        .sum();
  };
  const math::svd_gpu g(up(A));
  const matrix_gpu weights = up(W);
  EXPECT_LT(
      distance(down(svd_adjoint(g, weights * g.matrixV(), matrix_gpu(4, 1),
                                weights.transpose() * g.matrixU())),
               finite_difference(polar, A)),
      1e-6);
}

TEST(repeated_values, one_value_or_vector_of_a_pair_has_no_derivative) {
  const math::eigen_sym_gpu f(math::identity(2));
  EXPECT_ERROR(std::domain_error,
               eigenvalues_sym_adjoint(f, up(rows_of({{0}, {1}}))),
               "values 1 and 2 of A are equal");
  EXPECT_ERROR(std::domain_error,
               eigenvectors_sym_adjoint(f, up(rows_of({{0, 1}, {0, 2}}))),
               "values 1 and 2 of A are equal");
}

}  // namespace test

#endif  // STAN_OPENCL
