#ifdef STAN_OPENCL

#include <new>
#include <stdexcept>
#include <utility>
#include <vector>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(fitted);

using math::gp_gpu;
using math::llt_gpu;

cov::function smooth() {
  return cov::matern52(1.25, 0.75) + cov::constant(0.5);
}

template <typename T>
MatrixXd host_covariance(const cov::function& k, const MatrixXd& x,
                         const MatrixXd& x2) {
  return down(covariance(k, up<T>(x), up<T>(x2)));
}

TYPED_TEST(fitted, answers_as_the_host_does) {
  const MatrixXd x = random(90, 2);
  const MatrixXd y = random(90, 1);
  const MatrixXd x2 = random(33, 2);
  const VectorXd sigma = rounded<TypeParam>(0.75 + random(90, 1).array() / 4);
  const auto X = inset<TypeParam>(x);
  const auto Y = by_rows<TypeParam>(y);
  const auto X2 = up<TypeParam>(x2);
  const gp_gpu gp(smooth(), X, Y, up<TypeParam>(sigma));
  const MatrixXd K = host_covariance<TypeParam>(smooth(), x, x) +
                     MatrixXd(sigma.cwiseAbs2().asDiagonal());
  const MatrixXd W = eigen_inverse(K);
  const MatrixXd cross = host_covariance<TypeParam>(smooth(), x2, x);
  const MatrixXd a = times(W, y);
  const MatrixXd posterior = host_covariance<TypeParam>(smooth(), x2, x2) -
                             times(cross, times(W, cross.transpose()));
  EXPECT_NEAR(gp.log_marginal() / multi_normal_lpdf(up(y), up(0 * y), up(K)), 1,
              100 * roundoff<TypeParam>);
  const auto p = gp.predict(X2);
  EXPECT_CLOSE(p.mean, times(cross, a), 3000);
  EXPECT_CLOSE(p.variance, posterior.diagonal(), 3000);
  EXPECT_CLOSE(gp.predict_mean(X2), times(cross, a), 3000);
  const auto C = gp.predict_covariance(X2);
  EXPECT_CLOSE(C, posterior, 3000);
  EXPECT_SAME(C, down(C).transpose());
  const VectorXd d = gp.gradient().d_parameters;
  ASSERT_EQ(d.size(), 93);
  EXPECT_LT(
      distance(d.tail(90), (a.cwiseAbs2() - W.diagonal()).cwiseProduct(sigma)),
      3000 * roundoff<TypeParam>);
  const gp_gpu common(smooth(), X, Y, 0.5);
  const auto g = gp_log_marginal_gradient(smooth(), X, Y, 0.5);
  EXPECT_EQ(common.log_marginal(), g.value);
  EXPECT_EQ(common.gradient().d_parameters, g.d_parameters);
}

TYPED_TEST(fitted, appending_and_leaving_out_match_refitting) {
  const auto X = up<TypeParam>(random(140, 2));
  const auto y = up<TypeParam>(random(140, 1));
  const gp_gpu whole(smooth(), X, y, 0.5);
  gp_gpu grown(smooth(), X.block(0, 0, 0, 2), y.head(0), 0.5);
  for (const auto& [first, count] :
       {std::pair{0, 70}, {70, 1}, {71, 0}, {71, 68}})
    grown.append(X.block(first, 0, count, 2), y.segment(first, count));
  const auto last = grown.predict(X.row(139));
  const double before = grown.log_marginal();
  EXPECT_ERROR(std::domain_error, grown.append(X.row(139), y.tail(1) / 0),
               "not finite");
  EXPECT_ERROR(std::invalid_argument, grown.append(y, y), "columns");
  grown.append(X.row(139), y.tail(1));
  const double u = 3000 * roundoff<TypeParam>;
  EXPECT_NEAR(grown.log_marginal() / whole.log_marginal(), 1, u);
  EXPECT_LT(
      distance(grown.gradient().d_parameters, whole.gradient().d_parameters),
      u);
  EXPECT_CLOSE(grown.predict(X).mean, down(whole.predict(X).mean), 3000);
  const auto loo = whole.leave_one_out();
  EXPECT_NEAR(loo.mean(139, 0), last.mean(0, 0), u);
  EXPECT_NEAR(loo.variance(139, 0), last.variance(0, 0) + 0.25, u);
  EXPECT_NEAR(loo.pointwise_lpd(139, 0), whole.log_marginal() - before, u);
  EXPECT_NEAR(loo.lpd / down(loo.pointwise_lpd).sum(), 1, u);
}

