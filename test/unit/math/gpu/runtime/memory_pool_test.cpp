#ifdef STAN_OPENCL

#include <sys/resource.h>
#include <unistd.h>

#include <cstddef>
#include <fstream>
#include <system_error>
#include <utility>

#include "test/support/device.hpp"

namespace test {

constexpr std::size_t mebibyte = 1 << 20;

TEST(memory, past_the_largest_allocation_is_refused_at_once) {
  in_child_process([] {
    driver().largest_allocation = std::size_t{301} * 301 * 8;
    EXPECT_SAME(cholesky_decompose(up(min_matrix(301))),
                lower(MatrixXd::Ones(301, 301)));
    const int calls = driver().calls;
    EXPECT_ERROR(std::system_error, matrix_gpu(301, 302),
                 "a 301 x 302 matrix needs 727216 bytes, but the limit on");
    EXPECT_EQ(driver().calls, calls);
  });
}

TEST(memory, on_nvidia_a_matrix_may_fill_the_card) {
  in_child_process([] {
    driver().compute_capability = 61;
    driver().largest_allocation = mebibyte;
    const MatrixXd ones = lower(MatrixXd::Ones(1100, 1100));
    down(up(ones));  // makes any staging memory, which is the host's
    opencl_context.release_memory();
    driver().memory_bytes = driver().live_bytes + 21 * mebibyte;
    EXPECT_SAME(cholesky_decompose(up(min_matrix(1100))), ones);
    EXPECT_ERROR(std::system_error, cholesky_decompose(math::identity(1300)),
                 "bytes wanted");
    EXPECT_ERROR(std::system_error, matrix_gpu(1 << 20, 1 << 20),
                 "but the limit on");
    EXPECT_SAME(cholesky_decompose(up(S3())), L3());
  });
}

TEST(memory, under_a_cap_on_host_memory_is_an_error) {
  in_child_process([] {
    EXPECT_SAME(cholesky_decompose(up(S3())), L3());
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit cap{pages * sysconf(_SC_PAGESIZE) + 256 * mebibyte,
                     RLIM_INFINITY};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &cap), 0);
    EXPECT_ERROR(std::system_error,
                 matrix_gpu(MatrixXd::Zero(1 << 20, 1 << 20)),
                 "1048576 x 1048576");
    if (device().info.is_cpu()) {
      EXPECT_ERROR(std::system_error, matrix_gpu(8000, 8000), "bytes wanted");
    }
    EXPECT_SAME(cholesky_decompose(up(S3())), L3());
  });
}

TEST(memory, freed_buffers_do_not_pile_up_behind_the_queue) {
  in_child_process([] {
    matrix_gpu A(1000, 1000);
    opencl_context.set_pool_limit(0);
    A = A + 1;
    opencl_context.finish();
    int waits = driver().waits, turns_ahead = 0;
    for (int turn = 0; turn < 100; ++turn) {
      A = A + 1;
      turns_ahead = std::exchange(waits, driver().waits) == driver().waits
                        ? turns_ahead + 1
                        : 0;
      ASSERT_LT(turns_ahead, 20) << "each turn frees 8 MB";
    }
    EXPECT_EQ(A(999, 999), 101);
  });
}

TEST(memory, a_gaussian_process_that_does_not_fit_says_what_to_do) {
  in_child_process([] {
    driver().largest_allocation = mebibyte;
    const matrix_gpu x = up(random(1000, 1));
    EXPECT_ERROR(std::system_error,
                 gp_log_marginal(cov::exp_quad(1, 1), x, x, 1),
                 "Vecchia's approximation");
    const matrix_gpu fewer = x.head(300);
    driver().memory_bytes = driver().live_bytes + mebibyte;
    EXPECT_ERROR(std::system_error,
                 gp_log_marginal_gradient(cov::exp_quad(1, 1), fewer, fewer, 1),
                 "Vecchia's approximation");
  });
}

