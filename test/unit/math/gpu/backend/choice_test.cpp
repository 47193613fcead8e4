// Which kernels a device gets. Each test starts OpenCL afresh, in a child
// process.
#ifdef STAN_OPENCL

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <system_error>

#include "test/support/workload.hpp"

namespace test {

::testing::AssertionResult describes(const std::string& part) {
  const std::string all = opencl_context.description();
  if (all.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "the description is: " << all;
}

TEST(tensor_path, is_taken_on_a_capable_card) {
  in_child_process([] {
    const int capability = detail::nvidia::compute_capability(device().info);
    const std::string wanted = detail::environment("STAN_OPENCL_KERNELS");
    if ((capability != 80 && capability != 90) || wanted == "portable" ||
        wanted == "int8" || detail::contains(wanted, "fma"))
      GTEST_SKIP() << "this needs compute capability 8.0 or 9.0";
    int tensor_launches = 0;
    driver().on_launch = [&](const std::string& kernel,
                             std::size_t /*groups*/) {
      tensor_launches += kernel.find("tensor_") == 0 ? 1 : 0;
      return CL_SUCCESS;
    };
    check_every_kernel<double>(300);
    EXPECT_GT(tensor_launches, 20);
    EXPECT_TRUE(describes(capability == 80 || wanted == "tensor80"
                              ? "tensor (compute capability 8.0)"
                              : "tensor (compute capability 9.0)"));
  });
}

/** A probe in plain OpenCL C that gives the right answer. */
constexpr const char* honest_probe = R"(
  #pragma OPENCL EXTENSION cl_khr_fp64 : enable
  __kernel void tensor_probe(__global double* d) {
    for (int e = get_local_id(0); e < 128; e += 32)
      for (int k = 0; k < 16; ++k) d[384 + e] += d[e % 16 + 16 * k] * d[256 + k + e / 16 * 16];
  })";

/** On any device: it claims tensor cores, on which only `probe` builds. */
void pretend(int capability, const char* probe) {
  unsetenv("STAN_OPENCL_KERNELS");
  driver().compute_capability = capability;
  driver().local_bytes = 1 << 20;
  driver().source_marker = "#define NAME tensor_probe";
  driver().substitute = probe;
  driver().source_edit = {"#define CAPABILITY",
                          "#error no tensor cores here\n#define CAPABILITY"};
}

void expect_fallback(const char* probe, const std::string& why) {
  in_child_process([&] {
    pretend(90, probe);
    EXPECT_SAME(cholesky_decompose(up(S3())), L3());
    EXPECT_TRUE(describes("kernel path: portable"));
    EXPECT_TRUE(describes("for 9.0, " + why));
    EXPECT_TRUE(describes("for 8.0, " + why));
    check_every_kernel<double>(70);
  });
}

TEST(tensor_path, falls_back_when_its_check_does_not_build) {
  expect_fallback("not OpenCL", "the kernel tensor_probe failed to build");
}

TEST(tensor_path, falls_back_on_a_wrong_answer) {
  expect_fallback("__kernel void tensor_probe(__global long* data) {}",
                  "the kernels failed their known-answer check");
}

TEST(tensor_path, falls_back_when_a_later_kernel_does_not_build) {
  expect_fallback(honest_probe, "the kernel tensor_potrf failed to build");
}

TEST(tensor_path, takes_the_next_variant_when_a_launch_fails) {
  in_child_process([] {
    pretend(90, honest_probe);
    int refusals = 2;  // the first try, and the one with an empty pool
    driver().on_launch = [&](const std::string& /*kernel*/,
                             std::size_t /*groups*/) {
      return refusals-- > 0 ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    };
    EXPECT_TRUE(
        describes("tensor (compute capability 8.0; for 9.0, the kernel "
                  "tensor_probe failed "
                  "to launch with CL_OUT_OF_RESOURCES)"));
  });
}

TEST(tensor_path, falls_back_in_the_middle_of_a_call_on_a_real_card) {
  in_child_process([] {
    if (!on_tensor_path()) GTEST_SKIP() << "this needs the tensor path";
    driver().on_launch = [&](const std::string& kernel,
                             std::size_t /*groups*/) {
      return kernel == "tensor_gemm" ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
    };
    const MatrixXd a = random(300, 300);
    EXPECT_LT(inverse_ratio(a, down(inverse(up(a))), roundoff<double>), 30);
    EXPECT_TRUE(describes("for 8.0, the kernel tensor_gemm failed to launch"));
  });
}

TEST(tensor_path, is_tried_on_a_newer_card_only_on_request) {
  in_child_process([] {
    pretend(120, honest_probe);
    EXPECT_TRUE(describes("for 8.0, the kernel fma_probe failed to build"));
  });
  for (const char* request : {"tensor", " Tensor90 ", "TENSOR80"}) {
    in_child_process([request] {
      pretend(120, honest_probe);
      setenv("STAN_OPENCL_KERNELS", request, 1);
      EXPECT_TRUE(
          describes(request[1] == 'E' ? "capability 8.0)" : "capability 9.0)"));
    });
  }
}

TEST(fma_path, is_taken_in_both_precisions_on_request) {
  for (const char* request : {"fma", " FMA70"}) {
    in_child_process([request] {
      setenv("STAN_OPENCL_KERNELS", request, 1);
      if (detail::nvidia::compute_capability(device().info) < 70)
        GTEST_SKIP() << "this needs compute capability 7.0";
      std::set<std::string> names;
      driver().on_launch = [&](const std::string& kernel,
                               std::size_t /*groups*/) {
        if (kernel.find("fma_") == 0) names.insert(kernel);
        return CL_SUCCESS;
      };
      for (const auto check :
           {check_every_kernel<float>, check_every_kernel<double>}) {
        names.clear();
        check(150);
        names.erase("fma_probe");  // float's comes with its first use
        EXPECT_EQ(names,
                  (std::set<std::string>{"fma_getrf_finish", "fma_getrf_panel",
                                         "fma_potrf", "fma_sytd2", "fma_trsm",
                                         "fma_trsm_symmetric", "fma_trsv"}));
      }
    });
  }
}

TEST(fma_path, falls_back_in_both_precisions) {
  in_child_process([] {
    pretend(86, honest_probe);
    setenv("STAN_OPENCL_KERNELS", "fma", 1);
    EXPECT_SAME(cholesky_decompose(up<float>(S3())), L3());
    EXPECT_SAME(cholesky_decompose(up(S3())), L3());
    EXPECT_TRUE(describes("for 7.0, the kernel fma_probe failed to build"));
  });
}

TEST(portable_path, has_a_tuning_for_intel_gpus) {
  in_child_process([] {
    unsetenv("STAN_OPENCL_TUNING");
    setenv("STAN_OPENCL_KERNELS", "Portable", 1);
    driver().gpu_vendor = "Intel(R) Corporation";
    EXPECT_TRUE(describes("intel gpu tuning"));
    check_imitated_device<float>();
    check_imitated_device<double>();
  });
}

TEST(portable_path, asks_for_correct_rounding_only_where_it_is_offered) {
  in_child_process([] {
    const matrix_gpu A = up(S3());
    const bool offered = (device().info.float_features &
                          CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    std::string seen;
    driver().on_build = [&](const std::string& options) {
      seen = options;
      return CL_SUCCESS;
    };
    const MatrixXd a = random(50, 50).cwiseAbs();
    const auto Q = up<float>(a) / 3;
    EXPECT_EQ(seen.find("-cl-fp32-correctly-rounded-divide-sqrt") !=
                  std::string::npos,
              offered);
    EXPECT_CLOSE(Q, rounded<float>(a / 3), offered ? 0 : 6);
  });
}

TEST(portable_path, keeps_each_launch_short) {
  in_child_process([] {
    setenv("STAN_OPENCL_KERNELS", "portable", 1);
    driver().compute_units = 1;
    const matrix_gpu_f X = up<float>(MatrixXd::Ones(1500, 1500));
    const matrix_gpu_f tall = up<float>(MatrixXd::Ones(1 << 25, 2));
    const auto k = cov::exp_quad(1, 1);
    // Each of these is several times what one compute unit may be given at
    // once.
    EXPECT_GE(launches_of([&] { EXPECT_EQ(down(X * X).minCoeff(), 1500); }), 3);
    EXPECT_GE(launches_of([&] {
                EXPECT_SAME(crossprod(tall), MatrixXd::Constant(2, 2, 1 << 25));
              }),
              4);
    EXPECT_GE(launches_of([&] {
                EXPECT_EQ(
                    down(covariance(k, X.block(0, 0, 1500, 600))).minCoeff(),
                    1);
              }),
              7);
  });
}

TEST(sizes, that_32_bits_cannot_hold_are_refused) {
  EXPECT_EQ(detail::narrow(-2147483648), -2147483648);
  EXPECT_ERROR(std::system_error, detail::narrow(2147483648),
               "cannot count to 2147483648");
}

/** As under a limit of NVIDIA's MPS. Only the emulator honours the variable. */
TEST(tensor_path, gives_way_when_its_groups_cannot_all_be_resident) {
  if (detail::environment("EMULATOR_CACHE").empty())
    GTEST_SKIP() << "this needs the emulator";
  in_child_process([] {
    setenv("EMULATOR_RESIDENT", "2", 1);
    const MatrixXd a = needs_pivoting(600);
    EXPECT_CLOSE(inverse(up(a)), eigen_inverse(a), 1e5);
    EXPECT_TRUE(describes("kernel path: portable"));
    EXPECT_TRUE(describes("could not have all 4 multiprocessors at once"));
  });
}

/** Two such kernels at once could each wait for the other's multiprocessors. */
TEST(tensor_path, orders_cooperative_kernels_of_both_precisions) {
  in_child_process([] {
    if (!on_dataflow_path() || !on_dataflow_path<float>())
      GTEST_SKIP() << "this needs NVIDIA's kernels";
    const int n = 8 * static_cast<int>(device().info.compute_units);
    const auto A = up(random_spd(n));
    const auto B = up<float>(random_spd(n));
    eigenvalues_sym(B);
    const math::stream_gpu other;
    const math::stream_gpu::scope use(other);
    sum(A);
    const int before = driver().markers;
    eigenvalues_sym(A);
    EXPECT_GT(driver().markers, before) << "it must wait for the first stream";
  });
}

}  // namespace test

#endif  // STAN_OPENCL
