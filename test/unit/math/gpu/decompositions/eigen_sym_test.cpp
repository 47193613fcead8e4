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

PRECISION_SUITE(eigen_sym);

/** LAPACK's two ratios, which may reach 50. */
template <typename T>
void expect_accurate_eigen(const MatrixXd& input) {
  const MatrixXd a = rounded<T>(input.selfadjointView<Eigen::Lower>());
  const auto A = inset<T>(a);
  const math::eigen_sym_gpu f(A);
  const MatrixXd Z = down(f.eigenvectors());
  const VectorXd values = down(f.eigenvalues());
  const double unit = 20 * static_cast<double>(a.rows()) * roundoff<T>;
  EXPECT_LE(norm(a - times(Z * values.asDiagonal(), Z.transpose())),
            unit * norm(a));
  EXPECT_LE(norm(eye(a.rows()) - times(Z, Z.transpose())), unit);
  const VectorXd alone = down(eigenvalues_sym(A));
  EXPECT_LE((alone - values).cwiseAbs().maxCoeff(), unit * norm(a));
  EXPECT_TRUE(std::is_sorted(values.begin(), values.end()));
  EXPECT_TRUE(std::is_sorted(alone.begin(), alone.end()));
}

TYPED_TEST(eigen_sym, is_accurate_at_every_edge) {
  for (const int n : {1, 2, 3, 4, 5, 6, 7, 9, 31, 33, 34, 64, 65, 127, 129, 130,
                      162, 257, 300}) {
    SCOPED_TRACE(n);
    expect_accurate_eigen<TypeParam>(random(n, n));
  }
}

TYPED_TEST(eigen_sym, is_accurate_with_blocked_steps) {
  int& limit = portable_shapes<TypeParam>().blocks.sytd2;
  const int usual = std::exchange(limit, 32);
  for (const int n : {34, 65, 66, 301})
    expect_accurate_eigen<TypeParam>(random(n, n));
  limit = usual;
}

TYPED_TEST(eigen_sym, is_accurate_by_way_of_a_band) {
  auto& blocks = portable_shapes<TypeParam>().blocks;
  const int usual = std::exchange(blocks.two_stage, 1), b = blocks.band;
  for (const int n : {1, 2, 3, b, b + 1, b + 2, b + 3, 2 * b, 2 * b + 1,
                      2 * b + 2, 6 * b + 7}) {
    SCOPED_TRACE(n);
    expect_accurate_eigen<TypeParam>(random(n, n));
  }
  for (const auto& [name, A] : hard_symmetric_matrices(3 * b + 10)) {
    SCOPED_TRACE(name);
    expect_accurate_eigen<TypeParam>(A);
  }
  blocks.two_stage = usual;
}

TYPED_TEST(eigen_sym, is_accurate_when_reduced_in_one_launch) {
  using T = TypeParam;
  if (!on_dataflow_path<T>()) GTEST_SKIP() << "needs NVIDIA's kernels";
  auto& shapes = nvidia_shapes<T>().sytd2;
  const auto usual = shapes;
  const auto launches = [A = up<T>(random_spd(30))] {
    return launches_of([&] { eigenvalues_sym(A); });
  };
  shapes = {};
  const auto by_steps = launches();
  shapes = usual;
  EXPECT_LE(launches(), by_steps - 29);

  for (const auto& shape : usual) {
    shapes = {shape};
    const int c = shape.columns;
    for (const int n : {c + 2, 2 * c + 1, 2 * c + 2, 131})
      expect_accurate_eigen<T>(random(n, n));
  }
  shapes = {{/*rows=*/64, /*columns=*/15, /*group=*/32}};
  for (const auto& [name, A] : hard_symmetric_matrices(70)) {
    SCOPED_TRACE(name);
    expect_accurate_eigen<T>(A);
  }
  shapes = usual;
}

TYPED_TEST(eigen_sym, is_accurate_on_hard_spectra) {
  for (const auto& [name, A] : hard_symmetric_matrices(170)) {
    SCOPED_TRACE(name);
    expect_accurate_eigen<TypeParam>(A);
  }
  constexpr bool wide = sizeof(TypeParam) == 8;
  for (const double scale : {wide ? 1e-290 : 1e-30, wide ? 1e290 : 1e30})
    expect_accurate_eigen<TypeParam>(scale * random(60, 60));
}

TYPED_TEST(eigen_sym, counts_values_where_the_minors_underflow) {
  using T = TypeParam;
  const int n = 603;
  for (const double coupling : {0.0, 1e-20, 1e-10, 1e-5}) {
    VectorXd d = VectorXd::Zero(n);
    for (int i = 0; i < n; i += 50) d(i) = i % 3 - 1;
    MatrixXd a = d.asDiagonal();
    a.diagonal(1).setConstant(coupling);
    a.diagonal(-1).setConstant(coupling);
    std::sort(d.begin(), d.end());
    const VectorXd values = down(eigenvalues_sym(up<T>(a)));
    EXPECT_LE((values - d).cwiseAbs().maxCoeff(),
              2 * coupling + 4 * roundoff<T>);
    EXPECT_NEAR(values.sum(), d.sum(), n * roundoff<T>);
  }
}

