// The test driver's platforms, devices, contexts and queues.
#ifdef STAN_OPENCL

#include <array>
#include <cstddef>
#include <cstring>
#include <string>

#include "test/support/driver_call.hpp"

test::driver_state& test::driver() {
  static auto* state = new driver_state;
  return *state;
}

namespace {

using test::answer;
using test::driver;

cl_platform_id empty_platform() {
  static int identity = 0;
  return reinterpret_cast<cl_platform_id>(&identity);
}

}  // namespace

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms,
                        cl_uint* count) {
  MAY_FAIL();
  if (driver().no_platforms) return -1001;
  if (!driver().empty_platform_first)
    return REAL(clGetPlatformIDs)(capacity, platforms, count);
  if (platforms != nullptr) *platforms++ = empty_platform();
  const cl_int code =
      REAL(clGetPlatformIDs)(capacity > 0 ? capacity - 1 : 0, platforms, count);
  if (count != nullptr) ++*count;
  return code;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what,
                         std::size_t capacity, void* value,
                         std::size_t* needed) {
  MAY_FAIL();
  if (platform == empty_platform())
    return answer("Empty", 6, capacity, value, needed);
  return REAL(clGetPlatformInfo)(platform, what, capacity, value, needed);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type,
                      cl_uint capacity, cl_device_id* devices, cl_uint* count) {
  MAY_FAIL();
  if (platform == empty_platform()) return CL_DEVICE_NOT_FOUND;
  return REAL(clGetDeviceIDs)(platform, type, capacity, devices, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what,
                       std::size_t capacity, void* value, std::size_t* needed) {
  MAY_FAIL();
  const test::driver_state& d = driver();
  const auto say = [&](auto number) {
    return answer(&number, sizeof(number), capacity, value, needed);
  };
  if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE && d.group_limit != 0)
    return say(d.group_limit);
  if (what == CL_DEVICE_LOCAL_MEM_SIZE && d.local_bytes != 0)
    return say(d.local_bytes);
  if (what == CL_DEVICE_MAX_MEM_ALLOC_SIZE && d.largest_allocation != 0)
    return say(d.largest_allocation);
  const auto say_text = [&](const std::string& words) {
    return answer(words.c_str(), words.size() + 1, capacity, value, needed);
  };
  if (what == CL_DEVICE_NAME) {
    if (!d.name.empty()) return say_text(d.name);
    // The library refuses llvmpipe, but it is right on the tests that it is
    // given.
    std::array<char, 256> name{};
    REAL(clGetDeviceInfo)(device, what, name.size(), name.data(), nullptr);
    if (std::strstr(name.data(), "llvmpipe") != nullptr)
      return say_text("Mesa's software device");
  }
  if (what == CL_DEVICE_OPENCL_C_VERSION && !d.language.empty())
    return say_text(d.language);
  if (what == CL_DEVICE_VENDOR && !d.gpu_vendor.empty())
    return say_text(d.gpu_vendor);
  if (what == CL_DEVICE_TYPE && !d.gpu_vendor.empty())
    return say(cl_device_type{CL_DEVICE_TYPE_GPU});
  if (what == CL_DEVICE_MAX_COMPUTE_UNITS && d.compute_units != 0)
    return say(d.compute_units);
  if (what == 0x4000 && d.compute_capability != 0)
    return say(d.compute_capability / 10);
  if (what == 0x4001 && d.compute_capability != 0)
    return say(d.compute_capability % 10);
  if (what == CL_DEVICE_EXTENSIONS && d.largest_allocation != 0 &&
      d.compute_capability == 0)
    return say_text("cl_khr_fp64");  // not NVIDIA's, whose limit is none
  if (what == CL_DEVICE_EXTENSIONS &&
      (d.no_fp64 || d.compute_capability != 0)) {
    return say_text(d.no_fp64 ? "cl_khr_icd"
                              : "cl_khr_fp64 cl_nv_device_attribute_query");
  }
  return REAL(clGetDeviceInfo)(device, what, capacity, value, needed);
}

cl_context clCreateContext(const cl_context_properties* properties,
                           cl_uint count, const cl_device_id* devices,
                           void (*notify)(const char*, const void*, std::size_t,
                                          void*),
                           void* data, cl_int* code) {
  return test::create_object(__func__, code, [&](cl_int* result) {
    ++driver().contexts;
    return REAL(clCreateContext)(properties, count, devices, notify, data,
                                 result);
  });
}

#define COUNT_REFERENCES(Kind, handle)    \
  cl_int clRetain##Kind(handle object) {  \
    ++driver().live_objects;              \
    return REAL(clRetain##Kind)(object);  \
  }                                       \
  cl_int clRelease##Kind(handle object) { \
    --driver().live_objects;              \
    return REAL(clRelease##Kind)(object); \
  }

COUNT_REFERENCES(Context, cl_context)
COUNT_REFERENCES(CommandQueue, cl_command_queue)
COUNT_REFERENCES(Program, cl_program)
COUNT_REFERENCES(Kernel, cl_kernel)

#endif  // STAN_OPENCL
