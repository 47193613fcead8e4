#ifdef STAN_OPENCL

#include <array>
#include <stdexcept>
#include <utility>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(products);

TYPED_TEST(products, small_integers_are_exact_at_every_edge) {
  for (const int t : edge_sizes()) {
    for (const auto& [m, k, n] : {std::array{t, t, t},
                                  {t, 19, 70},
                                  {33, t, 2},
                                  {1, t, 257},
                                  {45, 6, t}}) {
      SCOPED_TRACE(::testing::Message() << m << " x " << k << " x " << n);
      const MatrixXd a = random_integers(m, k);
      const MatrixXd b = random_integers(k, n);
      const MatrixXd c = times(a, b);
      EXPECT_SAME(up<TypeParam>(a) * up<TypeParam>(b), c);
      EXPECT_SAME(by_rows<TypeParam>(a) * up<TypeParam>(b), c);
      EXPECT_SAME(up<TypeParam>(a) * by_rows<TypeParam>(b), c);
      EXPECT_SAME(by_rows<TypeParam>(a) * by_rows<TypeParam>(b), c);
      EXPECT_SAME(inset<TypeParam>(a) * inset<TypeParam>(b), c);
      EXPECT_SAME(tcrossprod(up<TypeParam>(a)), times(a, a.transpose()));
      EXPECT_SAME(crossprod(inset<TypeParam>(b)), times(b.transpose(), b));
    }
  }
}

TEST(multiply, matches_the_closed_form) {
  const double k = 301;
  const VectorXd i = VectorXd::LinSpaced(130, 1, 130);
  const VectorXd p = VectorXd::LinSpaced(301, 1, k);
  const MatrixXd C =
      down(up(i.replicate(1, 301) + p.transpose().replicate(130, 1)) *
           up(p.replicate(1, 130) - i.transpose().replicate(301, 1)));
  for (int e = 0; e < C.size(); ++e) {
    const double row = i(e % 130);
    const double col = i(e / 130);
    ASSERT_EQ(C(e), (row - col) * k * (k + 1) / 2 +
                        k * (k + 1) * (2 * k + 1) / 6 - k * row * col);
  }
}

/** Runs `check` with each of the gemm shapes in use as the only one. */
template <typename T, typename Check>
void with_each_tile_shape(Check check) {
  const auto with_each = [&](auto& shapes) {
    const auto all = shapes;
    for (const auto& shape : all) {
      shapes = {shape};
      check();
    }
    shapes = all;
  };
  if (on_dataflow_path<T>() && !nvidia_shapes<T>().gemm.empty())
    return with_each(nvidia_shapes<T>().gemm);
  if (sizeof(T) == 4) return with_each(portable_shapes<T>().gemm_float);
  with_each(portable_shapes<T>().gemm_double);
}

/** The device picks among shapes by size; this tries each at one ragged size.
 */
TYPED_TEST(products, every_tile_shape_agrees) {
  const MatrixXd a = random_integers(1161, 203);
  const MatrixXd b = random_integers(203, 131);
  with_each_tile_shape<TypeParam>([&] {
    EXPECT_SAME(up<TypeParam>(a) * up<TypeParam>(b), times(a, b));
    EXPECT_SAME(by_rows<TypeParam>(a) * by_rows<TypeParam>(b), times(a, b));
    const auto A = up<TypeParam>(a);
    for (const int top : {0, 1}) {  // aligned or not, and added to
      auto C = up<TypeParam>(MatrixXd::Ones(1162, 131));
      const auto part = C.block(top, 0, 1161, 131);
      const auto B = up<TypeParam>(b);
      detail::gemm(detail::current_stream(), 2, detail::view_of(A),
                   detail::view_of(B), 3, detail::view_of(part),
                   detail::workspace::lean);
      EXPECT_SAME(part, MatrixXd(2 * times(a, b).array() + 3));
    }
    EXPECT_SAME(tcrossprod(inset<TypeParam>(a)), times(a, a.transpose()));
    EXPECT_SAME(crossprod(up<TypeParam>(a)), times(a.transpose(), a));
    EXPECT_SAME(up<TypeParam>(poisoned(a)).template triangular<Lower>() *
                    up<TypeParam>(b),
                times(lower(a), b));
  });
}

