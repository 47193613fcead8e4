#ifdef STAN_OPENCL

#include <system_error>

#include "stan/math/prim/arr/err/check_opencl.hpp"
#include "test/support/expect.hpp"

TEST(check_opencl_error, lets_success_pass) {
  EXPECT_NO_THROW(
      stan::math::check_opencl_error("f", cl::Error(CL_SUCCESS, "clFinish")));
}

TEST(check_opencl_error, names_the_function_call_and_code) {
  EXPECT_ERROR(std::system_error,
               stan::math::check_opencl_error(
                   "f", cl::Error(CL_OUT_OF_RESOURCES, "clFinish")),
               "f: clFinish failed: CL_OUT_OF_RESOURCES (-5)");
}

TEST(check_opencl_error, knows_codes_of_each_range) {
#define EXPECT_NAMED(code)                                           \
  EXPECT_ERROR(std::system_error,                                    \
               stan::math::check_opencl_error("f", cl::Error(code)), \
               #code " (")
  EXPECT_NAMED(CL_DEVICE_NOT_FOUND);
  EXPECT_NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  EXPECT_NAMED(CL_INVALID_VALUE);
  EXPECT_NAMED(CL_INVALID_KERNEL_NAME);
  EXPECT_NAMED(CL_INVALID_DEVICE_PARTITION_COUNT);
  EXPECT_ERROR(std::system_error,
               stan::math::check_opencl_error("f", cl::Error(-1001)),
               "CL_PLATFORM_NOT_FOUND_KHR");
  EXPECT_ERROR(std::system_error,
               stan::math::check_opencl_error("f", cl::Error(-9999)),
               "unknown OpenCL error (-9999)");
}

#endif  // STAN_OPENCL
