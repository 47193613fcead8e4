// OpenCL error codes as std::system_error.
#ifndef STAN_MATH_GPU_RUNTIME_ERROR_HPP_
#define STAN_MATH_GPU_RUNTIME_ERROR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <string>
#include <system_error>

#include "stan/math/gpu/runtime/opencl.hpp"
#include "stan/math/gpu/support/operation.hpp"
#include "stan/math/gpu/support/process.hpp"

namespace stan::math::gpu::detail {

/** What the loader returns when no driver is installed. */
inline constexpr cl_int platform_not_found = -1001;

inline std::string error_name(int code) {
  static constexpr std::array failures = {
      "CL_SUCCESS",
      "CL_DEVICE_NOT_FOUND",
      "CL_DEVICE_NOT_AVAILABLE",
      "CL_COMPILER_NOT_AVAILABLE",
      "CL_MEM_OBJECT_ALLOCATION_FAILURE",
      "CL_OUT_OF_RESOURCES",
      "CL_OUT_OF_HOST_MEMORY",
      "CL_PROFILING_INFO_NOT_AVAILABLE",
      "CL_MEM_COPY_OVERLAP",
      "CL_IMAGE_FORMAT_MISMATCH",
      "CL_IMAGE_FORMAT_NOT_SUPPORTED",
      "CL_BUILD_PROGRAM_FAILURE",
      "CL_MAP_FAILURE",
      "CL_MISALIGNED_SUB_BUFFER_OFFSET",
      "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
      "CL_COMPILE_PROGRAM_FAILURE",
      "CL_LINKER_NOT_AVAILABLE",
      "CL_LINK_PROGRAM_FAILURE",
      "CL_DEVICE_PARTITION_FAILED",
      "CL_KERNEL_ARG_INFO_NOT_AVAILABLE"};
  // The codes from -30 down, which all start CL_INVALID_.
  static constexpr std::array invalid = {"VALUE",
                                         "DEVICE_TYPE",
                                         "PLATFORM",
                                         "DEVICE",
                                         "CONTEXT",
                                         "QUEUE_PROPERTIES",
                                         "COMMAND_QUEUE",
                                         "HOST_PTR",
                                         "MEM_OBJECT",
                                         "IMAGE_FORMAT_DESCRIPTOR",
                                         "IMAGE_SIZE",
                                         "SAMPLER",
                                         "BINARY",
                                         "BUILD_OPTIONS",
                                         "PROGRAM",
                                         "PROGRAM_EXECUTABLE",
                                         "KERNEL_NAME",
                                         "KERNEL_DEFINITION",
                                         "KERNEL",
                                         "ARG_INDEX",
                                         "ARG_VALUE",
                                         "ARG_SIZE",
                                         "KERNEL_ARGS",
                                         "WORK_DIMENSION",
                                         "WORK_GROUP_SIZE",
                                         "WORK_ITEM_SIZE",
                                         "GLOBAL_OFFSET",
                                         "EVENT_WAIT_LIST",
                                         "EVENT",
                                         "OPERATION",
                                         "GL_OBJECT",
                                         "BUFFER_SIZE",
                                         "MIP_LEVEL",
                                         "GLOBAL_WORK_SIZE",
                                         "PROPERTY",
                                         "IMAGE_DESCRIPTOR",
                                         "COMPILER_OPTIONS",
                                         "LINKER_OPTIONS",
                                         "DEVICE_PARTITION_COUNT",
                                         "PIPE_SIZE",
                                         "DEVICE_QUEUE",
                                         "SPEC_ID"};
  if (code <= 0 && code > -static_cast<int>(failures.size()))
    return failures[-code];
  if (code <= -30 && code > -30 - static_cast<int>(invalid.size()))
    return text("CL_INVALID_", invalid[-30 - code]);
  return code == platform_not_found ? "CL_PLATFORM_NOT_FOUND_KHR"
                                    : "unknown OpenCL error";
}

class opencl_category final : public std::error_category {
 public:
  const char* name() const noexcept override { return "OpenCL"; }
  std::string message(int code) const override {
    return text(error_name(code), " (", code, ")");
  }

  /** Never destroyed, as a global's destructor may still meet an error. */
  static const opencl_category& instance() {
    static const auto* category = new opencl_category;
    return *category;
  }
};

/** Throws std::system_error with the operation's name, `parts` and the code. */
template <typename... Parts>
[[noreturn]] void fail_opencl(cl_int code, const Parts&... parts) {
  throw std::system_error(code, opencl_category::instance(),
                          error_text(parts...));
}

inline void check(cl_int code, const char* call) {
  if (code != CL_SUCCESS) fail_opencl(code, call, " failed");
}

/** Some drivers report a buffer that does not fit as a lack of resources. */
inline bool is_out_of_memory(cl_int code) {
  return code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
         code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY;
}

/** Call before each use of the driver. A child would hang in its parent's. */
inline void check_process() {
  watch_for_fork();
  if (is_forked_child()) {
    fail_opencl(
        CL_INVALID_OPERATION,
        "this process was forked after its parent had started OpenCL, "
        "and cannot use the device. Fork before the first use, or start "
        "a new process");
  }
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_ERROR_HPP_
