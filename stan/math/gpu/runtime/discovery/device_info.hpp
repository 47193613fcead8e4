// What platforms and devices exist, and what each can do.
#ifndef STAN_MATH_GPU_RUNTIME_DISCOVERY_DEVICE_INFO_HPP_
#define STAN_MATH_GPU_RUNTIME_DISCOVERY_DEVICE_INFO_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <set>
#include <string>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/runtime/discovery/query.hpp"

namespace stan::math::gpu::detail {

struct device_info {
  cl_platform_id platform = nullptr;
  cl_device_id handle = nullptr;
  int platform_id = -1;  ///< as listed; negative for a device that is not
  int device_id = -1;
  std::string name;
  std::string vendor;
  std::string extensions;
  std::string language;  ///< as in "OpenCL C 1.2"
  cl_device_type type = 0;
  cl_device_fp_config float_features = 0;
  cl_uint compute_units = 0;
  cl_uint clock_mhz = 0;
  cl_uint float_lanes = 0;
  cl_ulong global_bytes = 0;
  cl_ulong local_bytes = 0;
  cl_ulong largest_allocation = 0;
  std::size_t largest_group = 0;
  std::size_t argument_bytes = 0;  ///< the most that one kernel can take
  bool fp64 = false;
  bool available = false;
  bool shares_host_memory = false;  ///< as an integrated GPU does

  bool is_gpu() const { return (type & CL_DEVICE_TYPE_GPU) != 0; }
  bool is_cpu() const { return !is_gpu() && (type & CL_DEVICE_TYPE_CPU) != 0; }
  const char* kind() const {
    return is_gpu() ? "GPU" : is_cpu() ? "CPU" : "accelerator";
  }
  /** Whether its OpenCL C is older than the 1.2 of the kernels. */
  bool is_outdated() const {
    return contains(language, "OpenCL C 1.0") ||
           contains(language, "OpenCL C 1.1");
  }
  /** Mesa's software device silently ends a kernel's loops after 65,535 turns.
   */
  bool is_known_wrong() const { return contains(lower_case(name), "llvmpipe"); }
};

struct platform_info {
  std::string name;
  std::string vendor;
  std::vector<device_info> devices;
  cl_int fault = CL_SUCCESS;  ///< why its devices could not be listed
};

inline device_info query_device(cl_device_id handle) {
  const auto ask = [handle](auto... what) {
    return clGetDeviceInfo(handle, what...);
  };
  const auto read = [&](cl_device_info what, auto& value) {
    value = query<std::decay_t<decltype(value)>>("clGetDeviceInfo", ask, what);
  };
  device_info info;
  info.handle = handle;
  read(CL_DEVICE_PLATFORM, info.platform);
  read(CL_DEVICE_NAME, info.name);
  read(CL_DEVICE_VENDOR, info.vendor);
  read(CL_DEVICE_EXTENSIONS, info.extensions);
  read(CL_DEVICE_OPENCL_C_VERSION, info.language);
  read(CL_DEVICE_TYPE, info.type);
  read(CL_DEVICE_SINGLE_FP_CONFIG, info.float_features);
  read(CL_DEVICE_MAX_COMPUTE_UNITS, info.compute_units);
  read(CL_DEVICE_MAX_CLOCK_FREQUENCY, info.clock_mhz);
  read(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, info.float_lanes);
  read(CL_DEVICE_GLOBAL_MEM_SIZE, info.global_bytes);
  read(CL_DEVICE_LOCAL_MEM_SIZE, info.local_bytes);
  read(CL_DEVICE_MAX_MEM_ALLOC_SIZE, info.largest_allocation);
  read(CL_DEVICE_MAX_WORK_GROUP_SIZE, info.largest_group);
  read(CL_DEVICE_MAX_PARAMETER_SIZE, info.argument_bytes);
  const auto items = query_list<std::size_t>("clGetDeviceInfo", ask,
                                             CL_DEVICE_MAX_WORK_ITEM_SIZES);
  info.largest_group = (std::min)(info.largest_group, items.at(0));
  // OpenCL 2 deprecates this question, so a driver may refuse it.
  cl_bool is_shared = 0;
  ask(CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(is_shared), &is_shared, nullptr);
  info.shares_host_memory = is_shared != 0;
  cl_bool available = 0;
  cl_bool has_compiler = 0;
  read(CL_DEVICE_AVAILABLE, available);
  read(CL_DEVICE_COMPILER_AVAILABLE, has_compiler);
  info.available = available != 0 && has_compiler != 0;
  info.fp64 = contains(info.extensions, "cl_khr_fp64");
  return info;
}

/** The handles from `list(count, handles, found)`, a clGet...IDs call. */
template <typename Handle, typename List>
std::vector<Handle> list_handles(const char* call, cl_int if_none, List list) {
  cl_uint count = 0;
  const cl_int code = list(0, nullptr, &count);
  if (code == if_none) return {};
  check(code, call);
  std::vector<Handle> handles(count);
  if (count > 0) check(list(count, handles.data(), nullptr), call);
  return handles;
}

/**
 * clGetDeviceIDs. Running out of memory is final: PoCL says so only once, and
 * then lists the device that it could not start, which aborts when used.
 */
inline cl_int get_device_ids(cl_platform_id platform, cl_uint capacity,
                             cl_device_id* devices, cl_uint* count) {
  static std::mutex mutex;
  static auto* starved = new std::set<cl_platform_id>;
  const std::lock_guard<std::mutex> lock(mutex);
  if (starved->count(platform) > 0) return CL_OUT_OF_HOST_MEMORY;
  const cl_int code =
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, capacity, devices, count);
  if (code == CL_OUT_OF_HOST_MEMORY) starved->insert(platform);
  return code;
}

