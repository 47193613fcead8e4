// The test driver's programs and launches.
#ifdef STAN_OPENCL

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <string>

#include "test/support/driver_call.hpp"

using test::driver;

cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                     const char** strings,
                                     const std::size_t* lengths, cl_int* code) {
  const test::driver_state& d = driver();
  std::string source;
  for (cl_uint s = 0; s < count; ++s)
    source.append(strings[s],
                  lengths != nullptr ? lengths[s] : std::strlen(strings[s]));
  const auto& [before, after] = d.source_edit;
  if (!before.empty() && source.find(before) != std::string::npos)
    source.replace(source.find(before), before.size(), after);
  if (!d.source_marker.empty() &&
      source.find(d.source_marker) != std::string::npos)
    source = d.substitute;
  if (d.no_fp64) source = "#define double no_such_type\n" + source;
  const char* letters = source.c_str();
  return test::create_object(__func__, code, [&](cl_int* result) {
    return REAL(clCreateProgramWithSource)(context, 1, &letters, nullptr,
                                           result);
  });
}

cl_int clBuildProgram(cl_program program, cl_uint count,
                      const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* data) {
  MAY_FAIL();
  ++driver().builds;
  if (options == nullptr || std::strstr(options, "-cl-std=CL1.2") == nullptr)
    return CL_INVALID_BUILD_OPTIONS;
  if (driver().on_build) {
    if (const cl_int code = driver().on_build(options)) return code;
  }
  return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* code) {
  return test::create_object(__func__, code, [&](cl_int* result) {
    return REAL(clCreateKernel)(program, name, result);
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what,
                                std::size_t capacity, void* value,
                                std::size_t* needed) {
  MAY_FAIL();
  const cl_int code = REAL(clGetKernelWorkGroupInfo)(kernel, device, what,
                                                     capacity, value, needed);
  const std::size_t limit =
      std::max(driver().kernel_group_limit, driver().group_limit);
  if (what == CL_KERNEL_WORK_GROUP_SIZE && limit != 0 && value != nullptr)
    *static_cast<std::size_t*>(value) = limit;
  return code;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, std::size_t bytes,
                      const void* value) {
  MAY_FAIL();
  return REAL(clSetKernelArg)(kernel, index, bytes, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                              cl_uint dimensions, const std::size_t* offset,
                              const std::size_t* global,
                              const std::size_t* local, cl_uint waits,
                              const cl_event* wait_for, cl_event* event) {
  MAY_FAIL();
  const test::driver_state& d = driver();
  std::size_t items = 1;
  for (cl_uint i = 0; i < dimensions; ++i) {
    if (global[i] == 0) return CL_INVALID_GLOBAL_WORK_SIZE;
    if (local != nullptr && global[i] % local[i] != 0)
      return CL_INVALID_WORK_GROUP_SIZE;
    if (local != nullptr) items *= local[i];
  }
  const std::size_t limit = std::max(d.kernel_group_limit, d.group_limit);
  if (limit != 0 && items > limit) return CL_INVALID_WORK_GROUP_SIZE;

  // Only 32 KiB of local memory is promised; NVIDIA's kernels know their card.
  std::array<char, 256> name{};
  cl_ulong local_bytes = 0;
  cl_device_id device = nullptr;
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(),
                  nullptr);
  clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
                        nullptr);
  REAL(clGetKernelWorkGroupInfo)
  (kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(local_bytes), &local_bytes,
   nullptr);
  if (d.guard_buffers) driver().guarded_queue = queue;
  if (d.on_launch) {
    if (const cl_int code = d.on_launch(name.data(), global[0] / items))
      return code;
  }
  const std::string family(name.data(), std::strcspn(name.data(), "_"));
  const bool is_nvidias = family == "tensor" || family == "fma" ||
                          family == "team" ||
                          std::string(name.data()) == "int8_product";
  if ((d.local_bytes != 0 || !is_nvidias) &&
      local_bytes > (d.local_bytes != 0 ? d.local_bytes : 32 << 10))
    return CL_OUT_OF_RESOURCES;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global,
                                      local, waits, wait_for, event);
}

#endif  // STAN_OPENCL
