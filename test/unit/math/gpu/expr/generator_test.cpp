// The generator of map and reduce kernels, on internal views.
#ifdef STAN_OPENCL

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "test/support/device.hpp"

namespace test {

using detail::reduction;
using detail::results;
using detail::view_of;

PRECISION_SUITE(generator);

TYPED_TEST(generator, maps_any_number_of_views_of_any_type) {
  detail::stream& on = detail::current_stream();
  const MatrixXd a = random_integers(70, 9);
  const auto indices = detail::allocate<int>(on, 70, 9);
  map(on, indices, {"i - j"});
  const auto A = inset<TypeParam>(a);
  detail::formula<TypeParam> f("", indices);
  std::string sum = "x0";
  for (int k = 0; k < 10; ++k)
    sum += " + " + f.add(view_of(A)) + " * " + f.add(k);
  f.set_expression(sum);
  const math::basic_matrix_gpu<TypeParam> C(70, 9);
  EXPECT_EQ(launches_of([&] { map(on, view_of(C), f); }), 1);
  EXPECT_SAME(C, 45 * a + MatrixXd::NullaryExpr(70, 9, [](auto i, auto j) {
                   return 1.0 * i - j;
                 }));
}

TYPED_TEST(generator, runs_over_a_batch_in_one_launch) {
  detail::stream& on = detail::current_stream();
  const MatrixXd a = random_integers(33, 5 * 4);
  const MatrixXd b = random_integers(33, 4);
  const auto A = inset<TypeParam>(a);
  const auto B = up<TypeParam>(b);
  auto batch = view_of(A).left(4);
  batch.count = 5;
  batch.batch_stride = 4 * batch.col_stride;
  EXPECT_EQ(launches_of([&] {
              map(on, batch, {"x0 * x1", batch, view_of(B)});
            }),
            1);
  const MatrixXd products = a.cwiseProduct(b.replicate(1, 5));
  EXPECT_SAME(A, products);
  const math::basic_matrix_gpu<TypeParam> sums(4, 5);
  sum_columns(on, view_of(sums).batch_of_columns().transpose(), {"x0", batch});
  EXPECT_SAME(sums, MatrixXd(products.colwise().sum()).reshaped(4, 5));
}

TYPED_TEST(generator, finds_the_first_largest_entry_and_passes_nan_on) {
  detail::stream& on = detail::current_stream();
  for (const auto& [m, n] : {std::pair{1, 3}, {45, 6}, {70001, 3}}) {
    MatrixXd a = random_integers(m, n).array() - 20;
    a(m / 2, 1) = a(m - 1, 1) = not_a_number;
    a.col(2).setConstant(-infinity);
    for (const auto& A : {inset<TypeParam>(a), by_rows<TypeParam>(a)}) {
      const math::basic_matrix_gpu<TypeParam> largest(1, n);
      const auto places = detail::allocate<int>(on, 1, n);
      reduce(on, reduction::argmax, results::per_column, view_of(largest),
             {"x0", view_of(A)}, view_of(A).template as<void>(), 1, places);
      const std::vector<int> found = download(on, places);
      Eigen::Index wanted = 0;
      EXPECT_EQ(down(largest)(0), a.col(0).maxCoeff(&wanted));
      EXPECT_EQ(found[0], wanted);
      EXPECT_TRUE(std::isnan(down(largest)(1)));
      EXPECT_EQ(found[1], m / 2);
      EXPECT_EQ(found[2], 0);
    }
  }
}

}  // namespace test

#endif  // STAN_OPENCL