/**
 * One broken driver or device must not hide the others, so its fault is only
 * noted, and the devices before it stay listed.
 */
inline platform_info query_platform(cl_platform_id handle, int platform_id) {
  const auto ask = [handle](auto... what) {
    return clGetPlatformInfo(handle, what...);
  };
  const auto list = [handle](auto... rest) {
    return get_device_ids(handle, rest...);
  };
  platform_info platform;
  try {
    platform.name =
        query<std::string>("clGetPlatformInfo", ask, CL_PLATFORM_NAME);
    platform.vendor =
        query<std::string>("clGetPlatformInfo", ask, CL_PLATFORM_VENDOR);
    for (cl_device_id device : list_handles<cl_device_id>(
             "clGetDeviceIDs", CL_DEVICE_NOT_FOUND, list)) {
      device_info info = query_device(device);
      info.platform_id = platform_id;
      info.device_id = static_cast<int>(platform.devices.size());
      platform.devices.push_back(std::move(info));
    }
  } catch (const std::system_error& error) {
    platform.fault = error.code().value();
  }
  return platform;
}

inline std::vector<platform_info> query_platforms() {
  check_process();
  std::vector<platform_info> platforms;
  for (cl_platform_id handle : list_handles<cl_platform_id>(
           "clGetPlatformIDs", platform_not_found, clGetPlatformIDs)) {
    platforms.push_back(
        query_platform(handle, static_cast<int>(platforms.size())));
  }
  return platforms;
}

inline std::string describe(const std::vector<platform_info>& platforms) {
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
                   d.available ? "yes" : "no", ", ", d.language, "\n");
    }
    if (platform.fault != CL_SUCCESS) {
      list += text("  its driver failed with ", error_name(platform.fault),
                   platform.fault == CL_OUT_OF_HOST_MEMORY
                       ? "; start the program again with more (ulimit -v)\n"
                       : "\n");
    } else if (platform.devices.empty()) {
      list += "  no devices\n";
    }
  }
  return list;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_DISCOVERY_DEVICE_INFO_HPP_
