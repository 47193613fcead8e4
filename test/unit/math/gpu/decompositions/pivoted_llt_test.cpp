#ifdef STAN_OPENCL

#include <stdexcept>

#include <utility>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(pivoted_llt);

/** The largest entry of P A P^T - L L^T, beside A's. */
template <typename T>
double remainder(const math::pivoted_llt_gpu<T>& f, const MatrixXd& A) {
  const MatrixXd L = down(f.matrixL());
  const auto P = f.permutationP();
  return distance(times(L, L.transpose()), P * A * P.transpose());
}

TYPED_TEST(pivoted_llt, finds_the_rank_at_any_scale) {
  using T = TypeParam;
  constexpr int n = 100;
  const double far = sizeof(T) == 8 ? 0x1p960 : 0x1p90;
  for (const int rank : {1, 5, 32, 33, 70}) {
    const MatrixXd B = random_integers(n, rank), A = times(B, B.transpose());
    for (const double scale : {1.0, far, 1 / far}) {
      const math::pivoted_llt_gpu f(inset<T>(scale * A));
      EXPECT_EQ(f.rank(), rank);
      EXPECT_LT(remainder(f, scale * A), n * roundoff<T>);
    }
  }
  const MatrixXd S = rounded<T>(random_spd(n));
  const math::pivoted_llt_gpu f(
      up<T>(poisoned(S)).template triangular<Lower>().transpose());
  EXPECT_EQ(f.rank(), n);
  EXPECT_LT(remainder(f, S), n * roundoff<T>);
}

TYPED_TEST(pivoted_llt, gives_a_known_factor) {
  const math::pivoted_llt_gpu f(
      up<TypeParam>(rows_of({{1, 2, 0}, {2, 4, 0}, {0, 0, 9}})));
  EXPECT_SAME(f.matrixL(), rows_of({{3, 0}, {0, 2}, {0, 1}}));
  EXPECT_EQ(f.permutationP().indices(), Eigen::Vector3i(2, 1, 0));
}

TYPED_TEST(pivoted_llt, stops_where_it_is_told) {
  using T = TypeParam;
  const MatrixXd K = rounded<T>(nearly_singular_covariance(300, 0));
  const auto A = up<T>(K);
  const math::pivoted_llt_gpu coarse(A, 1e-3);
  EXPECT_LE(remainder(coarse, K), 1e-3);
  EXPECT_GT(remainder(math::pivoted_llt_gpu(A, 1e-3, coarse.rank() - 1), K),
            1e-3);
  EXPECT_EQ(math::pivoted_llt_gpu(A, -1, 0).rank(), 0);
  EXPECT_EQ(math::pivoted_llt_gpu(math::basic_matrix_gpu<T>(4, 4)).rank(), 0);
  EXPECT_EQ(math::pivoted_llt_gpu(math::basic_matrix_gpu<T>()).rows(), 0);
  // The work follows the rank, and not the order.
  EXPECT_LT(launches_of([&] { math::pivoted_llt_gpu<T>{A}; }), 500);
}

TEST(pivoted_llt_ranks, are_lapacks_on_smooth_covariances) {
  for (const auto& [n, rank] : {std::pair(50, 33), {128, 34}, {512, 32}})
    EXPECT_EQ(
        math::pivoted_llt_gpu(up(nearly_singular_covariance(n, 0))).rank(),
        rank);
}

TYPED_TEST(pivoted_llt, refuses_bad_input) {
  using f = math::pivoted_llt_gpu<TypeParam>;
  const auto device = up<TypeParam>;
  EXPECT_ERROR(std::invalid_argument, f{device(random(2, 3))}, "square");
  EXPECT_ERROR(std::invalid_argument, f(device(S3()), -1, -2),
               "max_rank is -2");
  EXPECT_ERROR(std::domain_error, f(device(S3()), not_a_number), "tolerance");
  EXPECT_ERROR(std::domain_error, f{device(L3())}, "not symmetric");
  EXPECT_ERROR(std::domain_error, f{device(poisoned(S3()))}, "A(1, 2)");
  EXPECT_ERROR(std::domain_error, f{device(rows_of({{4, 4}, {4, 1}}))},
               "not positive semidefinite (after 1 pivots, row 2 has -3 left");
}

}  // namespace test

#endif  // STAN_OPENCL