TYPED_TEST(eigen_sym, keeps_the_vectors_of_equal_correlations_orthogonal) {
  const int n = 300;
  const MatrixXd Z =
      down(eigenvectors_sym(up<TypeParam>(0.7 * eye(n).array() + 0.3)));
  EXPECT_LE(norm(eye(n) - times(Z, Z.transpose())),
            4 * n * roundoff<TypeParam>);
}

TYPED_TEST(eigen_sym, gives_known_values_and_signs) {
  using T = TypeParam;
  constexpr int n = 99;
  const VectorXd expected =
      2 - 2 * (VectorXd::LinSpaced(n, 1, n) * std::acos(-1.0) / (n + 1))
                  .array()
                  .cos();
  const MatrixXd second_difference = tridiagonal(VectorXd::Constant(n, 2), -1);
  EXPECT_CLOSE(
      eigenvalues_sym(
          up<T>(poisoned(second_difference)).template triangular<Lower>()),
      expected, 16);

  const auto [V, values] =
      eigendecompose_sym(up<T>(rows_of({{-7, 24}, {24, 7}})));
  EXPECT_CLOSE(values, rows_of({{-25}, {25}}), 8);
  EXPECT_CLOSE(V, rows_of({{0.8, 0.6}, {-0.6, 0.8}}), 8);
  const MatrixXd Z = down(eigenvectors_sym(up<T>(rounded<T>(random_spd(40)))));
  EXPECT_EQ(Z.colwise().maxCoeff(), Z.cwiseAbs().colwise().maxCoeff());
}

TYPED_TEST(eigen_sym, refuses_bad_input) {
  using T = TypeParam;
  EXPECT_EQ(eigenvalues_sym(math::basic_matrix_gpu<T>()).cols(), 1);
  EXPECT_EQ(
      math::eigen_sym_gpu(math::basic_matrix_gpu<T>()).eigenvectors().size(),
      0);
  EXPECT_ERROR(std::invalid_argument, eigenvalues_sym(up<T>(random(2, 3))),
               "square");
  EXPECT_ERROR(std::domain_error, eigenvalues_sym(up<T>(L3())),
               "eigenvalues_sym: A is not symmetric");
  EXPECT_ERROR(std::domain_error, eigenvectors_sym(up<T>(poisoned(S3()))),
               "A(1, 2)");
  EXPECT_ERROR(std::domain_error, eigenvectors_sym(up<T>(infinity * S3())),
               "A(1, 1)");
  EXPECT_ERROR(std::domain_error,
               eigenvalues_sym(up<T>(
                   MatrixXd::Constant(3, 3, std::numeric_limits<T>::max()))),
               "overflows");
}

TEST(eigen_sym_data, is_accurate_on_real_matrices) {
  REQUIRE_DATA("reference.csv");
  for (const record& r : read_records(data_path("reference.csv"))) {
    SCOPED_TRACE(r.name());
    if (r["symmetric"] == 1 && r["order"] <= largest_order(700))
      expect_accurate_eigen<double>(
          read_matrix_market(data_path("matrices/" + r.name() + ".mtx")));
  }
}

TEST(eigen_sym_adjoints, match_finite_differences) {
  const MatrixXd a = random_spd(5), G = random(5, 5), g = random(5, 1);
  const MatrixXd by_values = finite_difference(
      [&](const MatrixXd& x) {
        return down(eigenvalues_sym(up(x))).cwiseProduct(g).sum();
      },
      a, true);
  const MatrixXd by_vectors = finite_difference(
      [&](const MatrixXd& x) {
        return down(eigenvectors_sym(up(x))).cwiseProduct(G).sum();
      },
      a, true);
  const math::eigen_sym_gpu f(up(a));
  EXPECT_LT(distance(down(eigenvalues_sym_adjoint(f, up(g))), by_values), 1e-6);
  EXPECT_LT(distance(down(eigenvectors_sym_adjoint(f, up(G))), by_vectors),
            1e-6);
  matrix_gpu sum = up(a);
  eigendecompose_sym_adjoint(f, up(G), up(g), sum);
  EXPECT_LT(distance(down(sum), a + by_values + by_vectors), 1e-6);
}

TEST(eigen_sym_adjoints, are_right_for_the_space_of_a_repeated_value) {
  const MatrixXd a = with_spectrum(rows_of({{1}, {1}, {2}, {4}})),
                 G = random_spd(4);
  const auto projected = [&](const MatrixXd& x) {
    const MatrixXd V = down(eigenvectors_sym(up(x))).leftCols(2);
    return times(V, V.transpose()).cwiseProduct(G).sum();
  };
  const math::eigen_sym_gpu f(up(a));
  MatrixXd V_adj = 2 * times(G, down(f.eigenvectors()));
  V_adj.rightCols(2).setZero();
  EXPECT_LT(distance(down(eigenvectors_sym_adjoint(f, up(V_adj))),
                     finite_difference(projected, a, true)),
            1e-6);
}

}  // namespace test

#endif  // STAN_OPENCL
