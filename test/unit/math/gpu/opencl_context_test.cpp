#ifdef STAN_OPENCL

#include <cstdio>
#include <stdexcept>
#include <string>
#include <system_error>

#include "test/support/device.hpp"

namespace test {

constexpr const char* two_kernels = R"(
  __kernel void set_seven(__global float* x) { x[0] = 7; }
  __kernel void set_nine(__global float* x) { x[0] = 9; })";

TEST(opencl_context, describes_one_device) {
  ASSERT_EQ(opencl_context.device().size(), 1U);
  ASSERT_EQ(opencl_context.platform().size(), 1U);
  const std::string name = opencl_context.device()[0].getInfo<CL_DEVICE_NAME>();
  std::printf("%s\n", opencl_context.description().c_str());
  EXPECT_EQ(opencl_context.description().find(name), 0U);
  EXPECT_NE(opencl_context.description().find("kernel path: "),
            std::string::npos);
  for (const char* part :
       {name.c_str(), "Platform 0", "Device 0", "compute units",
        "global memory", "local memory", "clock", "largest allocation", "fp64",
        "available"}) {
    EXPECT_NE(opencl_context.capabilities().find(part), std::string::npos)
        << part;
  }
  EXPECT_GE(opencl_context.max_workgroup_size(), 1);
  EXPECT_EQ(opencl_context.queue().getInfo<CL_QUEUE_CONTEXT>()(),
            opencl_context.context()());
  EXPECT_EQ(&math::opencl_context_base::getInstance(),
            &math::opencl_context_base::getInstance());
}

TEST(opencl_context, compiles_a_group_once_and_on_first_use) {
  opencl_context.finish();
  const int builds = driver().builds;
  opencl_context.register_kernels({"set_seven", "set_nine"}, two_kernels);
  opencl_context.register_kernels({"set_seven"}, two_kernels);
  EXPECT_EQ(driver().builds, builds);
  cl::Kernel nine = opencl_context.get_kernel("set_nine");
  EXPECT_NE(opencl_context.get_kernel("set_nine")(), nine());
  opencl_context.get_kernel("set_seven");
  EXPECT_EQ(driver().builds, builds + 1);

  const math::matrix_gpu_f x(1, 1);
  nine.setArg(0, x.buffer());
  opencl_context.queue().enqueueNDRangeKernel(nine, cl::NullRange,
                                              cl::NDRange(1));
  EXPECT_EQ(down(x)(0), 9);
}

TEST(opencl_context, explains_bad_kernels) {
  EXPECT_ERROR(std::invalid_argument, opencl_context.get_kernel("absent"),
               "no kernel named absent");
  opencl_context.register_kernels(
      {"broken"}, "__kernel void broken() { undeclared_name; }");
  EXPECT_ERROR(std::system_error, opencl_context.get_kernel("broken"),
               "undeclared_name");
  EXPECT_ERROR(
      std::invalid_argument,
      opencl_context.register_kernels({"fresh", "broken"}, two_kernels),
      "already registered");
  EXPECT_ERROR(std::invalid_argument, opencl_context.get_kernel("fresh"),
               "no kernel named fresh");
  opencl_context.register_kernels({"misnamed"}, two_kernels);
  EXPECT_ERROR(std::system_error, opencl_context.get_kernel("misnamed"),
               "CL_INVALID_KERNEL_NAME");
}

TEST(opencl_context, a_thousand_products_need_few_builds) {
  const matrix_gpu A = up(random(150, 150));
  const int builds = driver().builds;
  for (int round = 0; round < 1000; ++round) {
    const int k = random_int(1, 150);
    A.block(0, 0, random_int(1, 150), k) * A.block(0, 0, k, random_int(1, 150));
  }
  EXPECT_LE(driver().builds - builds, 12);
}

}  // namespace test

#endif  // STAN_OPENCL
