// Assertions for all tests.
#ifndef TEST_SUPPORT_EXPECT_HPP_
#define TEST_SUPPORT_EXPECT_HPP_

#include <gtest/gtest.h>

#include <cstddef>
#include <functional>
#include <string>

#include "test/support/reference.hpp"

namespace test {

/** Whether `call` throws `Error` with `part` in its message. */
template <typename Error>
::testing::AssertionResult throws(const std::function<void()>& call,
                                  const std::string& part) {
  try {
    call();
  } catch (const Error& error) {
    if (std::string(error.what()).find(part) != std::string::npos)
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "the message is: " << error.what();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

#define EXPECT_ERROR(Error, call, part) \
  EXPECT_TRUE(::test::throws<Error>([&] { call; }, part))

using precisions = ::testing::Types<double, float>;

/** Declares a suite whose tests run in both precisions. */
#define PRECISION_SUITE(name)   \
  template <typename>           \
  using name = ::testing::Test; \
  TYPED_TEST_SUITE(name, ::test::precisions, )

/**
 * Runs `body` in a child that ends through exit(), and expects exit code 0; a
 * skip there is a skip here. A
 * child of a process that has not started OpenCL gets a context of its own.
 */
void in_child_process(const std::function<void()>& body);

/** The memory that this process has resident. */
std::size_t resident_bytes();

}  // namespace test
#endif  // TEST_SUPPORT_EXPECT_HPP_
