// What platforms and devices exist, and what each can do.
#ifndef STAN_MATH_GPU_RUNTIME_DEVICE_INFO_HPP_
#define STAN_MATH_GPU_RUNTIME_DEVICE_INFO_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "stan/math/gpu/runtime/process.hpp"

namespace stan::math::gpu::detail {

struct device_info {
  cl_platform_id platform = nullptr;
  cl_device_id handle = nullptr;
  int platform_id = 0;
  int device_id = 0;
  std::string name;
  std::string vendor;
  cl_device_type type = 0;
  cl_uint compute_units = 0;
  cl_uint clock_mhz = 0;
  cl_uint float_lanes = 0;
  cl_ulong global_bytes = 0;
  cl_ulong local_bytes = 0;
  cl_ulong largest_allocation = 0;
  std::size_t largest_group = 0;
  int compute_capability = 0;  ///< 90 for NVIDIA's 9.0; 0 for other vendors
  bool fp64 = false;
  bool available = false;

  bool is_gpu() const { return (type & CL_DEVICE_TYPE_GPU) != 0; }
  bool is_cpu() const { return !is_gpu() && (type & CL_DEVICE_TYPE_CPU) != 0; }
  const char* kind() const {
    return is_gpu() ? "GPU" : is_cpu() ? "CPU" : "accelerator";
  }
};

struct platform_info {
  std::string name;
  std::string vendor;
  std::vector<device_info> devices;
  cl_int fault = CL_SUCCESS;  ///< why its devices could not be listed
};

/** A string from `ask(size, data, size_needed)`, a clGet...Info call. */
template <typename Ask>
std::string query_text(const char* call, Ask ask) {
  std::size_t size = 0;
  check(ask(0, nullptr, &size), call);
  std::vector<char> letters(size + 1);
  check(ask(size, letters.data(), nullptr), call);
  return letters.data();
}

STAN_MATH_GPU_RARE inline device_info query_device(cl_device_id handle) {
  const auto ask = [handle](cl_device_info what, auto& value) {
    check(clGetDeviceInfo(handle, what, sizeof(value), &value, nullptr),
          "clGetDeviceInfo");
    return value;
  };
  const auto ask_text = [handle](cl_device_info what) {
    return query_text("clGetDeviceInfo", [&](auto... rest) {
      return clGetDeviceInfo(handle, what, rest...);
    });
  };
  device_info info;
  info.handle = handle;
  info.name = ask_text(CL_DEVICE_NAME);
  info.vendor = ask_text(CL_DEVICE_VENDOR);
  ask(CL_DEVICE_TYPE, info.type);
  ask(CL_DEVICE_MAX_COMPUTE_UNITS, info.compute_units);
  ask(CL_DEVICE_MAX_CLOCK_FREQUENCY, info.clock_mhz);
  ask(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, info.float_lanes);
  ask(CL_DEVICE_GLOBAL_MEM_SIZE, info.global_bytes);
  ask(CL_DEVICE_LOCAL_MEM_SIZE, info.local_bytes);
  ask(CL_DEVICE_MAX_MEM_ALLOC_SIZE, info.largest_allocation);
  ask(CL_DEVICE_MAX_WORK_GROUP_SIZE, info.largest_group);
  cl_uint number = 0;
  std::vector<std::size_t> items(
      ask(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, number));
  check(clGetDeviceInfo(handle, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                        items.size() * sizeof(std::size_t), items.data(),
                        nullptr),
        "clGetDeviceInfo");
  info.largest_group = (std::min)(info.largest_group, items.at(0));
  info.available = ask(CL_DEVICE_AVAILABLE, number) != 0 &&
                   ask(CL_DEVICE_COMPILER_AVAILABLE, number) != 0;

  const std::string extensions = ask_text(CL_DEVICE_EXTENSIONS);
  info.fp64 = extensions.find("cl_khr_fp64") != std::string::npos;
  if (extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
    constexpr cl_device_info capability_major = 0x4000;
    constexpr cl_device_info capability_minor = 0x4001;
    info.compute_capability =
        static_cast<int>(10 * ask(capability_major, number));
    info.compute_capability += static_cast<int>(ask(capability_minor, number));
  }
  return info;
}

/** One broken driver must not hide the others, so its fault is only noted. */
STAN_MATH_GPU_RARE inline platform_info query_platform(cl_platform_id handle,
                                                       int platform_id) {
  const auto ask_text = [handle](cl_platform_info what) {
    return query_text("clGetPlatformInfo", [&](auto... rest) {
      return clGetPlatformInfo(handle, what, rest...);
    });
  };
  platform_info platform;
  try {
    platform.name = ask_text(CL_PLATFORM_NAME);
    platform.vendor = ask_text(CL_PLATFORM_VENDOR);
    cl_uint count = 0;
    const cl_int code =
        clGetDeviceIDs(handle, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    if (code != CL_DEVICE_NOT_FOUND) check(code, "clGetDeviceIDs");
    if (code == CL_DEVICE_NOT_FOUND || count == 0) return platform;
    std::vector<cl_device_id> handles(count);
    check(clGetDeviceIDs(handle, CL_DEVICE_TYPE_ALL, count, handles.data(),
                         nullptr),
          "clGetDeviceIDs");
    for (cl_device_id device : handles) {
      device_info info = query_device(device);
      info.platform = handle;
      info.platform_id = platform_id;
      info.device_id = static_cast<int>(platform.devices.size());
      platform.devices.push_back(std::move(info));
    }
  } catch (const std::system_error& error) {
    platform.fault = error.code().value();
  }
  return platform;
}

STAN_MATH_GPU_RARE inline std::vector<platform_info> query_platforms() {
  check_process();
  cl_uint count = 0;
  const cl_int code = clGetPlatformIDs(0, nullptr, &count);
  if (code != platform_not_found) check(code, "clGetPlatformIDs");
  if (code == platform_not_found || count == 0) return {};
  std::vector<cl_platform_id> handles(count);
  check(clGetPlatformIDs(count, handles.data(), nullptr), "clGetPlatformIDs");
  std::vector<platform_info> platforms;
  platforms.reserve(count);
  for (cl_platform_id handle : handles) {
    platforms.push_back(
        query_platform(handle, static_cast<int>(platforms.size())));
  }
  return platforms;
}

STAN_MATH_GPU_RARE inline std::string describe(
    const std::vector<platform_info>& platforms) {
  if (platforms.empty()) return "No OpenCL platform is installed.\n";
  std::string list;
  int id = 0;
  for (const platform_info& platform : platforms) {
    list += text("Platform ", id++, ": ", platform.name, " (", platform.vendor,
                 ")\n");
    for (const device_info& d : platform.devices) {
      list += text("  Device ", d.device_id, ": ", d.name, "\n    type ",
                   d.kind(), ", vendor ", d.vendor, ", ", d.compute_units,
                   " compute units, clock ", d.clock_mhz,
                   " MHz\n    global memory ", d.global_bytes >> 20,
                   " MiB, local memory ", d.local_bytes >> 10,
                   " KiB, largest allocation ", d.largest_allocation >> 20,
                   " MiB\n    fp64 ", d.fp64 ? "yes" : "no", ", available ",
                   d.available ? "yes" : "no", "\n");
    }
    if (platform.fault != CL_SUCCESS) {
      list +=
          text("  its driver failed with ", error_name(platform.fault), "\n");
    } else if (platform.devices.empty()) {
      list += "  no devices\n";
    }
  }
  return list;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_DEVICE_INFO_HPP_
