#ifdef STAN_OPENCL

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(draws);

/** Philox4x32-10's published answers, from the known-answer tests of Random123.
 */
TEST(philox, gives_the_known_answers) {
  using words = std::array<cl_uint, 6>;
  opencl_context.register_kernels(
      {"known_answer"},
      std::string("#define HELPER\n") + detail::philox_source +
          "__kernel void known_answer(__global uint* w) { "
          "vstore4(philox(vload4(0, w), vload2(2, w)), 0, w); }");
  const auto answer = [](words w) {
    const cl::Buffer buffer(opencl_context.context(), CL_MEM_COPY_HOST_PTR,
                            sizeof(w), w.data());
    cl::Kernel kernel = opencl_context.get_kernel("known_answer");
    kernel.setArg(0, buffer);
    opencl_context.queue().enqueueNDRangeKernel(kernel, cl::NullRange,
                                                cl::NDRange(1));
    opencl_context.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof(w),
                                             w.data());
    return std::vector<cl_uint>(w.begin(), w.begin() + 4);
  };
  using result = std::vector<cl_uint>;
  EXPECT_EQ(answer({}),
            (result{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(answer({~0U, ~0U, ~0U, ~0U, ~0U, ~0U}),
            (result{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(answer({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822,
                    0x299f31d0}),
            (result{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  math::rng_gpu rng(0);
  EXPECT_EQ(uniform_rng(1, 1, rng)(0, 0), (0x6627e8d5e169cp0 + 0.5) * 0x1p-52);
}

/** The Kolmogorov-Smirnov statistic against the uniform, times the root of the
 * count. */
double kolmogorov_smirnov(MatrixXd u) {
  std::sort(u.data(), u.data() + u.size());
  const auto n = static_cast<double>(u.size());
  const Eigen::ArrayXd gaps =
      u.reshaped().array() -
      Eigen::ArrayXd::LinSpaced(u.size(), 0.5, n - 0.5) / n;
  return std::sqrt(n) * (gaps.abs().maxCoeff() + 0.5 / n);
}

TYPED_TEST(draws, have_their_moments_and_distribution) {
  constexpr double one_in_a_thousand = 1.95;
  math::rng_gpu rng(2026);
  const MatrixXd u = down(math::uniform_rng<TypeParam>(500, 500, rng));
  EXPECT_TRUE(u.minCoeff() > 0 && u.maxCoeff() < 1);
  EXPECT_LT(kolmogorov_smirnov(u), one_in_a_thousand);
  const double error = 4.0 / 500;  // four standard errors, for a variance of 1
  EXPECT_NEAR(u.mean(), 0.5, error * 0.29);
  EXPECT_NEAR(u.array().square().mean(), 1.0 / 3, error * 0.3);
  EXPECT_NEAR((u.topRows(499).array() * u.bottomRows(499).array()).mean(), 0.25,
              error * 0.3);
  const auto Z = math::std_normal_rng<TypeParam>(500, 500, rng);
  const Eigen::ArrayXXd z = down(Z);
  EXPECT_LT(kolmogorov_smirnov(down(Phi(Z))), one_in_a_thousand);
  EXPECT_NEAR(z.mean(), 0, error);
  EXPECT_NEAR(z.square().mean(), 1, error * std::sqrt(2));
  EXPECT_NEAR(z.cube().mean(), 0, error * std::sqrt(15));
  EXPECT_NEAR(z.square().square().mean(), 3, error * std::sqrt(96));
}

TYPED_TEST(draws, depend_on_the_seed_and_position_alone) {
  math::rng_gpu whole(7);
  math::rng_gpu parts(7);
  math::rng_gpu other(8);
  const MatrixXd u = down(math::uniform_rng<TypeParam>(30, 4, whole));
  EXPECT_SAME(math::uniform_rng<TypeParam>(1, 60, parts),
              u.leftCols(2).reshaped(1, 60));
  parts.discard(30);
  EXPECT_SAME(math::uniform_rng<TypeParam>(30, 1, parts), u.col(3));
  EXPECT_NE(down(math::uniform_rng<TypeParam>(30, 4, other)), u);
}

TYPED_TEST(draws, of_normal_vectors) {
  math::rng_gpu rng(1);
  const MatrixXd mu = rows_of({{1}, {-2}, {30}});
  const auto Mu = up<TypeParam>(mu);
  const MatrixXd y = down(multi_normal_cholesky_rng(
      Mu, up<TypeParam>(poisoned(L3())), 100000, rng));
  const MatrixXd centred = y.colwise() - mu.col(0);
  EXPECT_LT(centred.rowwise().mean().norm(), 0.06);
  EXPECT_LT(distance(times(centred, centred.transpose()) / 1e5, S3()), 0.02);
  EXPECT_ERROR(std::domain_error,
               multi_normal_cholesky_rng(Mu / 0, up<TypeParam>(L3()), 1, rng),
               "mu is not finite");
  EXPECT_ERROR(std::invalid_argument, uniform_rng(-1, 2, rng), "-1");
  EXPECT_EQ(rng.position(), 300000U);
}

}  // namespace test

#endif  // STAN_OPENCL
