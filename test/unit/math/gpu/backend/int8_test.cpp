// Products in double from products of bytes, on a card or on the emulator.
#ifdef STAN_OPENCL

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "test/support/device.hpp"

namespace test {
namespace {

namespace nvidia = detail::nvidia;

nvidia::int8_tuning& shapes() {
  return dynamic_cast<nvidia::backend<double>&>(*device().kernels->for_double)
      .int8.shapes;
}

/** With each instruction, in a process in which all products take it. */
class int8 : public ::testing::TestWithParam<const char*> {
 protected:
  template <typename Check>
  void run(Check check) {
    in_child_process([&] {
      setenv("STAN_OPENCL_KERNELS", GetParam(), 1);
      if (nvidia::compute_capability(device().info) < 80)
        GTEST_SKIP() << "this needs compute capability 8.0";
      int launches = 0;
      driver().on_launch = [&](const std::string& kernel, std::size_t) {
        launches += kernel == "int8_rebuild" ? 1 : 0;
        return CL_SUCCESS;
      };
      check();
      driver().on_launch = nullptr;
      EXPECT_GT(launches, 1) << "only the probe has run";
      EXPECT_TRUE(
          detail::contains(opencl_context.description(), "with int8 products"))
          << opencl_context.description();
    });
  }
};

INSTANTIATE_TEST_SUITE_P(, int8, ::testing::Values("all_int8", "all_int8_80"),
                         [](const auto& choice) { return choice.param; });

/** How many tiles of 128 x 128 in A B the guard leaves to fp64. */
int tiles_left(const MatrixXd& a, const MatrixXd& b) {
  const matrix_gpu A = up(a), B = up(b), C(a.rows(), b.cols());
  const detail::gemm_problem<double> p{1,
                                       detail::view_of(A),
                                       detail::view_of(B).transpose(),
                                       0,
                                       detail::view_of(C),
                                       detail::workspace::ample,
                                       detail::upper_half::keep};
  detail::stream& on = detail::current_stream();
  const detail::view<int> marks =
      nvidia::int8_product(on, shapes(), p,
                           *nvidia::take_workspace(on, shapes(), C.rows(),
                                                   C.cols(), A.cols(), false))
          .run();
  const detail::index count = marks.col_stride * marks.cols;
  std::vector<int> found(count);
  detail::transfer(on, marks.reshaped(count, 1), found.data(), count);
  int left = 0;
  for (int j = 0; 128 * j < C.cols(); ++j) {
    for (int i = 0; 128 * i < C.rows(); ++i)
      left += 1 - found[i + j * marks.col_stride];
  }
  return left;
}

/** The entrywise ratio, against long double. A subnormal result may be off by a
 * step for each term. */
double ratio(const MatrixXd& a, const MatrixXd& b) {
  const MatrixXd c = down(up(a) * up(b));
  long double worst = 0;
  for (int e = 0; e < c.size(); ++e) {
    long double sum = 0, size = 0;
    for (int k = 0; k < a.cols(); ++k) {
      const long double term =
          static_cast<long double>(a.data()[e % c.rows() + k * c.rows()]) *
          b.data()[k + e / c.rows() * b.rows()];
      sum += term;
      size += std::abs(term) + 0x1p-1022L;
    }
    const long double found = std::abs(c(e) - sum) / size / 0x1p-52L;
    if (std::isnan(found)) return infinity;
    worst = std::max(worst, found);
  }
  return static_cast<double>(worst);
}

/** Entries with all 53 bits. */
MatrixXd dense(int rows, int cols) { return random(rows, cols) / 0.7; }

/** Powers of ten from -span to span, in no order. */
VectorXd units(int n, double span) {
  return (random(n, 1) * span * std::log(10.0)).array().exp();
}

}  // namespace

TEST_P(int8, integers_are_exact_in_every_form) {
  run([] {
    for (const auto& [m, k, n] : {std::array{129, 65, 257}, {17, 193, 31}}) {
      const MatrixXd a = random_integers(m, k) * 1001,
                     b = random_integers(k, n) * 77;
      const MatrixXd c = times(a, b);
      EXPECT_EQ(tiles_left(a, b), 0);
      EXPECT_SAME(up(a) * by_rows(b), c);
      EXPECT_SAME(by_rows(a) * inset(b), c);
      EXPECT_SAME(tcrossprod(inset(a)), times(a, a.transpose()));
      MatrixXd framed = MatrixXd::Ones(m + 2, n + 2);
      const matrix_gpu A = up(a), B = up(b), C = up(framed);
      detail::gemm(detail::current_stream(), -2, detail::view_of(A),
                   detail::view_of(B), 3,
                   detail::view_of(C.block(1, 1, m, n)).lower(),
                   detail::workspace::lean);
      framed.block(1, 1, m, n) += lower(2 - 2 * c.array());
      EXPECT_SAME(C, framed);
    }
  });
}

TEST_P(int8, never_reads_the_unused_half) {
  run([] {
    const MatrixXd l = lower(random_integers(270, 270)),
                   b = random_integers(270, 20);
    const auto L = up(poisoned(l)).triangular<Lower>();
    EXPECT_SAME(L * up(b), times(l, b));
    EXPECT_SAME(up(b).transpose() * L, times(b.transpose(), l));
    EXPECT_SAME(L * L, times(l, l));
    EXPECT_SAME(crossprod(L), times(l.transpose(), l));
    shapes().longest = 140;
    EXPECT_SAME(tcrossprod(L), times(l, l.transpose()));
  });
}

TEST_P(int8, takes_any_units_and_keeps_the_entrywise_bound) {
  run([] {
    const VectorXd inner = units(150, 100);
    MatrixXd a = dense(100, 150), b = dense(150, 60);
    a.row(3).setZero();
    b.row(5).setZero();
    for (const auto& [left, right] : std::vector<std::pair<MatrixXd, MatrixXd>>{
             {a, b},
             {a.cwiseAbs(), b.cwiseAbs()},
             {a * inner.asDiagonal(), inner.cwiseInverse().asDiagonal() * b},
             {units(100, 140).asDiagonal() * a,
              b * units(60, 140).asDiagonal()},
             {a * 1e305, b * 1e-305},
             {a * 1e150, b * 1e155},
             {a * 1e-160, b * 1e-155}}) {
      EXPECT_EQ(tiles_left(left, right), 0);
      EXPECT_LT(ratio(left, right), 2);
    }
  });
}

TEST_P(int8, leaves_spread_exponents_to_fp64) {
  run([] {
    const auto spread = [](int rows, int cols) -> MatrixXd {
      return dense(rows, cols)
          .cwiseProduct(units(rows * cols, 8).reshaped(rows, cols));
    };
    const auto sparse = [](int rows, int cols) -> MatrixXd {
      return (random(rows, cols).array() > 0.9)
          .select(dense(rows, cols), 1e-20);
    };
    MatrixXd graded = dense(90, 90), huge = dense(90, 90);
    for (int e = 0; e < graded.size(); ++e)
      graded(e) *= std::pow(0.3, std::abs(e % 90 - e / 90));
    huge(7, 9) = 1e200;
    MatrixXd beside = dense(90, 90);
    beside(9, 4) = 0;
    for (const auto& [left, right] : std::vector<std::pair<MatrixXd, MatrixXd>>{
             {spread(90, 70), spread(70, 50)},
             {sparse(90, 70), sparse(70, 50)},
             {graded, graded},
             {huge, beside},
             {dense(40, 70) * 1e-318, dense(70, 40) * 1e300}}) {
      EXPECT_EQ(tiles_left(left, right), 1);
      EXPECT_LT(ratio(left, right), 16);
    }
  });
}

/** One row has ever more of its norm in an entry that meets zeros. */
TEST_P(int8, keeps_the_bound_at_the_edge_of_the_guard) {
  run([] {
    MatrixXd a = dense(20, 256), b = dense(256, 100);
    a.col(0).setZero();
    b.row(0).setZero();
    int passes = 0;
    for (const double peak : {30, 60, 120, 240, 480}) {
      a(0, 0) = b(0, 0) = peak;
      passes += 1 - tiles_left(a, b);
      EXPECT_LT(ratio(a, b), 8) << peak;
    }
    EXPECT_GT(passes, 0);
    EXPECT_LT(passes, 5);
  });
}

TEST_P(int8, leaves_only_the_tiles_that_are_not_finite) {
  run([] {
    MatrixXd a = random_integers(140, 70);
    const MatrixXd b = random_integers(70, 20);
    a(130, 3) = infinity;
    a(135, 9) = not_a_number;
    EXPECT_EQ(tiles_left(a, b), 1);
    const MatrixXd c = down(up(a) * up(b)), expected = times(a, b);
    EXPECT_TRUE((c.array() == expected.array() ||
                 (c.array().isNaN() && expected.array().isNaN()))
                    .all());
  });
}

TEST_P(int8, takes_long_sums_in_parts) {
  run([] {
    const bool is_card = device().info.is_gpu();
    if (!is_card) shapes().longest = 1100;
    const int k = is_card ? (1 << 17) + 77 : 1201;
    EXPECT_LT(ratio(dense(20, k).cwiseAbs(), dense(k, 20).cwiseAbs()), 4);
    // The rows of the second tile meet nowhere, so fp64 takes it, in slices.
    MatrixXd a = random_integers(130, k);
    a.row(128).head(k / 2).setZero();
    a.row(129).tail(k - k / 2).setZero();
    a(128, 0) = a(129, k - 1) = 1;
    EXPECT_SAME(tcrossprod(up(a)), times(a, a.transpose()));
  });
}

TEST_P(int8, gives_the_same_bits_in_less_memory) {
  run([] {
    const matrix_gpu A = up(dense(300, 64)), B = up(dense(64, 270));
    const MatrixXd product = down(A * B), gram = down(tcrossprod(A));
    const auto whole = launches_of([&] { multiply(A, B); });
    shapes().memory_share = 0;
    EXPECT_GT(launches_of([&] { EXPECT_SAME(A * B, product); }), whole);
    EXPECT_SAME(tcrossprod(A), gram);

    // The driver refuses the first workspace, and then even the smallest.
    shapes().memory_share = 1;
    opencl_context.release_memory();
    driver().memory_bytes = driver().live_bytes + 3200000;
    EXPECT_SAME(A * B, product);
    opencl_context.release_memory();
    driver().memory_bytes = driver().live_bytes + 800000;
    EXPECT_CLOSE(A * B, product, 30);
  });
}

TEST_P(int8, factors_smooth_covariances_in_unlike_units) {
  run([] {
    const int n = device().info.is_gpu() ? 1500 : 260;
    const VectorXd d = units(n, 6);
    const auto scaled = [](const MatrixXd& A, const VectorXd& by) -> MatrixXd {
      return by.asDiagonal() * A * by.asDiagonal();
    };
    const MatrixXd smooth = nearly_singular_covariance(n, 1e-12);
    const MatrixXd l = d.cwiseInverse().asDiagonal() *
                       down(cholesky_decompose(up(scaled(smooth, d))));
    EXPECT_LT(factor_ratio(l, l.transpose(), smooth, roundoff<double>), 0.1);
    MatrixXd banded = smooth.array().pow(2000);  // with exact zeros
    banded.diagonal().array() += 1e-6;
    for (const MatrixXd& a : {nearly_singular_covariance(n, 1e-10), banded}) {
      const MatrixXd x = scaled(down(inverse_spd(up(scaled(a, d)))), d);
      EXPECT_LT(inverse_ratio(a, x, roundoff<double>), 0.1);
    }
  });
}

TEST_P(int8, solves_and_inverts) {
  run([] {
    const int n = device().info.is_gpu() ? 2500 : 200;
    const MatrixXd a = dense(n, n), l = random_lower(n), b = dense(n, 40);
    EXPECT_LT(inverse_ratio(a, down(inverse(up(a))), roundoff<double>), 30);
    EXPECT_LT(solve_ratio(l, down(mdivide_left_tri_low(up(l), up(b))), b,
                          roundoff<double>),
              30);
  });
}

TEST(int8_choice, follows_the_table_of_cards) {
  const auto instruction = [](int capability, const char* wanted) {
    const auto tuning = nvidia::int8_tuning_for(capability, wanted);
    return std::string(tuning ? tuning->instruction() : "none");
  };
  for (const int geforce : {86, 89, 120}) {
    EXPECT_EQ(instruction(geforce, ""), "mma.sync");
    EXPECT_EQ(instruction(geforce, "no_int8"), "none");
  }
  for (const int other : {0, 75, 80, 100})
    EXPECT_EQ(instruction(other, ""), "none");
  EXPECT_EQ(instruction(90, ""), "wgmma");
  EXPECT_EQ(instruction(90, "int8"), "mma.sync");
  EXPECT_EQ(instruction(80, "int8"), "mma.sync");
  EXPECT_EQ(instruction(75, "all_int8"), "none");
}

TEST(int8_choice, the_rate_is_that_of_the_card) {
  for (const int capability : {75, 89, 90}) {
    in_child_process([capability] {
      unsetenv("STAN_OPENCL_KERNELS");
      driver().compute_capability = capability;
      driver().source_edit = {"#define CAPABILITY",
                              "#error no PTX here\n#define CAPABILITY"};
      detail::device_info info;
      info.compute_units = 128;
      info.clock_mhz = 2500;
      const auto& kernels = *device().kernels->for_double;
      EXPECT_DOUBLE_EQ(kernels.gflops(info, 200),
                       capability == 90 ? 81920 : 1280);
      EXPECT_DOUBLE_EQ(kernels.gflops(info, 4096) / kernels.gflops(info, 200),
                       capability == 89 ? 3 : 1);
    });
  }
}

/** On any device: it claims to be a GeForce, whose product kernel is `kernel`.
 */
void expect_fallback(const char* kernel, const std::string& why) {
  in_child_process([&] {
    unsetenv("STAN_OPENCL_KERNELS");
    driver().compute_capability = 89;
    driver().source_marker = "#define NAME int8_product";
    driver().substitute = kernel;
    driver().source_edit = {"#define CAPABILITY",
                            "#error no PTX here\n#define CAPABILITY"};
    const MatrixXd a = random_integers(420, 420);
    EXPECT_SAME(up(a) * up(a), times(a, a));
    EXPECT_TRUE(detail::contains(opencl_context.description(),
                                 "without int8 products (" + why))
        << opencl_context.description();
  });
}

TEST(int8_choice, falls_back_when_a_kernel_does_not_build) {
  expect_fallback("not OpenCL", "the kernel int8_product failed to build");
}

TEST(int8_choice, falls_back_on_a_wrong_answer) {
  expect_fallback(R"(
    typedef struct { long strides[4]; int sizes[4]; } layout;
    typedef struct { long offset; int sizes[2]; } planes;
    __kernel void int8_product(layout c, layout a, layout b, __global char* bytes, planes p, planes q,
                               long offset, __global int* finished, layout f, int guard) {
      finished[0] = 1;
    })",
                  "the kernels failed their known-answer check");
}

}  // namespace test

#endif  // STAN_OPENCL