TEST(product, is_the_same_in_many_launches) {
  // The tensor path realigns its groups; the portable one minds the watchdog.
  const int inner = on_tensor_path()
                        ? 20
                        : 600 * static_cast<int>(device().info.compute_units);
  const MatrixXd a = random_integers(2100, inner);
  const MatrixXd v = random_integers(2100, 1);
  const auto A = up<double>(a);
  const auto check = [&] {
    matrix_gpu C;
    EXPECT_GT(launches_of([&] { C = A * A.transpose(); }), 1);
    EXPECT_SAME(C * up(v), times(a, times(a.transpose(), v)));
    EXPECT_SAME(tcrossprod(A), down(C));
  };
  if (!on_tensor_path()) return check();
  const auto usual = nvidia_shapes();
  nvidia_shapes().gemm = {usual.gemm.front()};
  nvidia_shapes().gemm.front().lockstep = 1;
  nvidia_shapes().low_rank.deepest = 0;
  check();
  nvidia_shapes() = usual;
  EXPECT_SAME(A * A.transpose(), times(a, a.transpose()));
}

/** In several storage orders, and within a frame: aligned or not, or added to.
 */
void expect_exact(int m, int k, int n) {
  SCOPED_TRACE(::testing::Message() << m << " x " << k << " x " << n);
  const MatrixXd a = random_integers(m, k), b = random_integers(k, n),
                 c = times(a, b);
  const matrix_gpu A = up(a), B = up(b);
  EXPECT_SAME(inset(a) * inset(b), c);
  EXPECT_SAME(by_rows<double>(a) * by_rows<double>(b), c);
  EXPECT_SAME(B.transpose() * A.transpose(), c.transpose());
  EXPECT_SAME(up(b.transpose()) * up(a.transpose()), c.transpose());
  const auto in_frame = [&](const math::view_gpu<double>& left, int top,
                            double beta, detail::workspace memory) {
    MatrixXd framed = MatrixXd::Ones(m + 4, n + 2);
    matrix_gpu C = up(framed);
    detail::gemm(detail::current_stream(), -2, detail::view_of(left),
                 detail::view_of(B), beta,
                 detail::view_of(C.block(top, 1, m, n)), memory);
    framed.block(top, 1, m, n) = beta - 2 * c.array();
    EXPECT_SAME(C, framed);
  };
  for (const int top : {1, 2}) in_frame(A, top, 0, detail::workspace::lean);
  in_frame(A, 1, 3, detail::workspace::ample);
  in_frame(by_rows<double>(a), 1, 3, detail::workspace::ample);
}

TEST(product, of_low_rank_is_exact_at_every_edge) {
  expect_exact(2051, 8, 2113);
  if (!on_tensor_path()) return;
  const int usual = std::exchange(nvidia_shapes().low_rank_order, 2);
  for (const int k : {1, 16, 17, 33, 64, 65}) expect_exact(257, k, 145);
  for (const int side : {31, 32, 63, 64, 65, 127, 128})
    expect_exact(side, 20, side);
  nvidia_shapes().low_rank_order = usual;
}

TEST(product, with_few_entries_is_exact_at_every_edge) {
  for (const int k : {256, 257, 319, 1023, 1025}) expect_exact(17, k, 9);
  for (const int m : {2, 15, 16, 33}) expect_exact(m, 300, 7);
}

TEST(product, with_few_columns_is_exact_at_every_edge) {
  if (!on_tensor_path()) return expect_exact(257, 300, 63);
  const auto usual = nvidia_shapes();
  nvidia_shapes().direct_terms = 0;
  for (auto tile : usual.thin) {
    tile.order = 2;
    nvidia_shapes().thin = {tile};
    const int n = tile.tile_n;
    expect_exact(257, 300, tile.is_narrow() ? 2 : n / 2 + 1);
    for (const int k : {2, 17, 255}) expect_exact(64, k, n);
    expect_exact(n / 2 + 2, 9, n / 2 + 1);  // fewer terms than a slab has
    expect_exact(769, 2049, n - 1);
  }
  nvidia_shapes() = usual;
  if (device().info.compute_units <= 4) return;
  for (const int n : {8, 64}) expect_exact(9001, 8001, n);  // two launches
}

