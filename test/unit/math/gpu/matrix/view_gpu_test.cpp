// Seeded property tests: random chains of views, under random operations.
#ifdef STAN_OPENCL

#include <stdexcept>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(views);

/** A view on the device, and what it should hold. */
template <typename T>
struct twin {
  math::view_gpu<T> device;
  MatrixXd host;
};

template <typename T>
twin<T> random_view(int rows, int cols, int depth) {
  switch (depth == 0 ? 0 : random_int(1, cols == 1 && rows < 60 ? 6 : 5)) {
    case 1: {
      const twin<T> t = random_view<T>(cols, rows, depth - 1);
      return {t.device.transpose(), t.host.transpose()};
    }
    case 2: {
      const twin<T> t = random_view<T>(rows, cols, depth - 1);
      return {t.device.template triangular<Lower>(), lower(t.host)};
    }
    case 3: {
      const twin<T> t = random_view<T>(rows, cols, depth - 1);
      return {t.device.template triangular<Upper>(), upper(t.host)};
    }
    case 4:
    case 5: {
      const int i = random_int(0, 9);
      const int j = random_int(0, 9);
      const twin<T> t =
          random_view<T>(rows + i + random_int(0, 2), cols + j, depth - 1);
      return {t.device.block(i, j, rows, cols), t.host.block(i, j, rows, cols)};
    }
    case 6: {
      const twin<T> t = random_view<T>(rows, rows + 2, depth - 1);
      return {t.device.diagonal(), t.host.diagonal()};
    }
    default: {
      const MatrixXd a = random_integers(rows, cols);
      return {up<T>(a), a};
    }
  }
}

int random_extent() {
  const int kind = random_int(0, 9);
  return kind == 0  ? 0
         : kind < 3 ? 1
         : kind < 8 ? random_int(2, 40)
                    : random_int(41, 200);
}

TYPED_TEST(views, compose_under_every_operation) {
  for (int round = 0; round < 250; ++round) {
    seed(round);
    const int m = random_extent();
    const int k = random_extent();
    const int n = random_extent();
    SCOPED_TRACE(::testing::Message()
                 << "seed " << round << ": " << m << " x " << k << " x " << n);
    const auto [A, a] = random_view<TypeParam>(m, k, random_int(0, 4));
    const auto [B, b] = random_view<TypeParam>(k, n, random_int(0, 4));
    const auto [C, c] = random_view<TypeParam>(m, k, random_int(0, 4));
    const auto [v, w] = random_view<TypeParam>(m, 1, random_int(0, 3));
    EXPECT_SAME(A, a);
    EXPECT_SAME(A * B, times(a, b));
    EXPECT_SAME(multiply_transpose(A), times(a, a.transpose()));
    EXPECT_SAME(A - C, a - c);
    EXPECT_SAME(rowwise_sum(A), times(a, MatrixXd::Ones(k, 1)));
    EXPECT_SAME(colwise_sum(A), times(MatrixXd::Ones(1, m), a));
    EXPECT_SAME(diag_pre_multiply(v, A), w.col(0).asDiagonal() * a);
    EXPECT_EQ(sum(A), a.sum());
    EXPECT_EQ(trace(A), a.diagonal().sum());
    if (k > 0) {
      EXPECT_EQ(dot_product(A.col(k - 1), v), a.col(k - 1).dot(w.col(0)));
    }
    auto target = inset<TypeParam>(c);
    target += A;
    EXPECT_SAME(target, a + c);
    const MatrixXd s = random_spd(m);
    EXPECT_CLOSE(mdivide_left_spd(inset<TypeParam>(s), A),
                 times(eigen_inverse(s), a), 500);
    EXPECT_CLOSE(mdivide_right(A.transpose(), by_rows<TypeParam>(s)),
                 times(a.transpose(), eigen_inverse(s)), 500);
  }
}

TYPED_TEST(views, with_missing_entries_can_be_solved_with) {
  const MatrixXd s = random_spd(40);
  const auto S = up<TypeParam>(s);
  const auto D = S.template triangular<Lower>().template triangular<Upper>();
  const MatrixXd inverse_d = MatrixXd(s.diagonal().cwiseInverse().asDiagonal());
  EXPECT_CLOSE(lower_triangular_inverse(D), inverse_d, 4);
  EXPECT_CLOSE(inverse_spd(D), inverse_d, 8);
  EXPECT_CLOSE(inverse(S.template triangular<Lower>()), eigen_inverse(lower(s)),
               100);
  EXPECT_ERROR(std::domain_error,
               lower_triangular_inverse(D.block(0, 1, 39, 39)), "singular");
}

}  // namespace test

#endif  // STAN_OPENCL
