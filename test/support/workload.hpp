#ifndef TEST_SUPPORT_WORKLOAD_HPP_
#define TEST_SUPPORT_WORKLOAD_HPP_

#include <algorithm>
#include <cmath>
#include <vector>

#include "stan/math/gpu/backend/portable/batch/decompose.hpp"
#include "test/support/data.hpp"
#include "test/support/device.hpp"

namespace test {

/** Well conditioned, but only with pivoting. */
inline MatrixXd needs_pivoting(int n) {
  return random(n, n) + 0.75 * std::sqrt(n) * eye(n).colwise().reverse();
}

/** Runs products, solves, Cholesky and LU at order n, and checks them. */
template <typename T>
void check_core_kernels(int n) {
  const double ulps = 200.0 * n;
  const MatrixXd a = needs_pivoting(n);
  const MatrixXd s = random_spd(n);
  const MatrixXd tall = random(8 * n, 3);
  const auto A = up<T>(a);
  const auto S = up<T>(s);
  EXPECT_CLOSE(A * S, times(a, s), ulps);
  EXPECT_CLOSE(crossprod(up<T>(tall)), times(tall.transpose(), tall), ulps);
  EXPECT_CLOSE(A * S.col(0), times(a, s.col(0)), ulps);
  EXPECT_CLOSE(cholesky_decompose(S), eigen_cholesky(s), ulps);
  EXPECT_CLOSE(inverse_spd(S), eigen_inverse(s), ulps);
  EXPECT_CLOSE(inverse(A), eigen_inverse(a), ulps);
  EXPECT_CLOSE(mdivide_left_spd(S, S.col(1)), eye(n).col(1), ulps);
}

/** Likewise, with every kernel. */
template <typename T>
void check_every_kernel(int n) {
  check_core_kernels<T>(n);
  const double ulps = 200.0 * n;
  const MatrixXd a = needs_pivoting(n), s = random_spd(n);
  const auto A = up<T>(a), S = up<T>(s);
  math::llt_gpu f(S);
  EXPECT_CLOSE(f.rank_update(A.col(0), 1).matrixL(),
               eigen_cholesky(s + times(a.col(0), a.col(0).transpose())), ulps);
  const auto X = up<T>(times(s, lower(s)));
  trsm_symmetric(detail::current_stream(), detail::view_of(S).lower(),
                 detail::view_of(X));
  EXPECT_CLOSE(X, s, ulps);
  EXPECT_CLOSE(weighted_crossprod(A, S.col(0)),
               times(a.transpose(), s.col(0).asDiagonal() * a), ulps);
  EXPECT_CLOSE(normal_id_glm_lpdf_gradient(S.col(0), A, 0, S.col(1), 1).d_beta,
               times(a.transpose(), s.col(0) - times(a, s.col(1))), ulps);
  const MatrixXd Q = down(qr_thin_Q(A));
  EXPECT_CLOSE(qr_thin_R(A), times(Q.transpose(), a), ulps);
  EXPECT_EQ(qr_thin_R(up<T>(MatrixXd::Zero(n, 2)))(0, 0), 0);
  const MatrixXd Z = down(eigenvectors_sym(S));
  EXPECT_CLOSE(eigenvalues_sym(S), times(Z.transpose(), times(s, Z)).diagonal(),
               ulps);

  // Graded, for Jacobi's rotations; and one eigenvalue far below the other.
  const int few = std::min(n, 9);
  MatrixXd graded = a.leftCols(few);
  graded.col(1) *= 1024;
  const math::svd_gpu svd(up<T>(graded));
  EXPECT_CLOSE(svd.solve(up<T>(graded.col(1))), eye(few).col(1), 1024 * ulps);
  EXPECT_NEAR(eigenvalues_sym(up<T>(rows_of({{-1, 0}, {0, 1e-20}})))(1, 0),
              1e-20, 1e-25);

  const math::batch_gpu<T> items(std::vector<MatrixXd>{s, a, s});
  EXPECT_CLOSE(inverse(items)[1], eigen_inverse(a), ulps);
  EXPECT_CLOSE(cholesky_decompose(crossprod(items))[2],
               eigen_cholesky(times(s, s)), 10 * ulps);
  const int m = std::min(n, 5);
  const math::batch_gpu<T> small(
      std::vector<MatrixXd>(3, a.topLeftCorner(m, m)));
  const auto triples = detail::portable::decompose_items(
      detail::current_stream(), detail::portable::decomposition::svd,
      detail::view_of(small));
  EXPECT_NEAR(norm2(adopt(triples.values.item(2))),
              a.topLeftCorner(m, m).norm(), ulps * roundoff<T>);
  const math::vecchia_gpu<T> points(a.topLeftCorner(m, 1), m - 1);
  EXPECT_CLOSE(
      gp_log_marginal_gradient(cov::constant(1), points, S.col(0).head(m), 1)
          .d_y,
      -times(eigen_inverse(eye(m).array() + 1), s.col(0).head(m)), ulps);
  // A pass with a store and sums, and a scatter in two levels.
  std::vector<int> groups(8 * n, 1);
  for (int i = 0; i < 2 * n; ++i) groups[i] = i;
  const math::index_gpu group(groups);
  const auto [value, d_levels, d_scale] = math::value_and_gradient(
      [&](const math::basic_var_gpu<T>& levels,
          const math::basic_var_gpu<T>& scale) {
        return dot_self(gather_rows(levels, group) * scale);
      },
      VectorXd::Ones(2 * n), 1);
  EXPECT_EQ(value, 8 * n);
  EXPECT_EQ(d_levels(1), 12 * n + 2);
  EXPECT_EQ(d_scale, 16 * n);
  math::rng_gpu rng(1);
  EXPECT_LT(log_sum_exp(log(math::uniform_rng<T>(n, 2, rng).array())),
            std::log(2 * n));
  // With a dot-product covariance, d/d sigma0 has a closed form.
  const auto g =
      gp_log_marginal_gradient(cov::dot_prod(1), A.col(0), S.col(0), 2.0);
  const MatrixXd W = eigen_inverse(
      (times(a.col(0), a.col(0).transpose()) + 4 * eye(n)).array() + 1);
  const MatrixXd alpha = times(W, s.col(0));
  EXPECT_CLOSE(g.d_y, -alpha, ulps);
  EXPECT_NEAR(g.d_parameters(0), alpha.sum() * alpha.sum() - W.sum(),
              ulps * roundoff<T>);
}

/** For an imitated device, whose kernels a CPU takes minutes to compile anew.
 */
template <typename T>
void check_imitated_device() {
  (slow_tests() ? check_every_kernel<T> : check_core_kernels<T>)(70);
}

}  // namespace test
#endif  // TEST_SUPPORT_WORKLOAD_HPP_
