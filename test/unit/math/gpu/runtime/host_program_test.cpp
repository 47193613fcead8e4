// Threads, fork, exit and locales. Each test is a process of its own.
#ifdef STAN_OPENCL

#include <locale>
#include <mutex>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "test/support/workload.hpp"

namespace test {

TEST(threads, share_one_context_and_one_input) {
  in_child_process([] {
    setenv("STAN_OPENCL_POOL_MIB", "16", 1);
    const MatrixXd s = random_spd(90);
    std::once_flag once;
    matrix_gpu shared;
    std::vector<std::thread> threads;
    threads.reserve(8);
    for (int t = 0; t < 8; ++t) {
      threads.emplace_back([&, t] {
        seed(t);
        EXPECT_SAME(cholesky_decompose(up(S3())), L3());
        std::call_once(once, [&] { shared = up(s); });
        for (int round = 0; round < 4; ++round) {
          EXPECT_CLOSE(inverse_spd(shared), eigen_inverse(s), 100);
          EXPECT_ERROR(std::domain_error, cholesky_decompose(-shared),
                       "pivot 1 of 90");
          check_every_kernel<double>(40 + 7 * t);
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_EQ(driver().contexts, 1);
  });
}

TEST(fork, after_first_use_is_a_prompt_error_in_the_child) {
  in_child_process([] {
    matrix_gpu A = up(S3());
    EXPECT_SAME(cholesky_decompose(A), L3());
    in_child_process([&] {
      const int calls = driver().calls;
      EXPECT_ERROR(std::system_error, cholesky_decompose(A),
                   "cholesky_decompose: this process was forked");
      EXPECT_ERROR(std::system_error, from_matrix_gpu(A), "forked");
      EXPECT_ERROR(std::system_error, A *= 2, "forked");
      EXPECT_ERROR(std::system_error, matrix_gpu(2, 2), "forked");
      EXPECT_ERROR(std::system_error, opencl_context.finish(), "forked");
      EXPECT_ERROR(std::system_error, opencl_context.select_device(0, 0),
                   "forked");
      A = matrix_gpu();
      EXPECT_EQ(driver().calls, calls);
    });
    EXPECT_SAME(cholesky_decompose(A), L3());
  });
}

matrix_gpu global_matrix;

TEST(exit, is_clean_with_a_global_matrix_and_work_queued) {
  in_child_process([] {
    setenv("POCL_KERNEL_CACHE", "0",
           1);  // so the driver still compiles at exit
    global_matrix = up(random(300, 300));
    for (int round = 0; round < 5; ++round)
      global_matrix = global_matrix * global_matrix;
  });
}

struct decimal_comma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

TEST(locale, changes_neither_kernels_nor_messages) {
  in_child_process([] {
    setenv("POCL_KERNEL_CACHE", "0", 1);
    std::locale::global(std::locale(std::locale::classic(), new decimal_comma));
    EXPECT_SAME(up(L3()) * up(L3()).transpose(), S3());
    EXPECT_ERROR(std::domain_error, cholesky_decompose(up(-1234.5 * eye(12))),
                 "(pivot 1 of 12 is -1234.5)");
  });
}

TEST(profile, lists_kernels_when_asked_for) {
  in_child_process([] {
    setenv("STAN_OPENCL_PROFILE", "1", 1);
    opencl_context.profile();
    transpose(transpose(up(S3())));
    const std::vector<math::kernel_time> times = opencl_context.profile();
    ASSERT_EQ(times.size(), 1U);
    EXPECT_EQ(times[0].name, "map");
    EXPECT_EQ(times[0].launches, 2);
    EXPECT_TRUE(opencl_context.profile().empty());
  });
}

}  // namespace test

#endif  // STAN_OPENCL
