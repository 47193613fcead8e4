#ifdef STAN_OPENCL

#include <algorithm>
#include <functional>
#include <limits>
#include <stdexcept>
#include <utility>

#include "test/support/data.hpp"
#include "test/support/device.hpp"
#include "test/support/spectra.hpp"

namespace test {

PRECISION_SUITE(svd);

/** LAPACK's three ratios, which may reach 50. */
template <typename T>
void expect_accurate_svd(const MatrixXd& input) {
  const MatrixXd a = rounded<T>(input);
  const math::svd_gpu f(inset<T>(a));
  const MatrixXd U = down(f.matrixU()), V = down(f.matrixV());
  const VectorXd s = down(f.singular_values());
  const double unit = 25 * roundoff<T>;
  const auto m = static_cast<double>(a.rows()),
             n = static_cast<double>(a.cols());
  EXPECT_LE(norm(a - times(U * s.asDiagonal(), V.transpose())),
            unit * std::max(m, n) * norm(a));
  EXPECT_LE(norm(eye(s.size()) - times(U.transpose(), U)), unit * m);
  EXPECT_LE(norm(eye(s.size()) - times(V.transpose(), V)), unit * n);
  EXPECT_TRUE(std::is_sorted(s.begin(), s.end(), std::greater<>()));
  EXPECT_GE(s.minCoeff(), 0);
}

TYPED_TEST(svd, is_accurate_in_every_shape) {
  for (const int n : {1, 2, 3, 17, 65, 150}) {
    SCOPED_TRACE(n);
    expect_accurate_svd<TypeParam>(random(n, n));
    expect_accurate_svd<TypeParam>(random(3 * n + 1, n));
    expect_accurate_svd<TypeParam>(random(n, n + 2));
  }
}

TYPED_TEST(svd, is_accurate_on_hard_spectra) {
  using T = TypeParam;
  constexpr int n = 90;
  for (const auto& [name, A] : hard_symmetric_matrices(n)) {
    SCOPED_TRACE(name);
    expect_accurate_svd<T>(A);
    expect_accurate_svd<T>(A.topRows(A.rows() - 5).rowwise().reverse());
  }
  for (const double condition : {2.0, 2e7, 4e14, 1e20})
    expect_accurate_svd<T>(with_condition(n, condition, false));
  for (const double scale :
       {sizeof(T) == 8 ? 1e-290 : 1e-30, sizeof(T) == 8 ? 1e290 : 1e30})
    expect_accurate_svd<T>(scale * random(40, 30));
}

TYPED_TEST(svd, is_accurate_where_leading_columns_are_nearly_dependent) {
  constexpr int n = 60;
  expect_accurate_svd<TypeParam>(upper(random(n, n)));
  expect_accurate_svd<TypeParam>(2 * eye(n) - upper(MatrixXd::Ones(n, n)));
  for (const double gap : {0.0, 1e-12, 1e-9, 1e-6, 1e-4}) {
    SCOPED_TRACE(gap);
    MatrixXd A = random(n, n);
    A.leftCols(n / 2) =
        times(random(n, 2), random(2, n / 2)) + gap * A.leftCols(n / 2);
    expect_accurate_svd<TypeParam>(A);
  }
}

TYPED_TEST(svd, gives_known_values_and_signs) {
  using T = TypeParam;
  const MatrixXd U = rows_of({{1, -2}, {2, -1}, {-2, -2}}) / 3,
                 V = rows_of({{0.8, -0.6}, {0.6, 0.8}});
  const auto A =
      up<T>(U * Eigen::Vector2d(30, 15).asDiagonal() * V.transpose());
  EXPECT_CLOSE(singular_values(A), rows_of({{30}, {15}}), 16);
  EXPECT_CLOSE(singular_values(A.transpose()), rows_of({{30}, {15}}), 16);
  EXPECT_CLOSE(svd_U(A), U, 50);
  EXPECT_CLOSE(svd_V(A), V, 50);
}

TYPED_TEST(svd, solves_with_the_least_norm) {
  using T = TypeParam;
  const MatrixXd B = random_integers(40, 5), C = random_integers(5, 30),
                 b = random(40, 2);
  const MatrixXd inverse =
      times(times(C.transpose(), eigen_inverse(times(C, C.transpose()))),
            times(eigen_inverse(times(B.transpose(), B)), B.transpose()));
  const auto A = up<T>(times(B, C));
  const math::svd_gpu f(A);
  EXPECT_EQ(f.rank(), 5);
  EXPECT_CLOSE(f.solve(up<T>(b)), times(inverse, b), 500);
  EXPECT_CLOSE(generalized_inverse(A.transpose()), inverse.transpose(), 500);
  EXPECT_ERROR(std::invalid_argument, f.solve(up<T>(C)), "rows must match");
}

TYPED_TEST(svd, takes_empty_shapes_and_refuses_bad_input) {
  using T = TypeParam;
  using matrix = math::basic_matrix_gpu<T>;
  EXPECT_EQ(svd_U(matrix(3, 0)).rows(), 3);
  EXPECT_EQ(svd_V(matrix(0, 2)).rows(), 2);
  EXPECT_EQ(generalized_inverse(matrix(3, 0)).cols(), 3);
  EXPECT_SAME(generalized_inverse(matrix(3, 2)), MatrixXd::Zero(2, 3));
  EXPECT_ERROR(std::domain_error, singular_values(up<T>(poisoned(S3()))),
               "A(1, 2)");
  EXPECT_ERROR(
      std::domain_error,
      svd_U(up<T>(MatrixXd::Constant(3, 2, std::numeric_limits<T>::max()))),
      "overflows");
}

TEST(svd_data, is_accurate_on_real_matrices) {
  REQUIRE_DATA("reference.csv");
  for (const record& r : read_records(data_path("reference.csv"))) {
    SCOPED_TRACE(r.name());
    if (r["order"] <= largest_order(500))
      expect_accurate_svd<double>(
          read_matrix_market(data_path("matrices/" + r.name() + ".mtx")));
  }
}

TEST(svd_adjoints, match_finite_differences) {
  for (const auto& [m, n] : {std::pair(5, 3), {3, 3}, {3, 5}}) {
    const MatrixXd a = random(m, n), G = random(m, 3), g = random(3, 1),
                   H = random(n, 3);
    const auto slope = [&](matrix_gpu (*f)(const math::view_gpu<double>&),
                           const MatrixXd& weights) {
      return finite_difference(
          [&](const MatrixXd& x) {
            return down(f(up(x))).cwiseProduct(weights).sum();
          },
          a);
    };
    const MatrixXd by_u = slope(math::svd_U, G),
                   by_s = slope(math::singular_values, g),
                   by_v = slope(math::svd_V, H);
    const math::svd_gpu f(up(a));
    EXPECT_LT(distance(down(svd_U_adjoint(f, up(G))), by_u), 1e-6);
    EXPECT_LT(distance(down(singular_values_adjoint(f, up(g))), by_s), 1e-6);
    EXPECT_LT(distance(down(svd_V_adjoint(f, up(H))), by_v), 1e-6);
    EXPECT_LT(
        distance(down(svd_adjoint(f, up(G), up(g), up(H))), by_u + by_s + by_v),
        1e-6);
  }
}

}  // namespace test

#endif  // STAN_OPENCL
