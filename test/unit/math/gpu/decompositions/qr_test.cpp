#ifdef STAN_OPENCL

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "test/support/data.hpp"
#include "test/support/device.hpp"
#include "test/support/spectra.hpp"

namespace test {

PRECISION_SUITE(qr);

/** LAPACK's two ratios. They may reach 30; a good QR keeps well below. */
template <typename T>
void expect_accurate_qr(const MatrixXd& input, bool is_regular = true) {
  const MatrixXd a = rounded<T>(input);
  const math::qr_gpu f(inset<T>(a));
  const MatrixXd Q = down(f.matrixQ()), R = down(f.matrixR());
  const double unit = static_cast<double>(a.rows()) * roundoff<T>;
  const double allowed = a.rows() < 30 ? 10 : 3;
  EXPECT_LE(norm(R - times(Q.transpose(), a)), allowed * unit * norm(a));
  EXPECT_LE(norm(a - times(Q, R)), allowed * unit * norm(a));
  EXPECT_LE(norm(eye(Q.cols()) - times(Q.transpose(), Q)),
            (is_regular ? 3 * allowed : 30) * unit);
  EXPECT_GE(R.diagonal().minCoeff(), 0);
}

TYPED_TEST(qr, is_accurate_at_every_edge) {
  for (const int n : {1, 2, 15, 16, 17, 63, 64, 65, 127, 128, 129, 261}) {
    SCOPED_TRACE(n);
    expect_accurate_qr<TypeParam>(random(n, n));
    expect_accurate_qr<TypeParam>(random(2 * n + 5, n));
    expect_accurate_qr<TypeParam>(random(n, n + 9));
  }
  expect_accurate_qr<TypeParam>(random(20000, 3));
}

TYPED_TEST(qr, is_accurate_on_lapack_types) {
  constexpr bool wide = sizeof(TypeParam) == 8;
  constexpr int n = 140;
  expect_accurate_qr<TypeParam>(MatrixXd(random(n, 1).asDiagonal()));
  expect_accurate_qr<TypeParam>(eye(n).colwise().reverse());
  expect_accurate_qr<TypeParam>(-eye(n));
  for (const double condition : {2.0, 1e2, 1e4, 2e7, 1e9, 4e14}) {
    SCOPED_TRACE(condition);
    const MatrixXd A = with_condition(n, condition, false);
    expect_accurate_qr<TypeParam>(A);
    expect_accurate_qr<TypeParam>(
        times(random(300, 40), with_condition(40, condition, false)));
  }
  for (const double scale : {wide ? 1e-290 : 1e-30, wide ? 1e290 : 1e30})
    expect_accurate_qr<TypeParam>(scale * random(n, n));
}

TYPED_TEST(qr, takes_any_rank) {
  constexpr int n = 140;
  for (const int k : {0, n / 2, n - 1}) {
    MatrixXd A = random(n, n);
    A.row(k).setZero();
    A.col(k).setZero();
    expect_accurate_qr<TypeParam>(A, false);
  }
  expect_accurate_qr<TypeParam>(MatrixXd::Zero(n, 5), false);
  expect_accurate_qr<TypeParam>(MatrixXd::Ones(n, n), false);
  expect_accurate_qr<TypeParam>(times(random(n, 3), random(3, n + 4)), false);
  expect_accurate_qr<TypeParam>(nearly_singular_covariance(n, 0), false);
  MatrixXd graded = random(n, 30);
  for (int i = 0; i < n; ++i) graded.row(i) *= std::pow(10.0, -12.0 * i);
  expect_accurate_qr<TypeParam>(graded, false);
}

TYPED_TEST(qr, gives_known_factors_of_any_view) {
  using T = TypeParam;
  const MatrixXd Q = rows_of({{1, 2}, {2, 1}, {-2, 2}}) / 3,
                 R = rows_of({{3, -6}, {0, 9}});
  EXPECT_CLOSE(qr_thin_Q(by_rows<T>(times(Q, R))), Q, 16);
  EXPECT_CLOSE(qr_thin_R(up<T>(times(Q, R))), R, 16);
  const MatrixXd U = L3().transpose();
  EXPECT_CLOSE(
      qr_thin_R(up<T>(poisoned(L3())).template triangular<Lower>().transpose()),
      U, 16);
}

TYPED_TEST(qr, applies_its_q) {
  using T = TypeParam;
  const MatrixXd a = random(200, 150), b = random(200, 3);
  const math::qr_gpu f(up<T>(a));
  const MatrixXd Q = down(f.matrixQ());
  const auto C = f.apply_Qt(inset<T>(b));
  EXPECT_CLOSE(C.block(0, 0, 150, 3), times(Q.transpose(), b), 200);
  EXPECT_CLOSE(f.apply_Q(C), b, 200);
  EXPECT_CLOSE(f.apply_Q(up<T>(b.topRows(150))), times(Q, b.topRows(150)), 200);
  EXPECT_ERROR(std::invalid_argument, f.apply_Q(up<T>(b.topRows(9))),
               "rows must match");
}

TYPED_TEST(qr, solves_least_squares_in_any_units) {
  using T = TypeParam;
  const MatrixXd a = random(300, 140), b = random(300, 2);
  const MatrixXd x = down(least_squares(up<T>(a), by_rows<T>(b)));
  EXPECT_LT(norm(times(a.transpose(), b - times(a, x))),
            3 * 300 * roundoff<T> * norm(a));

  const VectorXd units =
      (random(140, 1) * 60).array().floor().unaryExpr([](double e) {
        return std::exp2(e);
      });
  const MatrixXd y =
      down(least_squares(up<T>(a * units.asDiagonal()), up<T>(b)));
  EXPECT_LT(distance(units.asDiagonal() * y, x), 100 * roundoff<T>);
}

TYPED_TEST(qr, takes_empty_shapes) {
  using matrix = math::basic_matrix_gpu<TypeParam>;
  EXPECT_EQ(qr_thin_Q(matrix(3, 0)).rows(), 3);
  EXPECT_EQ(qr_thin_Q(matrix(0, 3)).cols(), 0);
  EXPECT_EQ(qr_thin_R(matrix(0, 3)).cols(), 3);
  EXPECT_EQ(qr_thin_R(matrix(3, 0)).rows(), 0);
  EXPECT_EQ(least_squares(matrix(3, 0), matrix(3, 2)).cols(), 2);
  EXPECT_EQ(least_squares(up<TypeParam>(L3()), matrix(3, 0)).rows(), 3);
  EXPECT_SAME(math::qr_gpu(matrix(3, 0)).apply_Q(up<TypeParam>(L3())), L3());
}

TYPED_TEST(qr, refuses_bad_input) {
  using T = TypeParam;
  MatrixXd a = random(200, 150);
  const auto b = up<T>(random(200, 1));
  EXPECT_ERROR(std::invalid_argument,
               least_squares(by_rows<T>(a.transpose()), b),
               "no more columns than rows");
  EXPECT_ERROR(std::invalid_argument, least_squares(up<T>(a), b.head(9)),
               "rows must match");
  a.col(140) = a.col(3) - 2 * a.col(77);
  a.col(145).setZero();
  EXPECT_ERROR(std::domain_error, least_squares(up<T>(a), b),
               "least_squares: column 141 of A depends");
  a.col(0).setZero();
  EXPECT_ERROR(std::domain_error, least_squares(up<T>(a), b),
               "column 1 of A is zero");
  for (const double bad : {not_a_number, -infinity}) {
    a(7, 149) = bad;
    EXPECT_ERROR(std::domain_error, qr_thin_R(up<T>(a)), "A(8, 150)");
  }
  EXPECT_ERROR(
      std::domain_error,
      qr_thin_R(up<T>(MatrixXd::Constant(9, 2, std::numeric_limits<T>::max()))),
      "overflows");
}

TEST(qr_data, is_accurate_on_real_matrices) {
  REQUIRE_DATA("reference.csv");
  for (const record& r : read_records(data_path("reference.csv"))) {
    const MatrixXd A =
        read_matrix_market(data_path("matrices/" + r.name() + ".mtx"));
    SCOPED_TRACE(r.name());
    if (r["order"] <= largest_order(700)) expect_accurate_qr<double>(A);
  }
}

/** The fewest correct digits of any coefficient, for one of NIST's regressions.
 */
double nist_digits(const std::string& name) {
  std::ifstream in(data_path("nist/" + name + ".dat"));
  std::vector<double> certified;
  std::vector<int> powers;
  std::vector<std::vector<double>> rows;
  int number = 0;
  for (std::string line; std::getline(in, line);) {
    std::istringstream words(line);
    std::string label;
    double value = 0;
    if (++number > 60) {
      std::vector<double> row;
      while (words >> value) row.push_back(value);
      if (!row.empty()) rows.push_back(row);
    } else if (number > 30 && words >> label >> value && label[0] == 'B') {
      powers.push_back(std::stoi(label.substr(1)));
      certified.push_back(value);
    }
  }
  MatrixXd A(rows.size(), powers.size()), y(rows.size(), 1);
  for (int i = 0; i < A.rows(); ++i) {
    y(i) = rows[i][0];
    for (int j = 0; j < A.cols(); ++j)
      A(i, j) = rows[i].size() > 2 && j > 0 ? rows[i][j]
                                            : std::pow(rows[i][1], powers[j]);
  }
  const MatrixXd x = down(least_squares(up(A), up(y)));
  double worst = 1e-15;
  for (int j = 0; j < A.cols(); ++j)
    worst = std::max(worst, std::abs(x(j) / certified[j] - 1));
  return -std::log10(worst);
}

TEST(qr_data, is_within_a_digit_of_lapack_on_nist) {
  REQUIRE_DATA("nist/Filip.dat");
  const std::vector<std::pair<std::string, double>> lapack = {
      {"Norris", 13.3},  {"Pontius", 12.6}, {"NoInt1", 14.7},  {"NoInt2", 15},
      {"Filip", 8.0},    {"Longley", 10.9}, {"Wampler1", 9.4}, {"Wampler2", 13},
      {"Wampler3", 9.1}, {"Wampler4", 7.8}, {"Wampler5", 5.8}};
  for (const auto& [name, digits] : lapack)
    EXPECT_GE(nist_digits(name), digits - 1) << name;
}

TEST(qr_adjoints, match_finite_differences) {
  for (const auto& [m, n] : {std::pair(6, 4), {4, 4}, {3, 5}}) {
    const MatrixXd a = random(m, n), G = random(m, std::min(m, n)),
                   H = random(std::min(m, n), n);
    const MatrixXd by_q = finite_difference(
        [&](const MatrixXd& x) {
          return down(qr_thin_Q(up(x))).cwiseProduct(G).sum();
        },
        a);
    const MatrixXd by_r = finite_difference(
        [&](const MatrixXd& x) {
          return down(qr_thin_R(up(x))).cwiseProduct(H).sum();
        },
        a);
    EXPECT_LT(distance(down(qr_thin_Q_adjoint(up(a), up(G))), by_q), 1e-6);
    EXPECT_LT(distance(down(qr_thin_R_adjoint(up(a), up(H))), by_r), 1e-6);
    matrix_gpu sum = up(a);
    qr_thin_adjoint(math::qr_gpu(up(a)), up(G), up(H), sum);
    EXPECT_LT(distance(down(sum), a + by_q + by_r), 1e-6);
  }

  const MatrixXd a = random(7, 3), b = random(7, 2), G = random(3, 2);
  const auto value = [&](const MatrixXd& x, const MatrixXd& y) {
    return down(least_squares(up(x), up(y))).cwiseProduct(G).sum();
  };
  const auto [A_adj, B_adj] =
      least_squares_adjoint(up(a), up(b), least_squares(up(a), up(b)), up(G));
  EXPECT_LT(distance(down(A_adj),
                     finite_difference(
                         [&](const MatrixXd& x) { return value(x, b); }, a)),
            1e-6);
  EXPECT_LT(distance(down(B_adj),
                     finite_difference(
                         [&](const MatrixXd& y) { return value(a, y); }, b)),
            1e-6);
  EXPECT_ERROR(std::domain_error,
               qr_thin_R_adjoint(up(MatrixXd::Ones(3, 3)), up(L3())),
               "column 2");
}

}  // namespace test

#endif  // STAN_OPENCL
