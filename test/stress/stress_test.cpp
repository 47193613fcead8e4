// Long runs for a real GPU, above all for kernels whose groups wait for each
// other. A hang ends in an alarm.
#ifdef STAN_OPENCL

#include <cstddef>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "test/support/workload.hpp"

namespace test {

/** One of three factorisations, by `kind`. */
matrix_gpu factorisation(int kind, const math::view_gpu<double>& A) {
  if (kind == 0) return cholesky_decompose(A);
  return kind == 1 ? inverse_spd(A)
                   : mdivide_left(A + A.triangular<Upper>().transpose() * -3,
                                  A.col(0));
}

void repeat_factorisations(int count) {
  opencl_context.set_pool_limit(1 << 30);
  const matrix_gpu S = up(random_spd(1500));
  std::map<std::pair<int, int>, matrix_gpu> first;
  for (int round = 0; round < count; ++round) {
    const int kind = random_int(0, 2);
    const int n = 1 + random_int(0, 12) * random_int(0, 12) *
                          (device().info.is_gpu() ? 10 : 1);
    const matrix_gpu result = factorisation(kind, S.block(0, 0, n, n));
    const matrix_gpu& expected =
        first.try_emplace({kind, n}, result).first->second;
    ASSERT_EQ(sum(sqrt(square(result - expected))), 0)
        << "kind " << kind << ", order " << n;
  }
}

TEST(stress, four_processes_share_the_device) {
  std::vector<std::thread> parents;
  parents.reserve(4);
  for (int p = 0; p < 4; ++p) {
    parents.emplace_back([] {
      in_child_process([] {
        check_every_kernel<double>(700);
        repeat_factorisations(300);
      });
    });
  }
  for (std::thread& parent : parents) parent.join();
}

TEST(stress, eight_threads_share_the_device) {
  in_child_process([] {
    std::vector<std::thread> threads;
    threads.reserve(8);
    for (int t = 0; t < 8; ++t)
      threads.emplace_back([t] {
        seed(t);
        repeat_factorisations(200);
      });
    for (std::thread& thread : threads) thread.join();
  });
}

TEST(stress, eight_streams_run_lu_panels_at_once) {
  in_child_process([] {
    opencl_context.set_pool_limit(std::size_t{1} << 34);
    // The largest panels want over a quarter of a large card's compute units
    // each.
    const bool gpu = device().info.is_gpu();
    const matrix_gpu G = up(random(gpu ? 9500 : 300, gpu ? 9500 : 300));
    const auto factor = [&](int part) {
      const auto n = G.rows() / part;
      return log_determinant(G.block(0, 0, n, n));
    };
    const std::map<int, double> wanted = {
        {1, factor(1)}, {2, factor(2)}, {5, factor(5)}};
    std::vector<std::thread> threads(8);
    for (std::thread& thread : threads) {
      thread = std::thread([&] {
        const math::stream_gpu::scope use{math::stream_gpu()};
        for (const int part : {1, 5, 2, 5, 1, 2})
          EXPECT_EQ(factor(part), wanted.at(part));
        repeat_factorisations(50);
      });
    }
    for (std::thread& thread : threads) thread.join();
  });
}

TEST(stress, eight_streams_add_up_slices_at_once) {
  in_child_process([] {
    const int n = device().info.is_gpu() ? 4000 : 300;
    const MatrixXd a = random_integers(n, n), b = random_integers(n, 64);
    const matrix_gpu A = up(a), B = up(b), C = up(times(a, b));
    std::vector<std::thread> threads(8);
    for (std::thread& thread : threads) {
      thread = std::thread([&] {
        const math::stream_gpu::scope use{math::stream_gpu()};
        // The factor changes, so that a slice left from before would show.
        for (int factor = 1; factor <= 200; ++factor)
          EXPECT_EQ(dot_self(A * (B * factor) - C * factor), 0);
      });
    }
    for (std::thread& thread : threads) thread.join();
  });
}

TEST(stress, ten_thousand_factorisations_give_the_same_bits) {
  in_child_process([] { repeat_factorisations(10000); });
}

TEST(stress, a_failed_pivot_anywhere_releases_every_group) {
  in_child_process([] {
    constexpr int n = 577;
    for (int k = 0; k < n; ++k) {
      matrix_gpu A = up(min_matrix(n));
      const std::string pivot =
          "pivot " + std::to_string(k + 1) + " of 577 is ";
      A.block(k, k, 1, 1) -= 2;
      ASSERT_TRUE(
          throws<std::domain_error>([&] { inverse_spd(A); }, pivot + "-1"));
      A = up(random(n, n));
      A.col(k).zeros();
      ASSERT_TRUE(throws<std::domain_error>([&] { inverse(A); }, pivot + "0"));
    }
    check_every_kernel<double>(n);
  });
}

TEST(stress, guard_regions_stay_intact) {
  in_child_process([] {
    driver().guard_buffers = true;
    for (const int n : {2, 31, 63, 64, 65, 127, 129, 255, 257, 513, 1025, 1409})
      check_every_kernel<double>(n);
    EXPECT_EQ(driver().broken_guards, 0);
  });
}

TEST(stress, large_orders_pass_a_probe) {
  in_child_process([] {
    if (!device().info.is_gpu()) GTEST_SKIP() << "this needs a GPU";
    const matrix_gpu noise = up(random(8193, 8193));
    const matrix_gpu S = add_diag(noise + noise.transpose(), 200);
    for (const int n : {4607, 4608, 4609, 6000, 6001, 8191, 8192, 8193}) {
      const auto A = S.block(0, 0, n, n);
      const auto G = noise.block(0, 0, n, n);
      const auto v = noise.block(0, 0, n, 1);
      EXPECT_CLOSE(A * (inverse_spd(A) * v), down(v), 1000);
      EXPECT_CLOSE(A * mdivide_left_spd(A, v), down(v), 1000);
      // LAPACK's ratio for the inverse, on one vector and without its factor n.
      const matrix_gpu X = inverse(G);
      const auto norm = [](const auto& M) {
        return down(colwise_sum(sqrt(square(M)))).maxCoeff();
      };
      EXPECT_LT(norm(G * (X * v) - v) /
                    (norm(G) * norm(X) * norm(v) * roundoff<double>),
                1);
    }
  });
}

TEST(stress, more_entries_than_32_bits_count) {
  in_child_process([] {
    constexpr int n = 46341;
    if (!device().info.is_gpu() ||
        device().info.largest_allocation < cl_ulong{17} << 30)
      GTEST_SKIP() << "the device is too small";
    matrix_gpu A(n, n);
    A.diagonal() += 4;
    const matrix_gpu L = cholesky_decompose(A);
    EXPECT_SAME(L.diagonal(), MatrixXd::Constant(n, 1, 2));
    EXPECT_EQ(dot_self(L), 4.0 * n);
    // A dense case: the factor of min(i, j) is all ones.
    A.zeros();
    A += 1;
    A = multiply_transpose(A.triangular<Lower>());
    EXPECT_EQ(sum(cholesky_decompose(A)), n * (n + 1.0) / 2);
    std::printf("order %d factored\n", n);
  });
}

TEST(stress, input_and_factor_may_fill_the_card) {
  in_child_process([] {
    const detail::device_info& info = device().info;
    if (!info.is_gpu() || info.largest_allocation < info.global_bytes)
      GTEST_SKIP() << "the driver limits a buffer";
    const auto n = static_cast<int>(
        std::sqrt(0.47 * static_cast<double>(info.global_bytes) / 8));
    matrix_gpu A(n, n);
    A += 1;
    A = multiply_transpose(A.triangular<Lower>());
    EXPECT_EQ(sum(cholesky_decompose(A)), n * (n + 1.0) / 2);
    A = matrix_gpu();
    EXPECT_THROW(cholesky_decompose(math::identity(n + n / 10)),
                 std::system_error);
    EXPECT_SAME(cholesky_decompose(up(S3())), L3());
    std::printf("order %d factored\n", n);
  });
}

}  // namespace test

#endif  // STAN_OPENCL
