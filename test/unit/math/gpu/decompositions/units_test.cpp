// Decompositions of matrices whose rows or columns are in different units.
#ifdef STAN_OPENCL

#include <cmath>
#include <limits>
#include <stdexcept>

#include "test/support/device.hpp"
#include "test/support/spectra.hpp"

namespace test {

PRECISION_SUITE(units);

namespace offload = math::offload;

/** The largest relative error of an entry. */
double entrywise_error(const MatrixXd& found, const MatrixXd& wanted) {
  return ((found - wanted).array() / wanted.array())
      .abs()
      .maxCoeff<Eigen::PropagateNaN>();
}

template <typename Entry>
MatrixXd tabulate(int rows, int cols, Entry entry) {
  MatrixXd A(rows, cols);
  for (int j = 0; j < cols; ++j) {
    for (int i = 0; i < rows; ++i) A(i, j) = entry(i, j);
  }
  return A;
}

/** Powers of two that span `bits`, in no order. */
VectorXd scattered_units(int n, int bits) {
  return tabulate(n, 1, [&](int i, int) {
    return std::ldexp(1.0, -(i * 7 % n) * bits / (n - 1));
  });
}

double log_product(const MatrixXd& values) {
  return values.array().abs().log().sum();
}

TEST(rank, does_not_fall_as_rows_are_added) {
  for (const double first : {30.0, 1990.0, 1e6}) {
    SCOPED_TRACE(first);
    const int rows = first == 30 ? 100000 : 100;
    const double step = first == 1e6 ? 4096 : 1;
    const MatrixXd X = tabulate(rows, 2, [&](int i, int j) {
      return j == 0 ? 1 : first + step * (i % 41);
    });
    const MatrixXd y = 3 + 2 * X.col(1).array();
    const math::svd_gpu f(up<float>(X));
    EXPECT_EQ(f.rank(), 2);
    const Eigen::MatrixXf narrow = X.cast<float>();
    for (const MatrixXd& b :
         {down(f.solve(up<float>(y))),
          times(down(generalized_inverse(up<float>(X))), y),
          times(detail::host_generalized_inverse<float>(narrow).cast<double>(),
                y)}) {
      EXPECT_NEAR(b(0), 3, first * 3e-4);
      EXPECT_NEAR(b(1), 2, 3e-4);
    }
  }
}

TYPED_TEST(units, dependent_columns_still_lower_the_rank) {
  using T = TypeParam;
  for (const int rows : {12, 3000, 90000}) {
    // An intercept beside a dummy for each of three groups, and a year in two
    // forms.
    const MatrixXd X = tabulate(rows, 6, [](int i, int j) {
      return j == 0   ? 1
             : j <= 3 ? i % 3 == j - 1
                      : (j == 4 ? 2000 : -10) + i * i % 21;
    });
    EXPECT_EQ(math::svd_gpu(up<T>(X)).rank(), 4) << rows;
    EXPECT_EQ(math::svd_gpu(up<T>(X.leftCols(4).transpose())).rank(), 3)
        << rows;
  }
  EXPECT_EQ(math::svd_gpu(up<T>(Eigen::Vector2d(1, 1e-20).asDiagonal())).rank(),
            1);
}

TYPED_TEST(units, dependence_is_found_behind_large_columns) {
  using T = TypeParam;
  using host = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
  for (const double origin : {2000.0, 1e5}) {
    for (const int rows : {21, 5000}) {
      const MatrixXd X = tabulate(rows, 4, [&](int i, int j) {
        return j == 0   ? 1
               : j == 1 ? origin + i % 21
               : j == 2 ? i % 21 - 10
                        : i * i % 5;
      });
      const MatrixXd y = random(rows, 1);
      EXPECT_ERROR(std::domain_error, least_squares(up<T>(X), up<T>(y)),
                   "column 3 of A depends");
      EXPECT_ERROR(std::domain_error, qr_thin_Q_adjoint(up<T>(X), up<T>(X)),
                   "column 3 of A depends");
      EXPECT_ERROR(std::domain_error,
                   detail::host_qr<T>(host(X.cast<T>())).solve(y.cast<T>()),
                   "column 3 of A depends");
    }
  }
  const MatrixXd powers =
      tabulate(21, 3, [](int i, int j) { return std::pow(2000 + i, j); });
  const MatrixXd y = (powers.col(1).array() - 2010).square();
  EXPECT_NEAR(least_squares(up<T>(powers), up<T>(y))(2, 0), 1,
              1e6 * roundoff<T>);
}

TEST(svd_solve, gives_every_coefficient_its_digits) {
  const MatrixXd X = tabulate(40, 3, [](int i, int j) {
    return j == 0 ? 1e11 * (1 + i % 9) : j == 1 ? 1 : i % 7 / 64.0;
  });
  const Eigen::Vector3d b(0x1p-37, 2, 64);
  const MatrixXd y = X * b;
  EXPECT_LT(entrywise_error(down(math::svd_gpu(up(X)).solve(up(y))), b), 1e-14);
  EXPECT_LT(
      entrywise_error(
          times(down(generalized_inverse(up(X.transpose()))).transpose(), y),
          b),
      1e-13);
  EXPECT_LT(entrywise_error(times(offload::generalized_inverse(X), y), b),
            1e-13);
}

TYPED_TEST(units, small_singular_values_keep_their_digits) {
  using T = TypeParam;
  const MatrixXd sizes = rounded<T>(rows_of({{1e10}, {1}, {1e-8}}));
  EXPECT_LT(
      entrywise_error(
          down(singular_values(up<T>(sizes.reverse().asDiagonal()))), sizes),
      4 * roundoff<T>);
  EXPECT_SAME(singular_values(up<T>(Eigen::Vector3d(3, 0, 1).asDiagonal())),
              rows_of({{3}, {1}, {0}}));

  // The product of the values is the determinant, which the small ones decide.
  for (const int n : {5, 40, 101}) {
    const MatrixXd B = random(n, n) + std::sqrt(n) * eye(n);
    const VectorXd d = scattered_units(n, sizeof(T) == 8 ? 200 : 40);
    const double wanted =
        std::log(std::abs(eigen_determinant(rounded<T>(B)))) + log_product(d);
    const MatrixXd by_columns = B * d.asDiagonal();
    const MatrixXd tall = by_columns.replicate(4, 1) / 2;
    for (const MatrixXd& A : {by_columns, MatrixXd(by_columns.transpose()),
                              tall, MatrixXd(tall.transpose()),
                              MatrixXd(by_columns.replicate(1, 4) / 2)}) {
      EXPECT_NEAR(log_product(down(singular_values(up<T>(A)))), wanted,
                  100 * n * roundoff<T> + 1e-11)
          << detail::shape(A);
    }
  }
}

TYPED_TEST(units, small_eigenvalues_keep_their_digits) {
  using T = TypeParam;
  const auto values = [](const MatrixXd& A) {
    MatrixXd alone = down(eigenvalues_sym(up<T>(A)));
    EXPECT_EQ(alone, down(math::eigen_sym_gpu(up<T>(A)).eigenvalues()));
    return alone;
  };
  for (const MatrixXd& d : {rows_of({{1e-8}, {1e10}}), rows_of({{0}, {1}, {3}}),
                            rows_of({{-1e10}, {-1e-8}, {0}, {0.1}, {7}})})
    EXPECT_EQ(values(d.reverse().asDiagonal()), rounded<T>(d));

  const auto correlations = [](int n) {
    return tabulate(
        n, n, [](int i, int j) { return std::pow(0.5, std::abs(i - j)); });
  };
  const Eigen::Vector3d deviations(1, 1e8, 0.01);
  const MatrixXd C =
      deviations.asDiagonal() * correlations(3) * deviations.asDiagonal();
  EXPECT_LT(entrywise_error(values(C), rows_of({{7.5e-5}, {0.75}, {1e16}})),
            50 * roundoff<T>);
  EXPECT_LT(entrywise_error(values(-C), -rows_of({{1e16}, {0.75}, {7.5e-5}})),
            50 * roundoff<T>);
  for (const int n : {30, 260}) {
    const VectorXd d = scattered_units(n, 30);
    const MatrixXd found =
        values(d.asDiagonal() * correlations(n) * d.asDiagonal());
    EXPECT_GT(found(0), 0);
    EXPECT_NEAR(log_product(found),
                (n - 1) * std::log(0.75) + 2 * log_product(d),
                100 * n * roundoff<T> + 1e-11);
  }
  const MatrixXd indefinite =
      rows_of({{1e10, 0, 0}, {0, 3e-8, 4e-8}, {0, 4e-8, -3e-8}});
  EXPECT_LT(
      entrywise_error(values(indefinite), rows_of({{-5e-8}, {5e-8}, {1e10}})),
      50 * roundoff<T>);
}

TYPED_TEST(units, a_solve_does_not_overflow_on_the_way) {
  using T = TypeParam;
  using host = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
  const double huge = std::numeric_limits<T>::max() / 1.5;
  const MatrixXd fours = MatrixXd::Constant(3, 1, 4),
                 b = rows_of({{huge, 8}, {huge, 8}, {huge, 8}});
  for (const MatrixXd& x : {down(least_squares(up<T>(fours), up<T>(b))),
                            down(math::svd_gpu(up<T>(fours)).solve(up<T>(b))),
                            MatrixXd(detail::host_qr<T>(host(fours.cast<T>()))
                                         .solve(b.cast<T>())
                                         .template cast<double>())})
    EXPECT_LT(entrywise_error(x, rows_of({{huge / 4, 2}})), 16 * roundoff<T>);

  const MatrixXd S = rows_of({{4, -4}, {-4, 20}}),
                 x = rows_of({{huge / 8 * 3}, {huge / 8}});
  const auto right = up<T>(MatrixXd::Constant(2, 1, huge));
  EXPECT_CLOSE(mdivide_left(up<T>(S), right), x, 16);
  EXPECT_CLOSE(mdivide_right(right.transpose(), up<T>(S)), x.transpose(), 16);
  EXPECT_CLOSE(mdivide_left_spd(up<T>(S), right), x, 16);
  const math::qr_gpu f(up<T>(MatrixXd::Ones(2, 1)));
  EXPECT_CLOSE(f.apply_Q(f.apply_Qt(right)), down(right), 16);
}

}  // namespace test

#endif  // STAN_OPENCL