TYPED_TEST(fitted, draws_follow_the_posterior_even_if_it_is_singular) {
  const gp_gpu gp(cov::exp_quad(3, 2), up<TypeParam>(random(20, 1)),
                  up<TypeParam>(random(20, 1)), 0.5);
  const auto grid = up<TypeParam>(VectorXd::LinSpaced(40, -3, 3));
  math::rng_gpu rng(3);
  const MatrixXd centred = down(gp.draw(grid, 20000, rng)).colwise() -
                           down(gp.predict(grid).mean).col(0);
  EXPECT_LT(centred.rowwise().mean().cwiseAbs().maxCoeff(), 0.06);
  EXPECT_LT(distance(times(centred, centred.transpose()) / 20000,
                     down(gp.predict_covariance(grid))),
            0.04);
}

TEST(gp_gpu_predict, goes_in_chunks_of_bounded_memory) {
  if (device().info.is_cpu() && device().kind != detail::device_class::cpu)
    GTEST_SKIP() << "a CPU runs kernels shaped for a GPU too slowly";
  const gp_gpu gp(smooth(), up(random(64, 1)), up(random(64, 1)), 0.5);
  const matrix_gpu X_new = up(random(1100000, 1));
  opencl_context.release_memory();
  const auto all = gp.predict(X_new);
  EXPECT_LT(opencl_context.memory().peak, 320U << 20);
  const std::vector<int> some = {0, 524287, 524288, 1099999};
  const auto few = gp.predict(gather_rows(X_new, some));
  EXPECT_CLOSE(gather_rows(all.mean, some), down(few.mean), 1000);
  EXPECT_CLOSE(gather_rows(all.variance, some), down(few.variance), 1000);
}

cov::function mixture(const VectorXd& p) {
  return (cov::exp_quad(1, VectorXd::Ones(2)).on({2, 0}) *
              (cov::periodic(1, 1, 1).on({1}) + cov::dot_prod(1)) +
          cov::rational_quadratic(1, 1, 1) +
          cov::constant(1) * cov::matern32(1, 1) +
          cov::matern52(1, 1).on({1, 2}) + cov::exponential(1, 1))
      .with_parameters(p);
}

TEST(covariance_terms, follow_their_formulas) {
  const matrix_gpu X = up(rows_of({{0, 7, 0}, {3, -1, 4}}));
  EXPECT_DOUBLE_EQ(
      covariance(cov::rational_quadratic(2, 5, 3).on({0, 2}), X)(0, 1),
      4 * std::pow(1 + 1.0 / 6, -3));
  EXPECT_EQ(covariance(cov::constant(3), X)(1, 0), 9);
  EXPECT_ERROR(std::invalid_argument,
               covariance(cov::exp_quad(1, 1).on({3}), X), "column");
  EXPECT_ERROR(std::invalid_argument, mixture(VectorXd::Ones(3)), "17");
  EXPECT_ERROR(std::domain_error, mixture(-VectorXd::Ones(17)), "-1");
}

