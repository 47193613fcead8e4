#ifdef STAN_OPENCL

#include <system_error>

#include "stan/math/prim/scal/err/system_error.hpp"
#include "test/support/expect.hpp"

TEST(system_error, carries_its_code) {
  try {
    stan::math::system_error("f", "buffer", CL_INVALID_BUFFER_SIZE,
                             "is too large");
  } catch (const std::system_error& error) {
    EXPECT_EQ(error.code().value(), CL_INVALID_BUFFER_SIZE);
    EXPECT_STREQ(error.code().category().name(), "OpenCL");
    EXPECT_STREQ(error.what(),
                 "f: buffer is too large: CL_INVALID_BUFFER_SIZE (-61)");
  }
}

#endif  // STAN_OPENCL
