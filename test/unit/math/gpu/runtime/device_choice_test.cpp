// Each test starts OpenCL afresh, in a child process.
#ifdef STAN_OPENCL

#include <atomic>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "test/support/workload.hpp"

namespace test {

TEST(device_choice, no_driver_is_an_error_with_a_cure) {
  in_child_process([] {
    driver().no_platforms = true;
    EXPECT_ERROR(std::system_error, matrix_gpu(2, 2),
                 "matrix_gpu: no OpenCL driver was found. Install");
    EXPECT_EQ(opencl_context.capabilities(),
              "No OpenCL platform is installed.\n");
    const matrix_gpu E;
    for (const matrix_gpu& result :
         {cholesky_decompose(E), E * E + exp(E), inverse(E), chol2inv(E),
          mdivide_left_tri_low(E, E), diag_matrix(E), add_diag(E, E),
          math::identity(0), math::lu_gpu(E).solve(E),
          math::llt_gpu(E).inverse(), cholesky_decompose_adjoint(E, E),
          covariance(cov::dot_prod(1), E), up(down(E))})
      EXPECT_EQ(sum(result), 0);
    driver().no_platforms = false;
    EXPECT_SAME(cholesky_decompose(up(S3())), L3());
  });
}

TEST(device_choice, bad_ids_list_what_exists) {
  in_child_process([] {
    for (const auto& [name, value] : {std::pair{"OPENCL_PLATFORM_ID", "9"},
                                      {"OPENCL_DEVICE_ID", "-1"},
                                      {"OPENCL_DEVICE_ID", "gpu"},
                                      {"OPENCL_DEVICE_ID", "0x"}}) {
      setenv(name, value, 1);
      EXPECT_ERROR(std::system_error, opencl_context.queue(),
                   std::string(name) + " is " + value + ", but");
      EXPECT_ERROR(std::system_error, opencl_context.queue(),
                   opencl_context.capabilities());
      unsetenv(name);
    }
    EXPECT_ERROR(std::system_error, opencl_context.select_device(0, 99),
                 "device_id is 99");
    setenv("STAN_OPENCL_KERNELS", "fast", 1);
    EXPECT_ERROR(
        std::system_error, opencl_context.queue(),
        "STAN_OPENCL_KERNELS is \"fast\"; unset it, or use one of portable");
    setenv("STAN_OPENCL_KERNELS", "portable", 1);
    EXPECT_NE(opencl_context.description().find("kernel path: portable"),
              std::string::npos);
  });
}

TEST(device_choice, passes_over_an_empty_platform_unless_it_is_asked_for) {
  in_child_process([] {
    unsetenv("OPENCL_PLATFORM_ID");
    driver().empty_platform_first = true;
    EXPECT_ERROR(std::system_error, opencl_context.select_device(0, 0),
                 "no device is available on platform 0");
    EXPECT_SAME(cholesky_decompose(up(S3())), L3());
    EXPECT_GE(device().info.platform_id, 1);
  });
}

TEST(device_choice, a_broken_device_leaves_those_before_it_listed) {
  in_child_process([] {
    setenv("POCL_DEVICES", "pthread pthread", 1);
    const auto query_platform = [handle = device().info.platform] {
      return detail::query_platform(handle, 0);
    };
    driver().fault_only_in = "clGetDeviceInfo";
    constexpr int plenty = 1 << 20;
    driver().calls_until_fault = plenty;
    const auto healthy = query_platform().devices;
    if (healthy.size() < 2) GTEST_SKIP() << "there is only one device";
    const int calls = plenty - driver().calls_until_fault;
    driver().calls_until_fault = calls - 1;
    const auto platform = query_platform();
    EXPECT_EQ(platform.fault, driver().fault_code);
    ASSERT_EQ(platform.devices.size(), healthy.size() - 1);
    EXPECT_EQ(platform.devices.front().name, healthy.front().name);
    EXPECT_TRUE(platform.devices.front().available);
  });
}

TEST(device_choice, a_driver_that_started_without_memory_is_never_used) {
  in_child_process([] {
    driver().fault_only_in = "clGetDeviceIDs";
    driver().fault_code = CL_OUT_OF_HOST_MEMORY;
    driver().calls_until_fault = 0;
    for (int turn = 0; turn < 2; ++turn) {
      const auto platforms = detail::query_platforms();
      EXPECT_TRUE(platforms.front().devices.empty());
      EXPECT_ERROR(std::system_error,
                   detail::choose_device({platforms.front()}, {}),
                   "CL_OUT_OF_HOST_MEMORY; start the program again with more");
    }
    EXPECT_EQ(driver().faults_made, 1);
  });
}

TEST(device_choice, prefers_a_gpu_and_then_fp64) {
  std::vector<detail::platform_info> platforms(1);
  for (const auto& [type, fp64] : {std::pair{CL_DEVICE_TYPE_CPU, false},
                                   {CL_DEVICE_TYPE_CPU, true},
                                   {CL_DEVICE_TYPE_GPU, false},
                                   {CL_DEVICE_TYPE_GPU, true}}) {
    detail::device_info info;
    info.type = type;
    info.fp64 = fp64;
    info.available = true;
    info.device_id = static_cast<int>(platforms[0].devices.size());
    platforms[0].devices.push_back(info);
    EXPECT_EQ(detail::choose_device(platforms, {}).info.device_id,
              info.device_id);
  }
  platforms[0].devices.back().available = false;
  EXPECT_EQ(detail::choose_device(platforms, {}).info.device_id, 2);
}

TEST(device_choice, select_device_leaves_older_matrices_usable) {
  in_child_process([] {
    setenv("POCL_DEVICES", "pthread pthread", 1);
    std::vector<std::pair<int, int>> ids;
    for (const auto& platform : math::gpu::detail::query_platforms()) {
      for (const auto& d : platform.devices)
        ids.emplace_back(d.platform_id, d.device_id);
    }
    if (ids.size() < 2) GTEST_SKIP() << "there is only one device";
    setenv("OPENCL_PLATFORM_ID", "9", 1);  // select_device comes first
    opencl_context.select_device(ids[0].first, ids[0].second);
    matrix_gpu older = up(S3());
    opencl_context.select_device(ids[1].first, ids[1].second);
    const matrix_gpu newer = up(S3());
    EXPECT_NE(opencl_context.description().find("named by select_device"),
              std::string::npos);
    EXPECT_SAME(cholesky_decompose(older), L3());
    EXPECT_ERROR(std::invalid_argument, older * newer,
                 "multiply: the matrices are on different devices");
    EXPECT_ERROR(std::invalid_argument, math::copy(older, newer),
                 "different devices");
    opencl_context.select_device(ids[0].first, ids[0].second);
    EXPECT_SAME(older - up(S3()), MatrixXd::Zero(3, 3));
  });
}

TEST(small_device, with_few_work_items) {
  for (const std::size_t items : {1, 16, 64}) {
    in_child_process([items] {
      setenv("STAN_OPENCL_TUNING", "gpu", 1);
      setenv("STAN_OPENCL_KERNELS", "portable", 1);
      driver().group_limit = items;
      check_imitated_device<double>();
    });
  }
}

TEST(small_device, whose_kernels_allow_fewer_items_than_it_does) {
  in_child_process([] {
    setenv("STAN_OPENCL_TUNING", "minimal", 1);
    setenv("STAN_OPENCL_KERNELS", "portable", 1);
    driver().kernel_group_limit = 1;
    check_imitated_device<double>();
  });
}

TEST(small_device, with_16_kib_of_local_memory) {
  in_child_process([] {
    driver().local_bytes = 16 << 10;
    check_every_kernel<double>(70);
  });
}

TEST(small_device, without_fp64) {
  in_child_process([] {
    driver().no_fp64 = true;
    EXPECT_ERROR(std::system_error, matrix_gpu(2, 2),
                 device().info.name +
                     " has no double precision (fp64). Use matrix_gpu_f");
    check_imitated_device<float>();
  });
}

TEST(device_choice, never_prefers_an_emulator_or_an_outdated_device) {
  std::vector<detail::platform_info> platforms(1);
  const auto add = [&](const char* name, cl_device_type type,
                       const char* language) {
    detail::device_info info;
    info.name = name;
    info.type = type;
    info.language = language;
    info.fp64 = info.available = true;
    platforms[0].devices.push_back(info);
    return detail::choose_device(platforms, {}).info.name;
  };
  add("old", CL_DEVICE_TYPE_GPU, "OpenCL C 1.1 ");
  EXPECT_EQ(
      add("FPGA Emulation Device", CL_DEVICE_TYPE_ACCELERATOR, "OpenCL C 1.2"),
      "FPGA Emulation Device");
  EXPECT_EQ(add("processor", CL_DEVICE_TYPE_CPU, "OpenCL C 3.0"), "processor");
}

TEST(device_choice, prefers_a_card_and_then_the_larger_one) {
  std::vector<detail::platform_info> platforms(1);
  const auto add = [&](const char* name, bool is_integrated, cl_uint units,
                       cl_ulong gibibytes) {
    detail::device_info info;
    info.name = name;
    info.type = CL_DEVICE_TYPE_GPU;
    info.fp64 = info.available = true;
    info.shares_host_memory = is_integrated;
    info.compute_units = units;
    info.clock_mhz = 1500;
    info.global_bytes = gibibytes << 30;
    platforms[0].devices.push_back(info);
    return detail::choose_device(platforms, {}).info.name;
  };
  add("integrated", true, 96, 28);
  EXPECT_EQ(add("small card", false, 28, 12), "small card");
  EXPECT_EQ(add("large card", false, 128, 24), "large card");
  EXPECT_EQ(add("its twin", false, 128, 24), "large card");
  EXPECT_EQ(add("llvmpipe (LLVM 15)", false, 999, 99), "large card");
}

TEST(device_choice, passes_over_a_gpu_that_lacks_the_precision) {
  std::vector<detail::platform_info> platforms(1);
  auto& devices = platforms[0].devices = std::vector<detail::device_info>(2);
  devices[0].type = CL_DEVICE_TYPE_GPU;
  devices[1].type = CL_DEVICE_TYPE_CPU;
  devices[0].available = devices[1].available = devices[1].fp64 = true;
  EXPECT_FALSE(detail::choose_device(platforms, {}).info.fp64);
  EXPECT_TRUE(detail::choose_device(platforms, {{}, {}, /*needs_fp64=*/true})
                  .info.fp64);
}

TEST(device_choice, refuses_llvmpipe_by_name) {
  in_child_process([] {
    driver().name = "llvmpipe (LLVM 15.0.6, 256 bits)";
    EXPECT_ERROR(std::system_error, matrix_gpu_f(2, 2),
                 "llvmpipe (LLVM 15.0.6, 256 bits) gives wrong results");
  });
}

TEST(device_choice, refuses_an_old_language_by_name) {
  in_child_process([] {
    driver().language = "OpenCL C 1.1 ";
    EXPECT_ERROR(std::system_error, matrix_gpu(2, 2),
                 "has only OpenCL C 1.1 , but the kernels need OpenCL C 1.2");
  });
}

TEST(settings, take_any_letter_case_and_spaces) {
  for (const char* on :
       {"true", "Yes", " ON ", "1", "false", "No", "0", "off"}) {
    in_child_process([on] {
      setenv("STAN_OPENCL_PROFILE", on, 1);
      setenv("STAN_OPENCL_KERNELS", "Portable", 1);
      setenv("STAN_OPENCL_TUNING", "Minimal ", 1);
      setenv("STAN_OPENCL_POOL_MIB", " 3 ", 1);
      EXPECT_NE(opencl_context.description().find("portable (minimal tuning"),
                std::string::npos);
      EXPECT_EQ(opencl_context.memory().pool_limit, 3U << 20);
      transpose(up(S3()));
      EXPECT_EQ(opencl_context.profile().empty(),
                std::string("false No 0 off").find(on) != std::string::npos);
    });
  }
}

TEST(offload, falls_back_to_the_host_only_if_allowed) {
  const auto check = [](const std::string& why) {
    math::offload::set_threshold(0);
    EXPECT_ERROR(std::system_error, math::offload::cholesky_decompose(S3()),
                 why);
    math::offload::allow_host_fallback(true);
    EXPECT_EQ(math::offload::cholesky_decompose(S3()), L3());
    EXPECT_ERROR(std::domain_error, math::offload::cholesky_decompose(-S3()),
                 "pivot 1 of 3");
  };
  in_child_process([&] {
    driver().no_platforms = true;
    check("no OpenCL driver");
  });
  in_child_process([&] {
    driver().no_fp64 = true;
    check("no double precision");
  });
  in_child_process([&] {
    opencl_context.finish();
    in_child_process([&] { check("forked"); });
  });
}

TEST(offload, stays_on_one_device_while_another_thread_selects) {
  in_child_process([] {
    setenv("POCL_DEVICES", "pthread pthread", 1);
    const int platform = device().info.platform_id;
    if (detail::query_platforms()[platform].devices.size() < 2)
      GTEST_SKIP() << "there is only one device";
    math::offload::set_threshold(0);
    std::atomic<bool> done{false};
    std::thread other([&] {
      for (int turn = 0; !done; ++turn)
        opencl_context.select_device(platform, turn % 2);
    });
    for (int round = 0; round < 300; ++round)
      EXPECT_NO_THROW(
          EXPECT_EQ(math::offload::multiply(L3(), L3().transpose()), S3()));
    done = true;
    other.join();
  });
}

}  // namespace test

#endif  // STAN_OPENCL