TEST(memory, neighbours_that_do_not_fit_the_host_say_what_to_do) {
  in_child_process([] {
    const MatrixXd X = random(1000000, 1);
    down(up(X));
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit cap = {pages * sysconf(_SC_PAGESIZE) + 200 * mebibyte,
                        RLIM_INFINITY};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &cap), 0);
    EXPECT_ERROR(std::system_error, math::vecchia_gpu(X, 200),
                 "Use fewer points or neighbours");
  });
}

TEST(memory, pool_is_bounded_reused_and_can_be_emptied) {
  opencl_context.set_pool_limit(4 * mebibyte);
  up(S3());  // a GPU keeps the host buffer that transfers pass through
  opencl_context.release_memory();
  const std::size_t held = driver().live_bytes;
  for (int n = 300; n < 600; n += 7) {
    const matrix_gpu A(n, n);
    EXPECT_GE(opencl_context.memory().in_use, sizeof(double) * n * n);
    EXPECT_LE(opencl_context.memory().pooled, 4 * mebibyte);
  }
  cl_mem buffer = up(MatrixXd::Constant(100, 100, not_a_number)).buffer()();
  const matrix_gpu again(100, 100);
  EXPECT_EQ(again.buffer()(), buffer);
  EXPECT_SAME(again, MatrixXd::Zero(100, 100));
  opencl_context.release_memory();
  EXPECT_EQ(opencl_context.memory().pooled, 0U);
  EXPECT_EQ(driver().live_bytes, held + opencl_context.memory().in_use);
}

TEST(memory, a_full_device_gets_the_pool_back) {
  opencl_context.set_pool_limit(64 * mebibyte);
  driver().memory_bytes = driver().live_bytes + 10 * mebibyte;
  for (int n = 700; n < 1000; n += 50) EXPECT_EQ(sum(math::identity(n)), n);
  const matrix_gpu held(1000, 1000);
  EXPECT_ERROR(std::system_error, held + held, "bytes wanted");
  EXPECT_EQ(sum(held), 0);
  driver().memory_bytes = 0;
}

TEST(memory, stays_flat_over_200000_products) {
  opencl_context.set_pool_limit(mebibyte);
  const matrix_gpu A = up(random(8, 8));
  const MatrixXd v = random(8, 1);
  const auto run = [&](int count) {
    for (int round = 0; round < count; ++round) A* matrix_gpu(v);
  };
  run(20000);
  const std::size_t host = resident_bytes();
  const std::size_t on_device = driver().live_bytes;
  run(180000);
  EXPECT_LT(resident_bytes(), host + 4 * mebibyte);
  EXPECT_EQ(driver().live_bytes, on_device);
}

TEST(memory, peaks_within_its_bounds) {
  for (const int n : {1000, 1025}) {
    const matrix_gpu A = math::identity(n);
    const auto peak = [&](matrix_gpu (*f)(const math::view_gpu<double>&)) {
      opencl_context.release_memory();
      const std::size_t before = opencl_context.memory().in_use;
      f(A);
      return static_cast<double>(opencl_context.memory().peak - before) /
                 (8.0 * n * n) -
             int8_matrices(n);
    };
    EXPECT_LE(peak(math::cholesky_decompose), 1.1);
    EXPECT_LE(peak(math::inverse_spd), 2.1);
    EXPECT_LE(peak(math::inverse), 2.1);
  }
}

/** Times belong to the benchmark; here the work is counted in driver calls. */
TEST(memory, and_calls_grow_only_with_the_operation) {
  opencl_context.set_pool_limit(256 * mebibyte);
  const auto cost = [](int n) {
    const matrix_gpu A = math::identity(n);
    inverse_spd(A);
    opencl_context.release_memory();
    const int calls = driver().calls;
    EXPECT_EQ(trace(inverse_spd(A)), n);
    return std::pair<double, double>(driver().calls - calls,
                                     opencl_context.memory().peak);
  };
  const int n = uses_int8(1265)
                    ? 1265
                    : 400;  // so that both have a workspace, or neither
  const auto [calls, bytes] = cost(n);
  const auto [more_calls, more_bytes] =
      cost(n * 253 / 80);  // ten times the entries
  EXPECT_LT(more_calls, 10 * calls);
  EXPECT_LT(more_bytes, 12 * bytes);
}

}  // namespace test

#endif  // STAN_OPENCL