TEST(product, of_positive_terms_with_few_columns_meets_the_bound) {
  const int k = device().info.is_gpu() ? 8192 : 1100;
  const MatrixXd a = random(k, k).cwiseAbs();
  const MatrixXd b = random(k, 40).cwiseAbs();
  const MatrixXd c = down(up(a) * up(b));
  EXPECT_LT(
      product_ratio(a.bottomRows(300), b, c.bottomRows(300), roundoff<double>),
      16);
}

TEST(product, of_equal_terms_with_eight_columns_is_carried) {
  const int k = device().info.is_gpu() ? 8192 : 1100;
  const matrix_gpu A = up(MatrixXd::Constant(k, k, 0.1));
  const matrix_gpu B = up(MatrixXd::Ones(k, 8));
  // The most that 256 terms lose, which is how many are added before a carry.
  const double bound = 128 * roundoff<double> * 0.1 * k;
  for (const matrix_gpu& C : {A * B, A.transpose() * B, transpose(B) * A})
    EXPECT_LT((down(C).array() - 0.1 * k).abs().maxCoeff(), bound);
}

TYPED_TEST(products, meet_the_entrywise_bound) {
  for (const auto& [m, k, n] : {std::array{200, 300, 150},
                                {50, 100000, 50},
                                {3000, 700, 1},
                                {1, 3000, 700},
                                {500, 1, 600},
                                {1, 300000, 1}}) {
    const MatrixXd a = random(m, k);
    const MatrixXd b = random(k, n);
    EXPECT_LT(product_ratio(a, b, down(up<TypeParam>(a) * up<TypeParam>(b)),
                            roundoff<TypeParam>),
              16)
        << m << " x " << k;
  }
}

TYPED_TEST(products, never_read_the_unused_half) {
  for (const int n : {1, 17, 64, 129, 300}) {
    const MatrixXd l = lower(random_integers(n, n));
    const MatrixXd b = random_integers(n, n);
    const auto L = up<TypeParam>(poisoned(l)).template triangular<Lower>();
    const auto B = up<TypeParam>(b);
    EXPECT_SAME(L * B, times(l, b));
    EXPECT_SAME(B * L.transpose(), times(b, l.transpose()));
    EXPECT_SAME(L * L, times(l, l));
    EXPECT_SAME(crossprod(L), times(l.transpose(), l));
    EXPECT_SAME(L * B.col(0), times(l, b.col(0)));
  }
}

TYPED_TEST(products, of_empty_shapes) {
  using matrix = math::basic_matrix_gpu<TypeParam>;
  EXPECT_SAME(matrix(4, 0) * matrix(0, 6), MatrixXd::Zero(4, 6));
  EXPECT_SAME(matrix(0, 3) * matrix(3, 6), MatrixXd(0, 6));
  EXPECT_SAME(multiply_transpose(matrix(4, 0)), MatrixXd::Zero(4, 4));
  EXPECT_SAME(quad_form(matrix(), matrix(0, 2)), MatrixXd::Zero(2, 2));
}

TYPED_TEST(products, with_diagonals_and_quadratic_forms) {
  const MatrixXd a = random_integers(21, 21);
  const MatrixXd b = random_integers(21, 5);
  const auto A = inset<TypeParam>(a);
  const auto B = inset<TypeParam>(b);
  EXPECT_SAME(quad_form(A, B), times(b.transpose(), times(a, b)));
  EXPECT_SAME(diag_pre_multiply(A.row(2), B), a.row(2).asDiagonal() * b);
  EXPECT_SAME(diag_post_multiply(B, B.row(0)), b * b.row(0).asDiagonal());
  EXPECT_ERROR(std::invalid_argument, B * A,
               "multiply: A is 21 x 5 and B is 21 x 21, but the columns of A "
               "must match the rows of B");
  EXPECT_ERROR(std::invalid_argument, quad_form(B, B),
               "quad_form: A is 21 x 5, but must be square");
  EXPECT_ERROR(std::invalid_argument, diag_post_multiply(B, B.col(0)),
               "must be a vector of 5 entries");
}

}  // namespace test

#endif  // STAN_OPENCL
