// Every kernel at small ragged sizes: short enough for Oclgrind.
#ifdef STAN_OPENCL

#include <string>

#include "test/support/workload.hpp"

namespace test {

PRECISION_SUITE(every_kernel);

TYPED_TEST(every_kernel, is_right_within_its_buffers) {
  driver().under_oclgrind =
      device().info.name.find("Oclgrind") != std::string::npos;
  driver().guard_buffers = !driver().under_oclgrind;
  portable_shapes<TypeParam>().blocks.sytd2 = 32;  // so that 37 is blocked
  portable_shapes<TypeParam>().blocks.two_stage = 37;
  portable_shapes<TypeParam>().blocks.lu_block = 8;
  for (const int n : {5, 37}) check_every_kernel<TypeParam>(n);
  EXPECT_EQ(driver().broken_guards, 0);
}

}  // namespace test

#endif  // STAN_OPENCL
