// What platforms and devices exist, and what each can do.
#ifndef STAN_MATH_GPU_RUNTIME_DEVICE_INFO_HPP_
#define STAN_MATH_GPU_RUNTIME_DEVICE_INFO_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <system_error>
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
  std::string letters(size, 0);
  check(ask(size, letters.data(), nullptr), call);
  return letters.c_str();  // NOLINT: it ends at the first zero
}

STAN_MATH_GPU_RARE inline void query_device(cl_device_id handle,
                                            device_info* into) {
  const auto ask = [handle](cl_device_info what, auto& value) -> auto& {
    check(clGetDeviceInfo(handle, what, sizeof(value), &value, nullptr),
          "clGetDeviceInfo");
    return value;
  };
  const auto ask_text = [handle](cl_device_info what) {
    return query_text("clGetDeviceInfo", [&](auto... rest) {
      return clGetDeviceInfo(handle, what, rest...);
    });
  };
  device_info& info = *into;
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
  std::array<std::size_t, 64> items{};  // the limit in each dimension
  info.largest_group = (std::min)(info.largest_group,
                                  ask(CL_DEVICE_MAX_WORK_ITEM_SIZES, items)[0]);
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
}

/** The most platforms that are listed, and the most devices of each. */
inline constexpr cl_uint most_listed = 256;

/**
 * One broken driver or device must not hide the others, so its fault is only
 * noted, and the devices before it stay listed.
 */
STAN_MATH_GPU_RARE inline void query_platform(cl_platform_id handle,
                                              int platform_id,
                                              platform_info* platform) {
  const auto ask_text = [handle](cl_platform_info what) {
    return query_text("clGetPlatformInfo", [&](auto... rest) {
      return clGetPlatformInfo(handle, what, rest...);
    });
  };
  std::size_t listed = 0;
  try {
    platform->name = ask_text(CL_PLATFORM_NAME);
    platform->vendor = ask_text(CL_PLATFORM_VENDOR);
    std::array<cl_device_id, most_listed> handles{};
    cl_uint count = 0;
    const cl_int code = clGetDeviceIDs(handle, CL_DEVICE_TYPE_ALL, most_listed,
                                       handles.data(), &count);
    if (code == CL_DEVICE_NOT_FOUND) return;
    check(code, "clGetDeviceIDs");
    std::vector<device_info>((std::min)(count, most_listed))
        .swap(platform->devices);
    for (device_info& info : platform->devices) {
      query_device(handles[listed], &info);
      info.platform = handle;
      info.platform_id = platform_id;
      info.device_id = static_cast<int>(listed++);
    }
  } catch (const std::system_error& error) {
    platform->fault = error.code().value();
    while (platform->devices.size() > listed) platform->devices.pop_back();
  }
}

STAN_MATH_GPU_RARE inline std::vector<platform_info> query_platforms() {
  check_process();
  std::array<cl_platform_id, most_listed> handles{};
  cl_uint count = 0;
  const cl_int code = clGetPlatformIDs(most_listed, handles.data(), &count);
  if (code == platform_not_found) return {};
  check(code, "clGetPlatformIDs");
  std::vector<platform_info> platforms((std::min)(count, most_listed));
  int id = 0;
  for (platform_info& platform : platforms) {
    query_platform(handles[id], id, &platform);
    ++id;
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
