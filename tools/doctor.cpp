// Lists the devices, tests the chosen one, and explains the usual faults.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <string>

#include "stan/math/gpu.hpp"

namespace {

namespace math = stan::math;

void explain_hidden_nvidia_card(const std::string& devices) {
  const bool has_driver = std::filesystem::exists("/proc/driver/nvidia") ||
                          std::filesystem::exists("/dev/nvidiactl");
  if (!has_driver || devices.find("NVIDIA") != std::string::npos) return;
  std::puts(
      "NVIDIA's driver is loaded, but OpenCL does not see it: its ICD file is "
      "missing.\nAs root, run:\n"
      "  mkdir -p /etc/OpenCL/vendors\n"
      "  echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd\n"
      "With the Khronos loader, OCL_ICD_FILENAMES=libnvidia-opencl.so.1 does "
      "too.\n");
}

template <typename Call>
double seconds(Call call) {
  double best = 1e9;
  for (int round = 0; round < 3; ++round) {
    const auto start = std::chrono::steady_clock::now();
    call();
    math::opencl_context.finish();
    best = std::min(best, std::chrono::duration<double>(
                              std::chrono::steady_clock::now() - start)
                              .count());
  }
  return best;
}

/** min(i, j) has a factor of ones, and an inverse with trace 2n - 1. */
template <typename T>
bool self_test(int n) {
  using host = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
  const math::basic_matrix_gpu<T> R(host::Random(n, n));
  const auto A = multiply_transpose(
      (R * 0 + 1).template triangular<math::TriangularViewGPU::Lower>());
  const bool right =
      from_matrix_gpu(cholesky_decompose(A))
          .isApprox(
              host(host::Ones(n, n).template triangularView<Eigen::Lower>())) &&
      std::abs(trace(inverse_spd(A)) / static_cast<T>(2 * n - 1) - 1) < 1e-3;
  std::printf(
      "Self-test in %s: %s\n", sizeof(T) == 8 ? "double" : "float",
      right ? "passed"
            : "FAILED. Update the driver, or try STAN_OPENCL_TUNING=minimal.");
  const double cube = 1e-9 * n * n * n;
  std::printf("At n = %d: multiply %.0f GFLOP/s, Cholesky %.0f GFLOP/s\n", n,
              2 * cube / seconds([&] { multiply(R, R); }),
              cube / 3 / seconds([&] { cholesky_decompose(A); }));
  return right;
}

bool examine() {
  const std::string devices = math::opencl_context.capabilities();
  std::puts(devices.c_str());
  explain_hidden_nvidia_card(devices);
  std::printf("In use: %s\n", math::opencl_context.description().c_str());
  std::puts("To choose another, set OPENCL_PLATFORM_ID and OPENCL_DEVICE_ID.");
  const auto& info = math::gpu::detail::current_device().info;
  if (devices.find("type GPU") == std::string::npos) {
    std::puts(
        "There is no GPU here, so expect about the speed of Eigen. If you have "
        "one,\n"
        "install its OpenCL driver: nvidia-opencl-icd, rocm-opencl-icd or "
        "intel-opencl-icd.");
  }
  const int n = info.is_gpu() ? 4096 : 1024;
  if (info.fp64) return self_test<double>(n);
  std::puts(
      "This device has no fp64. Use matrix_gpu_f, or a device that has it, "
      "such as PoCL.");
  return self_test<float>(n);
}

}  // namespace

int main() {
  try {
    return examine() ? 0 : 1;
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
