#include <sys/wait.h>
#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>

#include "test/support/expect.hpp"

namespace test {

void in_child_process(const std::function<void()>& body) {
  constexpr int skipped = 77;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(900);  // ends a hang
    const ::testing::TestResult& result =
        *::testing::UnitTest::GetInstance()->current_test_info()->result();
    const int before = result.total_part_count();
    EXPECT_NO_THROW(body());
    int code = 0;
    for (int part = before; part < result.total_part_count(); ++part) {
      const ::testing::TestPartResult& outcome = result.GetTestPartResult(part);
      if (outcome.failed()) std::exit(1);
      if (outcome.skipped()) code = skipped;
    }
    std::exit(code);
  }
  int status = -1;
  waitpid(child, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == skipped)
    GTEST_SKIP() << "skipped in a child process";
  EXPECT_EQ(status, 0) << "the child's wait status";
}

std::size_t resident_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

class reseeder : public ::testing::EmptyTestEventListener {
  void OnTestStart(const ::testing::TestInfo& /*test*/) override { seed(1); }
};

}  // namespace test

int main(int argc, char** argv) {
  // Without a pool every buffer is fresh, and so full of the test driver's NaN.
  setenv("STAN_OPENCL_POOL_MIB", "0", 0);
  ::testing::InitGoogleTest(&argc, argv);
  ::testing::UnitTest::GetInstance()->listeners().Append(new test::reseeder);
  return RUN_ALL_TESTS();
}