TYPED_TEST(fitted, covariance_adjoints_match_finite_differences) {
  const VectorXd p = 2 + 0.5 * random(17, 1).array();
  const cov::function k = mixture(p);
  EXPECT_EQ(k.parameters(), p);
  const MatrixXd x = random(19, 3);
  const MatrixXd x2 = random(6, 3);
  const MatrixXd w = random(19, 19);
  const MatrixXd w2 = random(19, 6);
  const auto X = inset<TypeParam>(x);
  const auto X2 = by_rows<TypeParam>(x2);
  const auto square = [&](const cov::function& f, const MatrixXd& a) {
    return down(covariance(f, up(a))).cwiseProduct(w).sum();
  };
  const auto cross = [&](const cov::function& f, const MatrixXd& a,
                         const MatrixXd& b) {
    return host_covariance<double>(f, a, b).cwiseProduct(w2).sum();
  };
  const auto check = [](const MatrixXd& found, const MatrixXd& at, auto f) {
    EXPECT_LT(distance(found, finite_difference(f, at)),
              1e-7 + 300 * roundoff<TypeParam>);
  };
  check(covariance_adjoint(k, X, inset<TypeParam>(w)), p,
        [&](const MatrixXd& q) { return square(mixture(q), x); });
  check(covariance_adjoint(k, X, X2, by_rows<TypeParam>(w2)), p,
        [&](const MatrixXd& q) { return cross(mixture(q), x, x2); });
  check(down(covariance_points_adjoint(k, X, up<TypeParam>(w))), x,
        [&](const MatrixXd& a) { return square(k, a); });
  const auto [X_adj, X2_adj] =
      covariance_points_adjoint(k, X, X2, up<TypeParam>(w2));
  check(down(X_adj), x, [&](const MatrixXd& a) { return cross(k, a, x2); });
  check(down(X2_adj), x2, [&](const MatrixXd& b) { return cross(k, x, b); });
  EXPECT_ERROR(std::invalid_argument, covariance_adjoint(k, X, X),
               "K_adj is 19 x 3");
}

TYPED_TEST(fitted, factors_take_updates_and_report_failure) {
  for (const auto& [n, k] : {std::pair{1, 1}, {70, 3}, {301, 20}}) {
    const MatrixXd s = random_spd(n);
    const MatrixXd v = random(n, k);
    auto f = llt_gpu<TypeParam>::from_factor(
        up<TypeParam>(poisoned(eigen_cholesky(s))));
    f.rank_update(inset<TypeParam>(v), 1);
    EXPECT_CLOSE(f.matrixL(), eigen_cholesky(s + times(v, v.transpose())), 100);
    f.rank_update(by_rows<TypeParam>(v), -1);
    EXPECT_CLOSE(f.matrixL(), eigen_cholesky(s), 3000);
    const MatrixXd before = down(f.matrixL());
    EXPECT_ERROR(std::domain_error, f.rank_update(up<TypeParam>(1e3 * v), -1),
                 "not positive definite");
    EXPECT_ERROR(std::domain_error, f.rank_update(up<TypeParam>(v / 0.0), 1),
                 "V is not finite");
    EXPECT_SAME(f.matrixL(), before);
  }
  MatrixXd s = S3();
  EXPECT_EQ(llt_gpu(up<TypeParam>(s), std::nothrow).info(), 0);
  s(1, 1) = 0.5;
  const llt_gpu failed(up<TypeParam>(s), std::nothrow);
  EXPECT_EQ(failed.info(), 2);
  EXPECT_ERROR(std::domain_error, failed.solve(up<TypeParam>(s)),
               "not positive definite");
}

TEST(gp_gpu_draw, gives_each_point_its_own_jitter) {
  const cov::function line = cov::dot_prod(1);
  const MatrixXd x = VectorXd::LinSpaced(12, 0, 5);
  const math::gp_gpu gp(line * line * line, up(x), up(x.array().sin()), 0.1);
  const matrix_gpu at = up(rows_of({{2}, {500}}));
  math::rng_gpu rng(1);
  const MatrixXd draws = down(gp.draw(at, 20000, rng)),
                 wanted = down(gp.predict(at).variance);
  EXPECT_NEAR(wanted(0), 0.00219, 1e-5);
  for (int i = 0; i < 2; ++i)
    EXPECT_NEAR((draws.row(i).array() - draws.row(i).mean()).square().mean() /
                    wanted(i),
                1, 0.04);
}

}  // namespace test

#endif  // STAN_OPENCL
